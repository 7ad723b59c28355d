"""OS::TripleO::Native::EndpointMap by name, against stock Heat."""

import json
import random

import pytest
import yaml

from tests import endpoints, harness
from tests.endpoints import ALIAS, NAMED, SMALL_DATA, SMALL_SITE, create_all, maps
from tests.harness import exact
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.engine import OutputError, Refused
from tripleo_heat_plugins.embedded.request import gather

EXAMPLE = paths.EXAMPLES / "endpoint-map"
RECORDS = {
    key: {"protocol": "http", "port": "1", "host": "IP_ADDRESS"}
    for key in ("AodhPublic", "KeystonePublic", "KeystoneInternal")
}


def both_sides(stock, native, tmp_path, template, data, cases, *environments):
    """Return the outputs of the static template, and of the type on its data."""
    static = endpoints.request(
        tmp_path, maps(ALIAS, cases), endpoints.mapped_to(template), *environments
    )
    named = endpoints.request(
        tmp_path,
        maps(NAMED, cases, EndpointData={"get_file": str(data)}),
        *environments,
    )
    return [stack.outputs() for stack in create_all((stock, static), (native, named))]


@pytest.mark.parametrize(
    "version", harness.marked(endpoints.WITH_DATA, "2.2.0", "11.6.0")
)
def test_equals_the_template_of_a_release(stock, native, tmp_path, version):
    endpoints.needs_template_version(version)
    cases = {"ipv4": endpoints.site(version), "ipv6": endpoints.site(version, True)}
    for number, path in enumerate(endpoints.tls_environments(version)):
        records = endpoints.load(path)["parameter_defaults"]["EndpointMap"]
        defaults = endpoints.load(endpoints.shipped(version))["parameters"]
        # Some releases' own TLS files lack keys.
        records = {**defaults["EndpointMap"]["default"], **records}
        cases[f"tls{number}"] = {**cases["ipv6"], "EndpointMap": records}

    expected, actual = both_sides(
        stock,
        native,
        tmp_path,
        endpoints.shipped(version),
        endpoints.shipped(version, "endpoint_data.yaml"),
        cases,
    )
    assert len(cases) > 2 and len(expected["ipv4"]) > 40
    assert exact(actual) == exact(expected)


def generated_data(choose):
    suffixes = [None, "", "/", "/v1", "v2", "/a b/é", "/v1/%(tenant_id)s", "%s", "?q#f"]
    return {
        f"Service{number}": {
            **{
                interface: {
                    "net_param": choose(["One", "Two", "Three"]),
                    "uri_suffixes": {"": choose(suffixes), "V2": choose(suffixes)},
                }
                for interface in ("Public", "Internal")
            },
            "port": choose([80, "8080"]),
            "protocol": choose(["http", "mysql+pymysql"]),
        }
        for number in range(4)
    }


def generated_inputs(choose, keys):
    absent = object()

    def some(values):
        return {key: value for key, value in values.items() if value is not absent}

    addresses = ["192.0.2.1", "fd00::5", "[fd00::5]", "CLOUDNAME", "a b/c", "é", ""]
    addresses += [7, 1.5, True, None, ["x"], {"b": 1, "a": 2}, absent]
    hosts = ["IP_ADDRESS", "CLOUDNAME", "api.CLOUDNAME", "[IP_ADDRESS]", "fixed", ""]
    hosts += ["IP_ADDRESS.CLOUDNAME.IP_ADDRESS", absent]
    networks = ["a", "a", "b", "b", "", "5", "nowhere", 5, None, ["a"], absent]
    return {
        "ServiceNetMap": some(
            {f"{name}Network": choose(networks) for name in ("One", "Two", "Three")}
        ),
        "NetIpMap": some(
            {
                network + ending: choose(addresses)
                for network in ("a", "b", "", "5")
                for ending in ("", "_uri")
            }
        ),
        "CloudEndpoints": some({key: choose(addresses) for key in ("a", "b", "5")}),
        "EndpointMap": {
            key: some(
                {
                    "protocol": choose(["http", "https", "wss", "", absent]),
                    "port": choose(["5000", 443, "080", " 81", 65535, 8.5, True]),
                    "host": choose(hosts),
                    "ignored": choose([1, absent]),
                }
            )
            for key in keys
        },
    }


