"""Evaluate a resource for a create or an update, without committing to it."""

import uuid
from typing import Any, NamedTuple, Optional

from heat.common import exception
from heat.engine import stack as heat_stack

from tripleo_heat_plugins.dropin import configs, node_ids, removals
from tripleo_heat_plugins.inline import decision, history, internals, rules
from tripleo_heat_plugins.inline.refusals import NeedsStack


class Plan(NamedTuple):
    result: decision.Result
    nodes: node_ids.NodeIds
    config: Optional[str]
    removed_members: str


class Planner:
    def __init__(
        self, resource: Any, adopted: Optional[node_ids.NodeIds] = None
    ) -> None:
        self._resource = resource
        self._nested_id = resource.resource_id
        self._has_history = self._nested_id is not None and not resource.inlined
        self._loaded: Any = None
        self._known_nodes = adopted
        self._nodes: node_ids.NodeIds = {}
        self._config: Optional[str] = None

    def plan(self) -> Plan:
        """Raise NeedsStack if the resource needs its nested stack."""
        resource = self._resource
        removed = removals.removed_members(resource) if rules.is_group(resource) else ""
        with internals.assuming_data(resource, internals.REMOVED_MEMBERS, removed):
            result = decision.attempt(resource, self._node_id, self._config_id)
            if not resource.anchored:
                rules.check_removals(resource, has_nodes=bool(self._nodes))
        self.check_history(may_hold_config=self._config is not None)
        return Plan(result, self._nodes, self._config, removed)

    def _nested(self) -> Any:
        """Load the existing nested stack, at the first need: most never have it."""
        if self._loaded is None and self._nested_id is not None:
            try:
                self._loaded = heat_stack.Stack.load(
                    self._resource.context, self._nested_id
                )
            except exception.NotFound:
                raise NeedsStack("its nested stack is missing") from None
        return self._loaded

    def check_history(self, may_hold_config: bool = False) -> None:
        if self._has_history:
            history.check_stored(self._resource, self._nested(), may_hold_config)

    def _node_id(self, path: str) -> str:
        if self._known_nodes is None:
            self.check_history()  # Before a whole group is evaluated in vain.
            self._known_nodes = node_ids.stored(self._nested())
        self._nodes[path] = self._known_nodes.get(path) or str(uuid.uuid4())
        return self._nodes[path]

    def _config_id(self, config: Any) -> str:
        self.check_history(may_hold_config=True)
        owned = configs.find(self._resource, config)
        if owned is None and self._has_history:
            configs.check_changed(self._resource, self._nested(), config)
        self._config = owned or configs.create(self._resource, config)
        return self._config
