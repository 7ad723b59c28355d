"""Every change that the drop-in makes to Heat's own code.

No patch changes what a stack gives unless that stack has opted in.
"""

import copy
import functools
from types import SimpleNamespace
from typing import Any, Callable, List, Optional, Set

from heat.common import crypt
from heat.engine import (
    attributes,
    check_resource,
    environment,
    function,
    parameters,
    resource,
    rsrc_defn,
    service,
    stack,
    stk_defn,
    sync_point,
    template,
)
from heat.engine.hot import functions
from heat.engine.hot import parameters as hot_parameters
from heat.engine.hot import template as hot_template
from heat.engine.resources.openstack.heat import resource_group, value
from oslo_db.sqlalchemy import engines

from tripleo_heat_plugins.dropin import (
    guard,
    node_ids,
    pacing,
    peers,
    pings,
    scope,
    traffic,
    types,
)
from tripleo_heat_plugins.inline import (
    definitions,
    environments,
    internals,
    large_maps,
    marker,
    member,
    references,
    walkers,
    yaql_calls,
)

_leaf_pauses = pacing.LeafPauses()
# Stands for the copy module, which itself must stay as it is.
_copy = SimpleNamespace(**vars(copy))
_propagate = check_resource.propagate_check_resource


def _propagate_needed(*args: Any, **kwargs: Any) -> Any:
    row_id, data = args[2], args[6]
    if isinstance(data, dict):
        data = traffic.for_dependant(scope.current_stack(), row_id, data)
    return _propagate(*args[:6], data, *args[7:], **kwargs)


def _parse_json(parameter: Any, value: Any) -> Any:
    return large_maps.parsed(scope.current_stack().context, parameter, value)


_SWAPS: List[scope.Swap] = [
    (function, "resolve", walkers.resolve),
    (function, "validate", walkers.validate),
    (function, "dependencies", walkers.dependencies),
    (template, "parse", walkers.parse),
    (rsrc_defn, "_hash_data", walkers.shallow_hash),
    (parameters.JsonParam, "parse", _parse_json),
    (_copy, "deepcopy", walkers.deepcopy),
    (environment.ResourceRegistry, "iterable_by", environments.candidates),
    *(
        (module, "_", walkers.translate)
        for module in (functions, hot_parameters, hot_template, parameters, value)
    ),
    (sync_point, "sync", traffic.one_at_a_time(sync_point.sync)),
    (check_resource, "propagate_check_resource", _propagate_needed),
]


def _in_scope(original: Any, self: Any, *args: Any, **kwargs: Any) -> Any:
    """For a method of a stack, or one that takes a stack after its resource."""
    subject = self if isinstance(self, stack.Stack) else args[7]
    if not marker.is_on(subject.env):
        return original(self, *args, **kwargs)
    with scope.working_for(subject, _SWAPS):
        return original(self, *args, **kwargs)


def _make_resources(original: Any, self: Any, stack_defn: Any) -> Any:
    if not marker.is_on(self.env):
        return original(self, stack_defn)
    with scope.working_for(self, _SWAPS), internals.one_search_for_rows(self):
        return original(self, stack_defn)


def _validate_resource(original: Any, self: Any) -> Any:
    # The original only adds a log line, of which a walk would write thousands.
    return self.validate_template() if member.walk_of(self.stack) else original(self)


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
    with _leaf_pauses.burst(self), scope.working_for(self, _SWAPS):
        return original(self, *args, **kwargs)


def _opted_in(call: Any) -> bool:
    env = getattr(call.stack, "env", None)
    return isinstance(env, environment.Environment) and marker.is_on(env)


def _yaql_statement(original: Any, self: Any, expression: Any) -> Any:
    parse = functools.partial(original, self)
    return yaql_calls.statement(expression, parse, cached=_opted_in(self))


def _yaql_result(original: Any, self: Any) -> Any:
    if not _opted_in(self):
        return original(self)
    return yaql_calls.result(self)


_PATCHES = (
    (environment.TemplateResourceInfo, "get_class_to_instantiate", _template_class),
    (environment.Environment, "_update_event_sinks", _event_sinks),
    (environment, "get_child_environment", _child_environment),
    (stk_defn.StackDefinition, "resource_definition", _resource_definition),
    (resource.Resource, "referenced_attrs", _referenced_attrs),
    (stack.Stack, "_converge_create_or_update", _start_resources),
    (stack.Stack, "converge_stack", peers.converge),
    (service.EngineListener, "listening", lambda *_, **__: peers.ANSWER),
    (crypt, "encrypt", guard.encrypt),
    (stack.Stack, "validate", _in_scope),
    (stack.Stack, "get_nested_parameters", _in_scope),
    (stack.Stack, "_resources_for_defn", _make_resources),
    (check_resource.CheckResource, "check", _in_scope),
    (resource.Resource, "validate", _validate_resource),
    (functions.Yaql, "_parse", _yaql_statement),
    (functions.Yaql, "result", _yaql_result),
)


def _wrap(owner: Any, name: str, patch: Callable[..., Any]) -> None:
    original = getattr(owner, name)

    @functools.wraps(original)
    def patched(*args: Any, **kwargs: Any) -> Any:
        return patch(original, *args, **kwargs)

    setattr(owner, name, patched)


def apply() -> None:
    if stack.scheduler is not _leaf_pauses:  # Heat may load plugins twice.
        stack.scheduler = _leaf_pauses
        rsrc_defn.copy = resource_group.copy = _copy
        setattr(crypt, guard.METHOD, guard.decrypt)
        for owner, name, patch in _PATCHES:
            _wrap(owner, name, patch)
        if internals.PING in vars(engines):  # Newer ones leave it to SQLAlchemy.
            _wrap(engines, internals.PING, pings.ping_unless_recent)
