"""An inlined node keeps its id, whatever happens to its group."""

import json

from tests import harness
from tests.harness import hot
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.request import gather

SERVER = {
    "type": "OS::Heat::DeployedServer",
    "properties": {"name": "node", "software_config_transport": "POLL_SERVER_HEAT"},
}


def request(directory, count, remove=(), mode="append", **in_each_node):
    node = hot(
        resources={"server": SERVER, **in_each_node},
        outputs={"OS::stack_id": {"value": {"get_resource": "server"}}},
    )
    properties = {
        "count": count,
        "removal_policies": [{"resource_list": list(remove)}],
        "removal_policies_mode": mode,
        "resource_def": {"type": "node.yaml"},
    }
    root = hot(
        resources={"g": {"type": "OS::Heat::ResourceGroup", "properties": properties}},
        outputs={"ids": {"value": {"get_attr": ["g", "refs_map"]}}},
    )
    files = harness.write(directory, {"root.yaml": root, "node.yaml": node})
    return gather(files["root.yaml"], [paths.NATIVE])


def ids(stack):
    return stack.outputs()["ids"]


def test_a_node_is_removed_by_its_id(stock, native, tmp_path):
    for engine in (stock, native):
        stack = engine.create(harness.unique_name(), request(tmp_path, 3))
        before = ids(stack)
        stack.update(request(tmp_path, 2, [before["0"], "no such id", 7]))
        assert ids(stack) == {"1": before["1"], "2": before["2"]}
    assert len(stack.resources(nested_depth=2)) == 1


def test_an_index_that_comes_back_is_a_new_node(native, tmp_path):
    stack = native.create(harness.unique_name(), request(tmp_path, 2))
    before = ids(stack)
    stack.update(request(tmp_path, 1, [0]))
    stack.update(request(tmp_path, 2, mode="update"))
    assert ids(stack)["1"] == before["1"]
    assert ids(stack)["0"] not in before.values()


def test_nodes_that_gain_a_real_resource_become_real_with_their_ids(native, tmp_path):
    stack = native.create(harness.unique_name(), request(tmp_path, 2, [0]))
    before = ids(stack)
    secret = {"type": "OS::Heat::RandomString"}
    stack.update(request(tmp_path, 2, [0], secret=secret))
    servers = [r for r in stack.resources(2) if r["resource_name"] == "server"]
    assert ids(stack) == before
    assert {server["physical_resource_id"] for server in servers} == {*before.values()}


def test_adopt_remembers_which_nodes_were_removed(native, tmp_path):
    stack = native.create(harness.unique_name(), request(tmp_path, 3))
    stack.update(request(tmp_path, 2, [ids(stack)["0"]]))
    before = ids(stack)
    data = json.dumps(stack.rpc("abandon_stack"))
    adopted = native.create(
        harness.unique_name(), request(tmp_path, 2), adopt_stack_data=data
    )
    assert ids(adopted) == before
