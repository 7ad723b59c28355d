"""The registry line with which a stack opts in."""

from typing import Any

from tripleo_heat_plugins.inline import internals

NAME = "OS::TripleO::Native::DropIn"
ON = "OS::TripleO::Native::On"


def is_on(env: Any) -> bool:
    entry = internals.registry_entries(env.registry).get(NAME)
    return getattr(entry, "value", None) == ON


def switch_off(env: Any) -> None:
    internals.registry_entries(env.registry).pop(NAME, None)
