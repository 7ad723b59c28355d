"""Read a traversal's templates and graph once, not once for every resource.

Neither changes during a traversal, and both grow with the number of resources.
The rows of the stack and of the resource are still read every time.
"""

import contextlib
import copy
import threading
from typing import Any, Dict, Iterator

from heat.objects import raw_template
from heat.objects import stack as stack_rows

from tripleo_heat_plugins.inline import internals, templates
from tripleo_heat_plugins.inline.cache import Cache

_templates: Cache[Dict[str, Any]] = Cache(8)
_graphs: Cache[Any] = Cache(8)
_local = threading.local()
_read_stack = stack_rows.Stack.get_by_id
_read_template = raw_template.RawTemplate.get_by_id


@contextlib.contextmanager
def within(traversal: str) -> Iterator[None]:
    _local.traversal = traversal
    try:
        yield
    finally:
        del _local.traversal


def stack_row(context: Any, stack_id: str, **options: Any) -> Any:
    if not hasattr(_local, "traversal"):
        return _read_stack(context, stack_id, **options)
    row = _read_stack(context, stack_id, **{**options, "eager_load": False})
    if row is not None:
        row.raw_template = template_row(context, row.raw_template_id)
    return row


def template_row(context: Any, template_id: int) -> Any:
    if not hasattr(_local, "traversal"):
        return _read_template(context, template_id)
    fields = _templates.get(
        (_local.traversal, template_id),
        lambda: dict(_read_template(context, template_id).items()),
    )
    row = raw_template.RawTemplate(context, **fields)
    row.template = templates.writable(row.template)
    row.environment = row.environment and {
        name: copy.copy(section) for name, section in row.environment.items()
    }
    return row


def share_graph(stack: Any) -> None:
    graph = _graphs.get(stack.current_traversal, lambda: stack.convergence_dependencies)
    internals.set_convergence_graph(stack, graph)
