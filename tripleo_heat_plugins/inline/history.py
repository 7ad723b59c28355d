"""What, in a stack that already exists, keeps it real."""

from typing import Any

from tripleo_heat_plugins.inline import rules
from tripleo_heat_plugins.inline.refusals import NeedsStack


def check_stored(stack: Any, may_hold_config: bool = False) -> None:
    """Refuse unless deleting this stack loses nothing and leaves nothing."""
    rules.check_hooks(stack)
    for resource in stack.iter_resources():
        kind = rules.kind_of(resource)
        if kind == rules.DATA or (kind == rules.CONFIG and may_hold_config):
            continue
        if kind != rules.NESTED or resource.owns_something():
            raise NeedsStack(f"the existing {resource.name} is a real resource")
        if resource.t.deletion_policy() != resource.t.DELETE:
            raise NeedsStack(f"the existing {resource.name} would be retained")
        with resource.frozen_properties():
            rules.check_removals(resource)
        nested = resource.nested()
        if nested is not None:
            check_stored(nested)
