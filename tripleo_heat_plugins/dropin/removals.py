"""``removal_policies`` for a group whose members have no rows to look at."""

from typing import Any, Iterator, Set

from tripleo_heat_plugins.inline import internals, rules


def _named(group: Any, already_removed: Set[str]) -> Iterator[str]:
    """Yield the members that an update's policies name, by index or by id."""
    requested = rules.removal_list(group)
    if not requested:
        return
    before = group.as_stored(group.current_template_id)
    known = already_removed | internals.member_names(before)
    for entry in requested:
        if str(entry) in known:
            yield str(entry)
        elif isinstance(entry, str):
            ids = group.outputs_in_memory(group.REFS_MAP)[group.REFS_MAP]
            # Else they are stack ids, which these members never had.
            if isinstance(ids, dict):
                yield from [name for name in ids if ids[name] == entry][:1]


def removed_members(group: Any) -> str:
    """Return the names that the group is to skip, in the form that Heat stores."""
    stored = group.data().get(internals.REMOVED_MEMBERS)
    removed = set(stored.split(",")) if stored else set()
    if group.action != group.UPDATE:
        named = set(map(str, rules.removal_list(group)))
    elif group.anchored:
        named = set(_named(group, removed))
    else:
        rules.check_removals(group)
        named = set()
    if group.properties[group.REMOVAL_POLICIES_MODE] == group.REMOVAL_POLICY_APPEND:
        named |= removed
    return ",".join(sorted(named))
