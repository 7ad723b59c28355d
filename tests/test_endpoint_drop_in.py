"""TripleO's own endpoint map templates under native.yaml, against stock Heat."""

import pytest

from tests import endpoints, harness
from tests.endpoints import ALIAS, SMALL_DATA, SMALL_SITE, create_all, maps
from tests.harness import exact
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.engine import OutputError


def assert_inlined(stack, names):
    rows = stack.resources(nested_depth=5)
    assert sorted(row["resource_name"] for row in rows) == sorted(names)
    assert not any(row["physical_resource_id"] for row in rows)
    children = f"select count(*) from stack where owner_id = '{stack.id}'"
    assert stack.engine.ask("query", statement=children) == [[0]]


def comparable(outputs):
    """Where stock fails, the drop-in must too; it may say more about why."""
    return exact(
        {
            name: "fails" if isinstance(value, OutputError) else value
            for name, value in outputs.items()
        }
    )


@pytest.mark.parametrize(
    "version", harness.marked(endpoints.ALL, "0.8.14", "10.6.2", "18.0.0")
)
def test_equals_stock(stock, native, tmp_path, version):
    endpoints.needs_template_version(version)
    cases = {"ipv4": endpoints.site(version), "ipv6": endpoints.site(version, True)}
    base = [
        endpoints.mapped_to(endpoints.shipped(version)),
        endpoints.registry_defaults(version),
    ]
    tls_files = endpoints.tls_environments(version)
    assert tls_files or version == "0.8.7"

    results = []
    for extra in [[], *([path] for path in tls_files)]:
        if extra and "resource_registry" in endpoints.load(extra[0]):
            # It also maps types that only a whole overcloud has.
            defaults = endpoints.load(extra[0])["parameter_defaults"]
            extra = [{"parameter_defaults": defaults}]
        arguments = (tmp_path, maps(ALIAS, cases), *base, *extra)
        expected, actual = create_all(
            (stock, endpoints.request(*arguments)),
            (native, endpoints.request(*arguments, paths.NATIVE)),
        )
        results.append(expected.outputs())
        assert comparable(actual.outputs()) == comparable(results[-1])
        if not isinstance(results[-1]["ipv4"], OutputError):
            assert_inlined(actual, cases)

    assert len(results[0]["ipv4"]) > 40
    assert "[fd00::" in results[0]["ipv6"]["KeystonePublic"]["uri"]
    assert not tls_files or "https://" in exact(results[1:])


def build(directory, data):
    harness.write(directory, {"data.yaml": data})
    assert (
        endpoints.run("endpoint-map", "build", directory / "data.yaml").returncode == 0
    )
    return directory / "endpoint_map.yaml"


def test_an_update_sees_a_default_or_a_file_alone(stock, native, tmp_path):
    template = maps(ALIAS, {"map": {"ServiceNetMap": SMALL_SITE["ServiceNetMap"]}})
    template["resources"]["user"] = {
        "type": "OS::Heat::Value",
        "properties": {"value": {"get_attr": ["map", "endpoint_map", "AodhPublic"]}},
    }
    template["outputs"]["user"] = {"value": {"get_attr": ["user", "value", "uri"]}}

    def requests(address, port):
        data = {**SMALL_DATA, "Aodh": {**SMALL_DATA["Aodh"], "port": port}}
        defaults = {"parameter_defaults": {"NetIpMap": {"external_uri": address}}}
        arguments = (tmp_path, template, endpoints.mapped_to(build(tmp_path, data)))
        return (
            endpoints.request(*arguments, defaults),
            endpoints.request(*arguments, defaults, paths.NATIVE),
        )

    stacks = create_all(*zip((stock, native), requests("a", 1)))
    for address, port in (("b", 1), ("b", 2)):
        for stack, request in zip(stacks, requests(address, port)):
            stack.start_update(request)
        for stack in stacks:
            stack.complete()
        assert stacks[1].outputs()["user"] == f"http://{address}:{port}"
        assert exact(stacks[1].outputs()) == exact(stacks[0].outputs())
    assert len(stacks[1].resources(nested_depth=5)) == 2
    assert not stacks[1].rpc(
        "describe_stack_resource", resource_name="map", with_attr=None
    )["physical_resource_id"]


@pytest.mark.parametrize("edited", [False, True], ids=["regenerated", "hand-edited"])
def test_a_vendors_template_is_followed_in_either_order(
    stock, native, tmp_path, edited
):
    version = "11.6.0"
    data = endpoints.load(endpoints.shipped(version, "endpoint_data.yaml"))
    for name in ("Backup", "Restore"):
        kinds = ("Public", "Internal", "Admin")
        data[name] = {"port": 8780, **dict.fromkeys(kinds, {"net_param": "Public"})}
    template = build(tmp_path, data)
    if edited:
        with template.open("a") as stream:
            stream.write("      Odd: {uri: {get_param: [NetIpMap, storage]}}\n")

    root = maps(ALIAS, {"map": endpoints.site(version)})
    release = endpoints.mapped_to(endpoints.shipped(version))
    vendor = endpoints.mapped_to(template)
    expected, *others = create_all(
        (stock, endpoints.request(tmp_path, root, release, vendor)),
        (native, endpoints.request(tmp_path, root, release, vendor, paths.NATIVE)),
        (native, endpoints.request(tmp_path, root, release, paths.NATIVE, vendor)),
    )
    assert "RestoreAdmin" in expected.outputs()["map"]
    assert ("Odd" in expected.outputs()["map"]) == edited
    for stack in others:
        assert exact(stack.outputs()) == exact(expected.outputs())
        assert_inlined(stack, ["map"])
