"""Set Heat up in this process: concurrency model, options and request context."""

import importlib
import ipaddress
import logging
import socket
import sys
import threading
from typing import Any, Dict, Mapping

Settings = Mapping[str, Mapping[str, Any]]

# Stock Heat needs hours for a large overcloud.
ACTION_SECONDS = 24 * 3600

# What TripleO gives the throwaway Heat that it starts for each deploy.
SETTINGS: Settings = {
    "DEFAULT": {
        "transport_url": "fake://",
        "deferred_auth_method": "password",
        "keystone_backend": "heat.engine.clients.os.keystone."
        "fake_keystoneclient.FakeKeystoneClient",
        "default_deployment_signal_transport": "HEAT_SIGNAL",
        "max_nested_stack_depth": 10,
        "max_resources_per_stack": -1,
        "max_stacks_per_tenant": 100000,
        "max_template_size": 5242880,
        "rpc_response_timeout": 1800,
        "stack_action_timeout": ACTION_SECONDS,
        "plugin_dirs": "",
        "environment_dir": "/dev/null",
    },
    "yaql": {"limit_iterators": 10000, "memory_quota": 900000},
}

# Heat puts these into values that it computes. Nothing connects to them.
_AUTH_URL = "http://127.0.0.1:5000/v3"
_HEAT_URL = "http://127.0.0.1:8004/v1/"


def choose_concurrency() -> None:
    """Do what this Heat's own heat-engine does first: threads or eventlet."""
    logging.getLogger("oslo_service").setLevel(logging.WARNING)
    importlib.import_module("heat.cmd.engine")


def hide_plugin() -> None:
    """Make Heat start as if this package were not installed."""
    sys.modules["tripleo_heat_plugins.hook"] = None  # type: ignore[assignment]


def protect_yaql_parser() -> None:
    """Stock's threads share one parser, and now and then garble an expression."""
    from heat.engine.hot import functions

    parse, lock = functions.Yaql._parse, threading.Lock()

    def parse_alone(self: Any, expression: Any) -> Any:
        with lock:
            return parse(self, expression)

    functions.Yaql._parse = parse_alone


def forbid_network() -> None:
    """Refuse to look up any host but this one."""
    look_up = socket.getaddrinfo

    def loopback_only(host: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            allowed = host == "localhost" or ipaddress.ip_address(host).is_loopback
        except ValueError:
            allowed = False
        if not allowed:
            raise OSError(f"the embedded engine does not contact {host}")
        return look_up(host, *args, **kwargs)

    socket.getaddrinfo = loopback_only


def configure(config_file: str) -> None:
    from heat.common import messaging
    from oslo_config import cfg
    from oslo_log import log

    importlib.import_module("heat.common.config")
    log.register_options(cfg.CONF)
    cfg.CONF(
        [],
        project="heat",
        default_config_files=[config_file],
        default_config_dirs=[],
        use_env=False,  # OS_DATABASE__CONNECTION could name a real database.
    )
    log.setup(cfg.CONF, "heat-engine")
    # oslo.log's hook would send a fatal error to the log file only.
    sys.excepthook = sys.__excepthook__
    messaging.setup()


def context(project: str) -> Any:
    """Return a request context whose catalog holds Heat and nothing else."""
    from heat.common import context as heat_context

    endpoints = [
        {"interface": interface, "url": _HEAT_URL + project}
        for interface in ("public", "internal", "admin")
    ]
    domain = {"id": "default", "name": "Default"}
    token: Dict[str, Any] = {
        "methods": ["password"],
        "expires_at": "2999-01-01T00:00:00Z",
        "user": {"id": "operator", "name": "operator", "domain": domain},
        "project": {"id": project, "name": project, "domain": domain},
        "catalog": [{"type": "orchestration", "name": "heat", "endpoints": endpoints}],
    }
    return heat_context.RequestContext.from_dict(
        {
            "username": "operator",
            "user_id": "operator",
            "password": "unused",
            "project_id": project,
            "project_name": project,
            "roles": ["member", "reader"],
            "is_admin": False,
            "auth_url": _AUTH_URL,
            "auth_token": "unused",
            "auth_token_info": {"token": token},
        }
    )
