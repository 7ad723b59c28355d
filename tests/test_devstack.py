"""The DevStack plugin's phases and its HOT template. stack.sh itself is not run."""

import argparse
import configparser
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests import harness, installs
from tripleo_heat_plugins.embedded.engine import Refused, StackFailed
from tripleo_heat_plugins.embedded.request import gather

DEVSTACK = harness.ROOT / "devstack"
STAND_INS = harness.ROOT / "tests" / "devstack"
GROUP = "tripleo_heat_plugins"
SCRIPTS = [
    DEVSTACK / "plugin.sh",
    DEVSTACK / "settings",
    DEVSTACK / "lib" / "tripleo-heat-plugins",
]


class DevStack:
    """Runs phases in bash, and does for real what the plugin asks of DevStack."""

    def __init__(self, environment=None, **settings):
        self.environment = environment
        self.engine = None
        self.stacks = {}
        self.conf = configparser.ConfigParser(default_section="")
        sample = (DEVSTACK / "local.conf").read_text()
        self.settings = {
            "HEAT_CONF": "heat.conf",
            "DEVSTACK_PLUGINS": "".join(
                "," + name for name in re.findall(r"^enable_plugin (\S+)", sample, re.M)
            ),
            "ENABLED_SERVICES": ",".join(
                re.search(r"^enable_service (.*)", sample, re.M)[1].split()
            ),
            **settings,
        }

    def phase(self, *phase, source=harness.ROOT):
        """Return what the phase died with, or an empty string."""
        questions, to_us = os.pipe()
        from_us, answers = os.pipe()
        script = 'source "$1"; source "$2/settings"; source "$2/plugin.sh" "${@:3}"'
        arguments = [STAND_INS / "functions.sh", source / "devstack", *phase]
        pipes = {"QUESTIONS": str(to_us), "ANSWERS": str(from_us)}
        bash = subprocess.Popen(
            ["bash", "-euc", script, "stack.sh", *arguments],
            env={**os.environ, **self.settings, **pipes},
            pass_fds=(to_us, from_us),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        os.close(to_us)
        os.close(from_us)
        with open(questions) as lines, open(answers, "w") as replies:
            for line in lines:
                function, *arguments = line.rstrip("\n").split("\t")
                try:
                    reply = f"0 {getattr(self, function)(*arguments) or ''}"
                except (Refused, StackFailed):
                    reply = "1"
                print(reply, file=replies, flush=True)
        errors = bash.communicate()[1]
        assert bool(bash.returncode) == bool(errors)
        return errors

    def iniget(self, file, section, option):
        return self.conf.get(section, option, fallback="")

    def iniset(self, file, section, option, value):
        self.conf.read_dict({section: {option: value}})

    def setup_develop(self, directory):
        self.environment.pip("install", "--no-deps", "--editable", directory)

    def pip_uninstall(self, name):
        self.environment.pip("uninstall", "--yes", name)

    def openstack(self, *arguments):
        parser = argparse.ArgumentParser()
        parser.add_argument("words", nargs="+")
        for option in ("--os-cloud", "--template", "-f", "-c"):
            parser.add_argument(option)
        parser.add_argument("--environment", action="append", default=[])
        parser.add_argument(
            "--wait", action="store_true", required="create" in arguments
        )
        parser.add_argument(
            "--yes", action="store_true", required="delete" in arguments
        )
        options = parser.parse_args(arguments)
        _, verb, *names = options.words
        if verb == "create":
            request = gather(options.template, options.environment)
            self.stacks[names[0]] = self.engine.create(names[0], request)
        elif verb == "delete":
            self.stacks[names[0]].delete()
        elif verb == "output":
            [output] = self.stacks[names[1]].rpc("show_stack")[0]["outputs"]
            assert output["output_key"] == names[2]
            return output[options.c]
        else:
            stack = self.stacks[names[1]]
            return stack.rpc("describe_stack_resource", resource_name=names[2])[
                options.c
            ]

    def sections(self):
        return {name: dict(self.conf[name]) for name in self.conf.sections()}


def test_the_phases_end_with_a_native_stack(tmp_path):
    source = installs.copy_source(tmp_path / "tripleo-heat-plugins")
    environment = installs.Environment(tmp_path)
    devstack = DevStack(environment, TRIPLEO_HEAT_PLUGINS_KEEP_RESOURCES="Vendor")
    heats_own = {"plugin_dirs": str(harness.PLUGINS)}
    devstack.conf.read_dict({"DEFAULT": heats_own})

    for phase in ("pre-install", "install", "post-config", "extra"):
        assert not devstack.phase("stack", phase, source=source)
    assert devstack.sections() == {
        "DEFAULT": heats_own,
        GROUP: {
            "drop_in": "True",
            "keep_resources": "Networks,TripleODeployment,Vendor",
        },
    }
    with environment.engine(**devstack.sections()) as devstack.engine:
        assert not devstack.phase("stack", "test-config", source=source)
        [stack] = devstack.stacks.values()
        assert stack.status()[:2] == ("DELETE", "COMPLETE")

    assert not devstack.phase("unstack", source=source)
    assert environment.has_package()
    assert not devstack.phase("clean", source=source)
    assert not environment.has_package()


def test_options_are_appended_to_and_never_overwritten():
    devstack = DevStack(TRIPLEO_HEAT_PLUGINS_KEEP_RESOURCES="B,C")
    devstack.conf.read_dict({GROUP: {"drop_in": "false", "keep_resources": "A, B"}})
    for _ in range(2):
        assert not devstack.phase("stack", "post-config")
    assert devstack.sections()[GROUP] == {
        "drop_in": "false",
        "keep_resources": "A, B,C",
    }


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"DEVSTACK_PLUGINS": ",heat-dashboard,tripleo-heat-plugins"}, "needs Heat"),
        ({"DEVSTACK_PLUGINS": ",tripleo-heat-plugins,heat"}, "Heat is enabled after"),
        ({"ENABLED_SERVICES": "key,h-api"}, "enable_service h-eng"),
    ],
)
def test_a_missing_or_late_heat_is_named(settings, message):
    assert message in DevStack(**settings).phase("stack", "pre-install")


