"""Ping a database connection at most once a second."""

import time
from typing import Any, Callable

from tripleo_heat_plugins.dropin import scope

_PINGED = "tripleo_heat_plugins.pinged"
_TRUSTED_SECONDS = 1.0


def ping_unless_recent(ping: Callable[..., None], connection: Any, *args: Any) -> None:
    """oslo.db sends SELECT 1 before every query, to find connections gone stale."""
    if scope.is_active():
        now = time.monotonic()
        if now - connection.info.get(_PINGED, 0) < _TRUSTED_SECONDS:
            return
        ping(connection, *args)
        connection.info[_PINGED] = now
    else:
        ping(connection, *args)
