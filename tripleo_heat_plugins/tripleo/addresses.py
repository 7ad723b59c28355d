"""Predictable addresses for pre-provisioned nodes, in place of Neutron's."""

import ipaddress
from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Union

Environment = Dict[str, Dict[str, Any]]
Subnet = Union[ipaddress.IPv4Network, ipaddress.IPv6Network]

# Each role has its own block, so that a new node moves no other.
_BLOCK = 4096
_GATEWAY, _VIP, _REDIS_VIP, _OVN_VIP = 1, 2, 3, 4
_CTLPLANE = ipaddress.IPv4Network("10.16.0.0/12")
_ISOLATED = {
    "External": "external",
    "InternalApi": "internal_api",
    "Storage": "storage",
    "StorageMgmt": "storage_mgmt",
    "Tenant": "tenant",
}
_PORTS = "OS::TripleO::Network::Ports::"


class Nodes(NamedTuple):
    """The nodes of one role that have an address."""

    role: str
    hostname_format: str
    networks: List[str]
    size: int


def _addresses(subnet: Subnet, position: int, nodes: Nodes) -> List[str]:
    first = (position + 1) * _BLOCK
    return [str(subnet[first + index]) for index in range(nodes.size)]


def _network_attributes(name: str, subnet: Subnet) -> Dict[str, Any]:
    return {
        "name": name,
        "mtu": 1500,
        "dns_domain": f"{name.replace('_', '')}.localdomain.",
        "tags": [str(subnet)],
    }


def _subnet_attributes(subnet: Subnet) -> Dict[str, Any]:
    return {
        "cidr": str(subnet),
        "ip_version": subnet.version,
        "gateway_ip": str(subnet[_GATEWAY]),
        "host_routes": [],
        "dns_nameservers": [],
        "tags": [],
    }


def _ctlplane_port(address: str) -> Dict[str, Any]:
    return {
        "fixed_ips": [{"ip_address": address}],
        "subnets": [_subnet_attributes(_CTLPLANE)],
        "network": _network_attributes("ctlplane", _CTLPLANE),
    }


def control_plane(tree: Path, roles: List[Nodes]) -> Environment:
    """Put every node and every virtual address on one IPv4 network."""
    ports = {"control_virtual_ip": _ctlplane_port(str(_CTLPLANE[_VIP]))}
    for position, nodes in enumerate(roles):
        for index, address in enumerate(_addresses(_CTLPLANE, position, nodes)):
            hostname = nodes.hostname_format.replace("%index%", str(index))
            ports[f"{hostname}-ctlplane"] = _ctlplane_port(address)
    no_port = str(tree / "network/ports/noop.yaml")
    return {
        "resource_registry": {
            "OS::TripleO::OVNMacAddressNetwork": "OS::Heat::None",
            "OS::TripleO::OVNMacAddressPort": "OS::Heat::None",
            _PORTS + "RedisVipPort": no_port,
            _PORTS + "OVNDBsVipPort": no_port,
        },
        "parameter_defaults": {
            "DeployedServerPortMap": ports,
            "EC2MetadataIp": str(_CTLPLANE[_GATEWAY]),
            "CtlplaneNetworkAttributes": {
                "network": _network_attributes("ctlplane", _CTLPLANE),
                "subnets": {"ctlplane-subnet": _subnet_attributes(_CTLPLANE)},
            },
        },
    }


def _ipv6_subnet(network: str) -> Subnet:
    return ipaddress.IPv6Network(f"2001:db8:{list(_ISOLATED).index(network) + 1}::/64")


def network_templates() -> Dict[str, Dict[str, Any]]:
    """Return, by file name, templates that describe networks made elsewhere."""
    templates = {}
    for network, lower in _ISOLATED.items():
        subnet = _ipv6_subnet(network)
        outputs = {
            "network_cidrs": [str(subnet)],
            "ip_version": subnet.version,
            "network_attrs": _network_attributes(lower, subnet),
            "subnet_attrs": {f"{lower}_subnet": _subnet_attributes(subnet)},
        }
        templates[f"network-{lower}.yaml"] = {
            "heat_template_version": "rocky",
            "outputs": {name: {"value": value} for name, value in outputs.items()},
        }
    return templates


def isolated_ipv6(tree: Path, roles: List[Nodes]) -> Environment:
    """Use TripleO's from_pool ports. ``network_templates`` go beside this."""
    service_port = str(tree / "network/ports/from_service_v6.yaml")
    registry = {
        _PORTS + name: service_port for name in ("RedisVipPort", "OVNDBsVipPort")
    }
    internal = _ipv6_subnet("InternalApi")
    defaults: Dict[str, Any] = {
        # Nodes pass their own pool; only the virtual addresses use this one.
        "IPPool": {},
        "ServiceVips": {
            "redis": str(internal[_REDIS_VIP]),
            "ovn_dbs": str(internal[_OVN_VIP]),
        },
    }
    for network, lower in _ISOLATED.items():
        subnet = _ipv6_subnet(network)
        port = str(tree / f"network/ports/{lower}_from_pool_v6.yaml")
        registry[f"OS::TripleO::Network::{network}"] = f"network-{lower}.yaml"
        registry[f"{_PORTS}{network}VipPort"] = port
        defaults[f"{network}NetCidr"] = str(subnet)
        defaults["IPPool"][lower] = [str(subnet[_VIP])]
        for position, nodes in enumerate(roles):
            if network in nodes.networks:
                registry[f"OS::TripleO::{nodes.role}::Ports::{network}Port"] = port
                pool = defaults.setdefault(f"{nodes.role}IPs", {})
                pool[lower] = _addresses(subnet, position, nodes)
    return {"resource_registry": registry, "parameter_defaults": defaults}
