"""A child's environment, without rebuilding the parent's whole registry."""

from typing import Any, Iterator, Optional

from heat.common import environment_format
from heat.engine import environment

from tripleo_heat_plugins.inline import internals


class _InheritedRegistry(environment.ResourceRegistry):
    """Shares its parent's entries, and rebinds one when it is looked up."""

    def iterable_by(
        self, resource_type: str, resource_name: Optional[str] = None
    ) -> Iterator[Any]:
        for entry in super().iterable_by(resource_type, resource_name):
            yield type(entry)(self, entry.path, entry.value)


def candidates(
    registry: Any, resource_type: str, resource_name: Optional[str] = None
) -> Iterator[Any]:
    """As ``ResourceRegistry.iterable_by``, with a quicker search for wildcards."""
    entries = internals.registry_entries(registry)
    is_file = resource_type.endswith((".yaml", ".template"))
    if (
        is_file
        and registry.global_registry is not None
        and resource_type not in entries
    ):
        registry.register_class(resource_type, resource_type)
    scoped = entries["resources"].get(resource_name) or {}
    found = [
        entries.get(resource_type),
        resource_type in scoped and scoped[resource_type],
    ]
    if "*" in "".join(entries):
        wildcards = (entries[name] for name in entries if name[-1:] == "*")
        found += [entry for entry in wildcards if entry.matches(resource_type)]
    return filter(None, found)


def scoped_entries(env: Any) -> Any:
    """Return the ``resources`` section of an environment's registry."""
    return internals.registry_entries(env.registry)["resources"]


def is_plain(parent: Any, parameters: Any) -> bool:
    """Say whether ``child`` covers this case."""
    return (
        not scoped_entries(parent)
        and not internals.event_sinks(parent)
        and parameters is not None
        and not any(section in parameters for section in environment_format.SECTIONS)
    )


def child(parent: Any, parameters: Any, item_to_remove: Any) -> Any:
    env = environment.Environment(
        {
            environment_format.PARAMETERS: dict(parameters),
            environment_format.PARAMETER_DEFAULTS: dict(parent.param_defaults),
        }
    )
    env.registry = _InheritedRegistry(env.registry.global_registry, env.param_defaults)
    internals.registry_entries(env.registry).update(
        internals.registry_entries(parent.registry), resources={}
    )
    env.registry.remove_item(item_to_remove)
    return env
