"""Passwords go nowhere that stock keeps them from, and large results fit."""

import json
import re
import uuid

import pytest

from tests.small_cloud.cloud import DATA_ONLY, OFF, ON, Cloud, complete

pytestmark = pytest.mark.live

WATCHFUL = {
    "settings": {"DEFAULT": {"debug": True, "encrypt_parameters_and_properties": True}}
}
_LOG_RECORD = re.compile(r"^\S*\d{4}-\S+ \S+ \d+ (\w+ \S+)", re.MULTILINE)


@pytest.fixture
def twins(shared_heat, tmp_path):
    """A stock stack and an opted-in one, each with a password of its own."""
    shared_heat.use(WATCHFUL)
    stock, native = (
        Cloud(shared_heat.client, tmp_path, Password="pw" + uuid.uuid4().hex)
        for _ in range(2)
    )
    complete(stock.create(), native.create(ON))
    assert native.inlined() == DATA_ONLY
    return stock, native


def _secrets(cloud):
    return cloud.defaults["Password"], cloud.stack.outputs()["Token"]


def _columns_with(cloud, secret):
    columns = cloud.query(
        "SELECT table_name, column_name FROM information_schema.columns "
        "WHERE table_schema = DATABASE() AND data_type RLIKE 'text|char|blob'"
    )
    searches = (
        f"SELECT '{table}.{column}' FROM `{table}` WHERE INSTR(`{column}`, '{secret}')"
        for table, column in columns
    )
    return {place for (place,) in cloud.query(" UNION ".join(searches))}


def _messages_with(heat, cloud, secret):
    """Return the loggers, and the kinds of message, that show the secret."""
    _, *parts = _LOG_RECORD.split(heat.deployment.logs())
    messages = list(zip(parts[::2], parts[1::2]))
    assert any("tripleo_heat_plugins" in logger for logger, _ in messages)
    events = cloud.stack.rpc("list_events", nested_depth=10)
    messages += [("event", json.dumps(events)), ("error", cloud.stack.status().reason)]
    return {place for place, text in messages if secret in text}


def test_passwords_are_stored_and_shown_no_more_than_in_stock(shared_heat, twins):
    stock, native = twins
    secrets = list(zip(_secrets(stock), _secrets(native)))

    def compare():
        shown = set()
        for stocks, natives in secrets:
            in_clear = _columns_with(stock, stocks)
            assert "resource_properties_data.data" not in in_clear
            assert _columns_with(native, natives) <= in_clear
            by_stock = _messages_with(shared_heat, stock, stocks)
            assert _messages_with(shared_heat, native, natives) <= by_stock
            shown |= by_stock
        return shown

    def fail_both():
        stock.update()
        native.update(ON)
        assert stock.wait().status == native.wait().status == "FAILED"

    assert _columns_with(stock, secrets[0][0]), "the search must find what is there"
    compare()

    for cloud in twins:
        cloud.defaults["Workers"] = 0
    fail_both()
    assert not compare() & {"error", "event"}

    def quote_the_password(template):
        share = template["resources"]["Share"]["properties"]["value"]["yaql"]
        share["expression"] = "switch($.data = null => 0, true => int($.data.password))"

    for cloud in twins:
        cloud.edit("base.yaml", quote_the_password)
    fail_both()
    assert "error" in compare()


def test_results_of_several_megabytes(heat, tmp_path):
    # 3.2 MB, where a row of resource data holds 64 kB.
    filler = "".join(uuid.uuid4().hex for _ in range(100_000))
    cloud = Cloud(heat.client, tmp_path, Filler=filler).create(ON).complete()
    assert cloud.inlined() == DATA_ONLY
    before = cloud.footprint()
    assert before["outputs"]["RoleData"]["base"]["filler"] == filler
    assert filler in json.dumps(cloud.existing())

    cloud.update(OFF).complete()
    assert cloud.inlined() == set()
    assert cloud.stack.outputs()["RoleData"] == before["outputs"]["RoleData"]
    assert cloud.journal() == before["journal"]
