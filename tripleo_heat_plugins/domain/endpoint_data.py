"""The endpoint table as TripleO's compact ``endpoint_data.yaml``."""

from typing import Any, Collection, Dict, Iterable, Iterator, List, Optional, Tuple

from tripleo_heat_plugins.domain import bounded_yaml, merging, spelling
from tripleo_heat_plugins.domain.endpoint_table import (
    FIELDS,
    HOST,
    INTERFACES,
    IP_ADDRESS,
    NETWORK,
    PORT,
    PROTOCOL,
    VIRTUAL_IP,
    Endpoint,
    EndpointError,
    Table,
    is_port,
    split_key,
)

MAX_SIZE = 1024 * 1024
MAX_ENDPOINTS = 10000
MAX_TEXT = 255

# Declares a *VirtualIP parameter and no endpoint.
NO_INTERFACE = ""
NETWORK_KEYS = {"net_param": NETWORK, "vip_param": VIRTUAL_IP}
SUFFIXES = "uri_suffixes"
NAMES = "names"
# As a port: the table has no default record, so EndpointMap must have one.
FROM_ENVIRONMENT = "from-environment"
USUAL = {PROTOCOL: "http", HOST: IP_ADDRESS}
NO_DEFAULT = {**USUAL, PORT: FROM_ENVIRONMENT}

# A name for errors, and YAML text or a parsed document.
Source = Tuple[str, Any]


def _documents(sources: Iterable[Source]) -> Iterator[Source]:
    size = 0
    for name, content in sources:
        if isinstance(content, (str, bytes)):
            documents = bounded_yaml.load_all(content, name, MAX_SIZE)
        else:
            documents = [] if content is None else [content]
        size = bounded_yaml.check_data(documents, name, MAX_SIZE, size)
        for document in documents:
            yield name, document


def _map(value: Any, where: str, keys: Optional[Collection[str]] = None) -> Any:
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise EndpointError(f"{where} must be a map, not {merging.kind(value)}")
    for key in value:
        _text(key, f"{where}: the key {str(key)[:MAX_TEXT]}")
        if keys is not None and key not in keys:
            hint = spelling.suggestion(key, keys)
            raise EndpointError(f"{where}: unknown key {key}{hint}")
    return value


def _text(value: Any, where: str) -> str:
    if not isinstance(value, str):
        raise EndpointError(f"{where} must be text; put it in quotes")
    if len(value) > MAX_TEXT:
        raise EndpointError(f"{where} is longer than {MAX_TEXT} characters")
    if not value.isprintable():
        raise EndpointError(f"{where} has a character that cannot be printed")
    return value


def _check_record(record: Dict[str, Any], where: str) -> None:
    for field in (PROTOCOL, HOST):
        _text(record.get(field, ""), f"{where}.{field}")
    if ":" in record.get(PROTOCOL, ""):
        raise EndpointError(f"{where}.{PROTOCOL} must not contain ':'")
    port = record.get(PORT, FROM_ENVIRONMENT)
    if port != FROM_ENVIRONMENT and not (type(port) in (int, str) and is_port(port)):
        raise EndpointError(f"{where}.{PORT} must be a number from 1 to 65535")


def _checked_interface(interface: Any, where: str) -> Dict[str, Any]:
    interface = _map(interface, where, [*NETWORK_KEYS, SUFFIXES, NAMES, *FIELDS])
    interface = {key: value for key, value in interface.items() if value is not None}
    _check_record(interface, where)
    for key in NETWORK_KEYS:
        _text(interface.get(key, ""), f"{where}.{key}")
    for key in (SUFFIXES, NAMES):
        for variant, text in _map(interface.get(key), f"{where}.{key}").items():
            if text is not None:
                _text(text, f"{where}.{key}.{variant or repr(variant)}")
    return interface


def _checked_service(service: Any, where: str) -> Dict[str, Any]:
    service = _map(service, where, [*INTERFACES, NO_INTERFACE, *FIELDS])
    record = {key: service[key] for key in FIELDS if service.get(key) is not None}
    _check_record(record, where)
    for key in service.keys() - set(FIELDS):
        record[key] = _checked_interface(service[key], f"{where}.{key}")
    return record


def _network(interface: Dict[str, Any], where: str) -> str:
    given = [key for key in NETWORK_KEYS if interface.get(key)]
    if len(given) != 1:
        raise EndpointError(f"{where} needs either net_param or vip_param")
    return interface[given[0]] + NETWORK_KEYS[given[0]]


def _default(
    service: Dict[str, Any], interface: Dict[str, Any], where: str
) -> Optional[Dict[str, str]]:
    record = {**USUAL, **service, **interface}
    if PORT not in record:
        raise EndpointError(f"{where} has no {PORT}, and nor has its service")
    if record[PORT] == FROM_ENVIRONMENT:
        return None
    return {field: str(record[field]) for field in FIELDS}


