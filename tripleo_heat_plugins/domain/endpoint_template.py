"""The endpoint table as TripleO's static ``endpoint_map.yaml``."""

from typing import Any, Dict, List, Mapping, NamedTuple, Optional, Tuple

from tripleo_heat_plugins.domain.endpoint_table import (
    CLOUD_ENDPOINTS,
    CLOUD_NAME,
    CLOUDNAME,
    DEFAULT_CLOUD_NAME,
    ENDPOINT_MAP,
    FIELDS,
    HOST,
    IP_ADDRESS,
    LIST_JOIN,
    MAKE_URL,
    NET_IP_MAP,
    NETWORK,
    PORT,
    PROTOCOL,
    SERVICE_NET_MAP,
    URL_STYLES,
    VIRTUAL_IP,
    Endpoint,
    EndpointError,
    Table,
)
from tripleo_heat_plugins.domain.lookup import at, map_at

OUTPUT = "endpoint_map"

VERSIONS_BEFORE_MAKE_URL = (
    *("2013-05-23", "2014-10-16", "2015-04-30", "2015-10-15", "2016-04-08"),
    *("2016-10-14", "newton", "2017-02-24", "ocata"),
)
VERSIONS = (
    *VERSIONS_BEFORE_MAKE_URL,
    *("2017-09-01", "pike", "2018-03-02", "queens", "2018-08-31", "rocky"),
    *("2021-04-16", "wallaby"),
)
# What the first TripleO templates of each style could run on.
DEFAULT_VERSIONS = {LIST_JOIN: "2015-04-30", MAKE_URL: "pike"}

DESCRIPTIONS = {
    NET_IP_MAP: "Each network's virtual IP, and under NETWORK_uri its form for URLs.",
    SERVICE_NET_MAP: "The network that each service listens on.",
    CLOUD_ENDPOINTS: "Each network's DNS name, which replaces CLOUDNAME in a host.",
    CLOUD_NAME: "The DNS name that replaces CLOUDNAME in a host.",
    ENDPOINT_MAP: "The protocol, port and host of each endpoint.",
}


def _parameter(name: str, default: Any) -> Dict[str, Any]:
    return {
        "type": "string" if isinstance(default, str) else "json",
        "default": default,
        "description": DESCRIPTIONS.get(name, "An address that replaces IP_ADDRESS."),
    }


def _parameters(table: Table) -> Dict[str, Any]:
    defaults: Dict[str, Any] = {ENDPOINT_MAP: table.defaults}
    if table.virtual_ips:
        defaults.update(dict.fromkeys(table.virtual_ips, ""))
        defaults[CLOUD_NAME] = DEFAULT_CLOUD_NAME
    if not all(endpoint.has_virtual_ip for endpoint in table.endpoints):
        defaults.update({NET_IP_MAP: {}, SERVICE_NET_MAP: {}, CLOUD_ENDPOINTS: {}})
    return {name: _parameter(name, default) for name, default in defaults.items()}


def _replace(template: Any, params: Dict[str, Any]) -> Dict[str, Any]:
    return {"str_replace": {"template": template, "params": params}}


def _hosts(endpoint: Endpoint, pattern: Any) -> Dict[str, Any]:
    def host(address: Any, cloud_name: Any) -> Dict[str, Any]:
        params = {IP_ADDRESS: address, CLOUDNAME: cloud_name}
        return _replace(pattern, {key: {"get_param": params[key]} for key in params})

    if endpoint.has_virtual_ip:
        return {HOST: host(endpoint.network, CLOUD_NAME)}
    network = {"get_param": [SERVICE_NET_MAP, endpoint.network]}
    for_urls = _replace("NETWORK_uri", {"NETWORK": network})
    cloud_name = [CLOUD_ENDPOINTS, network]
    return {
        HOST: host([NET_IP_MAP, for_urls], cloud_name),
        "host_nobrackets": host([NET_IP_MAP, network], cloud_name),
    }


def _entry(endpoint: Endpoint, style: str) -> Dict[str, Any]:
    protocol, port, pattern = (
        {"get_param": [ENDPOINT_MAP, endpoint.key, field]} for field in FIELDS
    )
    entry = {PROTOCOL: protocol, PORT: port, **_hosts(endpoint, pattern)}
    if style == LIST_JOIN:
        parts = [protocol, "://", entry[HOST], ":", port]
        suffix = [] if endpoint.suffix is None else [endpoint.suffix]
        entry["uri_no_suffix"] = {LIST_JOIN: ["", parts]}
        entry["uri"] = {LIST_JOIN: ["", parts + suffix]}
        return entry
    url = {"scheme": protocol, "host": entry[HOST], "port": port}
    entry["uri"] = entry["uri_no_suffix"] = {MAKE_URL: url}
    if endpoint.suffix is not None:
        path, rest = endpoint.split_suffix()
        entry["uri"] = {MAKE_URL: {**url, "path": path}}
        if rest:
            entry["uri"] = {LIST_JOIN: ["", [entry["uri"], rest]]}
    return entry


