"""What, in a stack that already exists, keeps it real."""

from typing import Any, Set

from heat.engine.resources import template_resource

from tripleo_heat_plugins.inline import references, rules
from tripleo_heat_plugins.inline.refusals import NeedsStack


def check_stored(owner: Any, nested: Any, may_hold_config: bool = False) -> None:
    """Refuse unless deleting ``owner``'s stack loses nothing and leaves nothing.

    An id that the old templates read counts: a rollback would need it back.
    """
    around = references.before_update(owner)
    _check_stack(owner, nested, around, around.ids(), may_hold_config)


def _check_stack(
    owner: Any,
    stack: Any,
    around: references.References,
    ids_read: Set[str],
    may_hold_config: bool = False,
) -> None:
    rules.check_hooks(stack)
    if owner.name in ids_read and not _names_its_id(stack):
        raise NeedsStack(f"the id of the existing {owner.name} was used")
    inside = references.of(stack)
    if inside.by_resources.identity or inside.by_outputs.identity:
        raise NeedsStack(f"the existing {owner.name} read its own id or name")
    # Stock gives every group this output, read or not.
    unread = rules.is_group(owner) and not references.needs_member_ids(
        around.read_of(owner.name)
    )
    member_ids = inside.ids(but_for_output=owner.REFS_MAP if unread else None)
    for resource in stack.iter_resources():
        kind = rules.kind_of(resource)
        if kind == rules.DATA and resource.name in member_ids:
            raise NeedsStack(f"the id of the existing {resource.name} was used")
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
            _check_stack(resource, nested, inside, member_ids)


def _names_its_id(stack: Any) -> bool:
    return template_resource.STACK_ID_OUTPUT in stack.defn.enabled_output_names()
