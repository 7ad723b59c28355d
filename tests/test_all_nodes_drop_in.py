"""Each release's own all-nodes template, on stock Heat and with the drop-in."""

import pytest

from tests import all_nodes_support as support
from tests import harness
from tests.all_nodes_support import ALIAS, PUPPET
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.request import gather
from tripleo_heat_plugins.tripleo import releases

VERSIONS = [v for v in releases.SHA256 if int(v.partition(".")[0]) <= 10]
TEMPLATES = [
    ("0.8.3", "all-nodes-config.yaml"),
    ("0.8.7", "os-apply-config/all-nodes-config.yaml"),
    ("0.8.14", "os-apply-config/all-nodes-config.yaml"),
    *((version, PUPPET) for version in VERSIONS),
]

NETWORKS = ["ctlplane", "external", "internal_api", "storage", "storage_mgmt"]


def inputs(template, prefix):
    """Give every parameter that needs one a value, with addresses from a prefix."""
    special = {
        "enabled_services": "keystone,mysql,ntp,mysql,gnocchi_api",
        "StackAction": "CREATE",
        "NetVipMap": {name: f"{prefix}{n}" for n, name in enumerate(NETWORKS, 1)},
        "ServiceNetMap": {
            "mysql_network": "internal_api",
            "gnocchi_api_network": "no_vip",
            "keystone_admin_api_network": "ctlplane",
            "keystone_public_api_network": "internal_api",
        },
        "AllNodesExtraMapData": {"enabled_services": ["vendor"], "port": 1},
    }
    values = {}
    for name, parameter in support.load(template)["parameters"].items():
        addresses = [f"{prefix}{len(values)}", f"{prefix}99"]
        by_type = {"json": {f"mysql_{name}": addresses}, "string": f"{name}.example"}
        if name in special:
            values[name] = special[name]
        elif "default" not in parameter:
            values[name] = by_type.get(parameter["type"], addresses)
    return values


def cases(template):
    ipv4 = inputs(template, "192.0.2.")
    empty = {k: [] if isinstance(v, list) else v for k, v in ipv4.items()}
    return {"ipv4": ipv4, "ipv6": inputs(template, "fd00::"), "empty_lists": empty}


def registry(template):
    return {"resource_registry": {ALIAS: str(template)}}


@pytest.mark.parametrize(("version", "path"), TEMPLATES)
def test_equals_stock_with_no_nested_stack(stock, native, tmp_path, version, path):
    template = support.tree(version) / path
    root = support.template(ALIAS, cases(template))
    expected = support.start(stock, tmp_path, root, registry(template))
    request = support.request(tmp_path, root, registry(template), paths.NATIVE)
    actual = native.start_create(harness.unique_name(), request)

    assert harness.exact(support.results(actual)) == harness.exact(
        support.results(expected)
    )
    assert support.nested_resources(expected)
    assert not support.nested_resources(actual)

    before = support.config_ids(actual)
    actual.update(request)
    assert support.config_ids(actual) == before


def test_a_default_or_an_edit_alone_is_picked_up(stock, native, tmp_path):
    original = support.tree("10.6.2") / PUPPET
    root = support.template(ALIAS, {"All": inputs(original, "192.0.2.")})
    text = original.read_text()
    edited = text.replace("redis_vip:", "vendor_redis_vip:")
    docker = {"ContainerCli": "docker"}

    def request(text, defaults):
        environment = {**registry("site.yaml"), "parameter_defaults": defaults}
        files = {"root.yaml": root, "site.yaml": text, "env.yaml": environment}
        harness.write(tmp_path, files)
        # native.yaml comes first: the order of environment files does not matter.
        return [
            gather(tmp_path / "root.yaml", [*first, tmp_path / "env.yaml"])
            for first in ([], [paths.NATIVE])
        ]

    stacks = [
        engine.create(harness.unique_name(), each)
        for engine, each in zip((stock, native), request(text, {}))
    ]
    seen = [support.results(stacks[1])]
    for step in ((text, docker), (edited, docker)):
        for stack, each in zip(stacks, request(*step)):
            stack.start_update(each)
        expected, actual = map(support.results, stacks)
        assert harness.exact(actual) == harness.exact(expected)
        assert actual not in seen
        seen.append(actual)
    assert not support.nested_resources(stacks[1])
