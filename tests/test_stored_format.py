"""A database that a released version wrote opens, whole, in this one."""

import json
import sqlite3

import pytest

from tests import harness
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.dropin import record
from tripleo_heat_plugins.embedded.engine import Stack
from tripleo_heat_plugins.embedded.request import gather


def restore(engine, version):
    path = harness.ROOT / "tests" / "stored" / f"format-{version}.json"
    fixture = json.loads(path.read_text())
    engine.ask("counts")  # It answers once its schema exists.
    with sqlite3.connect(engine.directory / "heat.db", timeout=60) as database:
        for table, rows in fixture["rows"].items():
            for row in rows:
                columns = ", ".join(f'"{column}"' for column in row)
                marks = ", ".join("?" * len(row))
                statement = f"INSERT INTO {table} ({columns}) VALUES ({marks})"
                database.execute(statement, list(row.values()))
    return Stack(engine, fixture["identity"]), fixture["outputs"]


@pytest.mark.parametrize("version", range(1, record.FORMAT + 1))
def test_it_shows_updates_switches_off_and_deletes(version):
    with harness.start_engine() as engine:
        stack, outputs = restore(engine, version)
        assert stack.outputs() == outputs
        shown = stack.rpc(
            "describe_stack_resource", resource_name="data", with_attr=None
        )
        assert shown["attributes"]["unread"] == ["hello"]

        stack.update(gather(None), existing=True)
        assert stack.outputs() == outputs
        assert engine.ask("counts")["stacks"] == 2

        stack.update(gather(None, [paths.NATIVE_OFF]), existing=True)
        after = stack.outputs()
        assert after.pop("all_nodes") != outputs.pop("all_nodes")
        assert after == outputs
        ids = {r["physical_resource_id"] for r in stack.resources(nested_depth=3)}
        assert ids >= set(outputs["nodes"].values())

        stack.delete()
        assert not any(engine.ask("counts").values())
