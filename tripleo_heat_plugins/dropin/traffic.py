"""Lighten what convergence passes from a resource to its dependants.

It sends every attribute that any resource reads to all of them, and rewrites
each one's sync point with all that it has so far.
"""

import threading
from typing import Any, Callable, Dict, List

from heat.engine import attributes
from heat.objects import resource as resource_row

from tripleo_heat_plugins.inline import references, rules
from tripleo_heat_plugins.inline.cache import Cache

_traversals: Cache[Dict[int, str]] = Cache(64)
_sync_locks = [threading.Lock() for _ in range(64)]


def one_at_a_time(sync: Callable[..., None]) -> Callable[..., None]:
    """Queue this engine's writers of a sync point, which would collide and retry."""

    def queued(
        context: Any,
        entity_id: Any,
        traversal: Any,
        is_update: Any,
        propagate: Any,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        ready: List[Any] = []
        with _sync_locks[hash(entity_id) % len(_sync_locks)]:
            sync(
                context,
                entity_id,
                traversal,
                is_update,
                lambda *a: ready.append(a),
                *args,
                **kwargs,
            )
        for arguments in ready:
            propagate(*arguments)

    return queued


def _data_resources(stack: Any) -> Dict[int, str]:
    """Return, by row id, the resources that look at their own definition only.

    An update resolves the old metadata too, so those with metadata are left out.
    """
    enabled = references.of(stack).resource_names
    rows = resource_row.Resource.get_all_active_by_stack(stack.context, stack.id)
    return {
        row.id: row.name
        for row in rows.values()
        if row.name in enabled
        and not row.rsrc_metadata
        and rules.is_data_or_nested(
            stack.env.get_class_to_instantiate(
                stack.t.t[stack.t.RESOURCES][row.name][stack.t.RES_TYPE], row.name
            )
        )
    }


def for_dependant(stack: Any, row_id: int, node_data: Dict[str, Any]) -> Dict[str, Any]:
    names = _traversals.get(stack.current_traversal, lambda: _data_resources(stack))
    if row_id not in names:
        return node_data
    read = references.of(stack).needed_by(names[row_id], node_data["name"])
    if read is None or attributes.ALL_ATTRIBUTES in read:
        return node_data
    kept = {
        name: value
        for name, value in node_data["attrs"].items()
        if name in read or not isinstance(value, (dict, list))
    }
    return {**node_data, "attrs": kept}
