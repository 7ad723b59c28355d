"""What the drop-in leaves as a real stack, what it inlines, and what explain says."""

import json
import re
import subprocess

import pytest

from tests import harness
from tests.harness import hot
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.engine import Refused, StackFailed
from tripleo_heat_plugins.embedded.request import gather, url_of

GENERATED = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}|s[0-9a-f]{10}(-\w+)*")
LEAF = hot(
    parameters={"text": {"type": "string", "default": "x"}},
    outputs={"out": {"value": {"get_param": "text"}}},
)


def value(snippet):
    return {"type": "OS::Heat::Value", "properties": {"value": snippet}}


def group(member, **properties):
    properties = {"count": 2, "resource_def": member, **properties}
    return {"type": "OS::Heat::ResourceGroup", "properties": properties}


def child(out, parameters=None, **resources):
    """A template with a data-only child of its own, called leaf."""
    resources["leaf"] = {"type": "leaf.yaml"}
    outputs = {"out": {"value": [out, {"get_attr": ["leaf", "out"]}]}}
    return hot(parameters=parameters or {}, resources=resources, outputs=outputs)


def site(directory, template, registry=None, read=None, name="it", **more):
    resource = {"type": "child.yaml", "metadata": {"m": 1}}
    root = hot(
        resources={name: resource},
        outputs={"out": {"value": read or {"get_attr": [name, "out"]}}},
    )
    files = {"root.yaml": root, "child.yaml": template, "leaf.yaml": LEAF, **more}
    files["env.yaml"] = {"resource_registry": registry or {}}
    return harness.write(directory, files)


def request(files, *more):
    return gather(files["root.yaml"], [files["env.yaml"], *more])


def both(stock, native, files):
    """Check that the outputs agree, and return the native stack."""
    theirs = stock.start_create(harness.unique_name(), request(files))
    ours = native.create(harness.unique_name(), request(files, paths.NATIVE))
    theirs.complete()
    expected, actual = (
        GENERATED.sub("ID", harness.exact(stack.outputs())) for stack in (theirs, ours)
    )
    assert actual == expected
    return ours


def with_stacks(stack):
    return {r["resource_name"] for r in stack.resources(9) if "nested_stack_id" in r}


NONE = {"type": "OS::Heat::None"}
SERVER = {
    "type": "OS::Heat::DeployedServer",
    "properties": {"name": "n", "software_config_transport": "POLL_SERVER_HEAT"},
}

STAYS = {
    "is a real OS::Heat::SoftwareConfig": child(
        1, c={"type": "OS::Heat::SoftwareConfig"}
    ),
    "is a real OS::Heat::DeployedServer": child({"get_resource": "s"}, s=SERVER),
    "reads OS::stack_id": child({"get_param": "OS::stack_id"}),
    "reads OS::stack_name": child(1, v=value({"get_param": "OS::stack_name"})),
    "template reads OS::stack_id": {
        **child({"get_attr": ["v", "value"]}, v=value({"if": ["unsaved", 1, 2]})),
        "conditions": {"unsaved": {"equals": [{"get_param": "OS::stack_id"}, "None"]}},
    },
    "the id of n is used": child({"get_resource": "n"}, n=NONE),
    "the id of v is used": child({"get_resource": "v"}, v=value(1)),
    "calls resource_facade": child({"resource_facade": "metadata"}),
    "is immutable": child(
        1, {"p": {"type": "string", "default": "", "immutable": True}}
    ),
    "clients look up TripleODeployment": child(1, TripleODeployment=value(1)),
    "may vary": child({"yaql": {"expression": "random() < 2", "data": 1}}),
    "result that may vary": {
        **child({"if": ["lucky", 1, 2]}),
        "conditions": {
            "lucky": {"yaql": {"expression": "call(random, [], {}) < 2", "data": 1}}
        },
    },
    "comes from another resource": child(
        {"get_attr": ["b", "value", {"get_attr": ["a", "value"]}]},
        a=value("k"),
        b={**value({"k": 1}), "depends_on": "a"},
    ),
}


@pytest.mark.parametrize("reason", STAYS)
def test_it_stays_real_and_its_data_is_still_inlined(stock, native, tmp_path, reason):
    stack = both(stock, native, site(tmp_path, STAYS[reason]))
    assert with_stacks(stack) == {"it"}
    name = stack.identity["stack_name"]
    assert re.search(f'"it" Stack "{name}".* stays .*{reason}', native.log.read_text())


def test_a_group_with_removal_policies_stays_around_inlined_members(
    stock, native, tmp_path
):
    member = {"type": "leaf.yaml", "properties": {"text": "%index%"}}
    members = group(member, removal_policies=[{"resource_list": [0]}])
    stack = both(
        stock, native, site(tmp_path, child({"get_attr": ["g", "out"]}, g=members))
    )
    assert stack.outputs()["out"][0] == ["1", "2"]
    assert with_stacks(stack) == {"it", "g"}


