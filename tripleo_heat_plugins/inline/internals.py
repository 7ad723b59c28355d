"""Heat's private names, and what differs between its versions.

Other modules reach them through the functions here. The drop-in's subclasses
and patches also override private methods; ``EXPECTED`` lists every one, and
the drop-in stays off on a Heat that lacks any.
"""

import contextlib
import importlib
import inspect
from typing import Any, Dict, Iterator, List, Optional, Set

from heat.engine import function
from heat.objects import resource as resource_row
from heat.objects import resource_properties_data

# Method: the parameters that it starts with, after self.
EXPECTED = {
    "heat.engine.check_resource:CheckResource.check": "cnxt resource_id "
    "current_traversal resource_data is_update adopt_stack_data rsrc stack",
    "heat.engine.check_resource:propagate_check_resource": "cnxt rpc_client "
    "next_res_id current_traversal predecessors sender_key sender_data",
    "heat.engine.sync_point:sync": "cnxt entity_id current_traversal is_update "
    "propagate predecessors new_data",
    "heat.engine.check_resource:load_resource": "cnxt resource_id resource_data "
    "current_traversal",
    "heat.engine.worker:WorkerService.check_resource": "cnxt resource_id "
    "current_traversal",
    "heat.engine.scheduler:TaskRunner._sleep": "wait_time",
    "heat.objects.stack:Stack.get_by_id": "context stack_id",
    "heat.objects.raw_template:RawTemplate.get_by_id": "context template_id",
    "heat.common.crypt:encrypt": "value",
    "heat.engine.service:EngineListener.listening": "ctxt",
    "heat.engine.stack:Stack.converge_stack": "template action",
    "heat.engine.rsrc_defn:_hash_data": "data",
    "heat.engine.template:parse": "functions stack snippet path template",
    "heat.engine.environment:TemplateResourceInfo.get_class_to_instantiate": "",
    "heat.engine.environment:Environment._update_event_sinks": "sinks",
    "heat.engine.environment:get_child_environment": "parent_env child_params",
    "heat.engine.hot.functions:Yaql._parse": "expression",
    "heat.engine.resource:Resource._update_stored_properties": "",
    "heat.engine.resource:Resource.delete_convergence": "template_id engine_id timeout",
    "heat.engine.resource:Resource.referenced_attrs": "stk_defn in_resources",
    "heat.engine.stack:Stack._converge_create_or_update": "",
    "heat.engine.stack:Stack._resources_for_defn": "stack_defn",
    "heat.engine.stack:Stack._db_resources_get": "",
    "heat.engine.stack:Stack._explicit_dependencies": "",
    "heat.engine.stk_defn:StackDefinition._load_rsrc_defns": "",
    **{
        "heat.engine.resources.stack_resource:StackResource." + method: parameters
        for method, parameters in {
            "_check_status_complete": "expected_action cookie",
            "_child_parsed_template": "child_template child_env",
            "_needs_update": "after before after_props before_props",
            "_prepare_update_props": "after before",
            "_parse_nested_stack": "stack_name child_template child_params",
            "_validate_nested_resources": "templ",
        }.items()
    },
    **{
        "heat.engine.resources.openstack.heat.resource_group:ResourceGroup."
        + method: parameters
        for method, parameters in {
            "_nested_output_defns": "resource_names get_attr_fn get_res_fn",
            "_handle_repl_val": "res_name val",
            "_resource_names": "",
        }.items()
    },
}

# The resource data in which a group keeps the names of its removed members.
REMOVED_MEMBERS = "name_blacklist"
# The function of oslo_db.sqlalchemy.engines that tests a connection.
PING = "_connect_ping_listener"


def unexpected() -> List[str]:
    """Return the entries of EXPECTED that this Heat does not match."""
    mismatches = []
    for name, expected in EXPECTED.items():
        module, _, path = name.partition(":")
        try:
            package, _, leaf = module.rpartition(".")
            # As "from package import leaf", which never loads a second copy.
            target: Any = getattr(__import__(package, fromlist=[leaf]), leaf)
            for part in path.split("."):
                target = getattr(target, part)
        except (ImportError, AttributeError):
            mismatches.append(name)
            continue
        actual = [p for p in inspect.signature(target).parameters if p != "self"]
        if actual[: len(expected.split())] != expected.split():
            mismatches.append(name)
    return mismatches


def _db(name: str) -> Any:
    try:
        return importlib.import_module("heat.db.sqlalchemy." + name)
    except ImportError:
        return importlib.import_module("heat.db." + name)


def db_api() -> Any:
    return _db("api")


