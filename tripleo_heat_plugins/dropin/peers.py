"""Find the engines that lack the drop-in, before any work is sent to them.

Such an engine drops a message about an inlined resource, and the stack would
stay in progress for ever.
"""

import contextlib
from concurrent import futures
from typing import Any, Iterator, List

from heat.common import exception, service_utils
from heat.engine import template
from heat.objects import service

from tripleo_heat_plugins.inline import marker
from tripleo_heat_plugins.inline.cache import Cache

# What our engines say when Heat asks whether they are alive. Others say True.
ANSWER = "tripleo-heat-plugins"

# A dead engine costs a timeout, so each is asked once for each of its reports.
_answers: Cache[Any] = Cache(1024)


def _environments(stack: Any, incoming: Any) -> Iterator[Any]:
    yield incoming.env
    yield stack.env
    if stack.prev_raw_template_id is not None:  # The last update did not complete.
        with contextlib.suppress(exception.NotFound):
            yield template.Template.load(stack.context, stack.prev_raw_template_id).env


def may_inline(stack: Any, incoming: Any) -> bool:
    """Say whether a stack may have inlined resources on its way to a template."""
    return any(map(marker.is_on, _environments(stack, incoming)))


def hosts_without_drop_in(context: Any) -> List[str]:
    engines = [
        row
        for row in service.Service.get_all(context)
        if service_utils.format_service(row)["status"] == "up"
    ]
    if len(engines) < 2:
        return []

    def answer(row: Any) -> Any:
        return _answers.get(
            (row.engine_id, row.updated_at),
            lambda: service_utils.engine_alive(context, row.engine_id),
        )

    with futures.ThreadPoolExecutor(len(engines)) as pool:
        answers = list(pool.map(answer, engines))
    return sorted({row.host for row, said in zip(engines, answers) if said is True})