def test_members_stay_when_the_ids_of_their_stacks_are_read(stock, native, tmp_path):
    template = child({"get_attr": ["g", "refs_map"]}, g=group({"type": "leaf.yaml"}))
    stack = both(stock, native, site(tmp_path, template))
    assert with_stacks(stack) == {"it", "g", "0", "1"}


def test_real_resources_behind_aliases_in_a_group_are_left_alone(
    stock, native, tmp_path
):
    registry = {"Site::Node": "node.yaml", "Site::Secret": "OS::Heat::RandomString"}
    node = hot(
        resources={"secret": {"type": "Site::Secret"}},
        outputs={"out": {"value": "made"}},
    )
    template = child({"get_attr": ["g", "out"]}, g=group({"type": "Site::Node"}))
    stack = both(
        stock, native, site(tmp_path, template, registry, **{"node.yaml": node})
    )
    assert with_stacks(stack) == {"it", "g", "0", "1"}
    assert [r["resource_name"] for r in stack.resources(9)].count("secret") == 2


def test_nothing_is_inlined_below_a_stack_that_is_looked_into(stock, native, tmp_path):
    read = [{"get_attr": ["it", f"resource.leaf{rest}"]} for rest in ("", ".out")]
    stack = both(stock, native, site(tmp_path, child(1), read=read))
    assert with_stacks(stack) == {"it", "leaf"}


def test_a_name_on_the_keep_list_keeps_its_stack(stock, native, tmp_path):
    stack = both(stock, native, site(tmp_path, child(1), name="Networks"))
    assert with_stacks(stack) == {"Networks"}


def test_a_hook_inside_still_stops_the_create(native, tmp_path):
    registry = {"resources": {"it": {"v": {"hooks": "pre-create"}}}}
    files = site(tmp_path, child(1, v=value(1)), registry)
    stack = native.start_create(harness.unique_name(), request(files, paths.NATIVE))
    with pytest.raises(StackFailed, match="timed out"):
        stack.complete(timeout=3)
    assert with_stacks(stack) == {"it"}
    stack.delete()


def test_an_os_stack_id_output_is_the_id(stock, native, tmp_path):
    named = hot(outputs={"OS::stack_id": {"value": "chosen"}})
    template = child({"get_resource": "n"}, n={"type": "named.yaml"})
    stack = both(stock, native, site(tmp_path, template, **{"named.yaml": named}))
    assert stack.outputs()["out"][0] == "chosen"
    assert not with_stacks(stack)


def test_a_scoped_registry_line_applies_to_its_resource_only(stock, native, tmp_path):
    other = hot(outputs={"out": {"value": "scoped"}})
    other_url = url_of(tmp_path / "other.yaml")  # heatclient does not look this deep.
    registry = {"T::A": "leaf.yaml", "resources": {"it": {"a": {"T::A": other_url}}}}
    registry["T::Uploaded"] = "other.yaml"
    reads = [{"get_attr": [name, "out"]} for name in "ab"]
    template = child(reads, a={"type": "T::A"}, b={"type": "T::A"})
    stack = both(
        stock, native, site(tmp_path, template, registry, **{"other.yaml": other})
    )
    assert stack.outputs()["out"][0] == ["scoped", "x"]
    assert not with_stacks(stack)


def test_a_template_does_not_see_its_own_registry_line(stock, native, tmp_path):
    wrapper = hot(
        parameters={"value": {"type": "string"}},
        resources={"real": value(["wrapped", {"get_param": "value"}])},
        outputs={"value": {"value": {"get_attr": ["real", "value"]}}},
    )
    template = child({"get_attr": ["v", "value"]}, v={**value("a"), "type": "T::V"})
    registry = {"T::V": "wrapper.yaml"}
    wrapper["resources"]["again"] = {**value("b"), "type": "T::V"}
    files = site(tmp_path, template, registry, **{"wrapper.yaml": wrapper})
    for engine, more in ((stock, ()), (native, [paths.NATIVE])):
        with pytest.raises(
            Refused, match=r"wrapper.yaml>.*\(T::V\) could not be found"
        ):
            engine.create(harness.unique_name(), request(files, *more))


def test_a_failure_has_stocks_message_and_path(stock, native, tmp_path):
    bad = {
        "yaql": {
            "expression": "1 / coalesce($.data, 1)",
            "data": {"get_attr": ["a", "value"]},
        }
    }
    inner = hot(resources={"a": value(0), "b": value(bad)})
    files = site(tmp_path, child(1, i={"type": "inner.yaml"}), **{"inner.yaml": inner})
    theirs = stock.start_create(harness.unique_name(), request(files)).wait()
    ours = native.start_create(
        harness.unique_name(), request(files, paths.NATIVE)
    ).wait()
    assert theirs.status == "FAILED"
    assert ours == theirs


