"""AllNodesConfig's inputs, which are read as a nested stack reads parameters."""

import json
from typing import Any, Dict, Iterator, List, Mapping, Optional

from heat.engine import constraints, parameters, properties
from heat.engine.hot import parameters as hot

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.domain import all_nodes, merging, networks

VARIANT = "ConfigVariant"
NETWORK_DATA = "NetworkData"

_STRING, _LIST = hot.HOTParamSchema.STRING, hot.HOTParamSchema.LIST
_MAP, _BOOLEAN = hot.HOTParamSchema.MAP, hot.HOTParamSchema.BOOLEAN


class InputError(errors.Error):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name} {problem}")


def _input(kind: str, description: str, default: Any = None, *allowed: str) -> Any:
    limits = [constraints.AllowedValues(list(allowed))] if allowed else None
    return hot.HOTParamSchema(kind, description, default, constraints=limits)


ORIGINAL = {
    **{
        name: _input(_LIST, f"The /etc/hosts lines of the {role} nodes.", [])
        for name in all_nodes.HOST_LISTS
        for role in [name[: -len("_hosts")].replace("_", " ")]
    },
    VARIANT: _input(
        _STRING,
        "Where the controllers' names go: rabbit.nodes, or hiera data for puppet.",
        "os-apply-config",
        "os-apply-config",
        "puppet",
    ),
}
SHARED = {"controller_names": _input(_LIST, "The controllers' host names.", [])}
COMPOSABLE = {
    "enabled_services": _input(_LIST, "The services of all roles."),
    "ServiceNetMap": _input(_MAP, "Each service's network, by SERVICE_network."),
    "NetVipMap": _input(_MAP, "Each network's virtual IP address."),
    "StackAction": _input(
        _STRING, "What is being done to the stack.", None, "CREATE", "UPDATE"
    ),
    "cloud_name_ctlplane": _input(_STRING, "The DNS name of the control plane's VIP."),
    "controller_ips": _input(_LIST, "The controllers' control plane addresses.", []),
    "service_ips": _input(_MAP, "Addresses, by SERVICE_node_ips.", {}),
    "service_node_names": _input(_MAP, "Host names, by SERVICE_node_names.", {}),
    "short_service_node_names": _input(
        _MAP, "Short host names, by SERVICE_short_node_names.", {}
    ),
    "short_service_bootstrap_node": _input(
        _MAP, "One host name, by SERVICE_short_bootstrap_node_name.", {}
    ),
    "service_bootstrap_node_ip": _input(
        _MAP, "One address, by SERVICE_bootstrap_node_ip.", {}
    ),
    "RedisVirtualIP": _input(_STRING, "Redis's virtual IP address.", ""),
    "DeployIdentifier": _input(
        _STRING, "A new value gives a new config, so deployments run again.", ""
    ),
    "UpdateIdentifier": _input(_STRING, "Accepted and not used, as in TripleO.", ""),
    "StackUpdateType": _input(
        _STRING, "The kind of update.", "", "", "UPGRADE", "FASTFORWARDUPGRADE"
    ),
    "EnableInternalTLS": _input(_BOOLEAN, "Whether internal APIs use TLS.", False),
    "ContainerCli": _input(
        _STRING, "The container tool.", "podman", "docker", "podman"
    ),
    "AllNodesExtraMapData": _input(
        _MAP,
        "More all_nodes hiera data. It is deep-merged: computed values win, and "
        "lists are joined.",
        {},
    ),
    NETWORK_DATA: _input(
        _STRING,
        "TripleO's network_data.yaml, inline or through get_file. Without it, "
        "there is one network for each cloud_name_NETWORK property.",
        "",
    ),
}
FIXED = {**ORIGINAL, **SHARED, **COMPOSABLE}

_CLOUD_NAME = _input(_STRING, "The DNS name of a network's VIP.")
_NET_NAME = _input(_STRING, "A network's key in NetVipMap.")


def _schema(name: str) -> Optional[Any]:
    if name in FIXED:
        return FIXED[name]
    if name.startswith(all_nodes.CLOUD_NAME_PREFIX):
        return _CLOUD_NAME
    return _NET_NAME if name.endswith(all_nodes.NET_NAME_SUFFIX) else None


