"""Switching on and off as an operator does, with ``openstack stack``."""

import collections
import json

import pytest

from tests.live.servers import CLIENT_PROJECT
from tests.live.variants import FIRST
from tests.small_cloud.cloud import DATA_ONLY, OFF, ON, Cloud, orphans
from tripleo_heat_plugins.tripleo import overcloud

pytestmark = pytest.mark.live


class Operator:
    def __init__(self, heat, name):
        self.deployment = heat.deployment
        self.name = name

    def run(self, *words):
        printed = self.deployment.openstack("stack", *words, "-f", "json")
        return json.loads(printed)

    def deploy(self, action, *arguments):
        self.run(action, self.name, *arguments)
        stack = self.deployment.stack(self.name)
        stack.complete(timeout=3600)
        return stack

    def dry_run(self, *arguments):
        """Return {state: how often each resource name is in that state}."""
        states = collections.defaultdict(collections.Counter)
        printed = self.run("update", self.name, "--dry-run", *arguments)
        for state, changes in printed.items():
            # Older clients print each list as JSON text inside the JSON.
            for change in json.loads(changes) if isinstance(changes, str) else changes:
                states[state][change["resource_name"]] += 1
        return states


def files(template, environments):
    return ["-t", template, *(word for path in environments for word in ("-e", path))]


def whole(cloud, *more):
    return files(cloud.template, cloud.environments(*more))


def resource_names(stack):
    return collections.Counter(r["resource_name"] for r in stack.resources(10))


@pytest.fixture
def site(heat, tmp_path):
    cloud = Cloud(heat.client, tmp_path, CLIENT_PROJECT, **FIRST)
    operator = Operator(heat, cloud.name)
    cloud.stack = operator.deploy("create", *whole(cloud))
    yield cloud, operator
    heat.deployment.openstack("stack", "delete", "--yes", cloud.name)
    cloud.reaches("DELETE").complete()
    assert orphans(cloud) == []


def test_switching_on_and_off(site, stock_values):
    cloud, operator = site
    assert cloud.values() == stock_values(**FIRST)
    before, stacks = cloud.footprint(), cloud.stack_count()
    shown = operator.run("output", "show", cloud.name, "RoleData")

    for arguments, inlined in [
        (whole(cloud, ON), DATA_ONLY),
        # Leaving native.yaml out does not switch an --existing update off.
        (["--existing"], DATA_ONLY),
        (["--existing", "-e", OFF], set()),
        (["--existing", "-e", ON], DATA_ONLY),
        (whole(cloud, ON, OFF), set()),
    ]:
        operator.deploy("update", *arguments)
        assert cloud.inlined() == inlined
        assert (cloud.stack_count() == stacks) == (not inlined)
        assert cloud.footprint() == before
        assert orphans(cloud) == []
        if arguments == ["--existing"]:
            assert operator.run("output", "show", cloud.name, "RoleData") == shown
            resource = operator.run("resource", "show", cloud.name, "EndpointMap")
            endpoints = before["outputs"]["EndpointMap"]
            assert resource["attributes"] == {"endpoint_map": endpoints}


def test_a_dry_run_tells_the_truth(site):
    cloud, operator = site
    # Stock cannot resolve attributes in a preview, and so cries wolf.
    top_false_alarms = operator.dry_run(*whole(cloud))["replaced"]
    false_alarms = operator.dry_run(*whole(cloud), "--show-nested")["replaced"]

    def check(*arguments):
        names, before = resource_names(cloud.stack), cloud.footprint()
        top = operator.dry_run(*arguments)
        deep = operator.dry_run(*arguments, "--show-nested")
        assert (resource_names(cloud.stack), cloud.footprint()) == (names, before)

        operator.deploy("update", *arguments)
        after = resource_names(cloud.stack)
        assert after != names
        assert not top["added"] and not top["deleted"]
        assert top["replaced"] == top_false_alarms
        assert deep["deleted"] == names - after
        assert deep["added"] == after - names
        assert deep["replaced"] <= false_alarms

    check(*whole(cloud, ON))
    check("--existing", "-e", OFF)


@pytest.mark.slow
def test_a_dry_run_shows_a_real_resource_in_an_inlined_template(site):
    cloud, operator = site
    operator.deploy("update", *whole(cloud, ON))
    cloud.set_key_pair(True)
    assert operator.dry_run(*whole(cloud, ON), "--show-nested")["added"]["KeyPair"] == 1
    operator.deploy("update", *whole(cloud, ON))
    cloud.set_key_pair(False)
    states = operator.dry_run(*whole(cloud, ON), "--show-nested")
    assert states["deleted"]["KeyPair"] == 1


def _owned_things(stack):
    """Return the ids of all that is more than data, and of the configs last run."""
    registry = stack.rpc("get_environment")["resource_registry"]
    data = {"OS::Heat::Value", "OS::Heat::None"}
    data |= {alias for alias in registry if registry[alias] == "OS::Heat::None"}
    client = stack.engine
    rows = client.ask("query", statement="SELECT id FROM stack")
    stack_ids = {id_ for (id_,) in rows}
    deployments = client.rpc("list_software_deployments", CLIENT_PROJECT)
    return sorted(
        [resource["resource_name"], resource["physical_resource_id"]]
        for resource in stack.resources(10)
        if len(resource["physical_resource_id"] or "") in (36, 32)
        and resource["resource_type"] not in data
        and resource["physical_resource_id"] not in stack_ids
    ), sorted([each["id"], each["config_id"]] for each in deployments)


@pytest.mark.slow
def test_a_real_overcloud_switches_on_and_off(shared_heat, tmp_path):
    patient = {"settings": {"DEFAULT": {"rpc_response_timeout": 1800}}}
    shared_heat.use(patient, patient)
    template, environments = overcloud.site(
        tmp_path, "14.3.0", controllers=1, computes=1, roles=2, few_services=True
    )
    operator = Operator(shared_heat, "overcloud")
    stack = operator.deploy("create", *files(template, environments))
    outputs, owned = stack.outputs(), _owned_things(stack)
    stock = shared_heat.client.ask("counts")
    assert [name for name, _ in owned[0]].count("deployed-server") == 2

    operator.deploy("update", *files(template, [*environments, ON]))
    native = shared_heat.client.ask("counts")
    assert native["stacks"] < stock["stacks"] - 30
    assert native["software_configs"] == stock["software_configs"]
    assert stack.outputs() == outputs
    assert _owned_things(stack) == owned

    operator.deploy("update", "--existing", "-e", OFF)
    assert shared_heat.client.ask("counts") == stock
    assert stack.outputs() == outputs
    assert _owned_things(stack) == owned
