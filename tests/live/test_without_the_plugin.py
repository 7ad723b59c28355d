"""An engine without the drop-in gives stock's values or fails loudly."""

import json

import pytest

from tests import harness
from tests.live.variants import FIRST, change_variant, variant_of
from tests.small_cloud.cloud import DATA_ONLY, OFF, ON, Cloud, complete, orphans
from tripleo_heat_plugins.embedded.engine import OutputError, Refused

pytestmark = pytest.mark.live

UNINSTALLED = {"plugin": False}
WAYS = {
    "uninstalled": [UNINSTALLED],
    "option off": [{"settings": {"tripleo_heat_plugins": {"drop_in": False}}}],
    "failed start-up check": [{"reshaped": True}],
    "one of two": [{}, UNINSTALLED],
}


def test_uninstalling_after_switching_off(heat, tmp_path, stock_values):
    cloud = Cloud(heat.client, tmp_path, **FIRST).create(ON).complete()
    before = cloud.patch(OFF).complete().footprint()

    heat.use(UNINSTALLED)
    assert cloud.footprint() == before
    assert cloud.patch().complete().footprint() == before
    change_variant(cloud).update().complete()
    assert cloud.values() == stock_values(**variant_of(cloud))
    assert cloud.stack.outputs()["NodeIds"]["0"] == before["outputs"]["NodeIds"]["0"]
    cloud.delete()
    assert orphans(cloud) == []


def _assert_right_or_loud(read, expected):
    try:
        found = read()
    except Refused:
        return
    for name, value in expected.items():
        assert isinstance(found[name], OutputError) or found[name] == value, name


def _endpoint_attributes(cloud):
    resource = cloud.stack.rpc(
        "describe_stack_resource", resource_name="EndpointMap", with_attr=None
    )
    return resource["attributes"]


def _update_however_it_ends(clouds):
    started = []
    for cloud in clouds:
        try:
            started.append(change_variant(cloud).update(ON))
        except Refused:
            continue
    completed = [cloud for cloud in started if cloud.wait().status == "COMPLETE"]
    for cloud in clouds:
        cloud.settle()
    return completed


# With two unlike engines, chance decides which one handles what.
@pytest.mark.parametrize(
    "way",
    [pytest.param(w, marks=[pytest.mark.slow] * (len(WAYS[w]) > 1)) for w in WAYS],
)
def test_it_does_no_harm_and_there_is_a_way_back(heat, tmp_path, stock_values, way):
    # Only the second has inlined nodes and an inlined all-nodes config.
    switched = Cloud(heat.client, tmp_path, **FIRST).create()
    created = Cloud(heat.client, tmp_path, **FIRST).create(ON)
    clouds = (switched, created)
    complete(switched.complete().update(ON), created)
    before = {cloud: cloud.footprint() for cloud in clouds}
    real = {cloud: set(cloud.existing()) for cloud in clouds}

    heat.use(*WAYS[way])
    warned = "native.yaml has no effect" in heat.deployment.engines[0].log.read_text()
    assert warned == (way in ("option off", "failed start-up check"))
    for cloud in clouds * len(WAYS[way]):
        outputs = before[cloud]["outputs"]
        _assert_right_or_loud(cloud.stack.outputs, outputs)
    for cloud in _update_however_it_ends(clouds):
        try:
            assert cloud.values() == stock_values(**variant_of(cloud))
        except Refused:
            assert cloud is created

    # The way back: give every engine the plugin, and repeat the update.
    heat.use({}, {})
    complete(*(cloud.update(ON) for cloud in clouds))
    for cloud in clouds:
        expected = stock_values(**variant_of(cloud))
        assert cloud.values() == expected
        assert cloud.inlined() == DATA_ONLY
        assert set(cloud.existing()) == real[cloud]
        now, then = cloud.stack.outputs(), before[cloud]["outputs"]
        assert (now["Token"], now["NodeIds"]["0"]) == (
            then["Token"],
            then["NodeIds"]["0"],
        )
        assert orphans(cloud) == []
        # At no time was a real resource given anything but a value of stock's.
        right = (
            json.loads(expected)["given"] + json.loads(stock_values(**FIRST))["given"]
        )
        for _, name, _, value in cloud.labelled(cloud.journal()):
            assert [name, value] in right, harness.exact(value)


@pytest.mark.slow
@pytest.mark.xfail(
    strict=True,
    raises=AssertionError,
    reason="Heat's resource show skips the attribute cache and gives null for errors",
)
def test_resource_show_gives_no_null(heat, tmp_path):
    cloud = Cloud(heat.client, tmp_path, **FIRST).create(ON).complete()
    expected = _endpoint_attributes(cloud)
    heat.use(UNINSTALLED)
    _assert_right_or_loud(lambda: _endpoint_attributes(cloud), expected)
