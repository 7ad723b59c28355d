"""The child process: runs heat-engine and answers one JSON request a line."""

import argparse
import json
import os
import resource
import select
import sys
import time
import traceback
from typing import Any, Dict, List

from tripleo_heat_plugins.embedded import host


class Server:
    """Each public method is a request that the parent can make."""

    def __init__(self, run_engine: bool) -> None:
        from heat.engine import service
        from heat.rpc import api, client

        from tripleo_heat_plugins.embedded import database, transport

        self._database = database
        transport.pass_through_json()
        if run_engine:
            # As in heat-engine, plugins load before the database is first used.
            self._engine = service.EngineService("embedded", api.ENGINE_TOPIC)
        database.prepare()
        if run_engine:
            self._engine.start()
            self._engine.service_manage_report()
        self._client = client.EngineClient()

    def rpc(self, method: str, project: str, arguments: Dict[str, Any]) -> Any:
        return getattr(self._client, method)(host.context(project), **arguments)

    def status(self, stack_id: str) -> List[str]:
        """Return action, status and reason, far more cheaply than show_stack."""
        from heat.objects import stack

        return list(stack.Stack.get_status(host.context("any"), stack_id)[:3])

    def query(self, statement: str) -> List[List[Any]]:
        return self._database.query(statement)

    def counts(self) -> Dict[str, int]:
        return self._database.counts()

    def stored_bytes(self) -> int:
        return self._database.stored_bytes()

    def process(self) -> Dict[str, float]:
        return {
            "cpu_seconds": time.process_time(),
            "peak_bytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024,
        }


def _answer(server: Server, line: str) -> Dict[str, Any]:
    request = json.loads(line)
    try:
        return {"result": getattr(server, request["call"])(**request["arguments"])}
    except Exception as error:
        # A remote error's text ends in the engine's traceback.
        message = str(error).partition("\nTraceback (most recent call last)")[0]
        kind = type(error).__name__.replace("_Remote", "")
        return {"error": message, "kind": kind}


def _serve() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("config_file")
    parser.add_argument("--without-plugin", action="store_true")
    parser.add_argument("--without-engine", action="store_true")
    options = parser.parse_args()

    replies, sys.stdout = sys.stdout, sys.stderr
    host.choose_concurrency()
    host.forbid_network()
    if options.without_plugin:
        host.hide_plugin()
    host.configure(options.config_file)
    host.protect_yaql_parser()
    server = Server(run_engine=not options.without_engine)
    while True:
        # Under eventlet this lets the engine run; a plain read would not.
        select.select([sys.stdin], [], [])
        line = sys.stdin.readline()
        if not line:
            return
        print(json.dumps(_answer(server, line), default=str), file=replies, flush=True)


if __name__ == "__main__":
    # Heat's threads would keep the process alive after a normal exit.
    try:
        _serve()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
