"""The pseudo parameters that only a real stack has a value for."""

from typing import Any

from heat.engine import parameters

from tripleo_heat_plugins.inline.refusals import NeedsStack

NAMES = ("OS::stack_id", "OS::stack_name", "AWS::StackId", "AWS::StackName")


class _Unknowable(parameters.StringParam):
    def value(self) -> str:
        raise NeedsStack(f"the template reads {self.name}")


def hide(stack: Any) -> None:
    """Make reading them a refusal. Do it before any condition is resolved."""
    known = stack.parameters.params
    for name in NAMES:
        if name in known:
            known[name] = _Unknowable(name, known[name].schema)


def is_hidden(definition: Any) -> bool:
    """Say whether this definition belongs to a stack that is being evaluated."""
    known = definition.parameters.params
    return any(isinstance(known.get(name), _Unknowable) for name in NAMES)
