"""Start no action while an engine that could not take part in it is up.

An engine without the drop-in drops a message about an inlined resource, and the
stack would stay in progress for ever.
"""

from concurrent import futures
from typing import Any, List

from heat.common import exception, service_utils
from heat.objects import resource, service, snapshot

from tripleo_heat_plugins.dropin import record
from tripleo_heat_plugins.inline import marker
from tripleo_heat_plugins.inline.cache import Cache

# What our engines say when Heat asks whether they are alive. Others say True.
ANSWER = "tripleo-heat-plugins"

# A dead engine costs a timeout, so each is asked once for each of its reports.
_answers: Cache[Any] = Cache(1024)


def _hosts_without_drop_in(context: Any) -> List[str]:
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


def _has_records(stack: Any) -> bool:
    rows = resource.Resource.get_all_by_root_stack(stack.context, stack.id, None)
    return any(data.key == record.KEY for row in rows.values() for data in row.data)


def _hosts_in_the_way(stack: Any, incoming: Any) -> List[str]:
    if marker.is_on(incoming.env) or marker.is_on(stack.env):
        return _hosts_without_drop_in(stack.context)
    # An update that was to switch off may have stopped halfway.
    if stack.action == stack.CREATE or stack.status == stack.COMPLETE:
        return []
    hosts = _hosts_without_drop_in(stack.context)
    return hosts if hosts and _has_records(stack) else []


def converge(
    original: Any, stack: Any, template: Any, action: str = "UPDATE", **kwargs: Any
) -> Any:
    """Stand before ``Stack.converge_stack``, and leave a refused stack as it is."""
    # By the time of a rollback, Heat has forgotten what to roll back to.
    is_request = stack.owner_id is None and action != stack.ROLLBACK
    hosts = _hosts_in_the_way(stack, template) if is_request else []
    if not hosts:
        return original(stack, template, action, **kwargs)
    refusal = exception.NotSupported(
        feature=f"Working on this stack while heat-engine on {', '.join(hosts)} "
        "lacks tripleo-heat-plugins"
    )
    # Heat has already made these rows, and would leave them in progress.
    if action in (stack.CREATE, stack.ADOPT):
        stack.state_set(action, stack.FAILED, str(refusal))
    elif action == stack.SNAPSHOT:
        failed = {"status": stack.FAILED, "status_reason": str(refusal)}
        snapshot.Snapshot.update(stack.context, kwargs["new_traversal_id"], failed)
    raise refusal