@pytest.mark.parametrize("seed", harness.marked(range(8), 0, 1))
def test_equals_the_template_on_generated_inputs(stock, native, tmp_path, seed):
    """The static template comes from TripleO's own generator."""
    choose = random.Random(seed).choice
    data = generated_data(choose)
    data_file = harness.write(tmp_path, {"data.yaml": data})["data.yaml"]
    template = tmp_path / "static.yaml"
    script = endpoints.shipped("13.6.0", "build_endpoint_map.py")
    endpoints.run("-i", data_file, "-o", template, python=(harness.PYTHON, script))
    keys = [name + kind for name in data for kind in ("Public", "Internal")]
    cases = {f"case{number}": generated_inputs(choose, keys) for number in range(10)}
    cases["defaults"] = {}

    expected, actual = both_sides(stock, native, tmp_path, template, data_file, cases)
    assert not any(isinstance(value, OutputError) for value in expected.values())
    assert exact(actual) == exact(expected)


def uris(stack, output="map"):
    return {name: entry["uri"] for name, entry in stack.outputs()[output].items()}


def small(**properties):
    return maps(
        NAMED, {"map": {"EndpointData": SMALL_DATA, **SMALL_SITE, **properties}}
    )


def test_later_documents_add_and_amend(native, tmp_path):
    two_documents = (
        "\ufeff# A vendor's\r\nBackup: {Public: {net_param: Public}, port: 8780}\r\n"
        "---\r\nKeystone: {port: 5001, Public: {uri_suffixes: {V2: /v2.0}}}\r\n---\r\n"
    )
    template = small(
        EndpointData=[SMALL_DATA, two_documents, None],
        NetIpMap=json.dumps(SMALL_SITE["NetIpMap"]),
    )
    (stack,) = create_all((native, endpoints.request(tmp_path, template)))
    assert uris(stack) == {
        "AodhPublic": "http://192.0.2.1:8042",
        "BackupPublic": "http://192.0.2.1:8780",
        "KeystoneInternal": "http://10.0.0.1:5001",
        "KeystonePublic": "http://192.0.2.1:5001/v3",
        "KeystoneV2Public": "http://192.0.2.1:5001/v2.0",
    }


def example(*names):
    return gather(EXAMPLE / "stack.yaml", [EXAMPLE / f"{name}.yaml" for name in names])


def test_the_example_gets_defaults_through(native):
    plain, vendor, tls = create_all(
        (native, example("registry")),
        (native, example("registry", "vendor")),
        (native, example("registry", "tls")),
    )
    assert uris(plain, "EndpointMap")["KeystoneInternal"] == "http://[fd00::5]:5000"
    assert uris(vendor, "EndpointMap") == {
        **uris(plain, "EndpointMap"),
        "BackupInternal": "http://[fd00::5]:8780/v1",
    }
    public = uris(tls, "EndpointMap")["KeystonePublic"]
    assert public == "https://secure.example.com:13000"
    assert len(plain.resources(nested_depth=5)) == 1


def test_the_example_needs_its_declaring_template(native, tmp_path):
    registry = endpoints.load(EXAMPLE / "registry.yaml")
    del registry["resource_registry"]["OS::TripleO::EndpointMap::Parameters"]
    first = {"parameter_defaults": {"CloudName": "first"}}
    template = endpoints.load(EXAMPLE / "stack.yaml")
    with pytest.raises(Refused, match="no endpoint table.*template that declares it"):
        native.create("s", endpoints.request(tmp_path, template, first, registry))


