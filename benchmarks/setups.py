"""The engines that are measured. They keep Heat's real waits."""

import contextlib
from typing import NamedTuple

from tests import harness
from tests.live import servers
from tripleo_heat_plugins.comparison.measuring import Meter
from tripleo_heat_plugins.comparison.sides import NATIVE
from tripleo_heat_plugins.embedded.engine import Engine

_DEFAULT_THREADS = 64


class Embedded(NamedTuple):
    """One worker, with messages passed in memory as JSON."""

    heat: int
    database: str = "MariaDB"
    threads: int = _DEFAULT_THREADS

    def __str__(self):
        worker = f"1 engine worker of {self.threads} threads"
        return f"Heat {self.heat}, {self.database}, {worker}"

    @contextlib.contextmanager
    def start(self, side):
        python = str(harness.ROOT / ".venvs" / f"heat{self.heat}" / "bin" / "python")
        with contextlib.ExitStack() as running:
            settings = {"DEFAULT": {"executor_thread_pool_size": self.threads}}
            if self.database == "MariaDB":
                url = running.enter_context(servers.mariadb()).create_database()
                settings["database"] = {"connection": url}
                if self.threads > _DEFAULT_THREADS:
                    settings["database"]["max_pool_size"] = self.threads
            engine = Engine(settings, plugin=side == NATIVE, python=python)
            yield Meter(running.enter_context(engine))


class OverRabbitMQ(NamedTuple):
    """Several heat-engine processes of one worker each."""

    heat: int
    workers: int

    def __str__(self):
        return f"Heat {self.heat}, MariaDB, RabbitMQ, {self.workers} engine workers"

    @contextlib.contextmanager
    def start(self, side):
        with servers.deployment(self.heat) as cloud:
            engines = cloud.start_engines(self.workers, plugin=side == NATIVE)
            yield Meter(cloud.client, lambda: sum(e.cpu_seconds() for e in engines))
