"""Bookkeeping for one descent through a tree of unsaved stacks.

It enforces the size limit, and skips a template that it has already seen with
the same parameters. A walk serves one resource of one stack and is then gone.
"""

from typing import Any, Callable, Dict, List, NamedTuple, Optional, Set, Tuple, TypeVar

from heat.engine.resources import template_resource
from oslo_config import cfg

from tripleo_heat_plugins import config
from tripleo_heat_plugins.inline import boundary, environments, internals, templates
from tripleo_heat_plugins.inline.refusals import TooLarge

T = TypeVar("T")


def check_size(resources: int) -> None:
    limit = config.options().max_inlined_resources
    if resources > limit:
        raise TooLarge(
            f"the nested stacks hold more than {limit} resources, the limit that "
            f"[{config.GROUP}] max_inlined_resources sets"
        )


def least_size(resource: Any) -> int:
    """Count, from the templates alone, resources that no condition can remove."""
    env, files = resource.stack.env, resource.stack.t.files
    sizes: Dict[str, int] = {}

    def size(resource_type: Any, depth: int) -> int:
        url = templates.url_of(templates.lookup(env, resource_type))
        if url is None or depth > cfg.CONF.max_nested_stack_depth:
            return 0
        if url not in sizes:
            sizes[url] = 0  # Heat has its own error for a template in itself.
            sizes[url] = sum(
                1 + size(member_type, depth + 1)
                for body in templates.resources_in(files.get(url)).values()
                if "condition" not in body
                for member_type in _types(body)
            )
        return sizes[url]

    return size(resource.type(), resource.stack.nested_depth)


def _types(body: Dict[str, Any]) -> List[Any]:
    properties = body.get("properties")
    if body.get("type") == "OS::Heat::ResourceChain" and isinstance(properties, dict):
        members = properties.get("resources")
        if isinstance(members, list):
            return members
    return [body.get("type")]


class _Subtree:
    def __init__(self, alias: Optional[str]) -> None:
        # Heat hides a template's own registry line from everything below it.
        self.alias = alias
        self.types: Set[str] = set()
        self.height = 1
        self.stacks = 1
        self.resources = 0
        self.repeatable = True


class _Seen(NamedTuple):
    subtree: _Subtree
    hidden_types: Set[str]
    value: Any


class Walk:
    def __init__(self) -> None:
        self.stacks = 0
        self.resources = 0
        self._path: List[_Subtree] = []
        self._seen: Dict[Tuple[str, Optional[str], str], _Seen] = {}

    def visit(self, resource: Any, descend: Callable[[], T]) -> T:
        """Run ``descend`` for a resource's nested stack, or recall its result."""
        entry = resource.resource_info
        subtree = _Subtree(entry.name if entry else None)
        key = self._key(resource, subtree)
        hidden = {above.alias for above in self._path if above.alias}
        seen = self._seen.get(key) if key else None
        room = cfg.CONF.max_nested_stack_depth - resource.stack.nested_depth
        if (
            seen
            and seen.subtree.height <= room
            and seen.hidden_types == hidden & seen.subtree.types
        ):
            subtree, value = seen.subtree, seen.value
            self.add(subtree.stacks, subtree.resources)
        else:
            stacks, resources = self.stacks, self.resources
            self.add(1, 0)
            self._path.append(subtree)
            try:
                value = descend()
            finally:
                self._path.pop()
            subtree.stacks = self.stacks - stacks
            subtree.resources = self.resources - resources
            if key and subtree.repeatable:
                self._seen[key] = _Seen(subtree, hidden & subtree.types, value)
        if self._path:
            parent = self._path[-1]
            parent.types |= subtree.types | {subtree.alias or resource.type()}
            parent.height = max(parent.height, subtree.height + 1)
            parent.repeatable &= subtree.repeatable
        return value

    def _key(
        self, resource: Any, subtree: _Subtree
    ) -> Optional[Tuple[str, Optional[str], str]]:
        if (
            not self._path
            or not isinstance(resource, template_resource.TemplateResource)
            or environments.scoped_entries(resource.stack.env)
        ):
            return None
        try:
            parameters = boundary.encode(resource.child_params())
        except (TypeError, ValueError):
            return None  # The descent meets the same error, and says where.
        return resource.template_url, subtree.alias, parameters

    def enter(self, stack: Any) -> None:
        """Account for the stack that the current descent has built."""
        try:
            names = stack.defn.enabled_rsrc_names()
        except Exception:
            internals.forget_conditions(stack.t)
            return  # Validation finds this too, or an error that Heat reports first.
        self.add(0, len(names))
        self._path[-1].types.update(
            stack.defn.resource_definition(name).resource_type for name in names
        )

    def add(self, stacks: int, resources: int) -> None:
        self.stacks += stacks
        self.resources += resources
        check_size(self.resources)

    def never_repeat(self) -> None:
        """The current descent's result holds an identity of its own."""
        self._path[-1].repeatable = False