def property_schema(name: str) -> Optional[Any]:
    """Return the schema of a fixed or a per-network property."""
    schema = _schema(name)
    if schema is None:
        return None
    if name == NETWORK_DATA:
        return properties.Schema(
            properties.Schema.ANY, schema.description, update_allowed=True
        )
    result = properties.Schema.from_parameter(schema)
    # Heat must not fill in or demand a value: parameter_defaults may yet give one.
    result.required = False
    if schema.default is not None:
        result.description += f" Default: `{json.dumps(schema.default)}`."
    elif name in FIXED:
        result.description += " Required by the composable interface."
    return result


def _join(name: str, items: List[Any]) -> str:
    """A nested stack gets a list as text, so commas split items and null is empty."""
    for item in items:
        if item is not None and not isinstance(item, str):
            raise InputError(name, f"must hold strings, not {type(item).__name__}")
    return ",".join(item or "" for item in items)


class Inputs(Mapping[str, Any]):
    """Each value is the property, else the parameter default, else the default."""

    def __init__(self, values: Any, defaults: Mapping[str, Any]) -> None:
        self._values = values
        self._defaults = defaults
        self._given = [name for name in values.data if name in values]
        self._read: Dict[str, Any] = {}
        self._net_names: Dict[str, str] = {}

    def __iter__(self) -> Iterator[str]:
        """Go through the inputs that this interface needs or was given."""
        fixed = COMPOSABLE if self.is_composable() else ORIGINAL
        return iter(merging.distinct([*SHARED, *fixed, *self._given]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> Any:
        if name not in self._read:
            self._read[name] = self._parse(name)
        return self._read[name]

    def _parse(self, name: str) -> Any:
        value = self._values[name] if name in self._given else None
        default = self._defaults.get(name)
        if name == NETWORK_DATA:
            return default if value is None else value
        schema: Any = _schema(name)
        if schema.type == _LIST and value is not None:
            value = _join(name, value)
        if default is None:
            default = self._net_names.get(name, schema.default)
        if value is None and default is None:
            raise InputError(
                name, "is missing: set it as a property or in parameter_defaults"
            )
        try:
            parameter = parameters.Parameter(
                name, schema, default if value is None else value
            )
            parameter.validate()
        except ValueError as error:  # Heat 12 lets bad JSON through unnamed.
            raise InputError(name, f"is invalid: {error}") from error
        parsed = parameter.value()
        if schema.type == _MAP and not isinstance(parsed, Mapping):
            raise InputError(name, f"must be a map, not {merging.kind(parsed)}")
        return parsed

    def is_composable(self) -> bool:
        original = [name for name in self._given if name in ORIGINAL]
        composable = [n for n in self._given if n not in ORIGINAL and n not in SHARED]
        if original and composable:
            raise InputError(
                original[0],
                f"belongs to the original interface and {composable[0]} to the "
                "composable one: use one or the other",
            )
        return bool(composable) or (
            not original and "enabled_services" in self._defaults
        )

    def _networks(self) -> List[networks.Network]:
        prefix = all_nodes.CLOUD_NAME_PREFIX
        named = [
            name[len(prefix) :]
            for name in self._given
            if name.startswith(prefix) and name not in FIXED
        ]
        if self[NETWORK_DATA] is None:
            return networks.with_vips(named)
        enabled = networks.parse(self[NETWORK_DATA])
        known = [prefix + network.name_lower for network in enabled if network.vip]
        known += [network.name + all_nodes.NET_NAME_SUFFIX for network in enabled]
        for name in self._given:
            if name not in FIXED and name not in known:
                raise InputError(name, f"matches no network in {NETWORK_DATA}")
        return enabled

    def software_config(self) -> all_nodes.SoftwareConfig:
        if not self.is_composable():
            return all_nodes.original(self, puppet=self[VARIANT] == "puppet")
        enabled = self._networks()
        self._net_names = {
            network.name + all_nodes.NET_NAME_SUFFIX: network.name_lower
            for network in enabled
        }
        return all_nodes.composable(self, enabled)
