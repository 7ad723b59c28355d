"""What a stack's resources and outputs read from each other.

Heat works this out again, from the whole template, for every resource.
"""

import collections
import collections.abc
import itertools
from typing import Any, Callable, Dict, Iterable, Iterator, List, Optional, Set

from heat.engine import function, template
from heat.engine.cfn import functions as cfn_functions
from heat.engine.hot import functions as hot_functions

from tripleo_heat_plugins.inline import identity, internals
from tripleo_heat_plugins.inline.cache import Cache

# The description of an output that a group adds although nothing reads it.
UNREAD = "Not read by the parent stack."

_READS = (hot_functions.GetAttThenSelect, hot_functions.GetResource)
_ASKS_OUTSIDE = (hot_functions.ResourceFacade, cfn_functions.GetAZs)
_PARAMETERS = (hot_functions.GetParam, cfn_functions.ParamRef)
_PLAIN = (str, int, float, bool, type(None))


def _functions(snippet: Any) -> Iterator[Any]:
    pending = [snippet]
    while pending:
        item = pending.pop()
        if isinstance(item, _PLAIN):
            continue
        if isinstance(item, (list, tuple)):
            pending.extend(item)
        elif isinstance(item, (dict, collections.abc.Mapping)):
            pending.extend(item.values())
        elif isinstance(item, function.Function):
            yield item
            pending.append(
                item.parsed if isinstance(item, function.Macro) else item.args
            )


def _is_foreign(call: Any) -> bool:
    return not type(call).__module__.startswith("heat.")


def _reads_identity(call: Any) -> bool:
    name = call.args[0] if isinstance(call.args, list) and call.args else call.args
    return isinstance(name, str) and name in identity.NAMES


class Reads:
    """What one resource or one output reads."""

    def __init__(self, snippet: Any) -> None:
        self.attributes: Dict[str, Set[Any]] = collections.defaultdict(set)
        self.ids: Set[str] = set()
        # True if the above depend on other resources' values, so are incomplete.
        self.computed = False
        self.path_steps: List[Reads] = []
        self.outside: Set[str] = set()
        # True if it reads its own stack's id or name.
        self.identity = False
        for call in _functions(snippet):
            if isinstance(call, _READS):
                self._add(call)
            elif isinstance(call, _ASKS_OUTSIDE):
                self.outside.add(call.fn_name)
            elif isinstance(call, _PARAMETERS):
                self.identity |= _reads_identity(call)
            elif _is_foreign(call):
                self.computed = True

    def _add(self, call: Any) -> None:
        if any(isinstance(inner, _READS) for inner in _functions(call.args)):
            self.computed = True
            self.path_steps.append(Reads(call.args))
            return
        try:
            if isinstance(call, hot_functions.GetResource):
                self.ids.add(function.resolve(call.args))
                return
            for name, attribute in call.all_dep_attrs():
                self.attributes[name].add(attribute)
        except Exception:
            # Heat's own code then meets the same error, and reports it.
            self.computed = True


def _merged(readers: Iterable[Reads]) -> Reads:
    total = Reads(None)
    for reads in readers:
        for name, attributes in reads.attributes.items():
            total.attributes[name] |= attributes
        total.ids |= reads.ids
        total.outside |= reads.outside
        total.identity |= reads.identity
        total.computed |= reads.computed
    return total


