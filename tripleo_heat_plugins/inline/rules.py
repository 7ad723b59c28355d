"""What keeps a stack real. Each rule raises NeedsStack, which says why."""

from typing import Any, List, Optional

from heat.engine import environment
from heat.engine.resources import template_resource
from heat.engine.resources.openstack.heat import (
    deployed_server,
    none_resource,
    resource_group,
    software_config,
    structured_config,
    value,
)

from tripleo_heat_plugins import config
from tripleo_heat_plugins.inline import environments, internals, references
from tripleo_heat_plugins.inline.member import Inlinable
from tripleo_heat_plugins.inline.refusals import NeedsStack

ALL_NODES_CONFIG = "OS::TripleO::AllNodes::SoftwareConfig"

DATA, NESTED, NODE, CONFIG = "data", "nested", "node", "config"

# By exact class: a subclass may well create something.
_KINDS = {
    value.Value: DATA,
    none_resource.NoneResource: DATA,
    software_config.SoftwareConfig: CONFIG,
    structured_config.StructuredConfig: CONFIG,
}


def kind_of(resource: Any) -> Optional[str]:
    """Return None for a resource that is always real."""
    if isinstance(resource, Inlinable):
        return NESTED
    if isinstance(resource, deployed_server.DeployedServer):
        return NODE if vars(type(resource)).get("takes_reserved_id") else None
    return _KINDS.get(type(resource))


def is_data_or_nested(resource_class: type) -> bool:
    return _KINDS.get(resource_class) == DATA or issubclass(resource_class, Inlinable)


def is_group(resource: Any) -> bool:
    return isinstance(resource, resource_group.ResourceGroup)


def is_template(resource: Any) -> bool:
    return isinstance(resource, template_resource.TemplateResource)


def is_all_nodes_config(resource: Any) -> bool:
    return is_template(resource) and resource.has_interface(ALL_NODES_CONFIG)


def removal_list(group: Any) -> List[Any]:
    return [
        entry
        for policy in group.properties[group.REMOVAL_POLICIES]
        for entry in policy.get(group.REMOVAL_RSRC_LIST) or []
    ]


def has_removals(resource: Any) -> bool:
    """Say whether this is a group that has, or once had, removal policies."""
    return is_group(resource) and bool(
        resource.data().get(internals.REMOVED_MEMBERS) or removal_list(resource)
    )


def check_removals(resource: Any, has_nodes: bool = False) -> None:
    """Only a group of inlined nodes keeps track of the members that it removed."""
    if not has_nodes and has_removals(resource):
        raise NeedsStack(f"{resource.name} has removal policies")


def check_name(resource: Any) -> None:
    if resource.name in config.options().keep_resources:
        raise NeedsStack(f"clients look up {resource.name}")


def check_hooks(stack: Any) -> None:
    if not environments.scoped_entries(stack.env):
        return
    registry = stack.env.registry
    for name in stack.defn.enabled_rsrc_names():
        if registry.get_rsrc_restricted_actions(name) or any(
            registry.matches_hook(name, hook) for hook in environment.HOOK_TYPES
        ):
            raise NeedsStack(f"{name} has a hook or a restricted action")


def _check_scoped_aliases(stack: Any) -> None:
    # Once Heat has followed such a line, it applies it to every resource of
    # that type, so the result depends on which engine looked at what first.
    names = stack.defn.enabled_rsrc_names()
    for name, entries in environments.scoped_entries(stack.env).items():
        if name in names and isinstance(entries, dict):
            own_type = stack.defn.resource_definition(name).resource_type
            if isinstance(entries.get(own_type), environment.MapResourceInfo):
                raise NeedsStack(f"{name} has a registry alias of its own")


def check_stack(stack: Any) -> None:
    """Apply the rules that need no resource's value."""
    for name, parameter in stack.parameters.params.items():
        if parameter.schema.immutable:
            raise NeedsStack(f"parameter {name} is immutable")
    check_hooks(stack)
    _check_scoped_aliases(stack)
    for resource in sorted(stack.resources.values(), key=lambda r: r.name):
        check_name(resource)
        if kind_of(resource) is None or resource.external_id is not None:
            raise NeedsStack(f"{resource.name} is a real {real_type(resource)}")
        if is_template(resource) and resource.was_fetched:
            raise NeedsStack(f"the template of {resource.name} was not uploaded")
    used = references.of(stack)
    for reads in (used.by_resources, used.by_outputs):
        if reads.computed:
            raise NeedsStack("a get_attr path comes from another resource")
        if reads.outside:
            raise NeedsStack(f"the template calls {min(reads.outside)}")


def real_type(resource: Any) -> str:
    return resource.stack.env.get_resource_info(resource.type(), resource.name).name


def check_id_use(resource: Inlinable) -> None:
    """Apply the rules for a resource that keeps its row but loses its stack."""
    stack = resource.stack
    for used in filter(None, (references.of(stack), references.incoming(stack))):
        # An engine without the plugin would show the resource's name instead.
        if resource.name in used.by_outputs.ids:
            raise NeedsStack(f"an output shows the id of {resource.name}")
        exact_id = resource.exact_id()
        if resource.name in used.by_resources.ids and isinstance(exact_id, NeedsStack):
            raise exact_id
