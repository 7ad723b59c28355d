"""Engines die, restart and serve many stacks at once."""

import contextlib
import itertools
import json

import pytest

from tests import harness, wide
from tests.live.variants import FIRST, SECOND, change_variant, variant_of
from tests.small_cloud.cloud import (
    DATA_ONLY,
    OFF,
    ON,
    PATIENCE,
    Cloud,
    complete,
    eventually,
    orphans,
)
from tripleo_heat_plugins.embedded.engine import Refused, Stack

pytestmark = pytest.mark.live

# An engine is killed once the four actions have made this many events in all.
EVENTS_BEFORE_A_KILL = [50, 20, 80, 35, 65, 12, 95, 28, 110, 42, 58, 125, 72, 88, 140]

STOCK_RESOURCES = {
    *("Token", "Vip", "Midway", "AllNodesDeployment", "Inventory", "Server", "Port"),
    *("Settings", "Share", "1", "allNodesConfigValue", "allNodesConfigImpl"),
}


def _event_count(heat):
    return heat.client.ask("query", statement="SELECT COUNT(*) FROM event")[0][0]


def _running(cloud):
    return cloud.stack.status().status == "IN_PROGRESS"


def _cancel(cloud):
    """Heat never notices that an engine took a stack's next step with it."""
    with contextlib.suppress(Refused):  # It may just have ended by itself.
        cloud.stack.rpc("stack_cancel_update", cancel_with_rollback=False)
    assert eventually(lambda: not _running(cloud))


def _repeat_until_complete(markers):
    """Repeat each cloud's update. The first try may only find what was cut off."""
    for _ in range(3):
        for cloud, marker in markers.items():
            cloud.update(marker)
        ended = {cloud: cloud.wait() for cloud in markers}
        markers = {c: m for c, m in markers.items() if ended[c].status != "COMPLETE"}
        for cloud in markers:
            print("a repeated update failed:", ended[cloud].reason)
    assert not markers


def _all_ids(heat):
    tables = ("stack", "software_config", "software_deployment")
    statement = " UNION ".join(f"SELECT id FROM {table}" for table in tables)
    return {id_ for (id_,) in heat.client.ask("query", statement=statement)}


def _remove_what_stock_orphans(cloud, marker, older_ids):
    """Heat makes a thing and then records its id; a kill between orphans it.

    That excuses nothing that is older than the kill, nor the plugin's own config.
    """
    if any(orphan.kind == "second row" for orphan in orphans(cloud)):
        # Heat keeps the row of a create that was cut off for one more update.
        cloud.update(marker).complete()
    for kind, name, id_ in orphans(cloud):
        if id_ in older_ids:
            continue
        print("orphaned as in stock:", kind, name)
        if kind == "stack":
            identity = {**cloud.stack.identity, "stack_name": name, "stack_id": id_}
            Stack(cloud.engine, identity).delete()
        elif kind == "deployment":
            cloud.engine.rpc(
                "delete_software_deployment", cloud.project, deployment_id=id_
            )
    for kind, name, id_ in orphans(cloud):
        is_stocks = name == "AllNodesDeployment" or marker == OFF
        if kind == "config" and is_stocks and id_ not in older_ids:
            cloud.engine.rpc("delete_software_config", cloud.project, config_id=id_)


def _is_a_row_that_heat_replaced(orphan):
    """The plugin has no hand in these resources, nor in their rows."""
    name = orphan.name.rpartition("/")[2]
    return orphan.kind == "second row" and name in STOCK_RESOURCES


