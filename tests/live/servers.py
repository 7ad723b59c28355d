"""Heat as it is deployed: MariaDB, RabbitMQ, heat-engine processes and the API.

Every server listens on 127.0.0.1 only, keeps its files in a scratch directory
and is stopped when its ``with`` block ends::

    with deployment(heat=16) as cloud:
        engines = cloud.start_engines(2)
        cloud.start_api()
        cloud.openstack("stack", "create", "--wait", "-t", template, "demo")
        print(cloud.stack("demo").outputs(), engines[0].cpu_seconds())
"""

import contextlib
import itertools
import json
import os
import pwd
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psutil
import pymysql

from tests import harness
from tripleo_heat_plugins.embedded import host
from tripleo_heat_plugins.embedded.engine import Engine, Stack, write_config

LOOPBACK = "127.0.0.1"
# Heat's noauth middleware puts the client's requests in this project.
CLIENT_PROJECT = "admin"
# Debian's rabbitmq-server on PATH is a wrapper for the system's own node.
RABBITMQ_SERVER = "/usr/lib/rabbitmq/bin/rabbitmq-server"
START_SECONDS = 180


class ServerError(Exception):
    """A server or command failed; the text ends with what it printed."""


def _free_ports(count):
    with contextlib.ExitStack() as held:
        sockets = [held.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind((LOOPBACK, 0))
        return [each.getsockname()[1] for each in sockets]


def _accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def _environment(home, **variables):
    """Inherit no proxy, cloud credential or server setting from the caller."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    return {"PATH": path, "HOME": str(home), "LANG": "C.UTF-8", **variables}


def _run(command, home):
    words = [str(word) for word in command]
    done = subprocess.run(
        words, env=_environment(home), cwd=home, capture_output=True, text=True
    )
    if done.returncode:
        raise ServerError(f"{' '.join(words)}\n{done.stdout}{done.stderr}")
    return done.stdout


@contextlib.contextmanager
def _scratch():
    with tempfile.TemporaryDirectory(prefix="heat-live-") as directory:
        yield Path(directory)


class Process:
    """A server and its children. What they print goes to ``log``."""

    def __init__(self, command, log, **variables):
        self.log = log
        with log.open("a") as stream:
            self._root = psutil.Popen(
                [str(word) for word in command],
                env=_environment(log.parent, **variables),
                cwd=log.parent,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=subprocess.STDOUT,
            )

    @property
    def running(self):
        return self._root.poll() is None

    def family(self):
        return [self._root, *self._root.children(recursive=True)]

    def cpu_seconds(self):
        return sum(sum(member.cpu_times()[:2]) for member in self.family())

    def wait_until(self, ready):
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if not self.running or time.monotonic() > deadline:
                output = self.log.read_text()[-4000:]
                raise ServerError(f"{self.log.stem} did not start:\n{output}")
            time.sleep(0.1)

    def kill(self):
        """Send SIGKILL, as a power cut would."""
        if self.running:
            for member in self.family():
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
            self._root.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()


class MariaDB:
    def __init__(self, process, port):
        self.process = process
        self.port = port

    def create_database(self):
        """Return the SQLAlchemy URL of a new, empty database."""
        name = "heat_" + uuid.uuid4().hex[:10]
        with pymysql.connect(host=LOOPBACK, port=self.port, user="root") as link:
            link.cursor().execute(f"CREATE DATABASE {name} CHARACTER SET utf8")
        return f"mysql+pymysql://root@{LOOPBACK}:{self.port}/{name}?charset=utf8"


@contextlib.contextmanager
def mariadb():
    with _scratch() as home:
        (port,) = _free_ports(1)
        common = [
            "--no-defaults",
            f"--datadir={home}/data",
            f"--tmpdir={home}",
            f"--user={pwd.getpwuid(os.getuid()).pw_name}",
        ]
        install = ["--auth-root-authentication-method=normal", "--skip-test-db"]
        _run(["mariadb-install-db", *common, *install], home)
        serve = [
            f"--bind-address={LOOPBACK}",
            f"--port={port}",
            f"--socket={home}/socket",
            "--max-connections=4096",
        ]
        with Process(["mariadbd", *common, *serve], home / "mariadb.log") as process:
            process.wait_until(lambda: "ready for conn" in process.log.read_text())
            yield MariaDB(process, port)


class RabbitMQ:
    def __init__(self, process, epmd, port):
        self.process = process
        self.epmd = epmd
        self.port = port
        self.url = f"rabbit://guest:guest@{LOOPBACK}:{port}/"

    def wait(self):
        self.process.wait_until(lambda: _accepts(self.port))


@contextlib.contextmanager
def rabbitmq():
    """Start a broker for one Heat. It takes connections after ``wait()``."""
    with _scratch() as home:
        port, epmd_port, distribution_port = _free_ports(3)
        (home / "rabbitmq.conf").write_text(f"listeners.tcp.1 = {LOOPBACK}:{port}\n")
        (home / "plugins").write_text("[].\n")
        variables = {
            "ERL_EPMD_ADDRESS": LOOPBACK,
            "ERL_EPMD_PORT": str(epmd_port),
            # Idle schedulers would otherwise spin, and take CPU time from Heat.
            "ERL_AFLAGS": "-start_epmd false -kernel inet_dist_use_interface "
            "{127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none",
            "RABBITMQ_NODENAME": "heat@localhost",
            "RABBITMQ_DIST_PORT": str(distribution_port),
            "RABBITMQ_CONF_ENV_FILE": f"{home}/absent",
            "RABBITMQ_CONFIG_FILE": f"{home}/rabbitmq.conf",
            "RABBITMQ_CONFIG_FILES": f"{home}/absent.d",
            "RABBITMQ_ADVANCED_CONFIG_FILE": f"{home}/absent.config",
            "RABBITMQ_ENABLED_PLUGINS_FILE": f"{home}/plugins",
            "RABBITMQ_MNESIA_BASE": f"{home}/data",
            "RABBITMQ_LOG_BASE": str(home),
            "RABBITMQ_LOGS": "-",
        }
        with Process(["epmd"], home / "epmd.log", **variables) as epmd:
            epmd.wait_until(lambda: _accepts(epmd_port))
            with Process([RABBITMQ_SERVER], home / "broker.log", **variables) as broker:
                yield RabbitMQ(broker, epmd, port)


class Deployment:
    """One Heat, on ``database`` and ``broker``. It starts with no engine."""

    def __init__(self, heat, database, broker, settings, cleanup):
        self.database = database
        self.broker = broker
        self.directory = cleanup.enter_context(_scratch())
        self.engines = []
        self.api = None
        self._venv = harness.ROOT / ".venvs" / f"heat{heat}"
        self._python = self._venv / "bin" / "python"
        self._cleanup = cleanup
        self._numbers = itertools.count()
        (self._api_port,) = _free_ports(1)
        self._endpoint = f"http://{LOOPBACK}:{self._api_port}/v1/{CLIENT_PROJECT}"
        self._settings = settings
        self._shared = {
            "DEFAULT": {"transport_url": broker.url},
            "database": {"connection": database.create_database()},
        }
        self.manage("db_sync")
        broker.wait()
        #: Makes RPC calls and SQL queries; it runs no engine of its own.
        self.client = cleanup.enter_context(
            Engine(self._shared, python=str(self._python), run_engine=False)
        )

    def _config(self, name, *layers):
        path = self.directory / f"{name}.conf"
        defaults = {"DEFAULT": {"num_engine_workers": 1, "use_stderr": True}}
        write_config(
            path, host.SETTINGS, defaults, self._shared, self._settings, *layers
        )
        return ["--config-file", path]

    def manage(self, *arguments):
        command = [self._venv / "bin" / "heat-manage", *self._config("manage")]
        return _run([*command, *arguments], self.directory)

    def launch_engine(self, plugin=True, settings=None, reshaped=False):
        """Start a heat-engine with one worker; ``wait_for_engines`` comes next.

        A ``reshaped`` Heat works as usual, but fails the plugin's start-up check.
        """
        name = f"engine{next(self._numbers)}"
        config = self._config(name, {"DEFAULT": {"host": name}}, settings or {})
        command = [self._python, Path(__file__).with_name("launch.py"), *config]
        command += [] if plugin else ["--without-plugin"]
        command += ["--reshaped"] if reshaped else []
        engine = Process(command, self.directory / f"{name}.log")
        self.engines.append(self._cleanup.enter_context(engine))
        return engine

    def wait_for_engines(self):
        for engine in self.engines:
            # An engine reports to this table once its RPC servers have started.
            report = f"SELECT id FROM service WHERE host = '{engine.log.stem}'"
            engine.wait_until(
                lambda report=report: self.client.ask("query", statement=report)
            )

    def start_engines(self, count=1, plugin=True, settings=None):
        engines = [self.launch_engine(plugin, settings) for _ in range(count)]
        self.wait_for_engines()
        return engines

    def kill_engines(self, *engines):
        """Kill the given engines, or all of them."""
        for engine in engines or list(self.engines):
            engine.kill()
            self.engines.remove(engine)

    def start_api(self):
        token = self.directory / "token.json"
        token.write_text(json.dumps(self._token()))
        settings = {
            "DEFAULT": {"max_json_body_size": 64 * 1024 * 1024},
            "paste_deploy": {
                "flavor": "noauth",
                "api_paste_config": self._venv / "etc" / "heat" / "api-paste.ini",
            },
            "noauth": {"token_response": token},
            "oslo_policy": {"enforce_new_defaults": False},
        }
        command = [self._venv / "bin" / "heat-wsgi-api", "--host", LOOPBACK]
        command += ["--port", self._api_port, "--", *self._config("api", settings)]
        self.api = self._cleanup.enter_context(
            Process(command, self.directory / "api.log")
        )
        self.api.wait_until(lambda: "Available at" in self.api.log.read_text())

    def _token(self):
        """What Keystone would answer: a catalog that holds this API alone."""
        owner = {"id": CLIENT_PROJECT, "name": CLIENT_PROJECT, "domain": {"id": "d"}}
        endpoints = [{"interface": "public", "url": self._endpoint}]
        token = {
            "methods": ["password"],
            "expires_at": "2999-01-01T00:00:00Z",
            "user": owner,
            "project": owner,
            "catalog": [{"type": "orchestration", "endpoints": endpoints}],
        }
        return {"token": token}

    def openstack(self, *arguments):
        """Run the client of this Heat's time and return what it prints."""
        command = [self._venv / "bin" / "openstack", "--os-auth-type", "none"]
        command += ["--os-endpoint", self._endpoint, *arguments]
        return _run(command, self.directory)

    def stack(self, name, project=CLIENT_PROJECT):
        identity = self.client.rpc("identify_stack", project, stack_name=name)
        return Stack(self.client, identity)

    def logs(self):
        """Return all that the API and every engine, dead or alive, have logged."""
        return "".join(log.read_text() for log in self.directory.glob("*.log"))


@contextlib.contextmanager
def deployment(heat=harness.HEAT, settings=None):
    """Start MariaDB and RabbitMQ for one Heat. ``settings`` go in its heat.conf."""
    with rabbitmq() as broker, mariadb() as database, contextlib.ExitStack() as cleanup:
        yield Deployment(heat, database, broker, settings or {}, cleanup)