def test_the_smoke_test_fails_without_the_plugin(stock):
    devstack = DevStack()
    devstack.engine = stock
    assert "could not create" in devstack.phase("stack", "test-config")
    devstack.settings["TRIPLEO_HEAT_PLUGINS_SMOKE_TEST"] = "False"
    assert not devstack.phase("stack", "test-config")


def test_the_smoke_test_notices_a_nested_stack():
    devstack = DevStack()
    with harness.start_engine(**{GROUP: {"keep_resources": "Greeting"}}) as engine:
        devstack.engine = engine
        assert "drop-in is not active" in devstack.phase("stack", "test-config")


@pytest.mark.parametrize(
    "linter", [["shellcheck", "--external-sources"], ["bashate", "--ignore", "E006"]]
)
def test_the_scripts_pass_the_linters(linter):
    program = Path(sys.executable).with_name(linter[0])
    installs.run(program, *linter[1:], *SCRIPTS, cwd=harness.ROOT)


def test_the_cluster_boots_machines_with_the_plugin_enabled(tmp_path):
    parameters = {
        "count": 2,
        "image": "an-image",
        "flavor": "a-flavor",
        "key_name": "a-key",
        "external_network": "public",
        "ssh_cidr": "192.0.2.0/24",
        "plugin_repository": "https://example.com/plugin.git",
        "openstack_branch": "stable/x",
    }

    def request(**change):
        files = {"env.yaml": {"parameters": {**parameters, **change}}}
        environments = harness.write(tmp_path, files).values()
        return gather(DEVSTACK / "cluster" / "cluster.yaml", environments)

    plugin_dirs = {"plugin_dirs": f"{harness.PLUGINS},{STAND_INS / 'cloud'}"}
    with harness.start_engine(plugin=False, DEFAULT=plugin_dirs) as engine:
        with pytest.raises(Refused, match="plugin_branch"):
            engine.create("bad", request(plugin_branch="main; echo"))
        stack = engine.create("lab", request())
        assert len(set(stack.outputs()["addresses"])) == 2
        servers = [
            engine.rpc(
                "describe_stack_resource",
                stack_identity=resource["stack_identity"],
                resource_name="server",
            )["metadata"]
            for resource in stack.resources(nested_depth=2)
            if resource["resource_type"] == "OS::Nova::Server"
        ]
        boot_configs = [
            engine.rpc("show_software_config", config_id=server["user_data"])["config"]
            for server in servers
        ]

    assert sorted(server["name"] for server in servers) == ["lab-0", "lab-1"]
    assert len(set(boot_configs)) == 2  # Each has its own password.
    for text in boot_configs:
        local_conf = yaml.safe_load(text)["write_files"][0]["content"]
        assert re.search(r"^ADMIN_PASSWORD=\w{32}$", local_conf, re.M)
        assert local_conf.splitlines()[-2:] == [
            "enable_plugin heat https://opendev.org/openstack/heat stable/x",
            "enable_plugin tripleo-heat-plugins https://example.com/plugin.git main",
        ]
