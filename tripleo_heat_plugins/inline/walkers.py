"""Quicker versions of the helpers with which Heat walks template snippets.

Heat asks abstract base classes about every string and number. These handle
plain dicts, lists and scalars, and give everything else, every intrinsic
function included, to Heat's original.
"""

import copy
import functools
import itertools
import marshal
from typing import Any, Iterable, List

from heat.common import i18n
from heat.engine import function, template

_SCALARS = frozenset((str, int, float, bool, type(None)))
_HASH_DEPTH = 4

_resolve, _validate = function.resolve, function.validate
_dependencies, _parse = function.dependencies, template.parse


def resolve(snippet: Any, *args: Any, **kwargs: Any) -> Any:
    kind = type(snippet)
    if kind in _SCALARS:
        return snippet
    if kind is dict or kind is list:
        return _resolve_item(snippet)
    return _resolve(snippet, *args, **kwargs)


def _resolve_item(item: Any) -> Any:
    # An "if" with no else gives Ellipsis, which drops out of its container.
    kind = type(item)
    if kind is dict:
        resolved = {}
        for key, value in item.items():
            if type(value) not in _SCALARS:
                value = _resolve_item(value)
            if value is not ...:
                resolved[key] = value
        return resolved
    if kind is list:
        values = [v if type(v) in _SCALARS else _resolve_item(v) for v in item]
        return [value for value in values if value is not ...]
    return item.result() if isinstance(item, function.Function) else _resolve(item)


def _has_function(container: Any) -> bool:
    for item in container.values() if type(container) is dict else container:
        kind = type(item)
        if kind not in _SCALARS and (
            (kind is not dict and kind is not list) or _has_function(item)
        ):
            return True
    return False


def _is_data(snippet: Any) -> bool:
    kind = type(snippet)
    return kind in _SCALARS or (kind in (dict, list) and not _has_function(snippet))


def validate(snippet: Any, path: Any = None) -> None:
    if not _is_data(snippet):
        _validate(snippet, path)


def dependencies(snippet: Any, path: str = "") -> Iterable[Any]:
    return [] if _is_data(snippet) else _dependencies(snippet, path)


def parse(
    functions: Any, stack: Any, snippet: Any, path: str = "", template: Any = None
) -> Any:
    kind = type(snippet)
    if kind is list:
        return [
            item
            if type(item) in _SCALARS
            else parse(functions, stack, item, f"{path}[{index}]", template)
            for index, item in enumerate(snippet)
        ]
    if kind is dict and not (len(snippet) == 1 and next(iter(snippet)) in functions):
        return {
            key: item
            if type(item) in _SCALARS
            else parse(functions, stack, item, f"{path}.{key}", template)
            for key, item in snippet.items()
        }
    return (
        snippet
        if kind in _SCALARS
        else _parse(functions, stack, snippet, path, template)
    )


def shallow_hash(data: Any, depth: int = _HASH_DEPTH) -> int:
    """Heat hashes a definition only to skip validating its exact twins."""
    if type(data) in _SCALARS:
        return hash(data)
    if isinstance(data, function.Function):
        return hash((data.fn_name, shallow_hash(data.args, depth)))
    parts: List[Any] = []
    if depth and type(data) is dict:
        parts = [(key, shallow_hash(item, depth - 1)) for key, item in data.items()]
    elif depth and type(data) is list:
        parts = [shallow_hash(item, depth - 1) for item in itertools.islice(data, 8)]
    return hash(frozenset(parts))


def deepcopy(value: Any, *args: Any) -> Any:
    try:
        return marshal.loads(marshal.dumps(value))
    except ValueError:
        return copy.deepcopy(value, *args)


# Intrinsic functions translate their error messages before any error occurs.
translate = functools.lru_cache(maxsize=256)(i18n._)
