"""When an OS::Heat::DeployedServer amounts to nothing but an id."""

from typing import Any, Dict, Iterator, Optional, Tuple

from heat.engine.resources import template_resource
from heat.engine.resources.openstack.heat import software_deployment
from oslo_config import cfg
from oslo_utils import uuidutils

from tripleo_heat_plugins.domain.lookup import at
from tripleo_heat_plugins.inline import internals, references, templates
from tripleo_heat_plugins.inline.refusals import NeedsStack

_FAKE_KEYSTONE = "heat.engine.clients.os.keystone.fake_keystoneclient."


def check_server(server: Any) -> None:
    if not cfg.CONF.keystone_backend.startswith(_FAKE_KEYSTONE):
        raise NeedsStack(f"{server.name} owns a Keystone user")
    transport = server.properties[server.SOFTWARE_CONFIG_TRANSPORT]
    if transport == server.POLL_SERVER_CFN:
        # Fails, as stock does, where there is no such endpoint.
        server.client_plugin("heat").get_cfn_metadata_server_url()
    elif transport != server.POLL_SERVER_HEAT:
        raise NeedsStack(f"{server.name} uses {transport}")


def unknown_attribute(server: Any, attribute: Any) -> Optional[NeedsStack]:
    name = references.name_of(attribute)
    if name == server.NAME_ATTR and server.properties[server.NAME]:
        return None
    return NeedsStack(f"attribute {name} of {server.name} is used")


def _members(body: Dict[str, Any]) -> Iterator[Tuple[Any, Any]]:
    """Yield the type and properties of a resource, and of its members."""
    properties = body.get("properties")
    yield body.get("type"), properties
    if isinstance(properties, dict):
        if isinstance(properties.get("resource_def"), dict):
            yield from _members(properties["resource_def"])
        if isinstance(properties.get("resources"), list):
            for member_type in properties["resources"]:
                yield member_type, properties.get("resource_properties")


def _is_real_deployment(env: Any, url: str, resource_type: Any) -> bool:
    entry = templates.lookup(env, resource_type)
    if templates.url_of(entry) == url:
        entry = templates.lookup(env, resource_type, ignore=entry)
    plugin = getattr(entry, "value", None)
    if not isinstance(plugin, type):
        return False
    if issubclass(plugin, software_deployment.SoftwareDeploymentGroup):
        kind = "Structured" if plugin.__name__.startswith("Structured") else "Software"
        return _is_real_deployment(env, url, f"OS::Heat::{kind}Deployment")
    return issubclass(plugin, software_deployment.SoftwareDeployment)


def _could_be_an_id(server: Any) -> bool:
    if isinstance(server, str):
        return bool(uuidutils.is_uuid_like(server))
    return server is not None


def _is_own_id(env: Any, files: Any, resources: Dict[str, Any], snippet: Any) -> bool:
    """Say whether this is the id of one of ``resources``, not one passed through."""
    for _ in range(cfg.CONF.max_nested_stack_depth + 1):
        name = at(snippet, "get_resource")
        if not isinstance(name, str):
            break
        entry = templates.lookup(env, at(resources, name, "type"))
        text = files.get(templates.url_of(entry))
        resources = templates.resources_in(text)
        outputs = templates.section_in(text, "outputs")
        snippet = at(outputs, template_resource.STACK_ID_OUTPUT, "value")
        if snippet is None:
            return True
    return False


def check_deployments(stack: Any) -> None:
    """Refuse if any template could aim a real deployment at a node's id.

    Such a deployment reaches its server through the server's own row. TripleO's
    config-download aims each one at a placeholder or a made-up name instead.
    """
    sources = {url: templates.resources_in(text) for url, text in stack.t.files.items()}
    above = stack
    while above is not None:
        sources[f"stack {above.name}"] = above.t.t.get("resources") or {}
        env, above = above.env, internals.parent_stack(above)
    for url, resources in sources.items():
        for name, body in resources.items():
            for resource_type, properties in _members(body):
                server = at(properties, "server") or at(properties, "servers")
                if (
                    _could_be_an_id(server)
                    and _is_real_deployment(env, url, resource_type)
                    and not _is_own_id(env, stack.t.files, resources, server)
                ):
                    raise NeedsStack(f"deployment {name} in {url} may poll the nodes")
