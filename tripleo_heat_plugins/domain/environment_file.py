"""Heat's environment files."""

import operator
from typing import Any, Dict, Iterable

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.domain import bounded_yaml, spelling

STRATEGIES = "parameter_merge_strategies"
SECTIONS = {
    "encrypted_param_names": list,
    "event_sinks": list,
    "parameter_defaults": dict,
    "parameters": dict,
    "resource_registry": dict,
    STRATEGIES: dict,
}

Environment = Dict[str, Any]


class BadEnvironment(errors.Error):
    """The file is YAML, but not an environment."""


def _check_registry(registry: Dict[Any, Any], source: str) -> None:
    for name, target in registry.items():
        if not isinstance(target, dict if name == "resources" else (str, dict)):
            raise BadEnvironment(
                f"{source}: resource_registry.{name} must name a file or a type"
            )


def parse(text: bounded_yaml.Text, source: str) -> Environment:
    """Return the sections that are not empty."""
    environment: Environment = {}
    for name, section in bounded_yaml.load_map(text, source).items():
        if name not in SECTIONS:
            hint = spelling.suggestion(name, SECTIONS)
            raise BadEnvironment(f"{source}: an environment has no {name}{hint}")
        if section is None:
            continue
        if not isinstance(section, SECTIONS[name]):
            kind = "map" if SECTIONS[name] is dict else "list"
            raise BadEnvironment(f"{source}: {name} must be a {kind}")
        environment[name] = section
    _check_registry(environment.get("resource_registry", {}), source)
    return environment


def _merge(old: Any, new: Any, deep: bool) -> Any:
    """Heat's merge of two maps. Its deep one joins text, and lists too."""
    merged = dict(old)
    for key, value in new.items():
        earlier: Any = merged.get(key)
        if deep and isinstance(value, dict) and isinstance(earlier, dict):
            value = _merge(earlier, value, deep)
        elif deep and isinstance(value, (str, list)) and type(earlier) is type(value):
            value = operator.add(earlier, value)
        if value is not None:
            merged[key] = value
    return merged


def merged(environments: Iterable[Environment], section: str) -> Dict[str, Any]:
    """Return the parameters or parameter_defaults in force, with no engine.

    Maps follow their merge strategy, which holds from the first file that sets
    the parameter on. Any other value is the last one set.
    """
    values: Dict[str, Any] = {}
    in_force: Dict[str, str] = {}
    for environment in environments:
        stated = environment.get(STRATEGIES, {})
        for name, value in environment.get(section, {}).items():
            if value is None:
                continue
            strategy = in_force.setdefault(
                name, stated.get(name, stated.get("default", "overwrite"))
            )
            if stated.get(name, strategy) != strategy:
                raise BadEnvironment(
                    f"{STRATEGIES}.{name} is {stated[name]}, but an earlier file "
                    f"set {name} under {strategy}; Heat refuses that"
                )
            both_maps = isinstance(value, dict) and isinstance(values.get(name), dict)
            if both_maps and strategy in ("merge", "deep_merge"):
                value = _merge(values[name], value, strategy == "deep_merge")
            values[name] = value
    return values
