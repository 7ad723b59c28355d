"""Which endpoints belong to which of TripleO's services."""

from typing import Iterable, List

from tripleo_heat_plugins.domain.endpoint_table import (
    NETWORK,
    Endpoint,
    Table,
    split_key,
)

# The one service that is named after neither its endpoint nor its network.
_OTHER_NAMES = {"Ganesha": "ceph_nfs"}


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def _owner(endpoint: Endpoint) -> str:
    return (split_key(endpoint.key) or (endpoint.key,))[0]


def endpoints_of(table: Table, services: Iterable[str]) -> List[Endpoint]:
    """Return the endpoints of services with names such as ``aodh_api``.

    A service is named after its endpoints (AodhPublic), or after the network
    of one of them (AodhApiNetwork).
    """
    deployed = {_plain(service) for service in services}
    owners = set()
    for endpoint in table.endpoints:
        owner = _owner(endpoint)
        names = [_OTHER_NAMES.get(owner, owner), owner + "Api"]
        names.append(endpoint.network[: -len(NETWORK)])
        if deployed.intersection(map(_plain, names)):
            owners.add(owner)
    return [endpoint for endpoint in table.endpoints if _owner(endpoint) in owners]