def test_show_nested_is_the_same_as_stocks(stock, native, tmp_path):
    chain = {
        "type": "OS::Heat::ResourceChain",
        "properties": {"resources": ["T::A"] * 2},
    }
    template = child(1, c=chain, g=group({"type": "T::A"}))
    files = site(tmp_path, template, {"T::A": "leaf.yaml"})
    defaults = harness.write(
        tmp_path, {"d.yaml": {"parameter_defaults": {"text": "y"}}}
    )
    theirs = stock.validate(request(files, defaults["d.yaml"]), show_nested=True)
    ours = native.validate(request(files, defaults["d.yaml"], paths.NATIVE), True)
    assert theirs["NestedParameters"]["it"]["NestedParameters"].keys() == {
        "c",
        "g",
        "leaf",
    }
    assert ours["NestedParameters"] == theirs["NestedParameters"]


def nodes_site(directory, server=SERVER, out=None, **beside):
    node = hot(
        resources={"s": server},
        outputs={"out": {"value": out or {"get_resource": "s"}}},
    )
    template = child(
        {"get_attr": ["g", "out"]}, g=group({"type": "node.yaml"}), **beside
    )
    return site(directory, template, **{"node.yaml": node})


def explain(files, *options):
    command = [harness.VENV / "bin" / "tripleo-heat-plugins", "explain"]
    command += [files["root.yaml"], "-e", files["env.yaml"], *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_explain_counts_what_the_engines_create(stock, native, tmp_path):
    files = nodes_site(tmp_path)
    ours = both(stock, native, files)
    theirs = stock.create(harness.unique_name(), request(files))
    assert with_stacks(ours) == {"it", "g"}
    assert json.loads(explain(files, "-f", "json"))["totals"] == {
        side: {
            "stacks": 1 + len(with_stacks(stack)),
            "resources": len(stack.resources(9)),
        }
        for side, stack in (("stock", theirs), ("native", ours))
    }
    assert "/s: s owns a Keystone user" in explain(files, "--keystone")


def test_nodes_stay_real_when_their_agent_settings_are_read(stock, native, tmp_path):
    out = {"get_attr": ["s", "os_collect_config", "collectors"]}
    stack = both(stock, native, nodes_site(tmp_path, out=out))
    assert with_stacks(stack) == {"it", "g", "0", "1"}


NODE_ID = {"get_attr": ["g", "resource.0.out"]}


@pytest.mark.parametrize("server", [NODE_ID, {"get_resource": "pick"}])
def test_nodes_stay_real_when_a_deployment_could_reach_them(
    stock, native, tmp_path, server
):
    properties = {"server": server, "signal_transport": "NO_SIGNAL"}
    passes_on = hot(
        parameters={"id": {"type": "string"}},
        outputs={"OS::stack_id": {"value": {"get_param": "id"}}},
    )
    harness.write(tmp_path, {"pick.yaml": passes_on})
    files = nodes_site(
        tmp_path,
        pick={"type": "pick.yaml", "properties": {"id": NODE_ID}},
        d={"type": "OS::Heat::SoftwareDeployment", "properties": properties},
    )
    assert with_stacks(both(stock, native, files)) == {"it", "g", "0", "1"}


def test_a_deployment_on_a_made_up_server_leaves_nodes_inlined(stock, native, tmp_path):
    """That is how config-download of 18.0.0 makes its deployments."""
    properties = {"server": "fake_server_id", "signal_transport": "NO_SIGNAL"}
    deployment = {"type": "OS::Heat::SoftwareDeployment", "properties": properties}
    stack = both(stock, native, nodes_site(tmp_path, d=deployment))
    assert with_stacks(stack) == {"it", "g"}


def test_explain_says_that_a_swift_node_stays(tmp_path):
    server = {**SERVER, "properties": {"software_config_transport": "POLL_TEMP_URL"}}
    assert "s uses POLL_TEMP_URL" in explain(nodes_site(tmp_path, server))


def test_a_legacy_update_that_starts_to_read_an_id_brings_the_stack_back(tmp_path):
    with harness.start_engine(DEFAULT={"convergence_engine": False}) as legacy:
        stack = legacy.create("s", request(site(tmp_path, child(1)), paths.NATIVE))
        assert not with_stacks(stack)
        files = site(tmp_path, child(1), read={"get_resource": "it"})
        stack.update(request(files, paths.NATIVE))
        assert stack.outputs()["out"].startswith("arn:openstack:heat:")


def test_deployments_that_follow_each_other_get_different_creation_seconds(tmp_path):
    steps = {
        f"d{n}": {"type": "step.yaml", "depends_on": f"d{n - 1}"} for n in (1, 2, 3)
    }
    root = hot(resources={"d0": {"type": "step.yaml"}, **steps})
    step = hot(resources={"TripleODeployment": value(1)})
    files = harness.write(tmp_path, {"root.yaml": root, "step.yaml": step})
    # Without the tests' plugins, so that the waits are the real ones.
    with harness.start_engine(DEFAULT={"plugin_dirs": ""}) as engine:
        stack = engine.create("s", gather(files["root.yaml"], [paths.NATIVE]))
        inner = [r for r in stack.resources(1) if "parent_resource" in r]
    assert len({resource["creation_time"] for resource in inner}) == 4
