"""A rollback gives real resources the very ids that they had before."""

import pytest

from tests import harness
from tests.harness import hot, marked
from tests.small_cloud.cloud import ON, Cloud, orphans

NONE = {"type": "OS::Heat::None"}
OUT = {"get_attr": ["Data", "out"]}


def data(out, **resources):
    return hot(resources=resources, outputs={"out": {"value": out}})


def breaker(after, fail):
    properties = {"name": "breaker", "journal": {"get_param": "Journal"}, "fail": fail}
    return {"type": "Test::Real", "depends_on": after, "properties": properties}


def rolls_back(cloud):
    cloud.update(ON, disable_rollback=False).reaches("ROLLBACK").complete()


def write_salted(cloud, template, salt, fail=False):
    root = hot(
        parameters={"Journal": {"type": "string"}},
        resources={
            "Data": {"type": "data.yaml"},
            "Breaker": breaker("Data", fail),
            "Secret": {
                "type": "OS::Heat::RandomString",
                "depends_on": "Breaker",
                "properties": {"salt": salt},
            },
        },
        outputs={"secret": {"value": {"get_attr": ["Secret", "value"]}}},
    )
    harness.write(cloud.directory, {cloud.template.name: root, "data.yaml": template})


GROUP = {"type": "OS::Heat::ResourceGroup", "properties": {"resource_def": NONE}}
READ_BEFORE = {
    "its stack": (data(1), {"get_resource": "Data"}),
    "its own parameter": (data({"get_param": "OS::stack_id"}), OUT),
    "a resource inside": (data({"get_resource": "n"}, n=NONE), OUT),
    "a group's member": (data({"get_attr": ["g", "resource.0"]}, g=GROUP), OUT),
}


@pytest.mark.parametrize("whose", marked(READ_BEFORE, "its stack"))
def test_an_id_that_only_the_old_templates_read(native, tmp_path, whose):
    cloud = Cloud(native, tmp_path)
    old, salt = READ_BEFORE[whose]
    new = data("plain", **old["resources"])
    write_salted(cloud, old, salt)
    before = cloud.create().complete().stack.outputs()

    write_salted(cloud, new, OUT, fail=True)
    rolls_back(cloud)
    assert cloud.stack.outputs() == before

    write_salted(cloud, new, OUT)
    assert cloud.update(ON).complete().nested() == {"Data"}
    assert cloud.update(ON).complete().nested() == set()


@pytest.mark.parametrize(
    "failing", marked(["the next resource", "its template"], "the next resource")
)
def test_the_all_nodes_config_keeps_its_id(native, tmp_path, failing):
    def add_breaker(fail):
        def change(root):
            resources = root["resources"]
            resources["Breaker"] = breaker("allNodesConfig", fail)
            resources["AllNodesDeployment"]["depends_on"] = "Breaker"

        cloud.edit(cloud.template.name, change)

    def break_template(template):
        hosts = {"get_attr": ["allNodesConfigValue", "value", "hosts"]}
        expression = "1 / (len(coalesce($.data, [])) - 3)"
        template["resources"]["Fault"] = {
            "type": "OS::Heat::Value",
            "properties": {
                "value": {"yaql": {"expression": expression, "data": hosts}}
            },
        }

    cloud = Cloud(native, tmp_path)
    add_breaker(fail=False)
    before = cloud.create(ON).complete().footprint()

    cloud.defaults["ComputeCount"] = 2
    if failing == "the next resource":
        add_breaker(fail=True)
    else:
        cloud.edit("all-nodes-config.yaml", break_template)
    rolls_back(cloud)
    assert cloud.stack.outputs() == before["outputs"]
    assert cloud.deployments() == before["deployments"]
    assert orphans(cloud) == []