def db_models() -> Any:
    return _db("models")


def bare_resource_rows(stack: Any) -> List[Any]:
    """Heat's objects would also fetch every row's properties and attributes."""
    rows = db_api().resource_get_all_active_by_stack(stack.context, stack.id)
    return list(rows.values())


def registry_entries(registry: Any) -> Dict[str, Any]:
    return registry._registry


def event_sinks(env: Any) -> List[Dict[str, Any]]:
    return env._event_sinks


def context_of(stack_or_definition: Any) -> Any:
    return getattr(stack_or_definition, "context", None) or stack_or_definition._context


def resource_snippets(definition: Any) -> List[Any]:
    """Return the parts of a resource's definition that make dependencies."""
    return [definition._properties, definition._metadata]


def output_snippet(definition: Any) -> Any:
    return definition._value


def yaql_arguments(yaql_function: Any) -> List[Any]:
    return [yaql_function._expression, yaql_function._data]


def parse_yaql(yaql_function: Any, expression: Any) -> Any:
    return yaql_function._parse(expression)


def run_yaql(yaql_function: Any, statement: Any, data: Any) -> Any:
    context = yaql_function._context.create_child_context()
    return statement.evaluate({"data": data}, context)


def in_creation_order(stack: Any) -> List[Any]:
    return list(stack._explicit_dependencies())


def set_convergence_graph(stack: Any, graph: Any) -> None:
    stack._convg_deps = graph


def has_dependants(resource: Any) -> bool:
    graph = resource.stack._explicit_dependencies()
    return any(True for _ in graph.required_by(resource))


def node_attributes(node_data: Any) -> Dict[Any, Any]:
    return node_data._attributes


def stack_if_alive(resource: Any) -> Any:
    """A resource holds only a weak reference to its stack."""
    return resource._stackref()


def parent_stack(stack: Any) -> Any:
    parent = stack.defn.parent_resource
    return None if parent is None else parent._stack()


def parsed_definitions(definition: Any) -> Optional[Dict[str, Any]]:
    return definition._resource_defns


@contextlib.contextmanager
def one_search_for_rows(stack: Any) -> Iterator[None]:
    """While a stack has no resource rows, Heat searches again for each resource."""
    if stack.id is None or stack.in_convergence_check or stack._db_resources_get():
        yield
        return
    stack._db_resources = {}
    try:
        yield
    finally:
        stack._db_resources = None


def forget_conditions(template: Any) -> None:
    """After an error, Heat would take a half-evaluated condition for a cycle."""
    template._conditions_cache = (None, None)


def forget_nested(resource: Any) -> None:
    resource._nested = resource._outputs = None


def member_names(group: Any) -> Set[str]:
    return set(group._resource_names())


@contextlib.contextmanager
def assuming_data(resource: Any, key: str, value: str) -> Iterator[None]:
    """Let a resource read a value of its resource data that is not yet stored."""
    before = resource.data()
    resource._data = assumed = {**before, key: value}
    try:
        yield
    finally:
        resource._data = before if resource._data is assumed else None


def imagine_data(resource: Any, data: Dict[str, str]) -> None:
    """Give resource data to a resource that has no row."""
    resource._data = data


def set_data(resource: Any, key: str, value: str, redact: bool) -> None:
    """As ``data_set``, without reading everything back afterwards."""
    after = {**resource.data(), key: value}
    resource.data_set(key, value, redact)
    resource._data = after


def _already_resolved(snippet: Any, nullable: bool = False) -> Any:
    return snippet


def resolve_once(properties: Any) -> Dict[str, Any]:
    """Resolve properties now, where Heat would do it again at every read."""
    properties.data = function.resolve(properties.data)
    properties.resolve = _already_resolved
    return properties.data


def stored_properties(resource: Any) -> Optional[Dict[str, Any]]:
    return resource._stored_properties_data


def set_stored_properties(resource: Any, properties: Any) -> None:
    resource._stored_properties_data = properties


def accept_properties(resource: Any) -> None:
    """Have the next write of the resource's row include its new properties."""
    resource._update_stored_properties()


def store_attributes(resource: Any, attributes: Dict[str, Any]) -> None:
    """Fill Heat's attribute cache; Heat's own method refuses during an action."""
    row = resource_properties_data.ResourcePropertiesData.create_or_update(
        resource.context, attributes, resource._attr_data_id
    )
    if row.id != resource._attr_data_id:
        resource_row.Resource.update_by_id(
            resource.context, resource.id, {"attr_data_id": row.id}
        )
        resource._attr_data_id = row.id
