"""Values cross an inlined boundary as they would cross RPC or the database."""

import json
from typing import Any

from oslo_serialization import jsonutils

from tripleo_heat_plugins import config
from tripleo_heat_plugins.inline.refusals import TooLarge


def encode(value: Any) -> str:
    text: str = jsonutils.dumps(value)
    limit = config.options().max_inlined_value_size
    if len(text) > limit:
        raise TooLarge(
            f"a value of {len(text)} bytes is over "
            f"[{config.GROUP}] max_inlined_value_size ({limit})"
        )
    return text


def cross(value: Any) -> Any:
    """Return a copy with string keys, lists for tuples and nothing shared."""
    if value is None or isinstance(value, (bool, int)):
        return value
    return json.loads(encode(value))
