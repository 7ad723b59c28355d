"""Lets Heat's nested-stack resources answer from outputs held in memory."""

import contextlib
from typing import Any, Dict, Iterator, NamedTuple, Optional

from heat.common import exception
from heat.engine.resources import stack_resource, template_resource

from tripleo_heat_plugins.inline import (
    endpoint_maps,
    identity,
    internals,
    marker,
    references,
)
from tripleo_heat_plugins.inline.refusals import NeedsStack
from tripleo_heat_plugins.inline.walk import Walk, check_size, least_size

_WALK = "tripleo_heat_plugins_walk"


class Failed(NamedTuple):
    """An output that stock reports with an ``output_error``."""

    message: str


# Each is a value, a Failed, or the NeedsStack to raise if it is read.
Outputs = Dict[str, Any]


def walk_of(stack: Any) -> Optional[Walk]:
    """Return the walk that built an unsaved stack; None for any other stack."""
    return getattr(stack, _WALK, None)


class Inlinable(stack_resource.StackResource):
    """Behaves as stock until it is given ``inlined_outputs``."""

    inlined_outputs: Optional[Outputs] = None
    resource_id: Optional[str]
    _walk: Optional[Walk] = None
    _evaluating = False
    _answers: Optional[Outputs] = None

    @property
    def opted_in(self) -> bool:
        stack = internals.stack_if_alive(self)
        return stack is not None and marker.is_on(stack.env)

    def outputs_in_memory(self, wanted: Any = None) -> Optional[Outputs]:
        return self.inlined_outputs

    @contextlib.contextmanager
    def standing_in(self, outputs: Optional[Outputs] = None) -> Iterator[None]:
        """Have Heat's code believe, for a moment, that a nested stack exists."""
        before = self.resource_id, self._answers
        self.resource_id, self._answers = "inlined", outputs or {}
        try:
            yield
        finally:
            self.resource_id, self._answers = before

    def nested(self) -> Any:
        if self._answers is not None:
            raise NeedsStack(f"an attribute of {self.name} needs its nested stack")
        return super().nested()

    def get_attribute(self, key: str, *path: Any) -> Any:
        outputs = self.outputs_in_memory((key,) + path if path else key)
        if outputs is None:
            return super().get_attribute(key, *path)
        with self.standing_in(outputs):
            return super().get_attribute(key, *path)

    def get_output(self, op: str) -> Any:
        outputs = self.outputs_in_memory() if self._answers is None else self._answers
        if outputs is None:
            return super().get_output(op)
        if op not in outputs:
            raise exception.NotFound(f"Specified output key {op} not found.")
        value = outputs[op]
        if isinstance(value, NeedsStack):
            raise value
        if isinstance(value, Failed):
            raise exception.TemplateOutputError(
                resource=self.name, attribute=op, message=value.message
            )
        return value

    def exact_id(self) -> Any:
        """Return what get_resource gives, or a NeedsStack if that is a stack's id."""
        if isinstance(self, template_resource.TemplateResource):
            outputs = self.outputs_in_memory() or {}
            value = outputs.get(template_resource.STACK_ID_OUTPUT, Failed(""))
            if not isinstance(value, Failed):
                return value
        return NeedsStack(f"the stack id of {self.name} is used")

    def is_looked_into(self) -> bool:
        """Say whether the parent reads resources inside a template's stack."""
        names = map(references.name_of, self.referenced_attrs())
        return isinstance(self, template_resource.TemplateResource) and any(
            name.startswith("resource.") for name in names
        )

    def unsaved_stack(
        self, template: Any, parameters: Any = None, walk: Optional[Walk] = None
    ) -> Any:
        """Return the nested stack in memory, free of max_resources_per_stack."""
        self._walk, self._evaluating = walk, True
        try:
            return self._parse_nested_stack(
                f"{self.stack.name}-{self.name}",
                template,
                self.child_params() if parameters is None else parameters,
            )
        finally:
            self._walk, self._evaluating = None, False

    def validate_nested_stack(self) -> None:
        if not self.opted_in:
            return super().validate_nested_stack()
        walk = walk_of(self.stack)
        if walk is None:
            check_size(least_size(self))
            walk = Walk()
        self._walk = walk
        try:
            walk.visit(self, lambda: self._validate_members(walk))
        finally:
            self._walk = None

    def _validate_members(self, walk: Walk) -> None:
        super().validate_nested_stack()

    def _parse_nested_stack(
        self, stack_name: str, child_template: Any, *args: Any, **kwargs: Any
    ) -> Any:
        if self._walk is not None and endpoint_maps.table_of(self):
            child_template = endpoint_maps.without_entries(child_template)
        stack = super()._parse_nested_stack(stack_name, child_template, *args, **kwargs)
        if self._walk is not None:
            if self._evaluating:
                identity.hide(stack)
            setattr(stack, _WALK, self._walk)
            self._walk.enter(stack)
        return stack

    def _validate_nested_resources(self, templ: Any) -> None:
        if not self._evaluating:
            super()._validate_nested_resources(templ)

    def _child_parsed_template(self, child_template: Any, child_env: Any) -> Any:
        # The members cannot tell what is read of them, so all of them stay real.
        if self._walk is None and self.opted_in and self.is_looked_into():
            marker.switch_off(child_env)
        return super()._child_parsed_template(child_template, child_env)
