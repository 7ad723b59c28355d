"""An operator's changes to the nodes of a real overcloud, made on both sides."""

import pytest

from tests import harness
from tripleo_heat_plugins.comparison import differences, results, sides
from tripleo_heat_plugins.tripleo import overcloud

RELEASE = {16: "14.3.0", 27: "18.0.0"}.get(harness.HEAT)
SMALL = {"controllers": 2, "computes": 2, "roles": 2, "few_services": True}
PER_NODE_HOOK = "puppet/extraconfig/pre_deploy/per_node.yaml"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not RELEASE, reason="TripleO's Heat was not yet ephemeral"),
]


class Overclouds:
    def __init__(self, stock, native, directory):
        self.site = overcloud.site(directory, RELEASE, spare_addresses=3, **SMALL)
        self.directory = directory
        self.engines = {sides.STOCK: stock, sides.NATIVE: native}
        self.stacks = {}
        self.defaults, self.registry = {}, {}

    def deploy(self, **defaults):
        """Create or update both, compare them, and return the drop-in's outputs."""
        self.defaults.update(defaults)
        changes = {
            "parameter_defaults": self.defaults,
            "resource_registry": self.registry,
        }
        more = harness.write(self.directory, {"changes.yaml": changes}).values()
        template, environments = self.site
        requests = {}
        for side, engine in self.engines.items():
            request = sides.request_for(side, template, [*environments, *more])
            requests[side] = request
            if side in self.stacks:
                self.stacks[side].start_update(request)
            else:
                self.stacks[side] = engine.start_create("overcloud", request, "scaling")
        found = []
        for side, stack in self.stacks.items():
            stack.complete()
            found.append(results.read(stack, requests[side]))
        assert differences.describe(list(differences.find(*found)), str) == []
        return self.stacks[sides.NATIVE].outputs()

    def real_nodes(self):
        resources = self.stacks[sides.NATIVE].resources(nested_depth=4)
        return [r for r in resources if r["resource_name"] == "deployed-server"]


def server_ids(outputs):
    return outputs["ServerIdData"]["server_ids"]


def test_scaling_hostnames_the_blacklist_and_per_node_data(stock, native, tmp_path):
    both = Overclouds(stock, native, tmp_path)
    first = both.deploy(
        HostnameMap={"overcloud-novacompute-0": "overcloud-novacompute-4"},
        DeploymentServerBlacklist=["overcloud-novacompute-1"],
    )
    assert "overcloud-novacompute-1" in first["BlacklistedHostnames"]
    assert "novacompute-4" in first["RoleNetHostnameMap"]["Compute"]["ctlplane"][0]
    before = server_ids(first)
    assert first["ServerIdData"]["bootstrap_server_id"] == before["Controller"][0]

    second = both.deploy(
        ComputeCount=3,
        DeploymentServerBlacklist=[],
        ControllerRemovalPolicies=[{"resource_list": [0]}],
    )
    ids = server_ids(second)
    # A blacklisted node shows no id.
    assert before["Compute"] == [ids["Compute"][0], None]
    assert len(set(ids["Compute"]) - {None}) == 3
    assert set(before["Controller"]) & set(ids["Controller"]) == {
        second["ServerIdData"]["bootstrap_server_id"]
    }

    third = both.deploy(
        ComputeCount=2,
        ComputeRemovalPolicies=[{"resource_list": [1]}],
        ControllerRemovalPolicies=[],
        ControllerRemovalPoliciesMode="update",
    )
    assert server_ids(third)["Compute"] == ids["Compute"][::2]
    assert server_ids(third)["Controller"][0] not in before["Controller"]
    assert both.real_nodes() == []

    # This hook has a deployment, so the computes become real.
    hook = both.site.template.parent / PER_NODE_HOOK
    both.registry["OS::TripleO::ComputeExtraConfigPre"] = str(hook)
    last = both.deploy(NodeDataLookup={"a-system-uuid": {"nova::workers": 3}})
    assert server_ids(last) == server_ids(third)
    assert len(both.real_nodes()) == 2
