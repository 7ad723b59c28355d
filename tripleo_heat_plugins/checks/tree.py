"""The resources of a stack tree, evaluated as far as can be done without a cloud."""

from typing import Any, Iterator, List, NamedTuple, Optional

from heat.engine import function

from tripleo_heat_plugins.embedded.request import path_of
from tripleo_heat_plugins.inline import evaluation, rules, survey


class Node:
    """A resource, with the file that defines it."""

    def __init__(
        self, resource: Any, file: str, branch: Optional[survey.Branch]
    ) -> None:
        self.resource = resource
        self.file = file
        # A resource holds only a weak reference to its stack.
        self.stack = resource.stack
        self._branch = branch

    def key(self, *path: str) -> str:
        return ".".join(("resources", self.resource.name, *path))

    @property
    def is_inlined(self) -> bool:
        return self._branch is not None and self._branch.reason is None

    def children(self) -> List["Node"]:
        """Return the members of its nested stack. An inlined one is walked now."""
        if self._branch is None:
            return []
        is_template = rules.is_template(self.resource)
        file = path_of(self.resource.template_url) if is_template else self.file
        if self.is_inlined:
            return nodes_of(evaluation.child_stack(self.resource), file)
        return nodes_of(self._branch.stack, file, self._branch.branches)

    def is_data(self) -> bool:
        if self._branch is None:
            return rules.kind_of(self.resource) == rules.DATA
        return self.is_inlined or all(node.is_data() for node in self.children())


def nodes_of(
    stack: Any, file: str, branches: Optional[List[survey.Branch]] = None
) -> List[Node]:
    if branches is None:
        branches = survey.survey(stack)
    by_name = {branch.resource.name: branch for branch in branches}
    return [Node(stack[name], file, by_name.get(name)) for name in sorted(stack)]


class Placed(NamedTuple):
    node: Node
    # Every node of the same stack.
    siblings: List[Node]

    def waits_for_cloud(self, snippet: Any) -> bool:
        """Tell whether a part of its definition may come from a real resource."""
        by_name = {node.resource.name: node for node in self.siblings}
        pending = [resource.name for resource in function.dependencies(snippet)]
        seen = set()
        while pending:
            name = pending.pop()
            if name not in seen:
                seen.add(name)
                if not by_name[name].is_data():
                    return True
                properties = by_name[name].resource.t.properties({}).data
                pending += [it.name for it in function.dependencies(properties)]
        # A nested stack's parameters may come from anywhere.
        return snippet is not None and self.node.stack.nested_depth > 0


def find(nodes: List[Node], wanted: Any, in_inlined: bool = False) -> Iterator[Placed]:
    """Yield the outermost nodes whose resource is ``wanted``."""
    for node in nodes:
        if wanted(node.resource):
            yield Placed(node, nodes)
        elif in_inlined or not node.is_inlined:
            yield from find(node.children(), wanted, in_inlined)
