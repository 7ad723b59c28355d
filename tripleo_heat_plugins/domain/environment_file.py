"""Heat's environment files."""

from typing import Any, Dict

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
    environment = {}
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
