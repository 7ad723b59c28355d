"""Start an embedded heat-engine and work with its stacks."""

import configparser
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Dict, List, NamedTuple, Optional

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.embedded import host
from tripleo_heat_plugins.embedded.request import Request

PROJECT = "site"

Progress = Optional[Callable[[], None]]


class EngineStopped(errors.Error):
    """The child process ended by itself."""


class Refused(errors.Error):
    """Heat answered a request with an error."""

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message)
        self.kind = kind


class StackFailed(errors.Error):
    """An action on a stack did not complete."""


class Status(NamedTuple):
    action: str
    status: str
    reason: str


class OutputError(NamedTuple):
    """Stands for the value of an output that Heat could not resolve."""

    message: str


def write_config(path: Path, *layers: host.Settings) -> None:
    """Write a heat.conf; later layers win."""
    # oslo.config has no section that the others inherit from.
    config = configparser.ConfigParser(interpolation=None, default_section="")
    for layer in layers:
        config.read_dict(layer)
    with path.open("w") as stream:
        config.write(stream)


class Engine:
    """A heat-engine with its own SQLite database, unless settings name another.

    ``python`` is an interpreter that has Heat and this package. With
    ``run_engine=False`` the child only talks to engines that run elsewhere.
    """

    def __init__(
        self,
        settings: Optional[host.Settings] = None,
        plugin: bool = True,
        python: str = sys.executable,
        run_engine: bool = True,
    ) -> None:
        self._python = python
        self._run_engine = run_engine
        self._settings = settings or {}
        self._directory = tempfile.TemporaryDirectory(prefix="tripleo-heat-plugins-")
        self.directory = Path(self._directory.name)
        self.log = self.directory / "heat-engine.log"
        self._start(plugin, {})

    def _start(self, plugin: bool, settings: host.Settings) -> None:
        config_file = self.directory / "heat.conf"
        local: host.Settings = {
            "DEFAULT": {"log_file": self.log},
            "database": {
                "connection": f"sqlite:///{self.directory}/heat.db?timeout=600",
                "sqlite_synchronous": False,
            },
        }
        write_config(config_file, host.SETTINGS, local, self._settings, settings)
        command = [self._python, "-m", __package__ + ".server", str(config_file)]
        command += [] if plugin else ["--without-plugin"]
        command += [] if self._run_engine else ["--without-engine"]
        with (self.directory / "stderr").open("w") as stderr:
            # Its own session: Ctrl-C reaches only us, and we end it.
            self.child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                cwd=str(self.directory),
                universal_newlines=True,
                start_new_session=True,
            )

    def _stop(self) -> None:
        self.child.kill()
        self.child.communicate()

    def restart(
        self, plugin: bool = True, settings: Optional[host.Settings] = None
    ) -> None:
        """Kill the engine and start another on the same database."""
        self._stop()
        self._start(plugin, settings or {})

    def close(self) -> None:
        self._stop()
        self._directory.cleanup()

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def ask(self, call: str, **arguments: Any) -> Any:
        """Call a method of ``server.Server``."""
        assert self.child.stdin and self.child.stdout
        try:
            request = json.dumps({"call": call, "arguments": arguments})
            print(request, file=self.child.stdin, flush=True)
            reply = json.loads(self.child.stdout.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            last_lines = (self.directory / "stderr").read_text().splitlines()[-1:]
            raise EngineStopped("heat-engine stopped: " + "".join(last_lines)) from None
        if "error" in reply:
            raise Refused(reply["error"], reply["kind"])
        return reply["result"]

    def rpc(self, method: str, project: str = PROJECT, **arguments: Any) -> Any:
        """Call a method of Heat's ``EngineClient``."""
        return self.ask("rpc", method=method, project=project, arguments=arguments)

    def validate(self, request: Request, show_nested: bool = False) -> Dict[str, Any]:
        return self.rpc("validate_template", show_nested=show_nested, **request)

    def start_create(
        self, name: str, request: Request, project: str = PROJECT, **args: Any
    ) -> "Stack":
        identity = self.rpc(
            "create_stack", project, stack_name=name, args=args, **request
        )
        return Stack(self, identity)

    def create(self, name: str, request: Request, **args: Any) -> "Stack":
        stack = self.start_create(name, request, **args)
        stack.complete()
        return stack


class Stack:
    def __init__(self, engine: Engine, identity: Dict[str, str]) -> None:
        self.engine = engine
        self.identity = identity
        self.id = identity["stack_id"]

    def rpc(self, method: str, **arguments: Any) -> Any:
        project = self.identity["tenant"]
        return self.engine.rpc(
            method, project, stack_identity=self.identity, **arguments
        )

    def status(self) -> Status:
        return Status(*self.engine.ask("status", stack_id=self.id))

    def wait(
        self, progress: Progress = None, timeout: float = host.ACTION_SECONDS
    ) -> Status:
        """Wait for the current action to end, however it ends."""
        started = time.monotonic()
        while True:
            status = self.status()
            waited = time.monotonic() - started
            if status.status != "IN_PROGRESS":
                return status
            if waited > timeout:
                raise StackFailed(f"{status.action} timed out after {timeout} s")
            if progress:
                progress()
            # Polling costs the engine CPU time; this keeps it within 2% of the wait.
            time.sleep(min(max(waited / 50, 0.02), 1))

    def complete(
        self, progress: Progress = None, timeout: float = host.ACTION_SECONDS
    ) -> None:
        status = self.wait(progress, timeout)
        if status.status != "COMPLETE":
            raise StackFailed(f"{status.action} failed: {status.reason}")

    def start_update(self, request: Request, **args: Any) -> None:
        """``args`` are Heat's: existing, disable_rollback, timeout_mins..."""
        self._await_clean_up()
        self.rpc("update_stack", args=args, **request)

    def _await_clean_up(self) -> None:
        """Heat silently drops an update that overlaps its clean-up after a failure."""
        unfinished = (
            f"SELECT id FROM stack WHERE id = '{self.id}' "
            "AND status = 'FAILED' AND current_traversal != ''"
        )
        deadline = time.monotonic() + 3  # Not every failure has a clean-up.
        while time.monotonic() < deadline:
            if not self.engine.ask("query", statement=unfinished):
                return
            time.sleep(0.05)

    def update(self, request: Request, **args: Any) -> None:
        self.start_update(request, **args)
        self.complete()

    def delete(self) -> None:
        self.rpc("delete_stack", cast=False)
        self.complete()

    def outputs(self) -> Dict[str, Any]:
        return {
            output["output_key"]: OutputError(output["output_error"])
            if "output_error" in output
            else output["output_value"]
            for output in self.rpc("show_stack")[0]["outputs"]
        }

    def resources(self, nested_depth: int = 0) -> List[Dict[str, Any]]:
        return self.rpc("list_stack_resources", nested_depth=nested_depth)
