"""Say where two results differ, in value or in type."""

import difflib
import itertools
import json
from typing import Any, Callable, Iterator, List, NamedTuple, Tuple

MAX_SHOWN = 20
MAX_LINES = 40

_ABSENT = object()


class Difference(NamedTuple):
    path: Tuple[str, ...]
    stock: Any
    native: Any


def find(stock: Any, native: Any, path: Tuple[str, ...] = ()) -> Iterator[Difference]:
    if isinstance(stock, dict) and isinstance(native, dict):
        for key in sorted({*stock, *native}):
            pair = stock.get(key, _ABSENT), native.get(key, _ABSENT)
            yield from find(*pair, path=(*path, key))
    elif (
        isinstance(stock, list)
        and isinstance(native, list)
        and len(stock) == len(native)
    ):
        for index, pair in enumerate(zip(stock, native)):
            yield from find(*pair, path=(*path, str(index)))
    # Python holds 1, 1.0 and True to be equal, and NaN unequal to itself.
    elif repr(stock) != repr(native):
        yield Difference(path, stock, native)


def _lines(value: Any, mask: Callable[[str], str]) -> List[str]:
    if value is _ABSENT:
        return ["(absent)"]
    if isinstance(value, str) and "\n" in value:
        return [json.dumps(line) for line in mask(value).splitlines(True)]
    return mask(json.dumps(value, indent=1, sort_keys=True)).splitlines()


def describe(differences: List[Difference], mask: Callable[[str], str]) -> List[str]:
    """Return a diff in which stock's lines start with - and the drop-in's with +."""
    lines = []
    for path, stock, native in differences[:MAX_SHOWN]:
        lines.append(mask(" > ".join(path)))
        diff = difflib.unified_diff(_lines(stock, mask), _lines(native, mask), n=2)
        body = [line for line in itertools.islice(diff, 2, None) if line[0] != "@"]
        if len(body) > MAX_LINES:
            body[MAX_LINES:] = [f"... and {len(body) - MAX_LINES} more lines"]
        lines += ["  " + line for line in body or ["a masked value differs"]]
    if len(differences) > MAX_SHOWN:
        lines.append(f"... and {len(differences) - MAX_SHOWN} more differences")
    return lines
