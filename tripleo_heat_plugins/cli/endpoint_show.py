"""endpoint-map show"""

import argparse
import logging
import urllib.parse
from pathlib import Path
from typing import Any, Dict, List, Optional, Sequence, Tuple

from cliff import lister

from tripleo_heat_plugins.cli import arguments, base, files
from tripleo_heat_plugins.domain import (
    endpoint_data,
    endpoint_faults,
    endpoint_site,
    endpoint_template,
    endpoint_urls,
    environment_file,
)
from tripleo_heat_plugins.domain.endpoint_table import (
    DATA,
    MAKE_URL,
    OVERRIDE,
    EndpointError,
    Table,
)
from tripleo_heat_plugins.domain.environment_file import Environment
from tripleo_heat_plugins.domain.lookup import at

LOG = logging.getLogger(__name__)

MAP_TYPE = "OS::TripleO::EndpointMap"
NETWORKS_TYPE = "OS::TripleO::ServiceNetMap"
FIELDS = ("uri", "protocol", "host", "port")


def _registered_files(
    paths: Sequence[Path], environments: Sequence[Environment]
) -> Dict[str, Path]:
    """Return the template of each type that ends in one, through any aliases."""
    targets: Dict[str, Any] = {}
    for path, environment in zip(paths, environments):
        for name, target in environment.get("resource_registry", {}).items():
            if isinstance(target, str) and "::" not in target:
                url = urllib.parse.urlparse(target)
                if url.scheme not in ("", "file"):
                    raise files.FileError(
                        f"{path}: {name} is not a local file, and nothing is downloaded"
                    )
                target = path.parent / urllib.parse.unquote(url.path)
            targets[name] = target

    def follow(name: Any) -> Optional[Path]:
        for _ in targets:  # Aliases may form a loop.
            name = targets.get(name) if isinstance(name, str) else name
        return name if isinstance(name, Path) else None

    found = {name: follow(name) for name in targets}
    return {name: path for name, path in found.items() if path}


def _site(settings: Dict[str, Any], registered: Dict[str, Path]) -> endpoint_site.Site:
    networks = registered.get(NETWORKS_TYPE)
    return endpoint_site.Site(
        settings,
        files.read_template(networks) if networks else {},
        {name: path.name for name, path in registered.items()},
    )


def _table(
    data: List[Path], template: Optional[Path], settings: Dict[str, Any]
) -> Tuple[Table, str]:
    if data:
        return files.read_table(data), MAKE_URL
    if template:
        found = endpoint_template.read(files.read_template(template), str(template))
        for name, reason in sorted(found.misfits.items()):
            LOG.warning("%s: %s is not shown: %s", template, name, reason)
        return found.table, found.style
    if DATA in settings:
        return endpoint_data.read_value(settings[DATA], DATA), MAKE_URL
    raise EndpointError(
        "there is no endpoint table: give --data, --template, or an environment "
        f"that maps {MAP_TYPE} to a template or sets {DATA}"
    )


class Show(base.QuickCommand, lister.Lister):
    """Print the endpoints that a site will get, with no engine.

    Give the environments of the deployment, with the release's
    overcloud-resource-registry-puppet.yaml first.
    """

    def get_parser(self, prog_name: str) -> Any:
        parser = super().get_parser(prog_name)
        arguments.add_environments(parser)
        table = parser.add_mutually_exclusive_group()
        table.add_argument(
            "--data",
            metavar="DATA",
            type=Path,
            action="append",
            default=[],
            help="take the table from this endpoint data; can be repeated",
        )
        table.add_argument(
            "--template",
            type=Path,
            help="take the table from this endpoint map template",
        )
        return parser

    def take_action(self, options: argparse.Namespace) -> Any:
        environments = [files.read_environment(path) for path in options.environments]
        registered = _registered_files(options.environments, environments)
        settings = {
            **environment_file.merged(environments, "parameter_defaults"),
            **environment_file.merged(environments, "parameters"),
        }
        template = options.template or registered.get(MAP_TYPE)
        table, style = _table(options.data, template, settings)
        inputs, placeholders = endpoint_site.infer(table, _site(settings, registered))
        entries = endpoint_urls.compute(table, inputs, style)
        entries.update(endpoint_urls.json_map(settings, OVERRIDE))

        hosts = " ".join(str(at(entry, "host")) for entry in entries.values())
        unset = [word for word in placeholders if word in hosts]
        if unset:
            LOG.warning("no environment sets these: %s", ", ".join(unset))
        empty = endpoint_faults.without_host(entries)
        if empty:
            LOG.warning("%s", endpoint_faults.describe_empty(empty))
        return ("name", *FIELDS), [
            (name, *(at(entries[name], field) for field in FIELDS))
            for name in sorted(entries, key=str)
        ]
