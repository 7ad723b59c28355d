"""The actions of a resource that may be inlined."""

import contextlib
from typing import Any, Dict, Optional

from heat.common import exception
from oslo_log import log as logging

from tripleo_heat_plugins.domain import endpoint_faults, endpoint_template
from tripleo_heat_plugins.dropin import (
    configs,
    node_ids,
    pacing,
    record,
    transitions,
    turns,
)
from tripleo_heat_plugins.dropin.planning import Plan, Planner
from tripleo_heat_plugins.dropin.previews import Previewed
from tripleo_heat_plugins.inline import internals
from tripleo_heat_plugins.inline.refusals import NeedsStack

LOG = logging.getLogger(__name__)

# The cookie of a handler that has left nothing to wait for.
DONE = object()


class DropIn(Previewed):
    """Stock, unless the stack has opted in or the resource is still inlined."""

    current_template_id: Optional[int]
    properties: Any
    _outdated = False
    _lingering: Optional[pacing.Lingering] = None

    def _plan(self, adopted: Optional[node_ids.NodeIds] = None) -> Optional[Plan]:
        if not self.opted_in:
            return None
        internals.resolve_once(self.properties)
        try:
            plan = Planner(self, adopted).plan()
        except NeedsStack as reason:
            LOG.info("%s stays a nested stack: %s", self, reason)
            turns.step_aside()
            return None
        endpoints = plan.result.outputs.get(endpoint_template.OUTPUT)
        if isinstance(endpoints, dict):
            hostless = endpoint_faults.without_host(endpoints)
            if hostless:
                LOG.warning("%s: no host for endpoints %s", self, ", ".join(hostless))
        return plan

    def _create_inlined(self, adopted: Optional[node_ids.NodeIds] = None) -> bool:
        plan = self._plan(adopted)
        if plan is not None:
            transitions.inline(self, plan, self.current_template_id)
        elif self.opted_in:
            configs.delete_old(self)
        return plan is not None

    def handle_create(self) -> Any:
        return DONE if self._create_inlined() else super().handle_create()

    def check_create_complete(self, cookie: Any = None) -> bool:
        return cookie is DONE or super().check_create_complete(cookie)

    def store(self, set_metadata: bool = False, lock: Optional[int] = None) -> None:
        # If another traversal holds the lock, Heat waits and then goes on with
        # what it loaded before. That traversal may have changed our physical id,
        # so give up instead: Heat then starts again from the row.
        if self._outdated and lock == self.LOCK_ACQUIRE:
            raise exception.UpdateInProgress(self.name)
        try:
            super().store(set_metadata, lock)
        except exception.UpdateInProgress:
            self._outdated = lock == self.LOCK_ACQUIRE and self._is_ours()
            raise

    def _is_ours(self) -> bool:
        return self.opted_in or record.KEY in self.data()

    def _needs_update(self, *args: Any, **kwargs: Any) -> bool:
        # Stock would replace a failed resource that has no physical id.
        if self.inlined and self.action != self.DELETE:
            return True
        return super()._needs_update(*args, **kwargs)

    def _prepare_update_props(self, after: Any, before: Any) -> Any:
        # With --converge, stock replaces any resource that has no physical id.
        with contextlib.ExitStack() as context:
            if self.inlined and not self.anchored:
                context.enter_context(self.standing_in())
            return super()._prepare_update_props(after, before)

    def handle_update(self, json_snippet: Any, tmpl_diff: Any, prop_diff: Any) -> Any:
        if not self._is_ours():
            return super().handle_update(json_snippet, tmpl_diff, prop_diff)
        if not self.stack.convergence:
            configs.delete_old(self)  # The legacy engine has no clean-up phase.
        new_template_id = self.current_template_id
        if self.inlined:
            # If we fail, the row must go on naming the template of its values.
            self.current_template_id = self.old_template_id
        self.properties = json_snippet.properties(self.properties_schema, self.context)
        plan = self._plan()
        if plan is not None:
            transitions.inline(self, plan, new_template_id)
            return DONE
        transitions.leave(self)
        self.current_template_id = new_template_id
        return super().handle_update(json_snippet, tmpl_diff, prop_diff)

    def check_update_complete(self, cookie: Any = None) -> bool:
        if cookie is DONE:
            return True
        done: bool = super().check_update_complete(cookie)
        if done:
            record.change(self, nodes_pending=False)
        return done

    def delete_convergence(self, template_id: int, *args: Any, **kwargs: Any) -> None:
        # Heat cleans up after every dependant has moved to the new config.
        if self.current_template_id == template_id:
            configs.delete_old(self)
        super().delete_convergence(template_id, *args, **kwargs)

    def handle_delete(self) -> Any:
        if self._is_ours():
            configs.keep(self, None)
            configs.delete_old(self)
            transitions.delete_old_stack(self)
        return super().handle_delete()

    def handle_check(self) -> Any:
        return DONE if self.inlined else super().handle_check()

    def check_check_complete(self, cookie: Any = None) -> bool:
        return cookie is DONE or super().check_check_complete(cookie)

    def handle_suspend(self) -> Any:
        return DONE if self.inlined else super().handle_suspend()

    def check_suspend_complete(self, cookie: Any = None) -> bool:
        return cookie is DONE or super().check_suspend_complete(cookie)

    def handle_resume(self) -> Any:
        return DONE if self.inlined else super().handle_resume()

    def check_resume_complete(self, cookie: Any = None) -> bool:
        return cookie is DONE or super().check_resume_complete(cookie)

    def prepare_abandon(self) -> Dict[str, Any]:
        if not self.inlined:
            return super().prepare_abandon()
        self.abandon_in_progress = True
        return {
            record.KEY: {
                "config": record.load(self).config,
                "nodes": node_ids.stored(self.nested()),
                "removed": self.data().get(internals.REMOVED_MEMBERS),
            }
        }

    def handle_adopt(self, resource_data: Any = None) -> Any:
        abandoned = (resource_data or {}).get(record.KEY)
        if abandoned is None:
            return super().handle_adopt(resource_data)
        record.change(self, config=abandoned["config"])
        if abandoned["removed"]:
            self.data_set(internals.REMOVED_MEMBERS, abandoned["removed"])
        nodes = abandoned["nodes"]
        if not self._create_inlined(nodes):
            configs.keep(self, None)
            parameters = (
                node_ids.environment(self, nodes) if nodes else self.child_params()
            )
            transitions.put_nested(self, self.child_template(), parameters)
        return DONE

    def check_adopt_complete(self, cookie: Any = None) -> bool:
        return cookie is DONE or super().check_adopt_complete(cookie)

    def _check_status_complete(self, expected_action: str, cookie: Any = None) -> bool:
        check = super()._check_status_complete
        if not self.stack.convergence or not self.opted_in:
            return check(expected_action, cookie)
        # Heat 13's cookie cannot tell two updates in one second apart, and
        # convergence has stored the new state before it answers anyway.
        if self.orders_by_time():
            return check(expected_action)
        self._lingering = self._lingering or pacing.Lingering()
        return self._lingering.until(lambda: check(expected_action))

    def orders_by_time(self) -> bool:
        """Say whether clients sort this stack's resources by creation second."""
        return False
