"""endpoint-map import"""

import argparse
import logging
from pathlib import Path
from typing import Any, Dict, List

from tripleo_heat_plugins.cli import arguments, base, files
from tripleo_heat_plugins.domain import (
    endpoint_data,
    endpoint_template,
    endpoint_urls,
    environment_file,
)
from tripleo_heat_plugins.domain.endpoint_table import ENDPOINT_MAP, EndpointError

LOG = logging.getLogger(__name__)


def _build_options(template: Dict[str, Any], style: str) -> str:
    version = template.get("heat_template_version")
    known = version in endpoint_template.VERSIONS
    return f"--url-style {style}" + (f" --template-version {version}" if known else "")


def _lost_parameters(
    template: Dict[str, Any], data: Dict[str, Any], also_records: bool
) -> List[str]:
    """Name the parameters that a build from the data would not give back."""
    rebuilt = endpoint_template.write(endpoint_data.read([("the data", data)]))
    names = endpoint_template.differences(
        {"parameters": rebuilt["parameters"]},
        {"parameters": template.get("parameters")},
    )
    return [
        name for name in names if also_records or name != f"parameter {ENDPOINT_MAP}"
    ]


class Import(base.QuickCommand):
    """Recover endpoint data from an endpoint map template.

    From release 15 on the template has no ports. They are in the registry
    file: name it with -e to have them in the data.
    """

    def get_parser(self, prog_name: str) -> Any:
        parser = super().get_parser(prog_name)
        arguments.add_template(parser, help="a template like endpoint_map.yaml")
        arguments.add_environments(parser)
        parser.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            type=Path,
            default=files.STANDARD_OUTPUT,
            help="where to write the data (default: print it)",
        )
        return parser

    def take_action(self, options: argparse.Namespace) -> int:
        template = files.read_template(options.template)
        table, style, misfits = endpoint_template.read(template, str(options.template))
        defaults = environment_file.merged(
            map(files.read_environment, options.environments), "parameter_defaults"
        )
        if ENDPOINT_MAP in defaults:
            records = endpoint_urls.json_map(defaults, ENDPOINT_MAP)
            table = table._replace(defaults=records)

        data, left_out = endpoint_data.write(table)
        misfits.update(left_out)
        for name, reason in sorted(misfits.items()):
            LOG.error("%s: %s is left out: %s", options.template, name, reason)
        if len(left_out) == len(table.endpoints):
            raise EndpointError(f"{options.template}: no entry is left")
        # An entry that is left out takes its default along.
        lost = _lost_parameters(
            template, data, also_records=not misfits and ENDPOINT_MAP not in defaults
        )
        for name in lost:
            LOG.error("%s: the data does not reproduce %s", options.template, name)

        header = f"# For endpoint-map build {_build_options(template, style)}\n"
        inputs = [options.template, *options.environments]
        files.write(options.output, header + files.as_yaml(data), inputs)
        return 1 if misfits or lost else 0