class References:
    """Holds names and attribute paths only, so it can outlive the definition."""

    def __init__(self, definition: Any) -> None:
        self.resource_names = definition.enabled_rsrc_names()
        resources = {
            name: Reads(
                internals.resource_snippets(definition.resource_definition(name))
            )
            for name in self.resource_names
        }
        self._outputs = {}
        for name in definition.enabled_output_names():
            output = definition.output_definition(name)
            self._outputs[name] = reads = Reads(internals.output_snippet(output))
            if output.description() == UNREAD:
                reads.ids.clear()
        self._resources = resources
        self.by_resources = _merged(resources.values())
        self.by_outputs = _merged(self._outputs.values())
        self._path_steps = _merged(
            step
            for reads in itertools.chain(resources.values(), self._outputs.values())
            for step in reads.path_steps
        ).attributes
        self._computed_resources = [n for n, r in resources.items() if r.computed]
        self._computed_outputs = [n for n, r in self._outputs.items() if r.computed]

    def ids(self, but_for_output: Optional[str] = None) -> Set[str]:
        """Return the names of the resources whose ids are read."""
        return self.by_resources.ids.union(
            *(r.ids for name, r in self._outputs.items() if name != but_for_output)
        )

    def read_of(self, name: str) -> Set[Any]:
        """Return a resource's attributes that are read by a path known in advance."""
        readers = self.by_resources, self.by_outputs
        return set().union(*(reads.attributes.get(name, ()) for reads in readers))

    def needed_by(self, reader: str, source: str) -> Optional[Set[Any]]:
        """Return the attributes of ``source`` that working on ``reader`` may touch.

        To tell its own dependants what they need, ``reader`` resolves the paths
        that are computed, wherever they are. None means that we cannot tell.
        """
        if self._resources[reader].computed:
            return None
        return self._resources[reader].attributes.get(
            source, set()
        ) | self._path_steps.get(source, set())

    def attributes(
        self, definition: Any, name: str, in_resources: bool, in_outputs: Any
    ) -> Set[Any]:
        """Answer as ``Resource.referenced_attrs``, but for its wildcard."""
        known: List[Reads] = []
        computed: List[Any] = []
        if in_resources:
            known.append(self.by_resources)
            computed += map(definition.resource_definition, self._computed_resources)
        if isinstance(in_outputs, collections.abc.Iterable):
            computed += map(definition.output_definition, in_outputs)
        elif in_outputs:
            known.append(self.by_outputs)
            computed += map(definition.output_definition, self._computed_outputs)
        return set(
            itertools.chain(
                *(reads.attributes.get(name, ()) for reads in known),
                *(reader.dep_attrs(name) for reader in computed),
            )
        )


_stored: Cache[References] = Cache(64)
_ATTRIBUTE = "tripleo_heat_plugins_references"


def _remembered(stack: Any, template_id: int, load: Callable[[], Any]) -> References:
    # A database may give a deleted template's id to the next one.
    key = (stack.id, template_id, stack.current_traversal, stack.updated_time)
    return _stored.get(key, lambda: References(load()))


def of(stack: Any) -> References:
    """Return the references of a stack's present definition."""
    definition = stack.defn
    if stack.id is not None and not stack.convergence:
        # The legacy engine edits a definition while it updates.
        return References(definition)
    references = getattr(definition, _ATTRIBUTE, None)
    if references is None:
        if stack.id is None or definition.t.id is None:
            references = References(definition)
        else:
            references = _remembered(stack, definition.t.id, lambda: definition)
        setattr(definition, _ATTRIBUTE, references)
    return references


def _of_template(stack: Any, template_id: int) -> References:
    def load() -> Any:
        other = template.Template.load(stack.context, template_id)
        return stack.defn.clone_with_new_template(other, stack.identifier())

    return _remembered(stack, template_id, load)


def incoming(stack: Any) -> Optional[References]:
    """Return the references that a legacy update is still to bring in.

    That engine adds each new definition only after its resource is done.
    """
    template_id = stack.prev_raw_template_id
    if stack.convergence or stack.id is None or template_id is None:
        return None
    if stack.status != stack.IN_PROGRESS:
        return None
    return _of_template(stack, template_id)


def before_update(resource: Any) -> References:
    """Return the references of the template that a resource's row came from."""
    template_id = resource.old_template_id or resource.current_template_id
    if not resource.stack.convergence or template_id is None:
        return of(resource.stack)
    return _of_template(resource.stack, template_id)


def needs_member_ids(attributes: Iterable[Any]) -> bool:
    """Say whether any of a group's attributes comes from its refs_map output."""
    return any(
        name == "refs_map" or (name.startswith("resource.") and name.count(".") == 1)
        for name in map(name_of, attributes)
    )


def name_of(attribute: Any) -> str:
    """Return an attribute's name, without the path that may follow it."""
    return str(attribute if isinstance(attribute, str) else attribute[0])
