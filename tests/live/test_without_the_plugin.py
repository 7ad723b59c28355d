"""An engine without the drop-in gives stock's values or fails loudly."""

import itertools
from functools import partial

import pytest

from tests import harness
from tests.live.variants import FIRST, change_variant, variant_of
from tests.small_cloud.cloud import (
    DATA_ONLY,
    OFF,
    ON,
    Cloud,
    complete,
    eventually,
    orphans,
)
from tripleo_heat_plugins.dropin import guard
from tripleo_heat_plugins.embedded.engine import Refused

pytestmark = pytest.mark.live

NAME = "tripleo-heat-plugins"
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


def _show_endpoint_map(cloud):
    return cloud.stack.rpc(
        "describe_stack_resource", resource_name="EndpointMap", with_attr=None
    )["attributes"]


def _assert_right_or_loud(read, expected):
    try:
        assert read() == expected
    except Refused as error:
        assert NAME in str(error)


def _assert_fails_loudly(cloud, start):
    try:
        start()
    except Refused as error:
        assert NAME in str(error)
    else:
        ended = cloud.wait()
        assert ended.status == "FAILED" and NAME in ended.reason


@pytest.mark.parametrize("way", harness.marked(WAYS, "one of two", "uninstalled"))
def test_it_does_no_harm_and_there_is_a_way_back(heat, tmp_path, stock_values, way):
    # Only the second has inlined nodes and an inlined all-nodes config.
    switched = Cloud(heat.client, tmp_path, **FIRST).create()
    created = Cloud(heat.client, tmp_path, **FIRST).create(ON)
    clouds = (switched, created)
    complete(switched.complete().update(ON), created)
    before = {cloud: cloud.footprint() for cloud in clouds}
    shown = _show_endpoint_map(created)

    heat.use(*WAYS[way])
    warned = "native.yaml has no effect" in heat.deployment.engines[0].log.read_text()
    assert warned == (way in ("option off", "failed start-up check"))
    # RabbitMQ gives the requests to each engine in turn.
    for cloud, marker in itertools.product(clouds, (ON, OFF)):
        for _ in WAYS[way]:
            _assert_right_or_loud(cloud.stack.outputs, before[cloud]["outputs"])
        for _ in WAYS[way]:
            _assert_right_or_loud(partial(_show_endpoint_map, cloud), shown)
        for _ in WAYS[way]:
            _assert_fails_loudly(cloud, partial(cloud.update, marker))

    # The way back: give every engine the plugin, and repeat the update.
    heat.use({}, {})
    complete(switched.update(ON), created.update(ON))
    assert {cloud: cloud.footprint() for cloud in clouds} == before
    complete(*(change_variant(cloud).update(OFF) for cloud in clouds))
    for cloud in clouds:
        assert cloud.values() == stock_values(**variant_of(cloud))
        assert orphans(cloud) == []


def _has_logged_the_guard(heat):
    return guard.METHOD in heat.deployment.engines[0].log.read_text()


def test_a_failed_check_loses_no_output(heat, tmp_path):
    cloud = Cloud(heat.client, tmp_path, **FIRST).create(ON).complete()
    before = cloud.footprint()
    heat.use(UNINSTALLED)
    cloud.stack.rpc("stack_check")
    assert eventually(partial(_has_logged_the_guard, heat), seconds=60)
    assert cloud.stack.status()[:2] != ("CHECK", "COMPLETE")
    heat.use({}, {})
    assert cloud.footprint() == before


@pytest.mark.skipif(harness.HEAT == 27, reason="it starts the delete unchecked")
def test_a_refused_delete_names_the_engine_and_changes_nothing(heat, tmp_path):
    cloud = Cloud(heat.client, tmp_path, **FIRST).create(ON).complete()
    heat.use({}, UNINSTALLED)
    lacking = heat.deployment.engines[1].log.stem
    errors = []
    for _ in range(4):
        with pytest.raises(Refused, match=NAME) as refused:
            cloud.stack.rpc("delete_stack", cast=False)
        errors.append(str(refused.value))
    assert any(f"heat-engine on {lacking} lacks" in error for error in errors)
    assert cloud.stack.status()[:2] == ("CREATE", "COMPLETE")


@pytest.mark.skipif(harness.HEAT != 27, reason="it refuses the delete")
def test_a_delete_that_stalls_is_logged_and_can_be_repeated(heat, tmp_path):
    cloud = Cloud(heat.client, tmp_path, **FIRST).create(ON).complete()
    heat.use(UNINSTALLED)
    cloud.stack.rpc("delete_stack", cast=False)
    assert eventually(partial(_has_logged_the_guard, heat), seconds=60)
    heat.use({}, {})
    cloud.delete()
    assert orphans(cloud) == []


def test_the_way_back_where_the_plugin_cannot_run(heat, tmp_path, stock_values):
    cloud = Cloud(heat.client, tmp_path, **FIRST).create().complete()
    before = cloud.update(ON).complete().footprint()
    manual = (harness.ROOT / "docs" / "switching.md").read_text()
    statement = manual.partition("```sql\n")[2].partition(";")[0]

    heat.use(UNINSTALLED)
    cloud.query(statement)
    assert cloud.footprint() == before
    assert cloud.patch(OFF).complete().footprint() == before
    assert cloud.inlined() == set() and orphans(cloud) == []

    # Nor does the record that it left mislead the plugin, or stay unguarded.
    heat.use({}, {})
    assert cloud.patch(ON).complete().footprint() == before
    guarded = cloud.query(
        "SELECT name FROM resource JOIN resource_data ON resource.id = resource_id "
        f"WHERE stack_id = '{cloud.stack.id}' AND decrypt_method = '{guard.METHOD}' "
        "AND redact"
    )
    assert {name for (name,) in guarded} == cloud.inlined() == DATA_ONLY
