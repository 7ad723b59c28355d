"""Every change that the drop-in makes to Heat's own code.

Each patch hands over to the original unless the stack at hand has opted in.
"""

import functools
from typing import Any, Callable, Optional, Set

from heat.engine import attributes, environment, resource, stack, stk_defn
from heat.engine.hot import functions

from tripleo_heat_plugins import config
from tripleo_heat_plugins.dropin import node_ids, pacing, types
from tripleo_heat_plugins.inline import (
    definitions,
    environments,
    internals,
    marker,
    references,
    yaql_calls,
)

_leaf_pauses = pacing.LeafPauses()


def _template_class(original: Any, self: Any) -> type:
    return types.TemplateResource


def _event_sinks(original: Any, self: Any, sinks: Any) -> None:
    if sinks:
        self.register_event_sink(node_ids.SINK, node_ids.Sink)
    original(self, sinks)


def _child_environment(
    original: Any,
    parent_env: Any,
    child_params: Any,
    item_to_remove: Any = None,
    child_resource_name: Optional[str] = None,
) -> Any:
    if marker.is_on(parent_env) and environments.is_plain(parent_env, child_params):
        return environments.child(parent_env, child_params, item_to_remove)
    return original(parent_env, child_params, item_to_remove, child_resource_name)


def _resource_definition(original: Any, self: Any, resource_name: str) -> Any:
    if self.t.id is not None and marker.is_on(self.env):
        return definitions.one(self, resource_name)
    return original(self, resource_name)


def _referenced_attrs(
    original: Any,
    self: Any,
    stk_defn: Any = None,
    in_resources: bool = True,
    in_outputs: Any = True,
    load_all: bool = False,
) -> Set[Any]:
    owner = self.stack
    is_legacy = owner.id is not None and not owner.convergence
    if stk_defn not in (None, owner.defn) or is_legacy or not marker.is_on(owner.env):
        return original(self, stk_defn, in_resources, in_outputs, load_all)
    names = references.of(owner).attributes(
        owner.defn, self.name, in_resources, in_outputs
    )
    if attributes.ALL_ATTRIBUTES in names:
        names.remove(attributes.ALL_ATTRIBUTES)
        names |= set(self.attributes) - {self.SHOW}
    return names


def _start_resources(original: Any, self: Any, *args: Any, **kwargs: Any) -> Any:
    if not marker.is_on(self.env):
        return original(self, *args, **kwargs)
    with _leaf_pauses.burst(self):
        return original(self, *args, **kwargs)


def _opted_in(call: Any) -> bool:
    env = getattr(call.stack, "env", None)
    return isinstance(env, environment.Environment) and marker.is_on(env)


def _yaql_statement(original: Any, self: Any, expression: Any) -> Any:
    if not _opted_in(self):
        return original(self, expression)
    return yaql_calls.statement(expression, functools.partial(original, self))


def _yaql_result(original: Any, self: Any) -> Any:
    if not _opted_in(self):
        return original(self)
    return yaql_calls.result(self, functools.partial(internals.run_yaql, self))


_PATCHES = (
    (environment.TemplateResourceInfo, "get_class_to_instantiate", _template_class),
    (environment.Environment, "_update_event_sinks", _event_sinks),
    (environment, "get_child_environment", _child_environment),
    (stk_defn.StackDefinition, "resource_definition", _resource_definition),
    (resource.Resource, "referenced_attrs", _referenced_attrs),
    (stack.Stack, "_converge_create_or_update", _start_resources),
    (functions.Yaql, "_parse", _yaql_statement),
    (functions.Yaql, "result", _yaql_result),
)


def _wrap(owner: Any, name: str, patch: Callable[..., Any]) -> None:
    original = getattr(owner, name)

    @functools.wraps(original)
    def patched(*args: Any, **kwargs: Any) -> Any:
        return patch(original, *args, **kwargs)

    setattr(owner, name, patched)


def inactive_reason() -> Optional[str]:
    """Say why the drop-in cannot be active on this engine, if it cannot."""
    if not config.options().drop_in:
        return f"[{config.GROUP}] drop_in is false"
    unexpected = internals.unexpected()
    if unexpected:
        return "this Heat differs from the supported ones in " + ", ".join(unexpected)
    return None


def apply() -> None:
    if stack.scheduler is not _leaf_pauses:  # Heat may load plugins twice.
        stack.scheduler = _leaf_pauses
        for owner, name, patch in _PATCHES:
            _wrap(owner, name, patch)
