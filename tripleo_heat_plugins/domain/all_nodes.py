"""The software config that every node of an overcloud gets.

Both functions look inputs up by TripleO's parameter names, and give what its
all-nodes-config.yaml gives: ``original`` as in 0.8.3, ``composable`` as in 10.6.2.
"""

from typing import Any, Dict, Mapping, NamedTuple, Sequence

from tripleo_heat_plugins.domain import merging, networks

Inputs = Mapping[str, Any]

CTLPLANE = "ctlplane"
CLOUD_NAME_PREFIX = "cloud_name_"
NET_NAME_SUFFIX = "NetName"

# Both are in the order that they are written in.
HOST_LISTS = (
    "compute_hosts",
    "controller_hosts",
    "block_storage_hosts",
    "object_storage_hosts",
    "ceph_storage_hosts",
)
SERVICE_MAPS = (
    "service_ips",
    "service_node_names",
    "short_service_node_names",
    "short_service_bootstrap_node",
    "service_bootstrap_node_ip",
)

_NETWORK_SUFFIX = "_network"
_KEYSTONE_APIS = ("keystone_admin_api", "keystone_public_api")


class SoftwareConfig(NamedTuple):
    group: str
    config: Dict[str, Any]


def original(inputs: Inputs, puppet: bool) -> SoftwareConfig:
    config: Dict[str, Any] = {
        "completion-signal": {"get_input": "deploy_signal_id"},
        "hosts": "\n".join("\n".join(inputs[role]) for role in HOST_LISTS),
        "sysctl": {
            "net.ipv4.tcp_keepalive_time": 5,
            "net.ipv4.tcp_keepalive_probes": 5,
            "net.ipv4.tcp_keepalive_intvl": 1,
        },
    }
    controllers = ",".join(inputs["controller_names"])
    if puppet:
        rabbit = {"mapped_data": {"rabbit_nodes": controllers}}
        config["hiera"] = {"datafiles": {"rabbit": rabbit}}
    else:
        config["rabbit"] = {"nodes": controllers}
    return SoftwareConfig("Heat::Ungrouped", config)


def composable(inputs: Inputs, enabled: Sequence[networks.Network]) -> SoftwareConfig:
    extra = "AllNodesExtraMapData"
    datafiles = {
        "bootstrap_node": {"bootstrap_nodeid": {"get_input": "bootstrap_nodeid"}},
        "all_nodes": merging.deep_merge(inputs[extra], _all_nodes(inputs), extra),
        "vip_data": {**_service_vips(inputs), **_network_vips(inputs, enabled)},
    }
    return SoftwareConfig("hiera", {"datafiles": datafiles})


def _is_bound(value: Any) -> bool:
    """TripleO takes a name that ends in _network for one that it could not look up."""
    return isinstance(value, str) and not value.endswith(_NETWORK_SUFFIX)


def _service_networks(inputs: Inputs) -> Dict[str, Any]:
    return {
        service: inputs["ServiceNetMap"].get(
            service + _NETWORK_SUFFIX, service + _NETWORK_SUFFIX
        )
        for service in inputs["enabled_services"]
    }


def _keystone_networks(inputs: Inputs) -> Dict[str, Any]:
    return {
        api: inputs["ServiceNetMap"].get(api + _NETWORK_SUFFIX, "")
        for api in _KEYSTONE_APIS
    }


def _vip(inputs: Inputs, network: Any, otherwise: Any = "") -> Any:
    if not isinstance(network, str):
        return otherwise
    return inputs["NetVipMap"].get(network, otherwise)


def _all_nodes(inputs: Inputs) -> Dict[str, Any]:
    services = merging.distinct(inputs["enabled_services"])
    data: Dict[str, Any] = {"enabled_services": services}
    data.update((f"{service}_enabled", "true") for service in services)
    for service, network in _service_networks(inputs).items():
        if _is_bound(network):
            data[service + _NETWORK_SUFFIX] = network
    for api, network in _keystone_networks(inputs).items():
        data[api + _NETWORK_SUFFIX] = network
    for name in SERVICE_MAPS:
        data.update(inputs[name])
    data.update(
        controller_node_ips=",".join(inputs["controller_ips"]),
        controller_node_names=",".join(inputs["controller_names"]),
        deploy_identifier=inputs["DeployIdentifier"],
        stack_action=inputs["StackAction"],
        stack_update_type=inputs["StackUpdateType"],
        container_cli=inputs["ContainerCli"],
    )
    return data


def _service_vips(inputs: Inputs) -> Dict[str, Any]:
    data = {}
    for service, network in _service_networks(inputs).items():
        vip = _vip(inputs, network, otherwise=network)
        if _is_bound(vip):
            data[f"{service}_vip"] = vip
    for api, network in _keystone_networks(inputs).items():
        data[f"{api}_vip"] = _vip(inputs, network)
    return data


def _network_vips(
    inputs: Inputs, enabled: Sequence[networks.Network]
) -> Dict[str, Any]:
    vips = {
        network.name: _vip(inputs, inputs[network.name + NET_NAME_SUFFIX])
        for network in enabled
    }
    control = _vip(inputs, CTLPLANE)
    public = vips.get(networks.EXTERNAL, control)
    with_vip = [network for network in enabled if network.vip]

    numbered = {CTLPLANE: {"ip_address": control, "index": 1}}
    for index, network in enumerate(with_vip, 2):
        # These two have keys of their own, but still use up a number.
        if network.name not in (networks.EXTERNAL, networks.STORAGE_NFS):
            address = vips[network.name]
            numbered[network.name_lower] = {"ip_address": address, "index": index}

    data = {
        "network_virtual_ips": numbered,
        "redis_vip": inputs["RedisVirtualIP"],
        "tripleo::keepalived::redis_virtual_ip": inputs["RedisVirtualIP"],
        "tripleo::redis_notification::haproxy_monitor_ip": control,
        "enable_internal_tls": inputs["EnableInternalTLS"],
    }
    for scope in ("", "tripleo::haproxy::", "tripleo::keepalived::"):
        data[scope + "public_virtual_ip"] = public
        data[scope + "controller_virtual_ip"] = control
    if networks.INTERNAL_API in vips:
        data["internal_api_virtual_ip"] = vips[networks.INTERNAL_API]
    if networks.STORAGE_NFS in vips:
        data["ganesha_vip"] = vips[networks.STORAGE_NFS]
    for name in [network.name_lower for network in with_vip] + [CTLPLANE]:
        data[CLOUD_NAME_PREFIX + name] = inputs[CLOUD_NAME_PREFIX + name]
    return data