def test_null_is_empty_and_not_the_default(stock, native, tmp_path):
    cases = {"map": {**endpoints.site("11.6.0"), "NetIpMap": None}}
    defaults = {"parameter_defaults": {"NetIpMap": {"external_uri": "default"}}}
    files = (
        endpoints.shipped("11.6.0"),
        endpoints.shipped("11.6.0", "endpoint_data.yaml"),
    )
    expected, actual = both_sides(stock, native, tmp_path, *files, cases, defaults)
    assert exact(actual) == exact(expected)


def test_a_property_wins_over_a_default(native, tmp_path):
    data = {"Old": {"Public": {"vip_param": "Backup"}, "port": 1}, **SMALL_DATA}
    template = small(EndpointData=data)
    del template["resources"]["map"]["properties"]["NetIpMap"]
    defaults = {
        "ServiceNetMap": {"PublicNetwork": "api"},
        "NetIpMap": {"external_uri": "default"},
        "BackupVirtualIP": "old-default",
        "UnrelatedVirtualIP": "unused",
    }
    request = endpoints.request(tmp_path, template, {"parameter_defaults": defaults})
    (stack,) = create_all((native, request))
    assert uris(stack)["AodhPublic"] == "http://default:8042"
    assert uris(stack)["OldPublic"] == "http://old-default:1"


def with_record(**fields):
    return {
        "EndpointMap": {**RECORDS, "AodhPublic": {**RECORDS["AodhPublic"], **fields}}
    }


def with_service(**service):
    return {"EndpointData": {"Aodh": service}}


REFUSALS = [
    ({"EndpointData": None}, "there is no endpoint table"),
    ({"EndpointData": "# nothing"}, "EndpointData: holds no endpoint"),
    ({"EndpointData": "a: [b"}, "EndpointData: line 2: not valid YAML"),
    ({"EndpointData": "endpoint_data.yaml"}, "EndpointData must be a map"),
    ({"EndpointData": endpoints.BOMB}, "larger than the limit of 1024 KiB"),
    ({"EndpointData": "[" * 100000}, "nested deeper than the limit of 100"),
    (with_service(Public={"net_param": "Public"}), r"Aodh\.Public has no port"),
    (with_service(Public={}, port=1), r"Aodh\.Public needs either net_param"),
    (with_service(Pubic={}), r"Aodh: unknown key Pubic \(did you mean Public\?\)"),
    (with_record(port="http"), r"EndpointMap\.AodhPublic\.port must be a number"),
    (with_record(port=0), r"EndpointMap\.AodhPublic\.port must be a number"),
    (with_record(host=None), r"EndpointMap\.AodhPublic\.host must be text"),
    (with_record(protocol="http://"), r"AodhPublic\.protocol must not contain ':'"),
    ({"EndpointMap": {}}, "lacks these keys: AodhPublic, KeystoneInternal, Keys"),
    ({"NetIpMap": "192.0.2.1"}, "NetIpMap must be a map"),
    ({"PublicVirtualIP": "x"}, "no vip_param stands for property PublicVirtualIP"),
    ({"NetIPMap": {}}, "Unknown Property NetIPMap"),
]


@pytest.fixture(scope="module")
def standing(native, tmp_path_factory):
    request = endpoints.request(tmp_path_factory.mktemp("standing"), small())
    return native.create(harness.unique_name(), request)


@pytest.mark.parametrize("properties, message", REFUSALS, ids=range(len(REFUSALS)))
def test_bad_input_is_refused_at_validation(
    native, standing, tmp_path, properties, message
):
    before = standing.outputs()
    request = endpoints.request(tmp_path, small(**properties))
    with pytest.raises(Refused, match=message):
        native.start_create(harness.unique_name(), request)
    with pytest.raises(Refused, match=message):
        standing.start_update(request)
    assert standing.status()[:2] == ("CREATE", "COMPLETE")
    assert standing.outputs() == before


