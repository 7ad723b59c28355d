"""Every action but create and update, on an opted-in stack and a stock one."""

import json

import pytest

from tests import harness
from tests.small_cloud.cloud import DATA_ONLY, OFF, ON, Cloud, complete, orphans


def twins(stock, native, directory, **defaults):
    """Start to create the same site on both engines."""
    return (
        Cloud(stock, directory, **defaults).create(),
        Cloud(native, directory, **defaults).create(ON),
    )


def assert_alike(expected, cloud):
    assert cloud.stack.status()[:2] == expected.stack.status()[:2]
    assert cloud.values() == expected.values()
    assert cloud.news() == expected.news()


@pytest.fixture(scope="module")
def created(stock, native, tmp_path_factory):
    expected, cloud = twins(stock, native, tmp_path_factory.mktemp("actions"))
    complete(expected, cloud)
    assert cloud.inlined() == DATA_ONLY
    assert_alike(expected, cloud)
    return expected, cloud


@pytest.mark.parametrize("actions", [["check"], ["suspend", "resume"]], ids="+".join)
def test_an_action_reaches_every_real_resource(created, actions):
    expected, cloud = created
    ids = cloud.stack.outputs()["NodeIds"]
    for action in actions:
        complete(expected.act(action), cloud.act(action))
        told = {id_ for done, _, id_, _ in cloud.journal() if done == action}
        assert told == set(cloud.existing())
        assert_alike(expected, cloud)
    assert cloud.inlined() == DATA_ONLY
    assert cloud.stack.outputs()["NodeIds"] == ids


def _flatten(resources):
    for each in resources:
        yield from _flatten(each) if isinstance(each, list) else [each]


def test_preview_lists_what_would_exist_and_makes_nothing(stock, native, tmp_path):
    def preview(engine, *more):
        cloud = Cloud(engine, tmp_path)
        result = engine.rpc(
            "preview_stack",
            cloud.project,
            stack_name=cloud.name,
            args={},
            **cloud.request(*more),
        )
        assert cloud.journal() == []
        assert cloud.stack_count() == 0
        listed = _flatten(result["resources"])
        return {(each["resource_name"], each["resource_type"]) for each in listed}

    expected, listed = preview(stock), preview(native, ON)
    assert ("Port", "Test::Real") in expected
    # An inlined resource is listed in place of its members.
    inlined = {"EndpointMap", "Services", "Host", "Compute", "allNodesConfig"}
    assert {name for name, _ in listed - expected} == inlined
    assert {kind for _, kind in expected - listed} == {
        "OS::Heat::DeployedServer",
        "OS::Heat::StructuredConfig",
        "OS::Heat::Value",
        "OS::TripleO::Services::Optional",
    }


def test_abandon_and_adopt_keep_everything(stock, native, tmp_path):
    expected, cloud = twins(stock, native, tmp_path)
    complete(expected, cloud)
    before = cloud.footprint()

    # The stock stack sits this out: Heat cannot adopt a real ResourceChain.
    data = cloud.stack.rpc("abandon_stack")
    cloud.reaches("DELETE").complete()
    cloud.create(ON, adopt_stack_data=json.dumps(data)).complete()
    assert cloud.stack.status().action == "ADOPT"
    assert cloud.footprint() == before

    for each in (expected, cloud):
        each.defaults["Workers"] = 2
    complete(expected.update(), cloud.update(ON))
    assert_alike(expected, cloud)
    assert cloud.inlined() == DATA_ONLY
    assert cloud.stack.outputs()["NodeIds"] == before["outputs"]["NodeIds"]


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param({"Workers": 0}, id="in a data-only stack"),
        pytest.param({"InventoryFails": True}, id="at the end", marks=pytest.mark.slow),
    ],
)
def test_delete_after_a_failed_create(stock, native, tmp_path, fault):
    expected, cloud = twins(stock, native, tmp_path, **fault)
    assert expected.wait().status == "FAILED"
    assert cloud.wait() == expected.wait()
    assert_alike(expected, cloud)
    assert cloud.existing()

    cloud.delete()
    assert cloud.stack_count() == 0
    assert orphans(cloud) == []


@pytest.mark.slow
def test_the_legacy_engine(stock, tmp_path):
    """The oracle is convergence: stock's legacy engine can lag an update behind."""
    with harness.start_engine(DEFAULT={"convergence_engine": False}) as legacy:
        expected, cloud = twins(stock, legacy, tmp_path)
        complete(expected, cloud)
        assert not any(row[0] for row in cloud.query("SELECT convergence FROM stack"))
        assert cloud.inlined() == DATA_ONLY
        assert_alike(expected, cloud)
        first_node = cloud.stack.outputs()["NodeIds"]["0"]

        for each in (expected, cloud):
            each.defaults.update(Workers=2, ComputeCount=2)
        complete(expected.update(), cloud.update(ON))
        assert_alike(expected, cloud)

        cloud.defaults.update(Workers=3, CloudName="new.example", MidwayFails=True)
        cloud.update(ON, disable_rollback=False).reaches("ROLLBACK").complete()
        assert cloud.values() == expected.values()
        cloud.defaults.update(Workers=2, CloudName="cloud.example", MidwayFails=False)

        for marker, inlined in ((OFF, set()), (ON, DATA_ONLY)):
            cloud.update(marker).complete()
            assert cloud.inlined() == inlined
            assert cloud.values() == expected.values()
            assert cloud.stack.outputs()["NodeIds"]["0"] == first_node
        cloud.delete()
        assert orphans(cloud) == []
