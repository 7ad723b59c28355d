"""Heat's own unit tests still pass with this package loaded and no opt-in."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests import harness
from tripleo_heat_plugins.tripleo import releases

# What Heat's tests import and Heat itself does not bring.
TEST_PACKAGES = {
    12: ["mock==3.0.5"],
    13: ["mock==3.0.5"],
    27: ["fixtures==4.3.2", "testtools==2.9.2"],
}.get(harness.HEAT, [])

TEMPLATE_RESOURCES = ["test_provider_template", "openstack.heat.test_resource_chain"]
THE_REST = [
    "test_nested_stack",
    "test_stack_resource",
    "test_environment",
    "test_grouputils",
    "openstack.heat.test_resource_group",
    "openstack.heat.test_software_deployment",
    "openstack.heat.test_deployed_server",
    "openstack.heat.test_value",
    "test_hot",
]


@pytest.fixture(scope="module")
def packages():
    target = releases.cache_directory() / "-".join(["heat-tests", *TEST_PACKAGES])
    if TEST_PACKAGES and not target.exists():
        install = [harness.PYTHON, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*install, "--target", target, *TEST_PACKAGES], check=True)
    return target


def run(mode, modules, packages, directory):
    report = directory / f"{mode}.json"
    subprocess.run(
        [harness.PYTHON, Path(__file__).with_name("heat_unit_runner.py"), report, mode]
        + [f"heat.tests.{module}" for module in modules],
        env={**os.environ, "PYTHONPATH": str(packages)},
        cwd=directory,
        check=True,
    )
    return json.loads(report.read_text())


@pytest.mark.parametrize(
    "modules",
    [
        pytest.param(TEMPLATE_RESOURCES, id="template resources and chains"),
        pytest.param(THE_REST, id="nested stacks and groups", marks=pytest.mark.slow),
    ],
)
def test_the_package_breaks_none(modules, packages, tmp_path):
    loaded = run("loaded", modules, packages, tmp_path)
    print(loaded["run"], "run;", len(loaded["failed"]), "failed")
    assert len(loaded["failed"]) < loaded["run"] / 10
    assert loaded["run"] > 30 * len(modules)

    # A few need files that only Heat's source tree has.
    if loaded["failed"]:
        affected = [m for m in modules if any(m in id_ for id_ in loaded["failed"])]
        stock = run("stock", affected, packages, tmp_path)
        assert not stock["patched"]
        broken = loaded["failed"].keys() - stock["failed"].keys()
        assert not broken, "\n".join(loaded["failed"][id_] for id_ in broken)
    assert loaded["patched"]
