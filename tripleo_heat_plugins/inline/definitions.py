"""Parse one resource of a stored template, where Heat would parse them all.

Convergence loads the stack afresh for every resource that it works on.
"""

from typing import Any

from tripleo_heat_plugins.inline import internals

_PARSED = "tripleo_heat_plugins_parsed"


def one(stack_definition: Any, name: str) -> Any:
    """Raise KeyError, as Heat does, for a missing or a disabled resource."""
    everything = internals.parsed_definitions(stack_definition)
    if everything is not None:
        return everything[name]
    parsed = vars(stack_definition).setdefault(_PARSED, {})
    if name not in parsed:
        whole = stack_definition.t
        whole.conditions(stack_definition)  # So that every excerpt shares them.
        excerpt = object.__new__(type(whole))
        vars(excerpt).update(vars(whole))
        body = (whole.t.get(whole.RESOURCES) or {})[name]
        excerpt.t = {**whole.t, whole.RESOURCES: {name: body}}
        # Functions hold only a weak reference to their template.
        parsed[name] = excerpt.resource_definitions(stack_definition)[name], excerpt
    return parsed[name][0]
