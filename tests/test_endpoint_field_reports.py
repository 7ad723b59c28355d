"""Endpoint faults from TripleO's history, by name and under the drop-in."""

import pytest

from tests import endpoints, harness
from tests.endpoints import ALIAS, NAMED, create_all, maps
from tests.harness import exact
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.engine import OutputError, Refused

VERSION = "11.6.0"
ONLY_AODH = {"AodhPublic": {"protocol": "https", "port": "13042", "host": "CLOUDNAME"}}


@pytest.fixture(params=["by name", "drop-in"])
def way(request):
    return request.param


def requests(way, directory, properties, *environments):
    """Return the request for stock, and the one for the plugin."""
    release = endpoints.mapped_to(endpoints.shipped(VERSION))
    static = (directory, maps(ALIAS, {"map": properties}), release, *environments)
    if way == "drop-in":
        return endpoints.request(*static), endpoints.request(*static, paths.NATIVE)
    data = {"get_file": str(endpoints.shipped(VERSION, "endpoint_data.yaml"))}
    named = maps(NAMED, {"map": properties}, EndpointData=data)
    return (
        endpoints.request(*static),
        endpoints.request(directory, named, release, *environments),
    )


@pytest.fixture
def compute(stock, native, tmp_path, way):
    """Return the plugin's map, having checked that it is stock's."""

    def on_both_sides(properties, *environments):
        pair = requests(way, tmp_path, properties, *environments)
        expected, actual = create_all(*zip((stock, native), pair))
        assert exact(actual.outputs()) == exact(expected.outputs())
        return actual.outputs()["map"]

    return on_both_sides


def default_records():
    template = endpoints.load(endpoints.shipped(VERSION))
    return template["parameters"]["EndpointMap"]["default"]


def test_a_partial_override_fails_with_the_missing_keys(stock, native, tmp_path, way):
    """LP 1897592"""
    override = {"parameter_defaults": {"EndpointMap": ONLY_AODH}}
    for_stock, for_plugin = requests(way, tmp_path, endpoints.site(VERSION), override)
    silent = stock.create(harness.unique_name(), for_stock).outputs()["map"]
    assert isinstance(silent, OutputError) and "Keystone" not in silent.message

    if way == "by name":
        with pytest.raises(Refused) as refusal:
            native.create(harness.unique_name(), for_plugin)
        message = str(refusal.value)
    else:
        message = (
            native.create(harness.unique_name(), for_plugin).outputs()["map"].message
        )
    listed = message.partition("lacks these keys: ")[2].split(", ")
    assert listed == sorted(default_records().keys() - ONLY_AODH.keys())


def test_a_partial_override_merges_where_the_strategy_says_so(compute):
    """LP 1897592"""
    strategy = {"parameter_merge_strategies": {"EndpointMap": "merge"}}
    found = compute(
        endpoints.site(VERSION),
        {"parameter_defaults": {"EndpointMap": default_records()}, **strategy},
        {"parameter_defaults": {"EndpointMap": ONLY_AODH}, **strategy},
    )
    assert found["AodhPublic"]["port"] == "13042"
    assert found["AodhInternal"]["port"] == "8042"


def test_an_unknown_network_gives_an_empty_host_and_one_warning(native, compute):
    """LP 1650307 and 1651541"""
    site = endpoints.site(VERSION)
    del site["ServiceNetMap"]["KeystonePublicApiNetwork"]
    site["ServiceNetMap"]["MysqlNetwork"] = "nowhere"
    start = len(native.log.read_text())
    found = compute(site)

    assert found["KeystoneInternal"]["uri"] == "http://:5000/"
    empty = sorted(name for name in found if not found[name]["host"])
    assert {"KeystoneInternal", "MysqlInternal"} <= set(empty)
    lines = native.log.read_text()[start:].splitlines()
    (warning,) = [line for line in lines if "WARNING" in line and "Mysql" in line]
    assert warning.endswith(", ".join(empty))


def test_brackets_placeholders_and_port_types(compute):
    """LP 1840983, 1824421 and 1988053"""
    site = endpoints.site(VERSION)
    site["ServiceNetMap"] = dict.fromkeys(site["ServiceNetMap"], "internal_api")
    site["NetIpMap"] = {"internal_api": "fd00::5", "internal_api_uri": "[fd00::5]"}
    records = {
        key: {**it, "host": "CLOUDNAME"} for key, it in default_records().items()
    }
    records["KeystoneInternal"].update(host="IP_ADDRESS", port="5000")
    records["KeystonePublic"].update(host="api.CLOUDNAME", port=443)
    found = compute(site, {"parameter_defaults": {"EndpointMap": records}})

    assert found["KeystoneInternal"] == {
        "host": "[fd00::5]",
        "host_nobrackets": "fd00::5",
        "port": "5000",
        "protocol": "http",
        "uri": "http://[fd00::5]:5000/",
        "uri_no_suffix": "http://[fd00::5]:5000",
    }
    assert found["KeystonePublic"]["host"] == "api.internal_api.example.com"
    assert exact(found["KeystonePublic"]["port"]) == "443"
    assert found["KeystoneAdmin"]["host"] == "internal_api.example.com"


def test_a_vendor_adds_a_service_to_a_release_in_a_few_lines(native, tmp_path):
    vendor = "Backup:\n  Public: {net_param: Public}\n  port: 8780\n"
    data = [{"get_file": str(endpoints.shipped(VERSION, "endpoint_data.yaml"))}, vendor]
    template = maps(NAMED, {"map": endpoints.site(VERSION)}, EndpointData=data)
    (stack,) = create_all((native, endpoints.request(tmp_path, template)))
    found = stack.outputs()["map"]
    assert len(found) == 109 + 1
    assert found["BackupPublic"]["uri"] == f"http://{found['AodhPublic']['host']}:8780"
