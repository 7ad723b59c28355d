"""Lighten what convergence passes from a resource to its dependants.

It sends every attribute that any resource reads to all of them.
"""

from typing import Any, Dict

from heat.engine import attributes, check_resource

from tripleo_heat_plugins.dropin import scope
from tripleo_heat_plugins.inline import internals, references, rules
from tripleo_heat_plugins.inline.cache import Cache

_traversals: Cache[Dict[int, str]] = Cache(64)
_propagate = check_resource.propagate_check_resource


def _data_resources(stack: Any) -> Dict[int, str]:
    """Return, by row id, the resources that look at their own definition only.

    An update resolves the old metadata too, so those with metadata are left out.
    """
    enabled = references.of(stack).resource_names
    rows = internals.bare_resource_rows(stack)
    return {
        row.id: row.name
        for row in rows
        if row.name in enabled
        and not row.rsrc_metadata
        and rules.is_data_or_nested(
            stack.env.get_class_to_instantiate(
                stack.t.t[stack.t.RESOURCES][row.name][stack.t.RES_TYPE], row.name
            )
        )
    }


def _for_dependant(
    stack: Any, row_id: int, node_data: Dict[str, Any]
) -> Dict[str, Any]:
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


def propagate(*args: Any, **kwargs: Any) -> Any:
    """Stand in for Heat's ``propagate_check_resource``."""
    row_id, data = args[2], args[6]
    if isinstance(data, dict):
        data = _for_dependant(scope.current_stack(), row_id, data)
    return _propagate(*args[:6], data, *args[7:], **kwargs)
