"""endpoint-map build"""

import argparse
import json
from pathlib import Path
from typing import Any, Dict, Iterator

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.cli import base, files
from tripleo_heat_plugins.domain import endpoint_table, endpoint_template

DEFAULT_NAME = "endpoint_map.yaml"
HEADER = (
    '# Written by "tripleo-heat-plugins endpoint-map build". Edit its data instead.\n'
)
VERSION = "heat_template_version"
MAX_NAMED = 10


class Stale(errors.Error):
    """A template is not what its data gives."""


def _check(path: Path, template: Dict[str, Any], with_version: bool) -> None:
    found = files.read_template(path)
    names = endpoint_template.differences(template, found)
    if VERSION not in found or with_version and found[VERSION] != template[VERSION]:
        names.insert(0, VERSION)
    if len(names) > MAX_NAMED:
        names[MAX_NAMED:] = [f"and {len(names) - MAX_NAMED} more"]
    if names:
        raise Stale(f"{path} is stale; it differs in {', '.join(names)}")


def lines(template: Dict[str, Any]) -> Iterator[str]:
    yield HEADER
    # One at a time, because PyYAML would sort them.
    for section in (VERSION, "description", "parameters"):
        yield files.as_yaml({section: template[section]}) + "\n"
    # JSON of printable text is YAML too, and far quicker to write.
    as_json = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode
    yield f"outputs:\n  {endpoint_template.OUTPUT}:\n    value:\n"
    for name, entry in endpoint_template.entries_of(template).items():
        yield f"      {as_json(name)}:\n"
        for field in sorted(entry):
            yield f"        {field}: {as_json(entry[field])}\n"


class Build(base.QuickCommand):
    """Write the static endpoint map template from endpoint data."""

    def get_parser(self, prog_name: str) -> Any:
        parser = super().get_parser(prog_name)
        parser.add_argument(
            "data",
            metavar="DATA",
            type=Path,
            nargs="+",
            help="a file like endpoint_data.yaml; later ones add to or amend it",
        )
        parser.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            type=Path,
            help=f"the template, or - to print it (default: {DEFAULT_NAME} beside "
            "the first DATA)",
        )
        parser.add_argument(
            "--check",
            action="store_true",
            help="write nothing, and fail if the template is stale",
        )
        parser.add_argument(
            "--template-version",
            metavar="VERSION",
            choices=endpoint_template.VERSIONS,
            help="the heat_template_version, as a name or a date (default: pike "
            "for make_url, 2015-04-30 for list_join)",
        )
        parser.add_argument(
            "--url-style",
            choices=endpoint_table.URL_STYLES,
            help="the function that joins URLs (default: make_url, as from release "
            "8 on; list_join for a version before pike or data with a vip_param)",
        )
        return parser

    def take_action(self, options: argparse.Namespace) -> None:
        template = endpoint_template.write(
            files.read_table(options.data), options.url_style, options.template_version
        )
        output = options.output or options.data[0].with_name(DEFAULT_NAME)
        if options.check:
            _check(output, template, with_version=bool(options.template_version))
        else:
            files.write(output, "".join(lines(template)), options.data)
