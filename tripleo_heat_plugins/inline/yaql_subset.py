"""Run the few yaql functions that merge a role's services, in plain Python.

yaql spends nearly all its time choosing overloads and copying its input.
Whatever is not covered here, any error, and any value near one of yaql's limits
raises, and the caller then asks yaql itself.
"""

import functools
from typing import Any, Callable, Dict, Iterable, Iterator, List, Optional, Tuple

from yaql.language import expressions

from tripleo_heat_plugins.domain import merging

# What $ (or $1) and $2 stand for.
Arguments = Tuple[Any, ...]
Code = Callable[[Arguments], Any]

_SCALARS = frozenset((str, int, float, bool, type(None)))
# More bytes than one item takes in any collection that yaql measures.
_BYTES_PER_ITEM = 256
# Methods, with their argument counts, that evaluate an argument only for an item.
_PER_ITEM = {("where", 1), ("select", 1), ("selectMany", 1), ("groupBy", 2)}


class Uncovered(Exception):
    """yaql has to do this itself."""


class _Iterator(List[Any]):
    """Where yaql has an iterator, which can be read only once."""


class _Merged(Dict[Any, Any]):
    """Where yaql has a plain dict, which it cannot hash."""


def _require(condition: bool) -> None:
    if not condition:
        raise Uncovered()


def _item(value: Any) -> Any:
    _require(type(value) is not _Iterator)
    return value


def _mapping(value: Any) -> Dict[Any, Any]:
    _require(isinstance(value, dict))
    return value


def _frozen(value: Any) -> Any:
    """Refuse a value that yaql could not hash."""
    if type(value) in (list, dict):
        for item in value.values() if type(value) is dict else value:
            _frozen(item)
    else:
        _require(type(value) in _SCALARS)
    return value


