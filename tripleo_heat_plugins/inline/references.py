"""What a stack's resources and outputs read from each other.

Heat works this out again, from the whole template, for every resource.
"""

import collections
import collections.abc
import itertools
from typing import Any, Dict, Iterable, Iterator, List, Optional, Set

from heat.engine import function, template
from heat.engine.cfn import functions as cfn_functions
from heat.engine.hot import functions as hot_functions

from tripleo_heat_plugins.inline import internals, yaql_calls
from tripleo_heat_plugins.inline.cache import Cache

# The description of an output that a group adds although nothing reads it.
UNREAD = "Not read by the parent stack."

_READS = (hot_functions.GetAttThenSelect, hot_functions.GetResource)
_ASKS_OUTSIDE = (hot_functions.ResourceFacade, cfn_functions.GetAZs)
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


def _is_pure(yaql_call: Any) -> bool:
    expression = internals.yaql_arguments(yaql_call)[0]
    if any(isinstance(call, _READS) for call in _functions(expression)):
        return False
    try:
        return not yaql_calls.is_impure(function.resolve(expression))
    except Exception:
        return False


class Reads:
    """What one resource or one output reads."""

    def __init__(self, snippet: Any) -> None:
        self.attributes: Dict[str, Set[Any]] = collections.defaultdict(set)
        self.ids: Set[str] = set()
        # True if the above depend on other resources' values, so are incomplete.
        self.computed = False
        self.path_steps: List[Reads] = []
        self.outside: Set[str] = set()
        for call in _functions(snippet):
            if isinstance(call, _READS):
                self._add(call)
            elif isinstance(call, _ASKS_OUTSIDE):
                self.outside.add(call.fn_name)
            elif isinstance(call, hot_functions.Yaql):
                if not _is_pure(call):
                    self.outside.add("yaql with a result that may vary")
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
            key = (stack.id, definition.t.id)
            references = _stored.get(key, lambda: References(definition))
        setattr(definition, _ATTRIBUTE, references)
    return references


def incoming(stack: Any) -> Optional[References]:
    """Return the references that a legacy update is still to bring in.

    That engine adds each new definition only after its resource is done.
    """
    template_id = stack.prev_raw_template_id
    if stack.convergence or stack.id is None or template_id is None:
        return None
    if stack.status != stack.IN_PROGRESS:
        return None

    def load() -> References:
        new = template.Template.load(stack.context, template_id)
        return References(stack.defn.clone_with_new_template(new, stack.identifier()))

    return _stored.get((stack.id, template_id), load)


def name_of(attribute: Any) -> str:
    """Return an attribute's name, without the path that may follow it."""
    return str(attribute if isinstance(attribute, str) else attribute[0])
