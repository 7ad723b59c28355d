"""The deep merge that TripleO's templates get from yaql's ``mergeWith``."""

from typing import Any, Callable, Dict, Hashable, Iterable, List, Mapping

from tripleo_heat_plugins import errors


class MergeConflict(errors.Error):
    """A map or a list meets a value of another kind. Values stay out of the text."""

    def __init__(self, path: str, earlier: Any, later: Any) -> None:
        super().__init__(f"{path}: cannot merge {kind(later)} into {kind(earlier)}")


def kind(value: Any) -> str:
    if isinstance(value, Mapping):
        return "a map"
    if isinstance(value, list):
        return "a list"
    return "null" if value is None else "a single value"


def _hashable(value: Any) -> Hashable:
    if isinstance(value, Mapping):
        return frozenset((key, _hashable(item)) for key, item in value.items())
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    return value


def distinct(items: Iterable[Any]) -> List[Any]:
    """Drop every item that equals an earlier one."""
    first: Dict[Hashable, Any] = {}
    for item in items:
        first.setdefault(_hashable(item), item)
    return list(first.values())


def deep_merge(
    earlier: Any,
    later: Any,
    path: str,
    new_map: Callable[[Any], Dict[Any, Any]] = dict,
    unique: Callable[[List[Any]], List[Any]] = distinct,
) -> Any:
    """Merge maps by key and join lists without duplicates; else the later wins.

    ``path`` names the two values in an error.
    """
    if isinstance(later, Mapping):
        if not isinstance(earlier, Mapping):
            raise MergeConflict(path, earlier, later)
        merged = new_map(earlier)
        for key, value in later.items():
            if key in merged:
                value = deep_merge(merged[key], value, f"{path}.{key}", new_map, unique)
            merged[key] = value
        return merged
    if isinstance(later, list):
        if not isinstance(earlier, list):
            raise MergeConflict(path, earlier, later)
        return unique(earlier + later)
    return later
