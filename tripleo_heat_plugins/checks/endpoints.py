"""EndpointMap overrides that do not fit the table, and hosts that would be empty."""

import collections
from typing import Any, Dict, Iterator, List, Optional, Set, Tuple

from heat.engine import function

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.checks import deployed, tree
from tripleo_heat_plugins.checks.findings import Environments, Finding
from tripleo_heat_plugins.domain import (
    endpoint_faults,
    endpoint_services,
    endpoint_template,
    endpoint_urls,
    spelling,
)
from tripleo_heat_plugins.domain.endpoint_table import (
    CLOUD_ENDPOINTS,
    CLOUD_NAME,
    CLOUDNAME,
    ENDPOINT_MAP,
    FIELDS,
    HOST,
    IP_ADDRESS,
    LIST_JOIN,
    MAKE_URL,
    NET_IP_MAP,
    OVERRIDE,
    SERVICE_NET_MAP,
    Endpoint,
    EndpointError,
    Table,
)
from tripleo_heat_plugins.domain.lookup import map_at
from tripleo_heat_plugins.inline import evaluation, rules
from tripleo_heat_plugins.resources.defaults import written
from tripleo_heat_plugins.resources.endpoint_map import EndpointMap


def _is_endpoint_map(resource: Any) -> bool:
    if isinstance(resource, EndpointMap):
        return True
    return (
        rules.is_template(resource)
        and endpoint_template.OUTPUT in resource.attributes
        and ENDPOINT_MAP in resource.properties_schema
        and bool(endpoint_template.entries_of(resource.child_template()))
    )


