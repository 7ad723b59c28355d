"""The check command, on small templates and on TripleO's own."""

import pytest

from tests import endpoints, harness
from tests.endpoints import ALIAS, NAMED, SMALL_DATA, SMALL_SITE, maps
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.tripleo import overcloud

EXAMPLE = paths.EXAMPLES / "endpoint-map"
RECORD = {"protocol": "http", "port": "1", "host": "IP_ADDRESS"}


def check(directory, template, *environments):
    """Return the findings, with paths relative to the directory."""
    options = [part for path in environments for part in ("-e", path)]
    result = endpoints.run("check", template, *options, cwd=directory)
    assert result.stderr == ""
    if result.returncode == 0:
        assert result.stdout == "No problem found.\n"
        return []
    assert result.returncode == 1 and result.stdout
    return result.stdout.replace(f"{directory}/", "").splitlines()


def test_the_example_is_clean_until_a_key_is_missing():
    registry, vendor, tls = "registry.yaml", "vendor.yaml", "tls.yaml"
    assert check(EXAMPLE, "stack.yaml", registry, tls) == []
    assert check(EXAMPLE, "stack.yaml", registry, vendor, tls) == [
        "tls.yaml: parameter_defaults.EndpointMap: lacks these keys: BackupInternal"
    ]


def write_site(directory, kind, properties, **files):
    files = {f"{name}.yaml": content for name, content in files.items()}
    harness.write(directory, {"data.yaml": SMALL_DATA, **files})
    endpoints.run("endpoint-map", "build", directory / "data.yaml", check=True)
    if kind == NAMED:
        properties = {"EndpointData": {"get_file": "data.yaml"}, **properties}
    registry = {"resource_registry": {ALIAS: "endpoint_map.yaml"}}
    template = maps(kind, {"map": properties})
    harness.write(directory, {"root.yaml": template, "registry.yaml": registry})
    return template


@pytest.mark.parametrize("kind", [ALIAS, NAMED])
def test_overrides_are_blamed_on_their_own_file(tmp_path, kind):
    def override(**records):
        return {
            "parameter_merge_strategies": {"EndpointMap": "merge"},
            "parameter_defaults": {"EndpointMap": records},
        }

    write_site(
        tmp_path,
        kind,
        SMALL_SITE,
        first=override(KeystonePubic=RECORD, AodhPublic={**RECORD, "port": "x"}),
        last=override(KeystoneInternal={"protocl": "http", "port": 1, "host": "h"}),
    )
    found = check(tmp_path, "root.yaml", "registry.yaml", "first.yaml", "last.yaml")
    assert [line.replace("parameter_defaults.EndpointMap", "E") for line in found] == [
        "first.yaml: E.AodhPublic.port: must be a number from 1 to 65535",
        "first.yaml: E.KeystonePubic: unknown key (did you mean KeystonePublic?)",
        "last.yaml: E: lacks these keys: KeystonePublic",
        "last.yaml: E.KeystoneInternal.protocl: unknown field (did you mean protocol?)",
        "last.yaml: E.KeystoneInternal.protocol: missing",
    ]


def test_a_default_that_heat_drops(tmp_path):
    write_site(
        tmp_path,
        NAMED,
        SMALL_SITE,
        first={"parameter_defaults": {"Other": 1}},
        last={"parameter_defaults": {"EndpointMap": {"AodhPublic": RECORD}}},
    )
    (finding,) = check(tmp_path, "root.yaml", "first.yaml", "last.yaml")
    assert finding.startswith("last.yaml: parameter_defaults.EndpointMap: Heat drops")


def test_an_address_that_a_real_resource_gives_is_not_empty(tmp_path):
    late = {"external_uri": {"get_attr": ["random", "value"]}}
    template = write_site(tmp_path, ALIAS, {**SMALL_SITE, "NetIpMap": late})
    template["resources"]["random"] = {"type": "OS::Heat::RandomString"}
    harness.write(tmp_path, {"root.yaml": template})
    assert check(tmp_path, "root.yaml", "registry.yaml") == [
        "root.yaml: resources.map.properties.ServiceNetMap.KeystoneApiNetwork: "
        "names api, but NetIpMap has no api_uri, "
        "so these endpoints have an empty host: KeystoneInternal"
    ]


