"""Compute the endpoint map, value for value as TripleO's template does."""

import json
import re
import urllib.parse
from typing import Any, Dict, List, Mapping, Optional, Tuple

from tripleo_heat_plugins.domain import endpoint_faults, merging
from tripleo_heat_plugins.domain.endpoint_table import (
    CLOUD_ENDPOINTS,
    CLOUD_NAME,
    CLOUDNAME,
    DEFAULT_CLOUD_NAME,
    ENDPOINT_MAP,
    FIELDS,
    HOST,
    IP_ADDRESS,
    MAKE_URL,
    NET_IP_MAP,
    PORT,
    PROTOCOL,
    SERVICE_NET_MAP,
    Endpoint,
    EndpointError,
    Table,
    is_port,
)

# Every entry repeats its host four times, and the data may have thousands.
MAX_HOST = 1024

_PLACEHOLDER = re.compile(f"{IP_ADDRESS}|{CLOUDNAME}")

# The parameters of TripleO's template, by name.
Inputs = Mapping[str, Any]


def json_map(inputs: Inputs, name: str) -> Dict[str, Any]:
    """Return a json parameter, which Heat also takes as JSON text."""
    value = inputs.get(name)
    if isinstance(value, str) and value:
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            raise EndpointError(f"{name} must be a map, or one as JSON") from None
    if value and not isinstance(value, dict):
        raise EndpointError(f"{name} must be a map, not {merging.kind(value)}")
    return value or {}


def _as_text(value: Any) -> str:
    """Return what str_replace inserts."""
    if isinstance(value, (dict, list)):
        return json.dumps(value, sort_keys=True)
    return "" if value is None else str(value)


def record_fault(record: Any, style: str) -> Optional[Tuple[List[str], str]]:
    """Say where in a record of EndpointMap a URL fails, and why, if it does."""
    if not isinstance(record, dict):
        return [], f"must be a map of {', '.join(FIELDS)}"
    for field in (PROTOCOL, HOST) if style == MAKE_URL else FIELDS:
        value = record.get(field, "")
        joins_as_empty = style != MAKE_URL and value is None and field != HOST
        if not isinstance(value, str) and not joins_as_empty:
            return [field], "must be text; put it in quotes"
    if style == MAKE_URL and not is_port(record.get(PORT)):
        return [PORT], "must be a number from 1 to 65535"
    if style == MAKE_URL and ":" in record.get(PROTOCOL, ""):
        return [PROTOCOL], "must not contain ':'"
    return None


def checked_records(
    table: Table, inputs: Inputs, style: str = MAKE_URL
) -> Dict[str, Any]:
    """Return the EndpointMap in force, if it has a usable record for each key."""
    if inputs.get(ENDPOINT_MAP) is None:
        records = table.defaults
    else:
        records = json_map(inputs, ENDPOINT_MAP)
    missing = table.keys() - records.keys()
    if missing:
        raise EndpointError(endpoint_faults.describe_missing(missing))
    faults = []
    for key in sorted(table.keys()):
        fault = record_fault(records[key], style)
        if fault:
            faults.append(f"{'.'.join([ENDPOINT_MAP, key, *fault[0]])} {fault[1]}")
    if faults:
        raise EndpointError("; ".join(faults))
    return records


class _Addresses:
    """Looks up what the placeholders stand for. What is absent is empty."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._networks = json_map(inputs, SERVICE_NET_MAP)
        self._addresses = json_map(inputs, NET_IP_MAP)
        self._names = json_map(inputs, CLOUD_ENDPOINTS)

    def _string(self, name: str, default: str) -> str:
        value = self._inputs.get(name)
        if isinstance(value, (dict, list)):
            raise EndpointError(f"{name} must be text, not {merging.kind(value)}")
        return default if value is None else str(value)

    def of(self, endpoint: Endpoint) -> Tuple[Any, Any, Any]:
        """Return the address for URLs, the bare address and the cloud name."""
        if endpoint.has_virtual_ip:
            address = self._string(endpoint.network, "")
            return address, address, self._string(CLOUD_NAME, DEFAULT_CLOUD_NAME)
        network = self._networks.get(endpoint.network, "")
        for_urls = self._addresses.get(_as_text(network) + "_uri")
        if not isinstance(network, str):
            return for_urls, None, None
        return for_urls, self._addresses.get(network), self._names.get(network)


def _host(endpoint: Endpoint, pattern: str, address: Any, cloud_name: Any) -> str:
    values = {IP_ADDRESS: _as_text(address), CLOUDNAME: _as_text(cloud_name)}
    growth = sum(pattern.count(key) * len(value) for key, value in values.items())
    if len(pattern) + growth > MAX_HOST:
        raise EndpointError(
            f"{endpoint.name}: {ENDPOINT_MAP}.{endpoint.key}.{HOST} gives a host "
            f"longer than the limit of {MAX_HOST} characters"
        )
    return _PLACEHOLDER.sub(lambda found: values[found.group()], pattern)


def _make_url(protocol: str, host: str, port: Any, path: str) -> str:
    if host.startswith("[") and host.endswith("]"):
        host = host[1:-1]
    host = urllib.parse.quote(host, safe=":")
    location = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    parts = (protocol, location, urllib.parse.quote(path), "", "")
    return urllib.parse.urlunsplit(parts)


def _entry(
    endpoint: Endpoint, record: Dict[str, Any], addresses: _Addresses, style: str
) -> Dict[str, Any]:
    protocol, port, pattern = (record.get(field, "") for field in FIELDS)
    for_urls, bare, cloud_name = addresses.of(endpoint)
    host = _host(endpoint, pattern, for_urls, cloud_name)
    entry = {HOST: host, PORT: port, PROTOCOL: protocol}
    if not endpoint.has_virtual_ip:
        entry["host_nobrackets"] = _host(endpoint, pattern, bare, cloud_name)
    if style == MAKE_URL:
        path, rest = endpoint.split_suffix()
        entry["uri"] = _make_url(protocol, host, port, path) + rest
        entry["uri_no_suffix"] = _make_url(protocol, host, port, "")
    else:
        entry["uri_no_suffix"] = f"{protocol or ''}://{host}:{port or ''}"
        entry["uri"] = entry["uri_no_suffix"] + (endpoint.suffix or "")
    return entry


def compute(
    table: Table, inputs: Inputs, style: str = MAKE_URL
) -> Dict[str, Dict[str, Any]]:
    records = checked_records(table, inputs, style)
    addresses = _Addresses(inputs)
    return {
        endpoint.name: _entry(endpoint, records[endpoint.key], addresses, style)
        for endpoint in table.endpoints
    }
