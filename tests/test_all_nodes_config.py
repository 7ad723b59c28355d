"""OS::TripleO::Native::AllNodesConfig against TripleO's templates on stock Heat."""

import random

import pytest
import yaml

from tests import all_nodes_support as support
from tests import harness
from tests.all_nodes_support import ALIAS, NATIVE_TYPE, PUPPET
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.domain import all_nodes
from tripleo_heat_plugins.embedded.engine import Refused, StackFailed
from tripleo_heat_plugins.embedded.request import gather
from tripleo_heat_plugins.tripleo import releases

EXAMPLE = support.load(paths.EXAMPLES / "all-nodes-composable.yaml")
COMPOSABLE = EXAMPLE["resources"]["AllNodes"]["properties"]

ODD_NETWORKS = """
- {name: Backup, name_lower: backup, vip: true}
- {name: External, name_lower: external, vip: true, enabled: false}
- {name: StorageNFS, name_lower: storage_nfs, vip: true}
- {name: InternalApi, name_lower: api_east, vip: false}
- {name: Storage, name_lower: storage_east, vip: true}
- {name: Tenant, name_lower: tenant}
"""


def texts(rng):
    """A list as a template might pass it, with what joining and splitting alters."""
    items = ["10.0.0.1 a a.example", "fd00::1 b", "c,d", "", " é ", "x\ny", None]
    chosen = rng.choices(items, k=rng.choice([0, 1, 1, 2, 5]))
    return rng.choice([chosen, chosen, ",".join(i or "" for i in chosen), None])


def original_case(rng):
    return {name: texts(rng) for name in (*all_nodes.HOST_LISTS, "controller_names")}


def some(rng, keys, values):
    return {key: rng.choice(values) for key in keys if rng.random() < 0.7}


def composable_case(rng, networks):
    services = ["mysql", "nova_api", "keystone", "keystone_admin_api", "redis", "a"]
    lower = [network["name_lower"] for network in networks] + ["ctlplane"]
    places = [*lower, *lower, "nowhere", "a_network", "", None, 7, ["ctlplane"]]
    keys = [f"{s}_network" for s in (*services, "keystone_public_api")]
    lists = [["a", "b"], ["b", "b", 1, True, {"k": [1]}], []]
    case = {
        "enabled_services": rng.choices(services, k=rng.choice([0, 3, 9])),
        "ServiceNetMap": some(rng, keys, places),
        "NetVipMap": some(
            rng, [*lower, "", "a_network"], ["10.0.0.1", "fd00::5", "", None, 5]
        ),
        "StackAction": rng.choice(["CREATE", "UPDATE"]),
        "controller_ips": texts(rng),
        "controller_names": texts(rng),
        "cloud_name_ctlplane": "ctl.example",
    }
    for name in all_nodes.SERVICE_MAPS:
        case[name] = some(rng, ["list", name], lists)
        case[name].update(some(rng, ["a_enabled", "container_cli"], ["x", 1.0, None]))
    for network in networks:
        if network.get("vip"):
            case["cloud_name_" + network["name_lower"]] = network["name"] + ".example"
        if rng.random() < 0.2:
            case[network["name"] + "NetName"] = rng.choice(lower)
    extra = some(rng, ["list", "enabled_services", "own"], lists)
    extra.update(some(rng, ["stack_action", "mine"], [1, {"get_input": "x"}, None]))
    for name, values in {
        "AllNodesExtraMapData": [extra],
        "RedisVirtualIP": ["10.0.0.9", None],
        "DeployIdentifier": ["1", 1700000000],
        "UpdateIdentifier": ["u"],
        "StackUpdateType": ["", "UPGRADE"],
        "EnableInternalTLS": [True, False, "True"],
        "ContainerCli": ["docker", "podman"],
    }.items():
        case.update(some(rng, [name], values))
    return case


def enabled_networks(text):
    return [n for n in yaml.safe_load(text) if n.get("enabled", True)]