def test_a_map_inside_a_data_only_stack_is_found(tmp_path):
    outer = harness.hot(resources={"inner": {"type": "root.yaml"}})
    networks = {"parameter_defaults": {"ServiceNetMap": {"PublicNetwork": "external"}}}
    addresses = {"NetIpMap": SMALL_SITE["NetIpMap"]}
    write_site(tmp_path, ALIAS, addresses, outer=outer, networks=networks)
    assert check(tmp_path, "outer.yaml", "registry.yaml", "networks.yaml") == [
        "networks.yaml: parameter_defaults.ServiceNetMap.KeystoneApiNetwork: missing, "
        "so these endpoints have an empty host: KeystoneInternal"
    ]


def deployment(server, kind="SoftwareDeployment", **properties):
    where = {"servers": {"0": server}} if "Group" in kind else {"server": server}
    return {
        "type": f"OS::Heat::{kind}",
        "properties": {"config": "config", **where, **properties},
    }


def test_deployments_without_a_name_or_with_the_same_one(tmp_path):
    """LP 1733586"""
    one, two, three = ({"get_resource": name} for name in ("one", "two", "three"))
    server = {"type": "OS::Heat::DeployedServer"}
    hook = harness.hot(
        parameters={"server": {"type": "string"}},
        resources={"twin": deployment({"get_param": "server"}, name="step")},
    )
    root = harness.hot(
        resources={
            **dict.fromkeys(("one", "two", "three"), server),
            "a": deployment(one),
            "b": deployment(one, "StructuredDeploymentGroup"),
            "named": deployment(one, name="step"),
            "first": deployment(two, name="step"),
            "hook": {"type": "hook.yaml", "properties": {"server": two}},
            "at_delete": deployment(two, name="step", actions=["DELETE"]),
            "alone": deployment(three),
        }
    )
    harness.write(tmp_path, {"root.yaml": root, "hook.yaml": hook})
    found = check(tmp_path, "root.yaml")
    assert [line.split(", so ")[0] for line in found] == [
        "hook.yaml: resources.twin.properties.name: "
        "the same as that of first in root.yaml",
        "root.yaml: resources.a.properties.name: not set",
        "root.yaml: resources.b.properties.name: not set",
        "root.yaml: resources.first.properties.name: "
        "the same as that of twin in hook.yaml",
    ]


def test_a_template_that_heat_refuses_gets_one_message(tmp_path):
    template = harness.hot(resources={"a": {"type": "No::Such::Type"}})
    harness.write(tmp_path, {"root.yaml": template})
    result = endpoints.run("check", tmp_path / "root.yaml")
    assert result.returncode == 1
    assert "No::Such::Type" in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "version", harness.marked(["10.6.2", "11.6.0", "14.3.0", "18.0.0"], "11.6.0")
)
def test_a_whole_overcloud(tmp_path, version):
    """LP 1650307 and 1651541: only a deployed service's empty host is a fault."""
    endpoints.needs_template_version(version)
    template, environments = overcloud.site(tmp_path, version, 1, 1, tls=True, roles=2)
    networks = {"GlanceApiNetwork": "ctlplan", "BarbicanApiNetwork": "nowhere"}
    hook = harness.hot(
        parameters={"server": {"type": "string"}},
        resources={
            "Extra": deployment({"get_param": "server"}),
            "Named": deployment({"get_param": "server"}, name="Named"),
        },
    )
    faults = {
        "parameter_defaults": {"ServiceNetMap": networks},
        "resource_registry": {"OS::TripleO::NodeExtraConfig": "hook.yaml"},
    }
    harness.write(tmp_path, {"faults.yaml": faults, "hook.yaml": hook})

    first, second = check(tmp_path, template, *environments, "faults.yaml")
    assert first == (
        "faults.yaml: parameter_defaults.ServiceNetMap.GlanceApiNetwork: "
        "names ctlplan (did you mean ctlplane?), but NetIpMap has no ctlplan_uri, "
        "so these endpoints have an empty host: GlanceAdmin, GlanceInternal"
    )
    assert second.startswith("hook.yaml: resources.Extra.properties.name: not set")
