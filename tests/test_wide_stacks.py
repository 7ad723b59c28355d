"""An engine takes a wide stack's resources in turns, and saves up what they pass on."""

import itertools

import pytest

from tests import harness, wide
from tests.hooks import hook, release_hook, wait_for_hook
from tests.small_cloud.cloud import eventually

WIDTH = 16
AT_ONCE = 4
# Less than the time after which a resource gives up waiting for its turn.
PATIENCE = 45


def query(stack, statement):
    return stack.engine.ask("query", statement=statement.format(stack=stack.id))


def state(stack, name):
    where = f"WHERE stack_id = '{{stack}}' AND name = '{name}'"
    return query(stack, f"SELECT action, status FROM resource {where}")


def mixed_fan_in():
    """A real resource passes its data on at once, so Sum's is never all in hand."""
    resources = wide.fan_in(WIDTH)
    resources["Real"] = {"type": "OS::Heat::RandomString", "properties": {}}
    resources["Sum"]["depends_on"] = "Real"
    return resources


@pytest.mark.parametrize("seed", harness.marked(range(10), 0))
def test_a_tangle_equals_stock(stock, native, tmp_path, seed):
    first = wide.request(tmp_path, wide.tangle(seed), "first")
    second = wide.request(tmp_path, wide.tangle(seed + 1), "second")
    stack = native.create(harness.unique_name(), first)
    assert stack.outputs() == wide.outputs_on(stock, first)
    stack.update(second)
    assert stack.outputs() == wide.outputs_on(stock, second)
    stack.delete()


def test_few_compute_at_once_and_a_sync_point_is_seldom_written(native, tmp_path):
    paused = hook("Sum", "pre-create")
    request = wide.request(tmp_path, wide.fan_in(WIDTH), "word", paused)
    stack = native.start_create(harness.unique_name(), request)
    wait_for_hook(stack, "Sum")

    ((writes,),) = query(
        stack, "SELECT MAX(atomic_key) FROM sync_point WHERE stack_id = '{stack}'"
    )
    assert writes < WIDTH  # Stock writes once for each.
    events = query(
        stack,
        "SELECT resource_status FROM event "
        "WHERE stack_id = '{stack}' AND resource_name LIKE 'v%' ORDER BY id",
    )
    assert len(events) == 2 * WIDTH
    steps = (1 if status == "IN_PROGRESS" else -1 for (status,) in events)
    assert max(itertools.accumulate(steps)) <= AT_ONCE

    release_hook(stack, "Sum", "pre-create")
    stack.complete(timeout=PATIENCE)


def test_resources_that_wait_keep_no_other_waiting(stock, native, tmp_path):
    paused = [f"Paused{n}" for n in range(AT_ONCE)]
    resources = {name: wide.value(name) for name in paused} | mixed_fan_in()
    request = wide.request(tmp_path, resources, "word", hook("Paused*", "pre-create"))
    stack = native.start_create(harness.unique_name(), request)

    assert eventually(lambda: state(stack, "Sum") == [["CREATE", "COMPLETE"]], PATIENCE)
    for name in paused:
        wait_for_hook(stack, name)
        release_hook(stack, name, "pre-create")
    stack.complete(timeout=PATIENCE)
    unpaused = wide.request(tmp_path, resources, "word")
    assert stack.outputs() == wide.outputs_on(stock, unpaused)


def test_an_update_overtakes_a_create_that_is_computing(stock, native, tmp_path):
    """The update finds Slow locked, and relies on the create to start it again."""
    resources = mixed_fan_in()
    expected = wide.outputs_on(stock, wide.request(tmp_path, resources, "last"))

    def request(word, count):
        member = wide.value("%index%", kind="child.yaml")
        slow = {"count": count, "resource_def": member}
        resources["Slow"] = {"type": "OS::Heat::ResourceGroup", "properties": slow}
        resources["Sum"]["depends_on"] = ["Real", "Slow"]
        return wide.request(tmp_path, resources, word)

    last = request("last", 1)
    stack = native.start_create(harness.unique_name(), request("first", 3000))
    assert eventually(lambda: state(stack, "Slow") == [["CREATE", "IN_PROGRESS"]])
    stack.start_update(last)
    assert state(stack, "Slow") == [["CREATE", "IN_PROGRESS"]]
    stack.complete(timeout=4 * PATIENCE)
    assert stack.outputs() == expected


def test_a_failure_rolls_back_while_data_is_held(stock, native, tmp_path):
    resources = mixed_fan_in()
    good = wide.request(tmp_path, resources, "first")
    stack = native.create(harness.unique_name(), good)
    not_a_number = {"type": "number", "value": {"get_attr": ["v3", "value"]}}
    resources["Bad"] = {"type": "OS::Heat::Value", "properties": not_a_number}
    stack.start_update(wide.request(tmp_path, resources, "bad"), disable_rollback=False)
    assert eventually(lambda: stack.status()[:2] == ("ROLLBACK", "COMPLETE"), PATIENCE)
    assert stack.outputs() == wide.outputs_on(stock, good)


def test_a_late_write_that_fails_fails_the_stack_and_quotes_no_data(tmp_path):
    resources = wide.fan_in(WIDTH) | {"Paused": wide.value("Paused")}
    resources["Sum"]["depends_on"] = "Paused"
    request = wide.request(tmp_path, resources, "s3cret", hook("Paused", "pre-create"))
    with harness.start_engine() as engine:
        engine.ask(
            "query",
            statement="CREATE TRIGGER refuse BEFORE UPDATE ON sync_point "
            "BEGIN SELECT RAISE(ABORT, 'disk full'); END",
        )
        status = engine.start_create("wide", request).wait(timeout=PATIENCE)
        assert status.status == "FAILED"
        assert "Could not pass on resource data" in status.reason
        shown = status.reason + engine.log.read_text()
        assert "s3cret" not in shown and "UPDATE sync_point" not in shown