def write(
    table: Table, style: Optional[str] = None, version: Optional[str] = None
) -> Dict[str, Any]:
    """Return the template. Its parts are shared, so do not change them."""
    is_old = version in VERSIONS_BEFORE_MAKE_URL
    style = style or (LIST_JOIN if is_old or table.virtual_ips else MAKE_URL)
    if is_old and style == MAKE_URL:
        raise EndpointError(f"{MAKE_URL} needs template version pike or later")
    entries = {row.name: _entry(row, style) for row in table.endpoints}
    return {
        "heat_template_version": version or DEFAULT_VERSIONS[style],
        "description": "The protocol, host, port and URL of every service endpoint.",
        "parameters": _parameters(table),
        "outputs": {OUTPUT: {"value": entries}},
    }


def _declared(template: Mapping[str, Any]) -> Dict[str, Any]:
    """Return what each parameter means to Heat."""
    return {
        name: {key: value for key, value in schema.items() if key != "description"}
        for name, schema in map_at(template, "parameters").items()
        if isinstance(schema, dict)
    }


def entries_of(template: Mapping[str, Any]) -> Dict[str, Any]:
    return map_at(template, "outputs", OUTPUT, "value")


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> List[str]:
    """Name the parameters, entries and other parts that differ, descriptions aside."""

    def parts(template: Mapping[str, Any]) -> Dict[str, Any]:
        found = {f"parameter {name}": it for name, it in _declared(template).items()}
        found.update({str(name): it for name, it in entries_of(template).items()})
        found["resources"] = template.get("resources") or None
        found["outputs"] = list(map_at(template, "outputs"))
        return found

    ours, theirs = parts(first), parts(second)
    return sorted(
        name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)
    )


class Recovered(NamedTuple):
    table: Table
    style: str
    # For each entry that the table leaves out, the reason.
    misfits: Dict[str, str]


def _guess_suffix(uri: Any, style: str) -> Any:
    if style == LIST_JOIN:
        return at(uri, LIST_JOIN, 1, 5)
    path = at(uri, LIST_JOIN, 1, 0, MAKE_URL, "path")
    if path is None:
        return at(uri, MAKE_URL, "path")
    return f"{path}{at(uri, LIST_JOIN, 1, 1)}"


def _recover(name: Any, entry: Any) -> Tuple[Endpoint, str]:
    """Guess the row, then prove the guess by writing the entry from it."""
    key = at(entry, PORT, "get_param", 1)
    params = at(entry, HOST, "str_replace", "params")
    network = at(params, CLOUDNAME, "get_param", 1, "get_param", 1)
    network = network or at(params, IP_ADDRESS, "get_param")
    style = MAKE_URL if at(entry, "uri_no_suffix", MAKE_URL) else LIST_JOIN
    suffix = _guess_suffix(at(entry, "uri"), style)
    if not isinstance(name, str) or not isinstance(key, str):
        raise EndpointError(f"its {PORT} does not come from {ENDPOINT_MAP}")
    if not isinstance(network, str) or not network.endswith((NETWORK, VIRTUAL_IP)):
        raise EndpointError(f"its {HOST} does not come from a network")
    endpoint = Endpoint(name, key, network, suffix if isinstance(suffix, str) else None)
    expected = _entry(endpoint, style)
    odd = [str(it) for it in {*entry, *expected} if entry.get(it) != expected.get(it)]
    if odd:
        raise EndpointError(f"the formula does not give its {', '.join(sorted(odd))}")
    return endpoint, style


def read(template: Mapping[str, Any], source: str) -> Recovered:
    if not entries_of(template):
        raise EndpointError(f"{source}: has no {OUTPUT} output that lists endpoints")
    rows = []
    misfits = {}
    for name, entry in entries_of(template).items():
        try:
            rows.append(_recover(name, entry))
        except EndpointError as error:
            misfits[str(name)] = str(error)
    if not rows:
        name = min(misfits)
        raise EndpointError(
            f"{source}: no entry fits the formula; as for {name}, {misfits[name]}"
        )
    style = max(URL_STYLES, key=[style for _, style in rows].count)
    for endpoint, own_style in rows:
        if own_style != style:
            misfits[endpoint.name] = f"it uses {own_style} and the others {style}"

    declared = _declared(template)
    table = Table(
        sorted(endpoint for endpoint, own_style in rows if own_style == style),
        map_at(declared, ENDPOINT_MAP, "default"),
        frozenset(name for name in declared if str(name).endswith(VIRTUAL_IP)),
    )
    return Recovered(table, style, misfits)
