"""Run tripleo-common's own config-download against an embedded engine."""

import importlib
import re
import subprocess
import sys
from types import SimpleNamespace

from tripleo_heat_plugins.comparison.generated import read_generated
from tripleo_heat_plugins.comparison.labels import Labeller
from tripleo_heat_plugins.tripleo import releases

# The last tripleo-common of each release's series.
TRIPLEO_COMMON = {"11.6.0": "11.7.0", "14.3.0": "15.4.0", "18.0.0": "18.0.0"}
# All that utils/config.py imports beyond what Heat brings.
IMPORTS = [
    "GitPython==3.1.43",
    "gitdb==4.0.11",
    "smmap==5.0.1",
    "eventlet==0.40.3",
    "greenlet==3.2.4",
    "dnspython==2.7.0",
]


def _config_class(release):
    version = TRIPLEO_COMMON[release]

    def install(scratch):
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        packages = [f"tripleo-common=={version}", *IMPORTS]
        subprocess.run([*pip, "--target", scratch / "site", *packages], check=True)
        return scratch / "site"

    directory = str(releases.cached(f"tripleo-common-{version}", install))
    if directory not in sys.path:
        sys.path.append(directory)
    module = importlib.import_module("tripleo_common.utils.config")
    assert module.__file__.startswith(directory), "one version to a process"
    return module.Config


class _Record(SimpleNamespace):
    def to_dict(self):
        return vars(self)


def _heat_client(stack):
    """The heatclient calls that config-download makes, sent on as heat-api does."""

    def rpc(method, **arguments):
        return stack.engine.rpc(method, stack.identity["tenant"], **arguments)

    def get_stack(name):
        (shown,) = rpc(
            "show_stack", stack_identity=rpc("identify_stack", stack_name=name)
        )
        return _Record(**shown)

    def list_resources(name, **options):
        identity = rpc("identify_stack", stack_name=name)
        found = rpc("list_stack_resources", stack_identity=identity, **options)
        return [_Record(**resource) for resource in found]

    def get_resource(name, resource_name):
        identity = rpc("identify_stack", stack_name=name)
        return _Record(
            **rpc(
                "describe_stack_resource",
                stack_identity=identity,
                resource_name=resource_name,
            )
        )

    def get_deployment(uuid):
        return _Record(**rpc("show_software_deployment", deployment_id=uuid))

    def get_config(uuid):
        return _Record(**rpc("show_software_config", config_id=uuid))

    return SimpleNamespace(
        stacks=SimpleNamespace(get=get_stack),
        resources=SimpleNamespace(list=list_resources, get=get_resource),
        software_deployments=SimpleNamespace(get=get_deployment),
        software_configs=SimpleNamespace(get=get_config),
    )


def files(stack, request, release, directory):
    """Return {path: text} of what it writes, with ids and times made comparable."""
    config = _config_class(release)(_heat_client(stack))
    config.download_config(stack.identity["stack_name"], str(directory))
    written = {
        str(path.relative_to(directory)): re.sub(
            r'(?m)^  creation_time: ".*"$', "  creation_time:", path.read_text()
        )
        for path in directory.rglob("*")
        if path.is_file() and ".git" not in path.parts
    }
    return Labeller(read_generated(stack.engine, request)).label(written, "files")