class _Compiler:
    def __init__(self, max_items: int, max_characters: int) -> None:
        self.max_items = max_items
        self.max_characters = max_characters

    def bounded(self, value: Any) -> Any:
        if type(value) is str:
            _require(len(value) <= self.max_characters)
        elif isinstance(value, (list, dict)):
            _require(len(value) <= self.max_items)
        else:
            _require(type(value) in _SCALARS)
        return value

    def sequence(self, value: Any) -> List[Any]:
        _require(isinstance(value, list))
        return self.bounded(value)

    def result(self, value: Any) -> Any:
        if isinstance(self.bounded(value), list):
            return [self.result(item) for item in value]
        if isinstance(value, dict):
            return {self.result(key): self.result(item) for key, item in value.items()}
        return value

    def flatten(self, items: Any) -> Iterator[Any]:
        for item in self.sequence(items):
            if isinstance(item, list):
                yield from self.sequence(list(self.flatten(item)))
            else:
                yield self.bounded(item)

    def distinct(self, items: Iterable[Any]) -> List[Any]:
        return merging.distinct(map(_frozen, self.sequence(items)))

    def merge(self, lower: Any, upper: Any) -> _Merged:
        return merging.deep_merge(lower, _mapping(upper), "", _Merged, self.distinct)

    def compile(self, node: Any) -> Code:
        code = self._compile(node)
        return lambda at: self.bounded(code(at))

    def _compile(self, node: Any) -> Code:
        if isinstance(node, expressions.Wrap):
            return self._compile(node.expr)
        if type(node) is expressions.Constant:
            return lambda at: node.value
        if isinstance(node, expressions.GetContextValue):
            _require(node.path.value in ("$", "$1", "$2"))
            position = 1 if node.path.value == "$2" else 0
            return lambda at: at[position]
        _require(isinstance(node, expressions.Function))
        if node.name == "#operator_.":
            return self._member(self.compile(node.args[0]), node.args[1])
        return self._function(node.name, [self.compile(arg) for arg in node.args])

    def _function(self, name: str, args: List[Code]) -> Code:
        if name == "#list":
            return lambda at: self._list([_item(arg(at)) for arg in args])
        if name == "#map" and not args:
            return lambda at: {}
        if name == "coalesce":
            return lambda at: next(
                (value for value in (arg(at) for arg in args) if value is not None),
                None,
            )
        if name == "list" and len(args) == 1:
            return lambda at: _spread(args[0](at))
        if name == "dict" and len(args) == 1:
            return lambda at: dict(_empty(args[0](at)))
        _require(len(args) == 2)
        left, right = args
        if name == "#indexer":
            return lambda at: _index(left(at), right(at))
        _require(name in ("*equal", "*not_equal"))
        return lambda at: _same_as_null(left(at), right(at)) == (name == "*equal")

    def _list(self, items: List[Any]) -> List[Any]:
        # yaql adds up the sizes of a list literal's items.
        sized = (item for item in items if isinstance(item, (str, list, dict)))
        self.sequence([None] * (len(items) + sum(map(len, sized))))
        return items

    def _member(self, receiver: Code, member: Any) -> Code:
        if type(member) is expressions.KeywordConstant:
            return lambda at: _mapping(receiver(at))[member.value]
        _require(type(member) is expressions.Function)
        try:
            args = [self.compile(arg) for arg in member.args]
            method = self._method(member.name, args)
        except Uncovered:
            # Most roles have no service with the tasks that these pick apart.
            _require((member.name, len(member.args)) in _PER_ITEM)
            _require(all(map(_is_lambda, member.args)))
            return lambda at: _Iterator(_empty(receiver(at)))
        return lambda at: method(receiver(at), at)

    def _method(self, name: str, args: List[Code]) -> Callable[[Any, Arguments], Any]:
        def each(items: Any, at: Arguments) -> Iterator[Tuple[Any, Any]]:
            for item in self.sequence(items):
                yield item, _item(args[0]((self.bounded(item),) + at[1:]))

        def reduce(items: Any, at: Arguments) -> Any:
            return functools.reduce(
                lambda total, item: _item(args[0]((total, self.bounded(item)))),
                self.sequence(items),
                _item(args[1](at)),
            )

        def zip_(items: Any, at: Arguments) -> Any:
            columns = [items] + [arg(at) for arg in args]
            return _Iterator(map(list, zip(*map(self.sequence, columns))))

        methods: Dict[Tuple[str, int], Callable[[Any, Arguments], Any]] = {
            ("where", 1): lambda r, at: _Iterator(i for i, keep in each(r, at) if keep),
            ("select", 1): lambda r, at: _Iterator(new for _, new in each(r, at)),
            ("flatten", 0): lambda r, at: _Iterator(self.flatten(r)),
            ("distinct", 0): lambda r, at: _Iterator(self.distinct(r)),
            ("get", 1): lambda r, at: _mapping(r).get(_key(args[0](at))),
            ("get", 2): lambda r, at: _mapping(r).get(
                _key(args[0](at)), _item(args[1](at))
            ),
            ("join", 1): lambda r, at: _text(args[0](at)).join(self.sequence(r)),
            ("toLower", 0): lambda r, at: _text(r).lower(),
            ("mergeWith", 1): lambda r, at: self.merge(r, args[0](at)),
            ("reduce", 2): reduce,
            ("zip", 1): zip_,
            ("zip", 2): zip_,
        }
        _require((name, len(args)) in methods)
        return methods[name, len(args)]


def _is_lambda(argument: Any) -> bool:
    return isinstance(argument, expressions.Expression) and not isinstance(
        argument, expressions.MappingRuleExpression
    )


def _empty(items: Any) -> List[Any]:
    _require(isinstance(items, list) and not items)
    return items


def _text(value: Any) -> str:
    _require(type(value) is str)
    return value


def _key(value: Any) -> Any:
    _require(type(value) in _SCALARS)
    return value


def _index(items: Any, position: Any) -> Any:
    _require(type(items) is list and type(position) is int)
    return items[position]


def _same_as_null(value: Any, null: Any) -> bool:
    _require(null is None)
    return value is None


def _spread(value: Any) -> List[Any]:
    return list(value) if type(value) is _Iterator else [value]


def compile_statement(statement: Any) -> Optional[Callable[[Any], Any]]:
    """Return a function of the ``data``, or None if the expression is not covered."""
    options = statement.engine.options
    unlimited = 2**62
    max_items = options.get("yaql.limitIterators", -1)
    quota = options.get("yaql.memoryQuota", -1)
    quota = quota if quota > 0 else unlimited
    compiler = _Compiler(
        max_items=min(
            max_items if max_items >= 0 else unlimited, quota // _BYTES_PER_ITEM
        ),
        max_characters=quota // 4 - _BYTES_PER_ITEM,
    )
    try:
        _require(compiler.max_items >= 4)
        code = compiler.compile(statement.expression)
    except Uncovered:
        return None
    return lambda data: compiler.result(code(({"data": data},)))