@pytest.mark.parametrize("moments", [20, pytest.param(60, marks=pytest.mark.slow)])
def test_a_repeated_update_mends_a_kill(heat, tmp_path, stock_values, moments):
    """Each cloud is created, updated, switched off and on: one step a kill."""

    def new(**defaults):
        return Cloud(heat.client, tmp_path, **defaults)

    to_update, to_switch_off = new(**FIRST).create(ON), new(**SECOND).create(ON)
    to_switch_on = new(**SECOND).create()
    complete(to_update, to_switch_off, to_switch_on)

    for kill, events in enumerate(itertools.cycle(EVENTS_BEFORE_A_KILL)):
        to_create = new(**FIRST)
        markers = {to_create: ON, to_update: ON, to_switch_off: OFF, to_switch_on: ON}
        before = {cloud: cloud.footprint() for cloud in markers if cloud.stack}
        older_ids, goal = _all_ids(heat), _event_count(heat) + events
        change_variant(to_update)
        for cloud, marker in markers.items():
            (cloud.update if cloud.stack else cloud.create)(marker)
        assert eventually(
            lambda goal=goal, clouds=markers: (
                _event_count(heat) >= goal or not any(map(_running, clouds))
            )
        )
        heat.deployment.kill_engines(heat.deployment.engines[0])
        cut_off = [cloud for cloud in markers if _running(cloud)]
        print(f"kill {kill} after {events} events cut off {len(cut_off)} actions")
        heat.deployment.launch_engine()

        for cloud in cut_off:
            _cancel(cloud)
        _repeat_until_complete(markers)
        heat.deployment.wait_for_engines()

        for cloud, marker in markers.items():
            _remove_what_stock_orphans(cloud, marker, older_ids)
            assert not [
                o for o in orphans(cloud) if not _is_a_row_that_heat_replaced(o)
            ]
            assert cloud.values() == stock_values(**variant_of(cloud))
            assert cloud.inlined() == (DATA_ONLY if marker == ON else set())
        for cloud, then in before.items():
            ids = cloud.stack.outputs()["NodeIds"]
            assert then["outputs"]["NodeIds"].items() <= ids.items()
        for cloud in (to_switch_off, to_switch_on):
            assert cloud.journal() == before[cloud]["journal"]
        assert to_switch_on.footprint() == before[to_switch_on]

        moments -= len(cut_off)
        if moments <= 0:
            break
        to_update, to_switch_off, to_switch_on = to_create, to_update, to_switch_off


@pytest.mark.slow
def test_stock_itself_orphans_a_stack_whose_id_it_had_not_recorded(
    shared_heat, tmp_path
):
    shared_heat.use({"plugin": False})
    cloud = Cloud(shared_heat.client, tmp_path, **FIRST)
    cloud.query(
        "CREATE TRIGGER dawdle BEFORE UPDATE ON resource FOR EACH ROW DO SLEEP("
        "IF(NEW.name = 'EndpointMap' AND NEW.nova_instance IS NOT NULL, 5, 0))"
    )
    try:
        cloud.create()
        assert eventually(lambda: "EndpointMap" in cloud.nested())
        shared_heat.restart({"plugin": False})
    finally:
        cloud.query("DROP TRIGGER dawdle")
    # Nor does it notice that the create has stopped.
    assert _running(cloud)
    _cancel(cloud)
    _repeat_until_complete({cloud: OFF})
    assert [orphan.kind for orphan in orphans(cloud)] == ["stack"]


def test_ten_stacks_in_two_projects_and_then_cold_caches(heat, tmp_path, stock_values):
    expected = stock_values(**FIRST)
    clouds = [
        Cloud(heat.client, tmp_path, f"project{n % 2}", Password=f"secret-{n}", **FIRST)
        for n in range(10)
    ]
    # One copy of the templates, so that only the values tell the stacks apart.
    for cloud in clouds:
        cloud.template = clouds[0].template
        cloud.registry_file = clouds[0].registry_file
    complete(*[cloud.create(ON) for cloud in clouds])

    def shown(cloud):
        resources = [
            cloud.stack.rpc("describe_stack_resource", resource_name=n, with_attr=None)
            for n in sorted(DATA_ONLY)
        ]
        return cloud.stack.outputs(), [each["attributes"] for each in resources]

    warm = [shown(cloud) for cloud in clouds]
    for cloud, (outputs, (_, services)) in zip(clouds, warm):
        password = json.dumps(cloud.defaults["Password"])
        assert cloud.inlined() == DATA_ONLY
        assert cloud.values() == expected.replace('"first-password"', password)
        assert services == {"role_data": outputs["RoleData"]}
    assert len({outputs["Token"] for outputs, _ in warm}) == 10
    assert len({outputs["NodeIds"]["0"] for outputs, _ in warm}) == 10

    heat.restart({}, {})
    assert [shown(cloud) for cloud in reversed(clouds)] == warm[::-1]


@pytest.mark.parametrize("seed", harness.marked(range(10), 0))
def test_two_engines_each_hold_part_of_what_a_resource_waits_for(
    heat, stock, tmp_path, seed
):
    first = wide.request(tmp_path, wide.tangle(seed), "first")
    second = wide.request(tmp_path, wide.tangle(seed + 1), "second")
    stack = heat.client.start_create(harness.unique_name(), first)
    stack.complete(timeout=PATIENCE)
    assert stack.outputs() == wide.outputs_on(stock, first)
    stack.start_update(second)
    stack.complete(timeout=PATIENCE)
    assert stack.outputs() == wide.outputs_on(stock, second)