class _Map:
    """One endpoint map resource, with its table and its inputs."""

    def __init__(self, placed: tree.Placed, environments: Environments) -> None:
        self._placed = placed
        self._environments = environments
        resource = placed.node.resource
        given = written(resource.t)
        self._given = given if isinstance(given, dict) else function.resolve(given)
        if isinstance(resource, EndpointMap):
            self._inputs = resource.inputs(resource.t)
            data = self._inputs.get(EndpointMap.DATA)
            self._table = Table([], {}, frozenset())
            if data or not self._is_late(EndpointMap.DATA):
                self._table = resource.table(data)
            self._style, self._keys = MAKE_URL, set(self._table.keys())
        else:
            self._inputs = dict(evaluation.child_stack(resource).parameters)
            self._read(resource.child_template())

    def _read(self, template: Dict[str, Any]) -> None:
        self._keys = endpoint_faults.keys_read(template)
        try:
            self._table, self._style, _ = endpoint_template.read(template, "")
        except EndpointError:
            self._table, self._style = Table([], {}, frozenset()), LIST_JOIN

    def _is_late(self, name: str) -> bool:
        return self._placed.waits_for_cloud(self._given.get(name))

    def _finding(self, problem: str, name: str, *path: str) -> Finding:
        """Blame the last environment that sets the value, or else the template."""
        node, setting = self._placed.node, self._environments.setting
        file = setting(name, *path) or setting(name)
        is_literal = isinstance(self._given.get(name), dict)
        if file and not is_literal:
            return Finding(file, ".".join(("parameter_defaults", name, *path)), problem)
        return Finding(node.file, node.key("properties", name, *path), problem)

    def _records(self) -> Dict[str, Any]:
        if self._inputs.get(ENDPOINT_MAP) is None:
            return self._table.defaults
        return endpoint_urls.json_map(self._inputs, ENDPOINT_MAP)

    def _check_record(self, key: str, record: Any) -> Iterator[Finding]:
        fault = endpoint_urls.record_fault(record, self._style)
        if fault:
            yield self._finding(fault[1], ENDPOINT_MAP, key, *fault[0])
        if isinstance(record, dict):
            for field in sorted(set(FIELDS) - record.keys()):
                if not fault or field not in fault[0]:
                    yield self._finding("missing", ENDPOINT_MAP, key, field)
            for field in record.keys() - set(FIELDS):
                problem = "unknown field" + spelling.suggestion(field, FIELDS)
                yield self._finding(problem, ENDPOINT_MAP, key, field)

    def check_records(self) -> Iterator[Finding]:
        defaults = self._placed.node.resource.stack.env.param_defaults
        if self._environments.setting(ENDPOINT_MAP) and ENDPOINT_MAP not in defaults:
            problem = "Heat drops it, because no uploaded template declares it"
            yield self._finding(problem, ENDPOINT_MAP)
        records = self._records()
        if not self._keys or not records and self._is_late(ENDPOINT_MAP):
            return
        missing = self._keys - records.keys()
        if missing:
            problem = f"lacks these keys: {', '.join(sorted(missing))}"
            yield self._finding(problem, ENDPOINT_MAP)
        for key, record in records.items():
            if key not in self._keys:
                hint = spelling.suggestion(key, missing)
                hint = hint or spelling.suggestion(key, self._keys)
                yield self._finding(f"unknown key{hint}", ENDPOINT_MAP, key)
            elif not self._is_late(ENDPOINT_MAP):
                yield from self._check_record(key, record)

    def _lacks(self, name: str, key: Optional[str] = None) -> bool:
        """Tell whether an input, or an item of it, will be empty in a deploy."""
        if key is None:
            return not self._inputs.get(name) and not self._is_late(name)
        items = endpoint_urls.json_map(self._inputs, name)
        if self._is_late(name):
            # Its keys are there before the addresses are.
            return bool(items) and key not in items
        return not items.get(key)

    def _cause(self, endpoint: Endpoint, host: Any) -> Tuple[str, ...]:
        """Return what is wrong and where, or nothing if the host will be there."""
        if host == "":
            return "empty", ENDPOINT_MAP, endpoint.key, HOST
        if host not in (IP_ADDRESS, CLOUDNAME):
            return ()
        if endpoint.has_virtual_ip:
            name = endpoint.network if host == IP_ADDRESS else CLOUD_NAME
            has_default = name == CLOUD_NAME and name not in self._inputs
            return ("empty", name) if self._lacks(name) and not has_default else ()
        if self._lacks(SERVICE_NET_MAP, endpoint.network):
            return "missing", SERVICE_NET_MAP, endpoint.network
        networks = endpoint_urls.json_map(self._inputs, SERVICE_NET_MAP)
        network = networks.get(endpoint.network)
        name = NET_IP_MAP if host == IP_ADDRESS else CLOUD_ENDPOINTS
        key = f"{network}_uri" if host == IP_ADDRESS else str(network)
        if not network or not self._lacks(name, key):
            return ()
        known = endpoint_urls.json_map(self._inputs, name).keys() - {str(network)}
        problem = f"names {network}{spelling.suggestion(network, known)}"
        return f"{problem}, but {name} has no {key}", SERVICE_NET_MAP, endpoint.network

    def check_hosts(
        self, services: Optional[Set[str]], overridden: Dict[str, Any]
    ) -> Iterator[Finding]:
        endpoints = self._table.endpoints
        if services is not None:
            endpoints = endpoint_services.endpoints_of(self._table, services)
        records = self._records()
        names = collections.defaultdict(list)
        for endpoint in endpoints:
            cause = self._cause(endpoint, map_at(records, endpoint.key).get(HOST))
            if cause and endpoint.name not in overridden:
                names[cause].append(endpoint.name)
        for (problem, *path), empty in names.items():
            problem += ", so " + endpoint_faults.describe_empty(empty)
            yield self._finding(problem, *path)


def check(
    root: Any, nodes: List[tree.Node], environments: Environments
) -> Iterator[Finding]:
    # Searching inlined stacks evaluates them again, so it is the last resort.
    found = list(tree.find(nodes, _is_endpoint_map))
    found = found or list(tree.find(nodes, _is_endpoint_map, in_inlined=True))
    services = deployed.services(root)
    overridden = map_at(root.parameters, OVERRIDE)
    for placed in found:
        try:
            endpoint_map = _Map(placed, environments)
            yield from endpoint_map.check_records()
            yield from endpoint_map.check_hosts(services, overridden)
        except errors.Error as error:
            yield Finding(placed.node.file, placed.node.key(), str(error))
