"""Read YAML as Heat does, but refuse what would exhaust memory or the stack."""

from pathlib import Path
from typing import Any, Dict, List, Optional, Tuple, Union

import yaml

from tripleo_heat_plugins import errors

MAX_DEPTH = 100
MAX_SIZE = 32 * 1024 * 1024
# What a list, map or scalar counts for beside its characters.
NODE_SIZE = 8

Text = Union[str, bytes]


class BadYaml(errors.Error):
    """The text is not YAML."""


class TooLarge(errors.Error):
    """The data is past a limit."""


_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_Base):
    """Leaves dates as text."""


class _LenientLoader(yaml.SafeLoader):
    """Heat's second try. TripleO's templates have ``{a:[b]}``, which needs it."""


for _loader in (_Loader, _LenientLoader):
    _loader.add_constructor("tag:yaml.org,2002:timestamp", _loader.construct_yaml_str)


def too_large(source: str, max_size: int) -> TooLarge:
    return TooLarge(
        f"{source}: larger than the limit of {max_size // 1024} KiB "
        "(aliases count each time they are used)"
    )


def _too_deep(source: str) -> TooLarge:
    return TooLarge(f"{source}: nested deeper than the limit of {MAX_DEPTH} levels")


def _bad_yaml(source: str, error: Exception) -> BadYaml:
    """Say where the fault is, but never quote the line: it may hold a password."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        mark = error.problem_mark
        problem = ", ".join(filter(None, [error.context, error.problem]))
        return BadYaml(f"{source}: line {mark.line + 1}: not valid YAML: {problem}")
    if isinstance(error, yaml.reader.ReaderError):
        return BadYaml(f"{source}: not UTF-8 text, at byte {error.position}")
    return BadYaml(f"{source}: not valid YAML: a value does not fit its type")


def read_file(path: Path) -> bytes:
    with path.open("rb") as stream:
        content = stream.read(MAX_SIZE + 1)
    if len(content) > MAX_SIZE:
        raise too_large(str(path), MAX_SIZE)
    return content


def check_text(text: Text, source: str, max_size: int = MAX_SIZE) -> Any:
    """Refuse what is not YAML or is past a limit; return a loader that reads it."""
    try:
        _measure(text, source, max_size, _Loader)
    except BadYaml as first:
        try:
            _measure(text, source, max_size, _LenientLoader)
        except BadYaml:
            raise first from None
        return _LenientLoader
    return _Loader


def _measure(text: Text, source: str, max_size: int, loader: Any) -> None:
    """Measure the text with its aliases expanded, without building anything."""
    size = 0
    # The size and depth of each anchor. One that is still open contains itself.
    anchors: Dict[Optional[str], Tuple[int, int]] = {}
    # The anchor and starting size of each open collection, and the deepest
    # level that was reached inside it.
    opened: List[Tuple[Optional[str], int]] = []
    deepest = [0]
    try:
        for event in yaml.parse(text, Loader=loader):
            if isinstance(event, yaml.ScalarEvent):
                anchors[event.anchor] = (NODE_SIZE + len(event.value), 0)
                size += anchors[event.anchor][0]
            elif isinstance(event, yaml.AliasEvent):
                alias_size, alias_depth = anchors.get(event.anchor, (0, 0))
                size += alias_size
                deepest[-1] = max(deepest[-1], len(opened) + alias_depth)
            elif isinstance(event, yaml.CollectionStartEvent):
                anchors[event.anchor] = (0, MAX_DEPTH)
                opened.append((event.anchor, size))
                deepest.append(len(opened))
                size += NODE_SIZE
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, start = opened.pop()
                reached = deepest.pop()
                anchors[anchor] = (size - start, reached - len(opened))
                deepest[-1] = max(deepest[-1], reached)
            if size > max_size:
                raise too_large(source, max_size)
            if deepest[-1] > MAX_DEPTH:
                raise _too_deep(source)
    except (yaml.YAMLError, UnicodeError) as error:
        # Newer libyaml has a limit too, and meets it while it reads ahead.
        if getattr(error, "problem", None) == "exceeded maximum nesting depth":
            raise _too_deep(source) from None
        raise _bad_yaml(source, error) from None


def check_data(data: Any, source: str, max_size: int, size: int = 0) -> int:
    """Apply the limits to parsed data, and return ``size`` plus the data's own."""
    pending = [(data, 1)]
    while pending:
        value, depth = pending.pop()
        size += len(value) if isinstance(value, str) else 0
        if isinstance(value, (dict, list)):
            if depth > MAX_DEPTH:
                raise _too_deep(source)
            items = [*value, *value.values()] if isinstance(value, dict) else value
            size += NODE_SIZE * len(items)
            pending.extend((item, depth + 1) for item in items)
        if size > max_size:
            raise too_large(source, max_size)
    return size


def load_all(text: Text, source: str, max_size: int = MAX_SIZE) -> List[Any]:
    """Return the documents that are not empty. ``source`` names the text in errors."""
    loader = check_text(text, source, max_size)
    try:
        documents = list(yaml.load_all(text, Loader=loader))
    except (yaml.YAMLError, ValueError, KeyError) as error:
        raise _bad_yaml(source, error) from None
    return [document for document in documents if document is not None]


def load_map(text: Text, source: str) -> Dict[Any, Any]:
    """Return the one map that a template or an environment file holds."""
    documents = load_all(text, source) or [{}]
    if len(documents) > 1:
        raise BadYaml(f"{source}: holds several YAML documents, and Heat reads one")
    if not isinstance(documents[0], dict):
        raise BadYaml(f"{source}: must be a YAML map")
    return documents[0]
