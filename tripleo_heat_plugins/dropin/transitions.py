"""The way into the inlined state, and the way out.

The way out is to create the nested stack that stock would have had. Stock's
own update then runs on it, so errors and half-finished updates are stock's.
Each step is recorded first, so that a later action can finish it after a crash.
"""

import contextlib
from typing import Any, Callable, Iterator, Optional

from heat.engine import scheduler
from heat.engine.resources import stack_resource
from heat.objects import stack as stack_row
from oslo_log import log as logging

from tripleo_heat_plugins.dropin import configs, node_ids, record
from tripleo_heat_plugins.dropin.planning import Plan
from tripleo_heat_plugins.dropin.previews import EMPTY_TEMPLATE
from tripleo_heat_plugins.inline import internals

LOG = logging.getLogger(__name__)


def _wait(resource: Any, is_done: Callable[[], bool]) -> None:
    def poll() -> Iterator[None]:
        while not is_done():
            yield

    scheduler.TaskRunner(poll)(timeout=resource.stack.timeout_secs())


def put_nested(resource: Any, template: Any, parameters: Any) -> None:
    """Create or update the nested stack in one step, and wait for it."""
    stock = stack_resource.StackResource
    if resource.resource_id is None:
        resource.create_with_template(template, parameters)
        _wait(resource, lambda: stock.check_create_complete(resource))
    else:
        cookie = resource.update_with_template(template, parameters)
        _wait(resource, lambda: stock.check_update_complete(resource, cookie))
    internals.forget_nested(resource)


def inline(resource: Any, plan: Plan, template_id: Optional[int]) -> None:
    """Make the plan the resource's state, and delete its nested stack."""
    # First, as in stock: once a node's id is gone, nothing can name it again.
    if plan.removed_members != resource.data().get(internals.REMOVED_MEMBERS, ""):
        resource.data_set(internals.REMOVED_MEMBERS, plan.removed_members)
    anchor = old_stack = None
    if plan.nodes or resource.anchored:
        if not resource.anchored or node_ids.stored(resource.nested()) != plan.nodes:
            delete_old_stack(resource)  # It has the anchor's name.
            put_nested(
                resource, EMPTY_TEMPLATE, node_ids.environment(resource, plan.nodes)
            )
        anchor = resource.resource_id
    elif resource.resource_id is not None:
        old_stack = resource.resource_id

    configs.keep(resource, plan.config)
    record.change(
        resource,
        inlined=True,
        anchor=anchor,
        nodes_pending=False,
        old_stack=old_stack or record.load(resource).old_stack,
    )
    internals.store_attributes(resource, plan.result.attributes)
    if resource.action == resource.UPDATE:
        internals.accept_properties(resource)
        resource.current_template_id = template_id
    resource.attributes.cached_attrs = dict(plan.result.attributes)
    resource.remember(plan.result.outputs, resource.referenced_attrs())
    if old_stack:
        resource.resource_id = None
        internals.forget_nested(resource)
        resource.store()
    delete_old_stack(resource)


@contextlib.contextmanager
def _pointing_at(resource: Any, stack_id: str) -> Iterator[None]:
    own, resource.resource_id = resource.resource_id, stack_id
    try:
        yield
    finally:
        resource.resource_id = own


def _unrecorded_stack(resource: Any) -> Optional[str]:
    """Find a nested stack whose engine died before it could record the id."""
    if resource.resource_id is not None or resource.action == resource.CREATE:
        return None
    row = stack_row.Stack.get_by_name_and_owner_id(
        resource.context, resource.physical_resource_name(), resource.stack.id
    )
    return row and row.id


def delete_old_stack(resource: Any) -> None:
    old_stack = record.load(resource).old_stack or _unrecorded_stack(resource)
    if old_stack and old_stack != resource.resource_id:
        with _pointing_at(resource, old_stack):
            resource.delete_nested()
            _wait(resource, resource.check_delete_complete)
    record.change(resource, old_stack=None)


def _restore_nested(resource: Any) -> None:
    twin = None
    try:
        twin = resource.as_stored(resource.old_template_id)
        put_nested(twin, twin.child_template(), twin.child_params())
    except Exception as error:
        # The update that follows may still succeed, and has its own errors.
        LOG.warning(
            "%s could not restore its stack: %s", resource, type(error).__name__
        )
    else:
        record.change(resource, nodes_pending=False)
        # Reading outputs fills the members' attribute caches, as stock's parent
        # had. After a failed update, members that it never reached answer from them.
        twin.rpc_client().show_stack(twin.context, dict(twin.nested_identifier()))
    finally:
        if twin is not None:
            resource.resource_id = twin.resource_id


def leave(resource: Any) -> None:
    """Make a resource ready for stock's update, from whatever state it is in."""
    delete_old_stack(resource)
    was_inlined = resource.inlined
    if resource.anchored:
        record.change(resource, inlined=False, anchor=None, nodes_pending=True)
    # The legacy engine no longer has the old template, so it starts from none.
    if was_inlined and resource.stack.convergence:
        _restore_nested(resource)
    record.change(resource, inlined=False)
    configs.keep(resource, None)
    if was_inlined:
        internals.forget_nested(resource)
        resource.clear_stored_attributes()
