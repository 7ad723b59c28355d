"""Merge the hiera settings that services declare into one map for each role."""

from typing import Any, Dict, List, Mapping, NamedTuple, Optional, Sequence

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.domain import merging

Settings = Mapping[str, Any]

_OWN = "config_settings"
_GLOBAL = "global_config_settings"
_BY_SERVICE = "service_config_settings"
_SERVICES = "service_names"


class RoleError(errors.Error):
    def __init__(self, role: str, problem: str) -> None:
        super().__init__(f"role {role}: {problem}")


class Role(NamedTuple):
    name: str
    role_data: Settings
    # When given, these stand in for the ones in role_data.
    service_names: Optional[List[Any]] = None

    def section(self, key: str) -> Settings:
        value = self.role_data.get(key)
        if value is None:
            return {}
        if not isinstance(value, Mapping):
            raise RoleError(self.name, f"{key} is {merging.kind(value)}, not a map")
        return value

    def services(self) -> List[Any]:
        names = self.service_names
        if names is None:
            names = self.role_data.get(_SERVICES)
        if names is not None and not isinstance(names, list):
            problem = f"{_SERVICES} is {merging.kind(names)}, not a list"
            raise RoleError(self.name, problem)
        return names or []


def _for_services(role: Role, by_service: Settings) -> Settings:
    """Merge in the order that the settings were declared, not the role's own."""
    services = role.services()
    merged: Settings = {}
    for service, settings in by_service.items():
        if service not in services:
            continue
        path = f"{_BY_SERVICE}.{service}"
        if not isinstance(settings, Mapping):
            raise RoleError(role.name, f"{path} is {merging.kind(settings)}, not a map")
        merged = merging.deep_merge(merged, settings, f"role {role.name}: {path}")
    return merged


def merge(roles: Sequence[Role], extra: Settings) -> Dict[str, Settings]:
    """Return each role's settings by its name. Later layers replace whole keys."""
    shared: Dict[str, Any] = {}
    by_service: Settings = {}
    for role in roles:
        shared.update(role.section(_GLOBAL))
        by_service = merging.deep_merge(
            by_service, role.section(_BY_SERVICE), f"role {role.name}: {_BY_SERVICE}"
        )

    result: Dict[str, Settings] = {}
    for role in roles:
        if role.name in result:
            raise RoleError(role.name, "listed more than once")
        result[role.name] = {
            **extra,
            **role.section(_OWN),
            **shared,
            **_for_services(role, by_service),
        }
    return result
