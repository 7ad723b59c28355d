"""Faults that TripleO's users met, for the named type and for the drop-in."""

import pytest

from tests import all_nodes_support as support
from tests import harness
from tests.all_nodes_support import ALIAS, NATIVE_TYPE, PUPPET
from tests.hooks import hook, release_hook, wait_for_hook
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.domain import all_nodes

NETWORKS = ["storage", "storage_mgmt", "internal_api", "tenant", "external"]
ROLES = {"Controller": ["mysql", "keystone"], "Compute": ["nova_compute"]}
HOSTS = dict.fromkeys(all_nodes.HOST_LISTS, []) | {"controller_names": ["c0"]}

NODE = harness.hot(
    parameters={"name": {"type": "string"}, "address": {"type": "string"}},
    outputs={
        "hostname": {"value": {"get_param": "name"}},
        "hostname_map": {
            "value": {n: {"get_param": "name"} for n in [*NETWORKS, "ctlplane"]}
        },
        **{
            prefix + "ip_address": {"value": {"get_param": "address"}}
            for prefix in ["", *(network + "_" for network in NETWORKS)]
        },
    },
)


@pytest.fixture(params=["by name", "drop-in"])
def way(request):
    """Return the environments that make the alias native for a template."""

    def environments(template):
        if request.param == "by name":
            return [{"resource_registry": {ALIAS: NATIVE_TYPE}}]
        return [{"resource_registry": {ALIAS: str(template)}}, paths.NATIVE]

    return environments


def constant(**outputs):
    return harness.hot(outputs={k: {"value": v} for k, v in outputs.items()})


def overcloud(counts, removed=()):
    """The part of 10.6.2's overcloud.yaml that leads from nodes to the config."""
    tree = support.tree("10.6.2")
    theirs = support.load(tree / "overcloud.yaml")
    resources = {
        "All": theirs["resources"]["allNodesConfig"],
        "ServiceNetMap": {"type": (tree / "network/service_net_map.yaml").as_uri()},
        "VipMap": {"type": "vips.yaml"},
        "RedisVirtualIP": {"type": "vips.yaml"},
    }
    for number, (role, services) in enumerate(ROLES.items()):
        node = {"name": f"{role}-%index%", "address": f"10.0.{number}.%index%"}
        resources[role] = {
            "type": "OS::Heat::ResourceGroup",
            "properties": {
                "count": counts[role],
                "removal_policies": [{"resource_list": list(removed)}],
                "resource_def": {"type": "node.yaml", "properties": node},
            },
        }
        resources[f"{role}ServiceNames"] = {
            "type": "OS::Heat::Value",
            "properties": {"value": services},
        }
        hostnames = f"{role}NetworkHostnameMap"
        resources[hostnames] = theirs["resources"][hostnames]
        resources[f"{role}IpListMap"] = {
            **theirs["resources"][f"{role}IpListMap"],
            "type": (tree / "network/ports/net_ip_list_map.yaml").as_uri(),
        }

    def for_our_roles(snippet):
        if isinstance(snippet, dict):
            return {key: for_our_roles(item) for key, item in snippet.items()}
        if isinstance(snippet, list):
            return [for_our_roles(item) for item in snippet if not is_foreign(item)]
        return snippet

    def is_foreign(item):
        reads = isinstance(item, dict) and item.get("get_attr")
        return reads and reads[0] not in resources

    parameters = {
        name: parameter
        for name, parameter in theirs["parameters"].items()
        if name.startswith("CloudName") or name.endswith("Identifier")
    }
    outputs = {"All": {"value": {"get_attr": ["All"]}}}
    return for_our_roles(
        harness.hot(parameters=parameters, resources=resources, outputs=outputs)
    )


def all_nodes_data(stock, native, tmp_path, way, root):
    """Return the hiera data, having checked the whole config against stock's."""
    template = support.tree("10.6.2") / PUPPET
    vips = constant(net_ip_map={"internal_api": "10.9.0.1"}, ip_address="10.9.0.2")
    files = {"node.yaml": NODE, "vips.yaml": vips}
    defaults = {"parameter_defaults": {"StackAction": "CREATE"}}
    registry = {"resource_registry": {ALIAS: str(template)}}
    stacks = [
        support.start(stock, tmp_path, root, defaults, registry, files=files),
        support.start(native, tmp_path, root, defaults, *way(template), files=files),
    ]
    expected, actual = map(support.results, stacks)
    assert harness.exact(actual) == harness.exact(expected)
    return actual["All"]["all_nodes_config"]


def test_a_service_only_on_a_role_with_no_nodes(stock, native, tmp_path, way):
    """LP 1808240; and LP 1947193, since the empty lists pass through yaql."""
    root = overcloud({"Controller": 1, "Compute": 0})
    data = all_nodes_data(stock, native, tmp_path, way, root)
    assert data["nova_compute_enabled"] == "true"
    assert "nova_compute_short_bootstrap_node_name" not in data
    assert data["mysql_short_bootstrap_node_name"] == "Controller-0"


def test_the_first_surviving_node_bootstraps(stock, native, tmp_path, way):
    """LP 1640449"""
    root = overcloud({"Controller": 2, "Compute": 1}, removed=["0"])
    data = all_nodes_data(stock, native, tmp_path, way, root)
    assert data["mysql_short_bootstrap_node_name"] == "Controller-1"
    assert data["mysql_bootstrap_node_ip"] == "10.0.0.1"


def test_no_services_at_all(stock, native, tmp_path, way):
    """LP 1947193"""
    root = overcloud({"Controller": 0, "Compute": 0})
    root["resources"]["All"]["properties"]["enabled_services"] = []
    assert all_nodes_data(stock, native, tmp_path, way, root)["enabled_services"] == []


