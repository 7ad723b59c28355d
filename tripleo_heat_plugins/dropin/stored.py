"""Reading a resource that was inlined by an earlier request, on any engine.

Heat's attribute cache holds what the parent reads. Anything else is computed
again from the stored properties and the template that they belong to.
"""

import copy
import uuid
from typing import Any, Dict, Optional, Set

from heat.engine import template
from heat.engine.attributes import ALL_ATTRIBUTES
from heat.engine.resources import template_resource

from tripleo_heat_plugins.dropin import node_ids, record
from tripleo_heat_plugins.inline import decision, internals, references, rules
from tripleo_heat_plugins.inline.member import Inlinable, Outputs
from tripleo_heat_plugins.inline.refusals import NeedsStack


class Stored(Inlinable):
    # Outputs by the attribute that they answer. A group's or a chain's answer
    # only those that were asked for; a template's answer all, under None.
    _computed: Dict[Any, Outputs] = {}
    # An attribute to compute although the stored template does not read it.
    _wanted: Any = None

    @property
    def inlined(self) -> bool:
        if self.id is None or self.action == self.INIT:
            return False
        stored = record.load(self)
        return stored.inlined and stored.anchor == self.resource_id

    @property
    def anchored(self) -> bool:
        return self.resource_id is not None and self.inlined

    def owns_something(self) -> bool:
        return self.anchored or record.load(self).config is not None

    def as_stored(self, template_id: Optional[int]) -> "Stored":
        """Return a twin of this resource as it was after its last success."""
        stack = copy.copy(self.stack)
        stack.in_convergence_check = True  # The twin must not load our row.
        stored_template = stack.t
        if template_id not in (None, stack.t.id):
            stored_template = template.Template.load(self.context, template_id)
        stack.defn = stack.defn.clone_with_new_template(
            stored_template, stack.identifier(), clear_resource_data=True
        )
        definition = stack.defn.resource_definition(self.name).freeze(
            properties=internals.stored_properties(self) or {}
        )
        twin = type(self)(self.name, definition, stack)
        twin.own_stack = stack  # Heat holds only a weak reference.
        for field in ("id", "uuid", "action", "status", "resource_id", "root_stack_id"):
            setattr(twin, field, getattr(self, field))
        return twin

    def remember(self, outputs: Outputs, attributes: Set[Any]) -> None:
        keys = {None} if rules.is_template(self) else attributes
        self._computed = dict.fromkeys(keys, outputs)

    def outputs_in_memory(self, wanted: Any = None) -> Optional[Outputs]:
        if self.inlined_outputs is not None or not self.inlined:
            return self.inlined_outputs
        if rules.is_template(self):
            wanted = None
        if wanted not in self._computed:
            twin = self.as_stored(self.current_template_id)
            twin._wanted = wanted
            ids = node_ids.stored(self.nested())
            result = decision.evaluate(
                twin,
                lambda path: ids.get(path) or str(uuid.uuid4()),
                lambda _: record.load(self).config or "",
            )
            self.remember(result.outputs, twin.referenced_attrs() | {wanted})
        return self._computed[wanted]

    def referenced_attrs(self, *args: Any, **kwargs: Any) -> Set[Any]:
        attributes: Set[Any] = super().referenced_attrs(*args, **kwargs)
        incoming = references.incoming(self.stack) if self.opted_in else None
        if incoming is not None:
            attributes |= incoming.read_of(self.name) - {ALL_ATTRIBUTES}
        return attributes if self._wanted is None else attributes | {self._wanted}

    def get_reference_id(self) -> Any:
        if self.inlined_outputs is None and not self.inlined:
            return super().get_reference_id()
        output = template_resource.STACK_ID_OUTPUT
        if output in self.attributes.cached_attrs:
            return self.attributes.cached_attrs[output]
        exact_id = self.exact_id() if output in self.attributes else NeedsStack()
        # Heat asks every resource for an id. The rules see to it that an
        # inexact one is never used.
        return self.name if isinstance(exact_id, NeedsStack) else exact_id

    def store_attributes(self) -> None:
        if not self.inlined:
            super().store_attributes()

    def clear_stored_attributes(self) -> None:
        # An engine without the plugin has nothing else to answer from.
        if not self.inlined or self.action == self.DELETE:
            super().clear_stored_attributes()
