"""Load a stack into this process, to look at it with no engine running."""

import tempfile
from pathlib import Path
from typing import Any, Optional

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.embedded import engine, host
from tripleo_heat_plugins.embedded.request import Request

STACK_NAME = "overcloud"


def _set_up_heat(settings: host.Settings) -> None:
    quiet: host.Settings = {
        "DEFAULT": {"log_file": "/dev/null"},
        "database": {"connection": "sqlite://"},
    }
    with tempfile.TemporaryDirectory() as directory:
        config_file = Path(directory, "heat.conf")
        engine.write_config(config_file, host.SETTINGS, settings, quiet)
        host.choose_concurrency()
        host.forbid_network()
        host.configure(str(config_file))

    from tripleo_heat_plugins import discovery
    from tripleo_heat_plugins.embedded import database

    database.prepare()
    reason = discovery.inactive_reason()
    if reason:
        raise errors.Error(f"this command needs the drop-in, but {reason}")


def load(request: Request, settings: Optional[host.Settings] = None) -> Any:
    """Return the unsaved root stack, as if the request included native.yaml.

    ``settings`` go on top of TripleO's. Heat can be set up once in a process.
    """
    _set_up_heat(settings or {})

    from heat.common import environment_util
    from heat.engine import environment, stack, template

    from tripleo_heat_plugins.inline import marker

    files, sections = request["files"], request["params"]
    root = template.Template(request["template"], files=files)
    environment_util.merge_environments(
        request["environment_files"], files, sections, root.all_param_schemata(files)
    )
    sections["resource_registry"][marker.NAME] = marker.ON
    root.env = environment.Environment(sections)
    root.validate()
    context = host.context(engine.PROJECT)
    return stack.Stack(context, STACK_NAME, root, strict_validate=False)
