"""The endpoint table: what TripleO's endpoint map is made from.

``endpoint_data`` reads and writes it as compact data, ``endpoint_template`` as
a HOT template, and ``endpoint_urls`` computes the map from it.
"""

from typing import Any, Dict, FrozenSet, List, NamedTuple, Optional, Tuple

from tripleo_heat_plugins import errors

NET_IP_MAP = "NetIpMap"
SERVICE_NET_MAP = "ServiceNetMap"
CLOUD_ENDPOINTS = "CloudEndpoints"
ENDPOINT_MAP = "EndpointMap"
CLOUD_NAME = "CloudName"
DEFAULT_CLOUD_NAME = "overcloud"
DATA = "EndpointData"
# overcloud.yaml puts the entries of this parameter over the computed ones.
OVERRIDE = "EndpointMapOverride"

# How a name in ServiceNetMap ends, and how a parameter of the older interface does.
NETWORK = "Network"
VIRTUAL_IP = "VirtualIP"

# The fields of a record in EndpointMap, and the placeholders in its host.
FIELDS = (PROTOCOL, PORT, HOST) = ("protocol", "port", "host")
IP_ADDRESS = "IP_ADDRESS"
CLOUDNAME = "CLOUDNAME"

# How a key of EndpointMap ends.
INTERFACES = ("Internal", "Public", "Admin", "UIConfig")

URL_STYLES = (MAKE_URL, LIST_JOIN) = ("make_url", "list_join")


class EndpointError(errors.Error):
    """Endpoint data, or an input of the map, cannot be used."""


class Endpoint(NamedTuple):
    """One entry of the map."""

    name: str
    # Its record in EndpointMap.
    key: str
    # Its key in ServiceNetMap, or the *VirtualIP parameter that has its address.
    network: str
    suffix: Optional[str]

    @property
    def has_virtual_ip(self) -> bool:
        return self.network.endswith(VIRTUAL_IP)

    def split_suffix(self) -> Tuple[str, str]:
        """Return the path to quote, and the rest, like ``%(tenant_id)s``, to keep."""
        path, percent, rest = (self.suffix or "").partition("%")
        return path, percent + rest


class Table(NamedTuple):
    endpoints: List[Endpoint]
    # The value of EndpointMap where nothing sets it.
    defaults: Dict[str, Any]
    # Every *VirtualIP parameter, including those that no endpoint reads.
    virtual_ips: FrozenSet[str]

    def keys(self) -> FrozenSet[str]:
        return frozenset(endpoint.key for endpoint in self.endpoints)


def split_key(key: str) -> Optional[Tuple[str, str]]:
    """Return the service and interface that a key of EndpointMap is made of."""
    for kind in INTERFACES:
        if key.endswith(kind):
            return key[: -len(kind)], kind
    return None


def is_port(value: Any) -> bool:
    """Tell whether Heat's make_url takes the value as a port."""
    try:
        return 0 < int(value) <= 65535
    except (TypeError, ValueError, OverflowError):
        return False
