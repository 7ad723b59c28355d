"""Deployments whose order on a server is undefined.

Heat hands a server its deployments sorted by name, and makes up a name, with
random characters in it, for one that has none.
"""

import collections
from typing import Any, Dict, FrozenSet, Iterator, List, NamedTuple, Set

from heat.engine import function
from heat.engine.resources.openstack.heat import none_resource, software_deployment

from tripleo_heat_plugins.checks import tree
from tripleo_heat_plugins.checks.findings import Finding
from tripleo_heat_plugins.resources.defaults import written

_CLASSES = (
    software_deployment.SoftwareDeployment,
    software_deployment.SoftwareDeploymentGroup,
)
# config-download maps these to templates.
_TYPES = (
    "OS::Heat::SoftwareDeployment",
    "OS::Heat::StructuredDeployment",
    "OS::TripleO::SoftwareDeployment",
)
_DEFAULT_ACTIONS = ("CREATE", "UPDATE")


class _Deployment(NamedTuple):
    file: str
    resource: str
    # Empty if it has none, and None if it is not known yet.
    name: Any
    actions: FrozenSet[str]

    def label(self, beside: "_Deployment") -> str:
        return self.resource + ("" if self.file == beside.file else f" in {self.file}")


def _is_deployment(resource: Any) -> bool:
    if isinstance(resource, none_resource.NoneResource):
        return False
    return isinstance(resource, _CLASSES) or any(map(resource.has_interface, _TYPES))


def _value(snippet: Any) -> Any:
    try:
        return function.resolve(snippet)
    except Exception:
        return None  # It needs a value that only a real resource has.


def _servers(resource: Any, given: Dict[str, Any]) -> Set[str]:
    snippet = given.get("servers", given.get("server"))
    found = _value(snippet)
    if "servers" in given and isinstance(found, dict):
        return {str(server) for server in found.values() if server}
    if found:
        return {str(found)}
    # Not known, but the same expression in the same stack is the same server.
    if isinstance(snippet, function.Function):
        return {f"{resource.stack.name} {snippet.fn_name} {snippet.args}"}
    return set()


def _by_server(nodes: List[tree.Node]) -> Dict[str, List[_Deployment]]:
    servers = collections.defaultdict(list)
    for placed in tree.find(nodes, _is_deployment):
        resource = placed.node.resource
        given = written(resource.t)
        given = given if isinstance(given, dict) else _value(given) or {}
        name = _value(given.get("name"))
        if not name:
            is_late = any(True for _ in function.dependencies(given.get("name")))
            name = None if is_late else ""
        actions = _value(given.get("actions"))
        deployment = _Deployment(
            placed.node.file,
            resource.name,
            name,
            frozenset(actions if isinstance(actions, list) else _DEFAULT_ACTIONS),
        )
        for server in _servers(resource, given):
            servers[server].append(deployment)
    return servers


def _problems(deployments: List[_Deployment]) -> Iterator[Finding]:
    for index, deployment in enumerate(deployments):
        others = deployments[:index] + deployments[index + 1 :]
        rivals = [other for other in others if other.actions & deployment.actions]
        namesakes = [other for other in rivals if other.name == deployment.name]
        if deployment.name == "" and rivals:
            problem = "not set, so the order of this and the other deployments"
        elif deployment.name and namesakes:
            labels = ", ".join(sorted({it.label(deployment) for it in namesakes}))
            problem = f"the same as that of {labels}, so their order"
        else:
            continue
        yield Finding(
            deployment.file,
            f"resources.{deployment.resource}.properties.name",
            problem + " on a server is undefined",
        )


def check(nodes: List[tree.Node]) -> Iterator[Finding]:
    for deployments in _by_server(nodes).values():
        yield from _problems(deployments)
