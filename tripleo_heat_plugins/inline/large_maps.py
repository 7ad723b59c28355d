"""Parse a large ``parameter_defaults`` map once, not once for every node.

Maps such as DeployedServerPortMap have an entry for each node, and each node's
stacks read them, which would make the work grow with the square of the nodes.
"""

from typing import Any, Dict, Tuple

from heat.engine import parameters

_LARGE = 32
_parse = parameters.JsonParam.parse


class _Parsed:
    """Lives in the request's context, so no other stack ever sees it."""

    def __init__(self) -> None:
        # Holding the original keeps its id from being used again.
        self.by_id: Dict[int, Tuple[Any, Any]] = {}


def parsed(context: Any, parameter: Any, value: Any) -> Any:
    is_default = value is parameter.user_default
    if not (is_default and isinstance(value, dict) and len(value) >= _LARGE):
        return _parse(parameter, value)
    known = context.cache(_Parsed).by_id
    if id(value) not in known:
        known[id(value)] = value, _parse(parameter, value)
    return known[id(value)][1]
