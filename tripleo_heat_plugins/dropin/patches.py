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
    scheduler,
    service,
    stack,
    stk_defn,
    sync_point,
    template,
    worker,
)
from heat.engine.hot import functions
from heat.engine.hot import parameters as hot_parameters
from heat.engine.hot import template as hot_template
from heat.engine.resources.openstack.heat import resource_group, value
from heat.objects import raw_template
from heat.objects import stack as stack_rows
from oslo_db.sqlalchemy import engines

from tripleo_heat_plugins.dropin import (
    guard,
    node_ids,
    pacing,
    peers,
    pings,
    reloads,
    scope,
    sync_points,
    traffic,
    turns,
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
    rules,
    walkers,
    yaql_calls,
)

_leaf_pauses = pacing.LeafPauses()
# Stands for the copy module, which itself must stay as it is.
_copy = SimpleNamespace(**vars(copy))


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
    (sync_point, "sync", sync_points.sync),
    (scheduler.TaskRunner, "_sleep", turns.sleep),
    (stack_rows.Stack, "get_by_id", reloads.stack_row),
    (raw_template.RawTemplate, "get_by_id", reloads.template_row),
    (check_resource, "propagate_check_resource", traffic.propagate),
]


def _in_scope(original: Any, self: Any, *args: Any, **kwargs: Any) -> Any:
    if not marker.is_on(self.env):
        return original(self, *args, **kwargs)
    with scope.working_for(self, _SWAPS):
        return original(self, *args, **kwargs)


def _load_resource(original: Any, *args: Any, **kwargs: Any) -> Any:
    context, traversal = args[0], args[3]
    if not turns.is_open(traversal):
        return original(*args, **kwargs)
    loading = SimpleNamespace(context=context)  # Stands for the stack to come.
    with scope.working_for(loading, _SWAPS), reloads.within(traversal):
        return original(*args, **kwargs)


def _check(original: Any, self: Any, *args: Any, **kwargs: Any) -> Any:
    subject, owner = args[6:8]
    if not marker.is_on(owner.env):
        return original(self, *args, **kwargs)
    # Only the engine that began the traversal knew of it before this point.
    with turns.taking_one(owner.context, owner.current_traversal):
        if not rules.is_data_or_nested(type(subject)):
            turns.step_aside()
        reloads.share_graph(owner)
        with scope.working_for(owner, _SWAPS):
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
    turns.open_queue(self.current_traversal)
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
    (worker.WorkerService, "check_resource", turns.check_in_turn),
    (check_resource, "load_resource", _load_resource),
    (check_resource.CheckResource, "check", _check),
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
