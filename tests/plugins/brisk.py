"""Shorten Heat's one-second waits, so that stock is a quick oracle.

Only the tests load this. It changes when Heat looks, not what it computes.
"""

import time

import futurist
from heat.engine import scheduler
from heat.engine.resources.openstack.heat import value


def _sleep(self, wait_time):
    if wait_time is not None:
        # Backing off keeps a long wait from costing more than Heat's own would.
        self.brisk_share = min(getattr(self, "brisk_share", 0.05) * 1.3, 1)
        time.sleep(wait_time * self.brisk_share)


def _spin_up_only_if_needed(self):
    # Else Heat 27 starts a thread for each message, and hundreds fight for the GIL.
    idle = sum(worker.idle for worker in self._workers)
    return idle < self._work_queue.qsize() + 4 and _spin_up(self)


def _create_value(self):
    # config-download orders deployments by the second in which they were made.
    if self.name == "TripleODeployment":
        time.sleep(1)
    return _handle_create(self)


_handle_create = value.Value.handle_create
value.Value.handle_create = _create_value
_spin_up = futurist.ThreadPoolExecutor._maybe_spin_up
futurist.ThreadPoolExecutor._maybe_spin_up = _spin_up_only_if_needed
scheduler.ENABLE_SLEEP = False
scheduler.TaskRunner._sleep = _sleep