def _table(services: Dict[str, Any], sources: Dict[str, str]) -> Table:
    endpoints: Dict[str, Endpoint] = {}
    defaults = {}
    networks = set()
    for name, service in sorted(services.items()):
        if service and service.keys() <= set(FIELDS):
            raise EndpointError(
                f"{sources[name]}: {name} has none of {', '.join(INTERFACES)}"
                + spelling.suggestion(name, services.keys() - {name})
            )
        for kind in sorted(service.keys() - set(FIELDS)):
            interface = service[kind]
            where = f"{sources[name]}: {name}.{kind}"
            network = _network(interface, where)
            networks.add(network)
            if kind == NO_INTERFACE:
                continue
            default = _default(service, interface, where)
            if default:
                defaults[name + kind] = default
            for variant, suffix in interface.get(SUFFIXES, {"": None}).items():
                entry = interface.get(NAMES, {}).get(variant) or name + variant + kind
                if entry in endpoints:
                    raise EndpointError(f"{where}: there is already a {entry}")
                endpoints[entry] = Endpoint(entry, name + kind, network, suffix)
            if len(endpoints) > MAX_ENDPOINTS:
                raise EndpointError(
                    f"{where}: more than the limit of {MAX_ENDPOINTS} endpoints"
                )
    virtual_ips = frozenset(name for name in networks if name.endswith(VIRTUAL_IP))
    return Table(sorted(endpoints.values()), defaults, virtual_ips)


def read(sources: Iterable[Source]) -> Table:
    """Merge every document by key, so that a later one adds to or amends a service."""
    sources = list(sources)
    services: Dict[str, Any] = {}
    last_source = {}
    for source, document in _documents(sources):
        for name, service in _map(document, source).items():
            checked = _checked_service(service, f"{source}: {name}")
            services[name] = merging.deep_merge(services.get(name, {}), checked, name)
            last_source[name] = source
    table = _table(services, last_source)
    if not table.endpoints:
        names = ", ".join(name for name, _ in sources[:5])
        raise EndpointError(f"{names}: holds no endpoint")
    return table


def read_value(value: Any, name: str) -> Table:
    """Read a Heat value: YAML text, a map, or a list of those."""
    if isinstance(value, list) and value:
        return read((f"{name}[{index}]", item) for index, item in enumerate(value))
    return read([(name, value or None)])


def _network_entry(network: str) -> Dict[str, Any]:
    return {
        key: network[: -len(ending)]
        for key, ending in NETWORK_KEYS.items()
        if network.endswith(ending)
    }


def _write_interface(service: str, kind: str, rows: List[Endpoint]) -> Dict[str, Any]:
    interface = _network_entry(rows[0].network)
    suffixes: Dict[str, Optional[str]] = {}
    renamed = []
    for row in rows:
        variant = row.name[len(service) : -len(kind)]
        if row.name == service + variant + kind:
            suffixes[variant] = row.suffix
        else:
            renamed.append(row)
    for row in renamed:
        variant = row.name.replace(service, "", 1)
        while variant in suffixes:
            variant += "_"
        suffixes[variant] = row.suffix
        interface.setdefault(NAMES, {})[variant] = row.name
    if suffixes != {"": None}:
        interface[SUFFIXES] = suffixes
    return interface


def _write_records(service: Dict[str, Any], records: Dict[str, Any]) -> None:
    """Give the service the commonest value of a field, and interfaces the rest."""
    for field in FIELDS:
        values = {kind: record[field] for kind, record in records.items()}
        common = max(sorted(values.values()), key=list(values.values()).count)
        for kind, value in values.items():
            if value != common:
                service[kind][field] = _plain(field, value)
        if common != USUAL.get(field):
            service[field] = _plain(field, common)


def _plain(field: str, value: str) -> Any:
    is_number = field == PORT and is_port(value) and str(int(value)) == value
    return int(value) if is_number else value


def _misfit(endpoint: Endpoint, table: Table, networks: List[str]) -> str:
    """Say why the data cannot hold an endpoint. ``networks`` are its key's."""
    if not split_key(endpoint.key):
        return f"its key {endpoint.key} ends in none of {', '.join(INTERFACES)}"
    if endpoint.network != max(networks, key=networks.count):
        return f"the other entries of {endpoint.key} use another network"
    record = table.defaults.get(endpoint.key, NO_DEFAULT)
    is_whole = isinstance(record, dict) and record.keys() == set(FIELDS)
    if not is_whole or not all(isinstance(value, str) for value in record.values()):
        return f"its default is not just {', '.join(FIELDS)}, all as text"
    try:
        _check_record(record, f"its default {endpoint.key}")
        for text in endpoint:
            _text(text or "", "its name, key, network or suffix")
    except EndpointError as error:
        return str(error)
    return ""


def write(table: Table) -> Tuple[Dict[str, Any], Dict[str, str]]:
    """Return the data for a table, and why any endpoint is left out of it."""
    networks: Dict[str, List[str]] = {}
    for endpoint in table.endpoints:
        networks.setdefault(endpoint.key, []).append(endpoint.network)
    misfits = {}
    rows: Dict[str, Dict[str, List[Endpoint]]] = {}
    for endpoint in table.endpoints:
        reason = _misfit(endpoint, table, networks[endpoint.key])
        parts = split_key(endpoint.key)
        if reason or not parts:
            misfits[endpoint.name] = reason
        else:
            rows.setdefault(parts[0], {}).setdefault(parts[1], []).append(endpoint)

    data: Dict[str, Any] = {}
    for name, kinds in rows.items():
        data[name] = {kind: _write_interface(name, kind, kinds[kind]) for kind in kinds}
        records = {kind: table.defaults.get(name + kind, NO_DEFAULT) for kind in kinds}
        _write_records(data[name], records)
    for unused in table.virtual_ips - {row.network for row in table.endpoints}:
        service = data.setdefault(unused[: -len(VIRTUAL_IP)], {})
        service[NO_INTERFACE] = _network_entry(unused)
    return data, misfits
