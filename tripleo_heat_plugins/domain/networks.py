"""An overcloud's networks, as TripleO's network_data.yaml lists them."""

from typing import Any, List, Mapping, NamedTuple, Sequence

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.domain import bounded_yaml

EXTERNAL = "External"
INTERNAL_API = "InternalApi"
STORAGE_NFS = "StorageNFS"

# TripleO's own networks that have a VIP, in the order of its network_data.yaml.
_DEFAULT = {
    "storage": "Storage",
    "storage_mgmt": "StorageMgmt",
    "internal_api": INTERNAL_API,
    "external": EXTERNAL,
}
_NAMES = {**_DEFAULT, "storage_nfs": STORAGE_NFS}


class NetworkDataError(errors.Error):
    def __init__(self, problem: str) -> None:
        super().__init__(f"NetworkData: {problem}")


class Network(NamedTuple):
    name: str
    name_lower: str
    vip: bool


def _load(text: str) -> Any:
    documents = bounded_yaml.load_all(text, "NetworkData") or [[]]
    if len(documents) > 1:
        raise NetworkDataError("must be one YAML document")
    return documents[0]


def parse(data: Any) -> List[Network]:
    """Return the enabled networks of network_data.yaml, given as text or as data."""
    entries = _load(data) if isinstance(data, str) else data
    if not isinstance(entries, list):
        raise NetworkDataError("must be a list of networks")
    networks = []
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, Mapping):
            raise NetworkDataError(f"entry {number} must be a map")
        if not entry.get("enabled", True):
            continue
        for key in ("name", "name_lower"):
            if not isinstance(entry.get(key), str):
                label = entry.get("name", f"entry {number}")
                raise NetworkDataError(f"{label} needs a string for {key}")
        networks.append(
            Network(entry["name"], entry["name_lower"], bool(entry.get("vip")))
        )
    return networks


def with_vips(names_lower: Sequence[str]) -> List[Network]:
    """Return a VIP network for each name, in order.

    TripleO's own networks keep their usual order among themselves.
    """
    usual = (name for name in _DEFAULT if name in names_lower)
    ordered = [next(usual) if name in _DEFAULT else name for name in names_lower]
    return [
        Network(_NAMES.get(name, name.title().replace("_", "")), name, vip=True)
        for name in ordered
    ]