def assert_equal(stock, native, tmp_path, oracle, cases, more, defaults=None):
    environment = {"parameter_defaults": defaults or {}}
    expected = support.start(
        stock, tmp_path, support.template(oracle.as_uri(), cases), environment
    )
    cases = {name: {**case, **more} for name, case in cases.items()}
    actual = support.start(
        native, tmp_path, support.template(NATIVE_TYPE, cases), environment
    )
    assert harness.exact(support.results(actual)) == harness.exact(
        support.results(expected)
    )
    assert not support.nested_resources(actual)


@pytest.mark.parametrize(
    ("path", "more"),
    [("all-nodes-config.yaml", {}), (PUPPET, {"ConfigVariant": "puppet"})],
)
def test_original_interface_equals_0_8_3(stock, native, tmp_path, path, more):
    rng = random.Random(path)
    cases = {f"case{n}": original_case(rng) for n in range(8)}
    assert_equal(stock, native, tmp_path, releases.fetch("0.8.3") / path, cases, more)


@pytest.mark.parametrize(
    ("source", "passed_as"),
    [
        ("network_data.yaml", "nothing"),
        ("network_data_ganesha.yaml", "text"),
        ("odd", "data"),
    ],
)
def test_composable_interface_equals_10_6_2(stock, native, tmp_path, source, passed_as):
    release = releases.fetch("10.6.2")
    text = ODD_NETWORKS if source == "odd" else (release / source).read_text()
    oracle = support.tree("10.6.2", "" if passed_as == "nothing" else text) / PUPPET
    more = {
        "nothing": {},
        "text": {"NetworkData": "\ufeff" + text.replace("\n", "\r\n")},
        "data": {"NetworkData": yaml.safe_load(text)},
    }[passed_as]
    rng = random.Random(source)
    cases = {f"case{n}": composable_case(rng, enabled_networks(text)) for n in range(8)}
    assert_equal(stock, native, tmp_path, oracle, cases, more)


def test_parameter_defaults_supply_what_properties_do_not(stock, native, tmp_path):
    text = (releases.fetch("10.6.2") / "network_data.yaml").read_text()
    case = composable_case(random.Random(1), enabled_networks(text))
    defaults = {
        "StackAction": "UPDATE",
        "controller_ips": ["a,b", 1],
        "EnableInternalTLS": "yes",
        "ExternalNetName": "storage",
        "AllNodesExtraMapData": '{"from": "json text"}',
        "DeployIdentifier": 17,
    }
    case = {name: value for name, value in case.items() if name not in defaults}
    cases = {
        "defaults": case,
        "both": {**case, "DeployIdentifier": "property"},
        "null": {**case, "DeployIdentifier": None, "AllNodesExtraMapData": None},
    }
    oracle = support.tree("10.6.2") / PUPPET
    assert_equal(stock, native, tmp_path, oracle, cases, {}, defaults)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"compute_hosts": []}, "compute_hosts belongs to the original interface"),
        ({"enabled_service": []}, "Unknown Property enabled_service"),
        ({"StackAction": ...}, "StackAction is missing"),
        ({"cloud_name_backup": ...}, "cloud_name_backup is missing"),
        ({"cloud_name_bakup": "x"}, "cloud_name_bakup matches no network"),
        ({"ContainerCli": "lxc"}, 'ContainerCli.*"lxc" is not an allowed value'),
        ({"controller_ips": [["a"]]}, "controller_ips must hold strings"),
        ({"service_ips": ["a"]}, "service_ips must be a map"),
        ({"NetVipMap": "{"}, "NetVipMap.*valid JSON"),
        ({"NetworkData": "- name: ["}, r"NetworkData: line \d: not valid YAML"),
        ({"NetworkData": [{"name": "A"}]}, "A needs a string for name_lower"),
        (
            {"AllNodesExtraMapData": {"mysql_node_ips": "s3cret"}},
            r"AllNodesExtraMapData\.mysql_node_ips: cannot merge a list into",
        ),
    ],
)
def test_bad_input_is_refused_at_validation(native, tmp_path, change, message):
    case = {k: v for k, v in {**COMPOSABLE, **change}.items() if v is not ...}
    with pytest.raises(Refused, match=message) as refusal:
        support.start(native, tmp_path, support.template(NATIVE_TYPE, {"Bad": case}))
    assert "resources.Bad" in str(refusal.value)
    assert "s3cret" not in str(refusal.value)


