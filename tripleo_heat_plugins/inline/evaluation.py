"""Create a tree of nested stacks in memory, with Heat's own classes.

Each stack is validated as stock validates it before a create. Its resources
are then settled in dependency order, with no row, event or message.
"""

import functools
import time
from typing import Any, Callable, Optional, Set, Tuple

from heat.common import policy
from heat.engine import node_data, stk_defn

from tripleo_heat_plugins.domain import endpoint_template
from tripleo_heat_plugins.inline import (
    boundary,
    endpoint_maps,
    internals,
    nodes,
    refusals,
    rules,
)
from tripleo_heat_plugins.inline.member import Failed, Inlinable, Outputs
from tripleo_heat_plugins.inline.refusals import NeedsStack
from tripleo_heat_plugins.inline.walk import Walk, check_size

Path = Tuple[str, ...]


class _NodeData(node_data.NodeData):
    """Refuses when an id that only a real resource has is actually read."""

    def reference_id(self) -> Any:
        reference = super().reference_id()
        if isinstance(reference, NeedsStack):
            raise reference
        return reference


@functools.lru_cache(maxsize=None)
def _enforcer() -> Any:
    """Return one for the engine's life, as Heat keeps; it rereads a changed file."""
    return policy.ResourceEnforcer()


def _reraise_refusal(error: Exception) -> None:
    refusal = refusals.behind(error)
    if refusal is not None:
        raise refusal from None


def settle(resource: Any, tolerant: bool = False) -> None:
    """Do what ``Resource.create`` does before it calls the handler.

    When ``tolerant``, a resource whose properties fail stays uncreated, as
    every resource is during validation.
    """
    try:
        resource.reparse()
        resolved = internals.resolve_once(resource.properties)
        internals.set_stored_properties(resource, resolved)
        resource.properties.validate()
        resource.t.metadata()
    except Exception as error:
        _reraise_refusal(error)
        if not tolerant:
            raise
        resource.reparse()
    else:
        resource.action = resource.CREATE


def publish(resource: Any, reference: Any, tolerant: bool = False) -> None:
    """Hand a resource's id and attributes to its dependants and the outputs."""
    has_dependants = internals.has_dependants(resource)
    if not has_dependants and rules.kind_of(resource) == rules.DATA:
        # Stock then caches nothing, and reads the value back from the database.
        stored = boundary.cross(internals.stored_properties(resource))
        internals.set_stored_properties(resource, stored)
    attributes = internals.node_attributes(resource.node_data(for_outputs=True))
    for name, value in attributes.items():
        if rules.kind_of(resource) == rules.NODE:
            value = nodes.unknown_attribute(resource, name) or value
        attributes[name] = (
            value if isinstance(value, Exception) else boundary.cross(value)
        )
    if has_dependants and not tolerant:
        # Stock fails on these even if the dependant never looks at them.
        for name in resource.referenced_attrs(in_outputs=False):
            if isinstance(attributes.get(name), Exception):
                raise attributes[name]
    data = _NodeData(
        None,
        resource.name,
        None,
        reference,
        attributes,
        resource.action,
        resource.status,
    )
    stk_defn.update_resource_data(resource.stack.defn, resource.name, data)


def outputs_of(stack: Any) -> Outputs:
    outputs: Outputs = {}
    for name, definition in stack.outputs.items():
        try:
            outputs[name] = boundary.cross(definition.get_value())
        except Exception as error:
            refusal = refusals.behind(error)
            if isinstance(refusal, refusals.TooLarge):
                raise refusal from None
            # A fresh error, as the first one's traceback holds the whole stack.
            outputs[name] = NeedsStack(str(refusal)) if refusal else Failed(str(error))
    return outputs


def child_stack(resource: Inlinable, walk: Optional[Walk] = None) -> Any:
    template = resource.child_template()
    if not rules.is_template(resource):
        template = boundary.cross(template.t)
    return resource.unsaved_stack(template, walk=walk)


class Evaluation:
    """Evaluates the nested stack of one resource.

    ``node_id`` gives the id of the pre-provisioned node at a path, and
    ``config_id`` that of a software config; without them, these stay real.
    """

    def __init__(
        self,
        node_id: Optional[Callable[[str], str]] = None,
        config_id: Optional[Callable[[Any], str]] = None,
        tolerant: bool = False,
    ) -> None:
        self.walk = Walk()
        self.node_paths: Set[str] = set()
        # Of the resource being worked on, so after an error, of the culprit.
        self.path: Path = ()
        self._node_id = node_id
        self._config_id = config_id
        self._tolerant = tolerant
        self._allowed_types: Set[str] = set()

    def outputs(self, resource: Inlinable) -> Outputs:
        """Raise NeedsStack, TooLarge, or the error that stock would fail on."""
        try:
            return self.walk.visit(resource, lambda: self._create_stack(resource))
        except Exception as error:
            _reraise_refusal(error)
            raise

    def _create_stack(self, parent: Inlinable) -> Outputs:
        if rules.is_group(parent):
            check_size(parent.get_size())
        stack = child_stack(parent, self.walk)
        rules.check_stack(stack)
        for resource in stack.resources.values():
            self._check_member(resource)
        if not self._tolerant:
            stack.validate()
        path = self.path
        for resource in internals.in_creation_order(stack):
            self.path = path + (resource.name,)
            settle(resource, self._tolerant)
            publish(resource, self._create(resource), self._tolerant)
            time.sleep(0)  # Under eventlet, heartbeats run only when we yield.
        self.path = path
        if endpoint_maps.table_of(parent):
            computed = endpoint_maps.compute(parent, stack.parameters)
            if computed is not None:
                return {endpoint_template.OUTPUT: computed}
            stack = child_stack(parent)  # Outside a walk, it has its entries.
        return outputs_of(stack)

    def _check_member(self, resource: Any) -> None:
        kind = rules.kind_of(resource)
        if (kind == rules.NODE and self._node_id is None) or (
            kind == rules.CONFIG and (self._config_id is None or self.path)
        ):
            raise NeedsStack(f"{resource.name} is a real {rules.real_type(resource)}")
        if resource.type() not in self._allowed_types:
            _enforcer().enforce(
                resource.context, resource.type(), is_registered_policy=True
            )
            self._allowed_types.add(resource.type())

    def _create(self, resource: Any) -> Any:
        """Stand in for ``handle_create``, and return what get_resource gives."""
        kind = rules.kind_of(resource)
        if kind == rules.DATA:
            return NeedsStack(f"the id of {resource.name} is used")
        if kind == rules.NESTED:
            rules.check_removals(resource)
            node_id = self._node_id
            if not rules.is_template(resource):
                self._node_id = None  # Ids are kept for one level of members only.
            resource.inlined_outputs = self.outputs(resource)
            self._node_id = node_id
            return resource.exact_id()
        self.walk.never_repeat()
        if kind == rules.NODE:
            assert self._node_id is not None
            nodes.check_server(resource)
            path = "/".join(self.path)
            self.node_paths.add(path)
            resource.resource_id = self._node_id(path)
        else:
            if self._config_id is None:
                raise NeedsStack(f"{resource.name} is a second software config")
            resource.resource_id = self._config_id(resource)
            self._config_id = None
        return resource.resource_id
