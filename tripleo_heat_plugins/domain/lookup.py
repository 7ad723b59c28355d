"""Look into data whose shape is not known."""

from typing import Any, Dict


def at(data: Any, *path: Any) -> Any:
    """Return what is at a path, or None."""
    try:
        for step in path:
            data = data[step]
    except (LookupError, TypeError):
        return None
    return data


def map_at(data: Any, *path: Any) -> Dict[Any, Any]:
    """Return the map at a path, or an empty one."""
    found = at(data, *path)
    return found if isinstance(found, dict) else {}