def test_parameters_of_a_nested_stack_are_not_judged_early(native, tmp_path):
    child = small(EndpointMap={"get_param": "records"})
    child["parameters"] = {"records": {"type": "json"}}
    harness.write(tmp_path, {"child.yaml": child})
    records = {"get_attr": ["records", "value"]}
    template = harness.hot(
        resources={
            "records": {"type": "OS::Heat::Value", "properties": {"value": RECORDS}},
            "child": {"type": "child.yaml", "properties": {"records": records}},
        },
        outputs={"map": {"value": {"get_attr": ["child", "map"]}}},
    )
    (stack,) = create_all((native, endpoints.request(tmp_path, template)))
    assert uris(stack)["AodhPublic"] == "http://192.0.2.1:1"


@pytest.fixture(scope="module", params=["convergence", "legacy"])
def engine(request, native):
    if request.param == "convergence":
        yield native
    else:
        with harness.start_engine(DEFAULT={"convergence_engine": False}) as legacy:
            yield legacy


class Site:
    """A map between a value that is known late and a resource that uses it."""

    def __init__(self, directory):
        self.directory = directory

    def request(self, suffix="", address="a", records=RECORDS):
        public = {"net_param": "Public", "uri_suffixes": {"": suffix}}
        data = {**SMALL_DATA, "Aodh": {"Public": public, "port": 8042}}
        (self.directory / "data.yaml").write_text(yaml.safe_dump(data))
        template = small(
            EndpointData={"get_file": "data.yaml"},
            EndpointMap={"get_attr": ["late", "value", "records"]},
        )
        del template["resources"]["map"]["properties"]["NetIpMap"]
        used = {"get_attr": ["map", "endpoint_map", "AodhPublic", "uri"]}
        for name, value in (("late", {"records": records}), ("user", used)):
            properties = {"value": value}
            template["resources"][name] = {
                "type": "OS::Heat::Value",
                "properties": properties,
            }
        template["outputs"]["user"] = {"value": {"get_attr": ["user", "value"]}}
        defaults = {"NetIpMap": {"external_uri": address}}
        return endpoints.request(
            self.directory, template, {"parameter_defaults": defaults}
        )


def identity(stack):
    return {
        row["resource_name"]: (row["physical_resource_id"], row["resource_action"])
        for row in stack.resources()
    }


def test_updates_in_place_and_only_on_a_change(engine, tmp_path):
    site = Site(tmp_path)
    stack = engine.create(harness.unique_name(), site.request())
    created = identity(stack)

    stack.update(site.request())
    assert identity(stack) == created

    stack.update(site.request(address="b"))
    assert stack.outputs()["user"] == "http://b:1"
    stack.update(site.request(address="b", suffix="/v2"))
    assert stack.outputs()["user"] == uris(stack)["AodhPublic"] == "http://b:1/v2"
    assert identity(stack)["map"] == (created["map"][0], "UPDATE")


@pytest.mark.parametrize("rollback", [False, True])
def test_a_failed_update_leaves_the_old_value(engine, tmp_path, rollback):
    site = Site(tmp_path)
    stack = engine.create(harness.unique_name(), site.request())
    before, map_id = stack.outputs(), identity(stack)["map"][0]

    bad = site.request(suffix="/v2", address="b", records={"AodhPublic": {}})
    stack.start_update(bad, disable_rollback=not rollback)
    status = stack.wait()
    while rollback and status[:2] != ("ROLLBACK", "COMPLETE"):
        assert status.action == "UPDATE"
        status = stack.wait()
    if not rollback:
        assert status.status == "FAILED"
        assert "lacks these keys: KeystoneInternal, KeystonePublic" in status.reason
    shown = stack.rpc("describe_stack_resource", resource_name="map", with_attr=None)
    assert shown["attributes"]["endpoint_map"] == before["map"]

    stack.update(site.request())
    assert stack.outputs() == before
    assert identity(stack)["map"][0] == map_id


def test_a_failed_create_is_mended_by_an_update(engine, tmp_path):
    site = Site(tmp_path)
    stack = engine.start_create(harness.unique_name(), site.request(records={"a": 1}))
    assert "lacks these keys: AodhPublic" in stack.wait().reason
    stack.update(site.request())
    assert stack.outputs()["user"] == "http://a:1"
    stack.delete()
