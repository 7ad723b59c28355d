"""The compare command, run as a user runs it."""

import os
import re
import shlex
import signal
import subprocess
import time

import psutil
import pytest

from tests import harness
from tests.harness import hot
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.request import gather
from tripleo_heat_plugins.tripleo import uploaded

COMMAND = str(harness.ROOT / ".venvs/heat27/bin/tripleo-heat-plugins")
PASSWORD = "correct-h0rse/battery"

pytestmark = pytest.mark.skipif(harness.HEAT != 27, reason="it embeds its own Heat")


@pytest.fixture
def start(tmp_path):
    """Start the command; it must leave nothing in its temporary directory."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    started = []

    def start(*arguments):
        process = psutil.Popen(
            [COMMAND, *map(str, arguments)],
            env={**os.environ, "TMPDIR": str(scratch)},
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A shell's background job inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        return process

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
    assert list(scratch.iterdir()) == []


@pytest.fixture
def run(start):
    def run(*arguments):
        process = start(*arguments)
        out, err = process.communicate(timeout=600)
        assert "Traceback" not in out + err
        return process.returncode, out, err

    return run


def figures(out, title):
    row = re.search(rf"^{title} +([\d,.]+) +([\d,.]+) ", out, re.MULTILINE)
    return tuple(float(cell.replace(",", "")) for cell in row.groups())


def test_the_example_is_identical_with_fewer_stacks(run):
    status, out, err = run("compare")
    assert status == 0, out + err
    assert "Outputs: identical (3," in out
    assert "Software configs: identical (3," in out
    # The root and the deployment group stay.
    assert figures(out, "Stacks") == (16, 2)
    for title in ("Resources", "Stored bytes"):
        stock, native = figures(out, title)
        assert stock > native
    assert min(figures(out, "Wall seconds") + figures(out, "CPU seconds")) > 0
    assert "stock: " in err and "drop-in: " in err


def test_generated_values_and_a_native_yaml_of_the_users_own(run, tmp_path):
    config = {"config": {"list_join": [" ", ["token", {"get_resource": "random"}]]}}
    resources = {
        "data": {"type": "data.yaml"},
        "random": {"type": "OS::Heat::RandomString"},
        "config": {"type": "OS::Heat::SoftwareConfig", "properties": config},
        "mime": {
            "type": "OS::Heat::MultipartMime",
            "properties": {"parts": [{"config": {"get_resource": "config"}}]},
        },
        "server": {
            "type": "OS::Heat::DeployedServer",
            "properties": {"software_config_transport": "POLL_SERVER_HEAT"},
        },
    }
    values = {
        "data": {"get_attr": ["data", "one"]},
        "stack": {"get_param": "OS::stack_id"},
        "config": {"get_resource": "config"},
        "server": {"get_attr": ["server", "name"]},
        "polling": {"get_attr": ["server", "os_collect_config"]},
    }
    outputs = {name: {"value": value} for name, value in values.items()}
    harness.write(
        tmp_path,
        {
            "top.yaml": hot(resources=resources, outputs=outputs),
            "data.yaml": hot(outputs={"one": {"value": 1}}),
        },
    )
    status, out, err = run(
        "compare", "top.yaml", "-e", paths.NATIVE, "-e", paths.NATIVE_OFF
    )
    assert status == 0, out + err
    assert figures(out, "Stacks") == (2, 1)


def write_unrepeatable(directory):
    """A digest of a random string differs between runs, and is no generated id."""
    digest = {"digest": ["md5", {"get_resource": "random"}]}
    line = {"list_join": [" ", ["connect", {"get_param": "Word"}, digest]]}
    template = hot(
        parameters={"Word": {"type": "string", "hidden": True}},
        resources={
            "random": {"type": "OS::Heat::RandomString"},
            "config": {
                "type": "OS::Heat::SoftwareConfig",
                "properties": {"config": line},
            },
        },
        outputs={"login": {"value": {"lines": [line]}}, "same": {"value": 1}},
    )
    environment = {"parameter_defaults": {"Word": PASSWORD}}
    harness.write(directory, {"top.yaml": template, "env.yaml": environment})


@pytest.mark.parametrize(
    "options, shown",
    [
        ([], "******"),
        pytest.param(["--show-passwords"], PASSWORD, marks=pytest.mark.slow),
    ],
)
def test_a_difference_is_shown_and_fails(run, tmp_path, options, shown):
    write_unrepeatable(tmp_path)
    status, out, err = run("compare", "top.yaml", "-e", "env.yaml", *options)
    assert status == 1
    assert "Outputs: DIFFERENT\nSoftware configs: DIFFERENT" in out
    line = f'"connect {re.escape(shown)} [0-9a-f]{{32}}"'
    assert re.search(f"outputs > login > lines > 0\n  -{line}\n  \\+{line}\n", out)
    assert "> same" not in out
    assert (PASSWORD in out + err) == bool(options)


def test_a_password_stays_out_of_heats_error(run, tmp_path):
    number = {"type": "number", "value": {"get_param": "Word"}}
    template = hot(
        parameters={"Word": {"type": "string", "hidden": True, "default": PASSWORD}},
        resources={"value": {"type": "OS::Heat::Value", "properties": number}},
    )
    harness.write(tmp_path, {"top.yaml": template})
    status, out, err = run("compare", "top.yaml")
    assert (status, out) == (1, "")
    assert "the stock side could not create the stack" in err
    assert "******" in err and PASSWORD not in err


def test_an_output_that_fails_on_both_sides_is_named(run, tmp_path, monkeypatch):
    # The engines must not take their options from the user's shell.
    database = tmp_path / "real.db"
    monkeypatch.setenv("OS_DATABASE__CONNECTION", f"sqlite:///{database}")
    broken = {"yaql": {"expression": "1 / $.data", "data": 0}}
    outputs = {"fine": {"value": 1}, "broken": {"value": broken}}
    harness.write(tmp_path, {"top.yaml": hot(outputs=outputs)})
    status, out, err = run("compare", "top.yaml")
    assert status == 0, out + err
    assert "could not resolve these outputs: broken\n" in out
    assert not database.exists()


def test_a_type_that_needs_a_cloud_is_named(run, tmp_path):
    template = hot(resources={"net": {"type": "OS::Neutron::Net"}})
    harness.write(tmp_path, {"top.yaml": template})
    status, out, err = run("compare", "top.yaml")
    assert (status, out) == (1, "")
    assert "OS::Neutron::Net needs a cloud" in err


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["compare", "absent.yaml"], "absent.yaml"),
        (["compare", "-e", "absent.yaml"], "absent.yaml"),
        (["overcloud", "--computes", "1001"], "computes must be from 0 to 1000"),
        (["overcloud", "--release", "wallaby"], "not a release number"),
        (["overcloud", "--release", "8.4.1"], "needs release 10 or later"),
        (["overcloud", "--write-site", "."], "not an empty directory"),
    ],
)
def test_bad_arguments_get_one_message(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (1, "")
    assert message in err.splitlines()[-1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_engine_and_no_files(start, tmp_path, number):
    process = start("compare")
    while not list(tmp_path.glob("scratch/*/heat.db")):
        assert process.poll() is None
        time.sleep(0.05)
    (engine,) = process.children()
    process.send_signal(number)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (130, "")
    assert "Traceback" not in err
    assert not engine.is_running()


@pytest.mark.slow
def test_the_overcloud_command(run):
    small = "--controllers 1 --computes 2 --roles 2 --few-services"
    status, out, err = run("overcloud", *small.split())
    assert status == 0, out + err
    assert "Outputs: identical (20," in out
    stock, native = figures(out, "Stacks")
    assert stock > 3 * native


def test_a_written_site_is_ready_for_other_commands(run):
    options = "--roles 2 --few-services --computes 1000 --write-site site"
    status, out, err = run("overcloud", *options.split())
    assert status == 0, err
    template, *environments = shlex.split(out)[::2]
    defaults = {}
    for environment in uploaded.environments(gather(template, environments)):
        defaults.update(environment.get("parameter_defaults", {}))
    assert defaults["ComputeCount"] == 1000
    ports = defaults["DeployedServerPortMap"].values()
    assert len({port["fixed_ips"][0]["ip_address"] for port in ports}) == 1004
