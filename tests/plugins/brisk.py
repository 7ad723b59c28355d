"""Shorten Heat's one-second waits, so that stock is a quick oracle.

Only the tests load this. It changes when Heat looks, not what it computes.
"""

import time

from heat.engine import scheduler


def _sleep(self, wait_time):
    if wait_time is not None:
        time.sleep(wait_time / 10)


scheduler.ENABLE_SLEEP = False
scheduler.TaskRunner._sleep = _sleep