def test_250_nodes(native, tmp_path, way):
    """LP 1886203"""
    names = [f"node-{n}" for n in range(250)]
    lines = [f"10.0.0.{n} {name}.example.com {name}" for n, name in enumerate(names)]
    services = [f"service{n}" for n in range(60)]
    composable = {
        **{name: {} for name in (*all_nodes.SERVICE_MAPS, "NetVipMap")},
        **{f"cloud_name_{n}": n for n in {*NETWORKS, "ctlplane"} - {"tenant"}},
        "StackAction": "CREATE",
        "ServiceNetMap": {},
        "enabled_services": services,
        "controller_ips": [],
        "controller_names": names,
        "service_node_names": {f"{service}_node_names": names for service in services},
    }
    old, new = (
        support.start(
            native,
            tmp_path,
            support.template(ALIAS, {"All": case}),
            *way(support.tree(version) / PUPPET),
        )
        for version, case in (
            ("0.8.3", {**HOSTS, "compute_hosts": lines}),
            ("10.6.2", composable),
        )
    )
    hosts = support.results(old)["All"]["config_id"]["config"]["hosts"]
    assert hosts.strip().splitlines() == lines
    data = support.results(new)["All"]["all_nodes_config"]
    assert all(data[f"{service}_node_names"] == names for service in services)


def with_deployment(hosts):
    root = support.template(ALIAS, {"All": {**HOSTS, "compute_hosts": hosts}})
    root["resources"]["Deploy"] = {
        "type": "OS::Heat::StructuredDeployment",
        "properties": {
            "server": "server-0",
            "config": {"get_attr": ["All", "config_id"]},
            "signal_transport": "NO_SIGNAL",
            "input_values": {"deploy_signal_id": "signal-me"},
        },
    }
    root["resources"]["Group"] = {
        "type": "OS::Heat::StructuredDeployments",
        "properties": {
            **root["resources"]["Deploy"]["properties"],
            "servers": {"0": "server-1"},
        },
    }
    del root["resources"]["Group"]["properties"]["server"]
    return root


def deployed(stack):
    """Return the configs that the stack's two servers were given."""
    return [
        support.config(
            stack.engine,
            stack.engine.rpc(
                "show_software_deployment",
                deployment_id=resource["physical_resource_id"],
            )["config_id"],
        )["config"]
        for resource in stack.resources(nested_depth=1)
        if resource["resource_type"] == "OS::Heat::StructuredDeployment"
    ]


def test_the_old_config_outlives_its_deployments(native, tmp_path, way):
    """Heat LP 1616550"""
    environments = way(support.tree("0.8.3") / "all-nodes-config.yaml")
    stack = support.start(native, tmp_path, with_deployment(["old"]), *environments)
    stack.complete()
    old = support.config_ids(stack)["All"]
    assert [c["completion-signal"] for c in deployed(stack)] == ["signal-me"] * 2

    stack.update(support.request(tmp_path, with_deployment(["old"]), *environments))
    assert support.config_ids(stack)["All"] == old

    paused = hook("Deploy", "pre-update")
    stack.start_update(
        support.request(tmp_path, with_deployment(["new"]), *environments, paused)
    )
    wait_for_hook(stack, "Deploy")
    assert support.config(native, old)["config"]["hosts"].strip() == "old"
    release_hook(stack, "Deploy", "pre-update")
    stack.complete()

    assert [config["hosts"].strip() for config in deployed(stack)] == ["new"] * 2
    assert old not in {config["id"] for config in native.rpc("list_software_configs")}


def test_dependency_edges_are_kept(native, tmp_path, way):
    """LP 1687597"""
    root = support.template(ALIAS, {"All": HOSTS})
    root["resources"]["All"]["depends_on"] = "Before"
    root["resources"]["Before"] = {"type": "OS::Heat::None"}
    root["resources"]["After"] = {"type": "OS::Heat::None", "depends_on": "All"}
    environments = way(support.tree("0.8.3") / PUPPET)
    stack = support.start(
        native, tmp_path, root, *environments, hook("Before", "pre-create")
    )
    wait_for_hook(stack, "Before")
    assert {r["resource_action"] for r in stack.resources()} == {"INIT"}
    release_hook(stack, "Before", "pre-create")
    stack.complete()
    required_by = {r["resource_name"]: r["required_by"] for r in stack.resources()}
    assert required_by == {"Before": ["All"], "All": ["After"], "After": []}


def test_switching_and_back_replaces_no_deployment(native, tmp_path, way):
    """LP 1539541 and 1383709"""
    template = support.tree("0.8.3") / "all-nodes-config.yaml"
    registry = {"resource_registry": {ALIAS: str(template)}}
    root = with_deployment(["host"])

    def deployments():
        return {
            resource["resource_name"]: resource["physical_resource_id"]
            for resource in stack.resources(nested_depth=1)
            if "Deployment" in resource["resource_type"]
        }

    def is_nested():
        return any(
            r["parent_resource"] == "All" for r in support.nested_resources(stack)
        )

    stack = support.start(native, tmp_path, root, registry)
    stack.complete()
    before = deployments(), deployed(stack)
    stack.update(support.request(tmp_path, root, *way(template)), existing=True)
    assert (deployments(), deployed(stack)) == before
    stack.update(
        support.request(tmp_path, root, registry, paths.NATIVE_OFF), existing=True
    )
    assert (deployments(), deployed(stack)) == before
    assert is_nested()
