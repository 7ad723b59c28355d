"""Shorten Heat's one-second waits, so that stock is a quick oracle.

Only the tests load this. It changes when Heat looks, not what it computes.
"""

import time

from heat.engine import scheduler


def _sleep(self, wait_time):
    if wait_time is not None:
        # Backing off keeps a long wait from costing more than Heat's own would.
        self.brisk_share = min(getattr(self, "brisk_share", 0.05) * 1.3, 1)
        time.sleep(wait_time * self.brisk_share)


scheduler.ENABLE_SLEEP = False
scheduler.TaskRunner._sleep = _sleep