def test_bad_input_that_is_known_late_leaves_the_config(native, tmp_path):
    def request(extra):
        late = {"get_attr": ["Extra", "value"]}
        root = support.template(
            NATIVE_TYPE, {"All": {**COMPOSABLE, "AllNodesExtraMapData": late}}
        )
        root["resources"]["Extra"] = {
            "type": "OS::Heat::Value",
            "properties": {"value": extra},
        }
        return support.request(tmp_path, root)

    stack = native.create(harness.unique_name(), request({"a": 1}))
    before = support.config_ids(stack)
    with pytest.raises(StackFailed, match=r"AllNodesExtraMapData\.mysql_node_ips"):
        stack.update(request({"mysql_node_ips": "text"}))
    stack.update(request({"a": 1}))
    assert support.config_ids(stack) == before


def test_config_id_follows_the_content(native, tmp_path):
    def update(defaults, **change):
        case = {k: v for k, v in {**COMPOSABLE, **change}.items() if v is not ...}
        root = support.template(NATIVE_TYPE, {"All": case})
        stack.update(support.request(tmp_path, root, {"parameter_defaults": defaults}))
        return support.config_ids(stack)["All"]

    empty = support.request(tmp_path, harness.hot())
    stack = native.create(harness.unique_name(), empty)
    first = update({})
    assert update({}) == first
    assert update({}, UpdateIdentifier="unused", BackupNetName="backup") == first

    second = update({"ContainerCli": "docker"})
    assert second != first
    assert stack.outputs()["All"]["all_nodes_config"]["container_cli"] == "docker"

    fewer = {"NetworkData": ..., "cloud_name_backup": ...}
    third = update({"ContainerCli": "docker"}, **fewer)
    datafiles = support.config(native, third)["config"]["datafiles"]
    assert set(datafiles["vip_data"]["network_virtual_ips"]) == {
        "ctlplane",
        "internal_api",
    }

    native.rpc("delete_software_config", config_id=third)
    fourth = update({"ContainerCli": "docker"}, **fewer)
    stack.delete()
    left = {config["id"] for config in native.rpc("list_software_configs")}
    assert len({first, second, third, fourth} - left) == 4


def test_a_registry_line_inside_a_nested_stack(native, tmp_path):
    """The parent validates the child before the values that it passes exist."""
    passed = {"StackAction": "string", "NetworkData": "json", "NetVipMap": "json"}
    child = support.template(
        ALIAS, {"All": {**COMPOSABLE, **{n: {"get_param": n} for n in passed}}}
    )
    child["parameters"] = {name: {"type": kind} for name, kind in passed.items()}
    root = harness.hot(
        resources={
            "Data": {"type": "OS::Heat::Value", "properties": {"value": COMPOSABLE}},
            "Child": {
                "type": "child.yaml",
                "properties": {n: {"get_attr": ["Data", "value", n]} for n in passed},
            },
        },
        outputs={"All": {"value": {"get_attr": ["Child", "All"]}}},
    )
    registry = {"resource_registry": {ALIAS: NATIVE_TYPE}}
    nested = support.start(
        native, tmp_path, root, registry, files={"child.yaml": child}
    )
    direct = support.start(
        native, tmp_path, support.template(NATIVE_TYPE, {"All": COMPOSABLE})
    )
    assert support.results(nested) == support.results(direct)


def test_the_examples(native):
    original, composable = (
        native.create(
            harness.unique_name(), gather(paths.EXAMPLES / f"all-nodes-{name}.yaml")
        ).outputs()
        for name in ("original", "composable")
    )
    hosts = support.config(native, original["config_id"])["config"]["hosts"]
    assert hosts.split()[1::2] == ["compute-0", "controller-0", "controller-1"]
    assert composable["all_nodes"]["mysql_network"] == "internal_api"
    assert composable["all_nodes"]["site_name"] == "north"
