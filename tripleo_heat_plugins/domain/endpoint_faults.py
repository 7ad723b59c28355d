"""Two endpoint map faults that stock Heat does not explain."""

from typing import Any, Iterable, Iterator, List, Mapping, Set


def _keys_in(snippet: Any) -> Iterator[str]:
    if isinstance(snippet, dict):
        path = snippet.get("get_param")
        reads_map = isinstance(path, list) and path[:1] == ["EndpointMap"]
        if reads_map and path and len(path) > 1 and isinstance(path[1], str):
            yield path[1]
        snippet = list(snippet.values())
    if isinstance(snippet, list):
        for item in snippet:
            yield from _keys_in(item)


def keys_read(template: Mapping[str, Any]) -> Set[str]:
    """Return the keys of the EndpointMap parameter that a template's outputs use."""
    return set(_keys_in(template.get("outputs")))


def without_host(endpoint_map: Mapping[str, Any]) -> List[str]:
    """Return the names of the computed endpoints whose host is empty."""
    return sorted(
        name
        for name, endpoint in endpoint_map.items()
        if isinstance(endpoint, dict) and endpoint.get("host") == ""
    )


def describe_missing(keys: Iterable[str]) -> str:
    return f"EndpointMap lacks these keys: {', '.join(sorted(keys))}"


def describe_empty(names: Iterable[str]) -> str:
    return f"these endpoints have an empty host: {', '.join(names)}"
