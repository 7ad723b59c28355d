"""Work out the endpoint map's inputs from a site's settings, as overcloud.yaml does."""

from typing import Any, Dict, List, Mapping, NamedTuple, Optional

from tripleo_heat_plugins.domain import endpoint_urls
from tripleo_heat_plugins.domain.endpoint_table import (
    CLOUD_ENDPOINTS,
    NET_IP_MAP,
    SERVICE_NET_MAP,
    Table,
)
from tripleo_heat_plugins.domain.lookup import at, map_at

CONTROL_PLANE = "ctlplane"
NETWORK_DEFAULTS = "ServiceNetMapDefaults"
OLD_NETWORK_KEYS = "ServiceNetMapDeprecatedMapping"

# Where a parameter's name does not follow from its network's.
_CLOUD_NAMES = {
    "external": "CloudName",
    "internal_api": "CloudNameInternal",
    "storage_mgmt": "CloudNameStorageManagement",
}
_FIXED_IPS = {CONTROL_PLANE: "ControlFixedIPs", "external": "PublicVirtualFixedIPs"}


class Site(NamedTuple):
    # parameter_defaults and parameters together.
    settings: Mapping[str, Any]
    # The template behind OS::TripleO::ServiceNetMap, or an empty map.
    network_template: Mapping[str, Any]
    # The name of the file that the registry gives each type.
    file_names: Mapping[str, str]


class Inferred(NamedTuple):
    inputs: Dict[str, Any]
    # Words that stand for what no environment sets.
    placeholders: List[str]


def _camel_case(network: str) -> str:
    return network.title().replace("_", "")


def _setting(site: Site, name: str) -> Dict[str, Any]:
    if name in site.settings:
        return endpoint_urls.json_map(site.settings, name)
    return map_at(site.network_template, "parameters", name, "default")


def _usual_names(site: Site) -> Dict[str, str]:
    """Map each network that a *NetName parameter renames to its usual name."""
    return {
        str(site.settings[name]): schema["default"]
        for name, schema in map_at(site.network_template, "parameters").items()
        if str(name).endswith("NetName")
        and name in site.settings
        and isinstance(at(schema, "default"), str)
    }


def _service_networks(site: Site) -> Dict[str, Any]:
    networks = dict(_setting(site, NETWORK_DEFAULTS))
    new_keys = _setting(site, OLD_NETWORK_KEYS)
    for key, network in _setting(site, SERVICE_NET_MAP).items():
        networks[str(new_keys.get(key, key))] = network
    return networks


def _address(site: Site, network: str) -> Optional[Any]:
    settings = site.settings
    fixed_ips = _FIXED_IPS.get(network, f"{_camel_case(network)}VirtualFixedIPs")
    ports = [
        at(settings, "VipPortMap", network),
        at(settings, fixed_ips, 0),
        at(settings, f"{_camel_case(network)}VirtualFixedIPs", 0),
    ]
    if network == CONTROL_PLANE:
        ports[:0] = [
            at(settings, "ControlPlaneVipData", "fixed_ips", 0),
            at(settings, "DeployedServerPortMap", "control_virtual_ip", "fixed_ips", 0),
        ]
    return next(filter(None, (at(port, "ip_address") for port in ports)), None)


def infer(table: Table, site: Site) -> Inferred:
    """A NetIpMap or CloudEndpoints in the settings is taken as it is."""
    networks = _service_networks(site)
    usual_names = _usual_names(site)
    placeholders = set()

    def or_placeholder(value: Any, word: str) -> str:
        if not value:
            placeholders.add(word.upper())
        return str(value or word.upper())

    addresses, names = {}, {}
    for used in {str(networks.get(row.network) or "") for row in table.endpoints} - {
        ""
    }:
        network = usual_names.get(used, used)
        name = _CLOUD_NAMES.get(network, f"CloudName{_camel_case(network)}")
        names[used] = or_placeholder(site.settings.get(name), f"{network}_name")
        port_type = f"OS::TripleO::Network::Ports::{_camel_case(network)}VipPort"
        port_file = site.file_names.get(port_type, "")
        if port_file == "noop.yaml":
            network = CONTROL_PLANE
        if "_from_pool" in port_file:
            found = at(site.settings, "IPPool", used, 0)
        else:
            found = _address(site, network)
        address = or_placeholder(found, f"{network}_vip")
        addresses[used] = address
        addresses[f"{used}_uri"] = f"[{address}]" if ":" in address else address

    inputs = {NET_IP_MAP: addresses, CLOUD_ENDPOINTS: names, **site.settings}
    return Inferred({**inputs, SERVICE_NET_MAP: networks}, sorted(placeholders))
