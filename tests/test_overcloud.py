"""Whole overclouds, with the drop-in and on stock Heat.

Each Heat gets the release of its time: run the slow tests with HEAT=13, 16 and
27. A stock overcloud takes minutes, so its results are saved; REUSE_STOCK=1
takes them from the last run while you work on the drop-in.
"""

import os

import pytest
import yaml

from tests import config_download, harness
from tripleo_heat_plugins.comparison import differences, results, sides
from tripleo_heat_plugins.tripleo import overcloud

RELEASE = {13: "11.6.0", 16: "14.3.0", 27: "18.0.0"}.get(harness.HEAT)
OPTIONS = {"tls": True, "ipv6": True, "custom_role": True, "extra_config": True}
SMALL = {"controllers": 1, "computes": 1, "roles": 2, "few_services": True}
CASES = {
    "small": {**SMALL, "extra_config": True},
    "default": {},
    "all-options": OPTIONS,
}
# Both sides use it, because Heat puts it into some values.
PROJECT = "overcloud-{}"

pytestmark = pytest.mark.skipif(
    not RELEASE, reason="no release is chosen for this Heat"
)


def observe(engine, side, site, case, directory):
    request = sides.request_for(side, *site)
    stacks_before = engine.ask("counts")["stacks"]
    stack = engine.start_create(overcloud.NAME, request, PROJECT.format(case))
    stack.complete()
    return {
        "stacks": engine.ask("counts")["stacks"] - stacks_before,
        "results": results.read(stack, request),
        "files": config_download.files(stack, request, RELEASE, directory / side),
    }


class Pair:
    """What was observed of one overcloud on both sides."""

    def __init__(self, fixtures, case, directory):
        self.case = case
        site = overcloud.site(directory / "site", RELEASE, **CASES[case])
        native = fixtures.getfixturevalue("native")
        self.native = observe(native, sides.NATIVE, site, case, directory)
        cache, key = fixtures.config.cache, f"overcloud/{RELEASE}-{case}"
        self.stock = os.environ.get("REUSE_STOCK") and cache.get(key, None)
        if not self.stock:
            stock = fixtures.getfixturevalue("stock")
            self.stock = observe(stock, sides.STOCK, site, case, directory)
            cache.set(key, self.stock)
        self.outputs = self.native["results"][results.OUTPUTS]

    def assert_same(self, part):
        found = list(differences.find(self.stock[part], self.native[part]))
        if found:
            pytest.fail("\n".join(differences.describe(found, str)), pytrace=False)


@pytest.fixture(
    scope="module",
    params=[
        "small",
        pytest.param("default", marks=pytest.mark.slow),
        pytest.param("all-options", marks=pytest.mark.slow),
    ],
)
def pair(request, tmp_path_factory):
    return Pair(request, request.param, tmp_path_factory.mktemp("overcloud"))


def test_outputs_and_software_configs_are_stocks(pair):
    assert len(pair.outputs) >= 19
    assert "output_error" not in harness.exact(pair.outputs)
    pair.assert_same("results")


def test_most_stacks_are_gone(pair):
    # Deployments keep their stacks, and so do the nodes that have them.
    share = 2 if CASES[pair.case].get("extra_config") else 10
    assert pair.native["stacks"] * share < pair.stock["stacks"]


def test_config_download_writes_the_same_files(pair):
    assert "deploy_steps_playbook.yaml" in pair.native["files"]
    pair.assert_same("files")


def test_each_option_takes_effect(pair):
    options = CASES[pair.case]
    keystone = pair.outputs["EndpointMap"]["KeystonePublic"]
    assert keystone["protocol"] == ("https" if options.get("tls") else "http")
    address = pair.outputs["RoleNetIpMap"]["Compute"]["internal_api"][0]
    assert (":" in address) == options.get("ipv6", False)
    assert ("Gateway" in pair.outputs["RoleData"]) == options.get("custom_role", False)

    for node in ("overcloud-controller-0", "overcloud-novacompute-0"):
        host_vars = yaml.safe_load(pair.native["files"][f"host_vars/{node}"])
        deployments = [
            name
            for key, names in host_vars.items()
            if key.startswith("pre_deployments")
            for name in names
        ]
        expected = ["WriteBanner", "LinkBanner"] if options.get("extra_config") else []
        assert deployments == expected
