"""tripleo-heat-plugins overcloud"""

import argparse
import shlex
import tempfile
from pathlib import Path
from typing import Any

from tripleo_heat_plugins.cli.compare import Comparing
from tripleo_heat_plugins.embedded.request import PathLike
from tripleo_heat_plugins.tripleo import overcloud

_COUNTS = {
    "controllers": (3, "controller nodes"),
    "computes": (3, "compute nodes"),
    "roles": (
        overcloud.DEFAULT_ROLES,
        "roles; each beyond TripleO's five has one node",
    ),
}
_SWITCHES = {
    "tls": "use TripleO's TLS endpoints",
    "ipv6": "use isolated IPv6 networks",
    "custom_role": "add a custom role with one node",
    "extra_config": "add an extra config hook with two deployments for each node",
    "few_services": "run only a few services, for a quick look",
}


class Overcloud(Comparing):
    """Fetch and render a TripleO release, and compare a whole overcloud.

    The nodes are pre-provisioned ones, so no cloud is needed. Stock Heat takes
    several minutes for the default six.
    """

    def get_parser(self, prog_name: str) -> Any:
        parser = super().get_parser(prog_name)
        parser.add_argument(
            "--release",
            default=overcloud.DEFAULT_VERSION,
            help="the version of tripleo-heat-templates (default: %(default)s)",
        )
        for name, (default, text) in _COUNTS.items():
            parser.add_argument(
                f"--{name}",
                type=int,
                default=default,
                metavar="N",
                help=f"the number of {text} (default: {default})",
            )
        for name, text in _SWITCHES.items():
            parser.add_argument(
                "--" + name.replace("_", "-"), action="store_true", help=text
            )
        parser.add_argument(
            "--write-site",
            type=Path,
            metavar="DIR",
            help="only write the site's files into a new or empty DIR, and print "
            "the arguments that name them",
        )
        return parser

    def _site(self, directory: PathLike, options: argparse.Namespace) -> overcloud.Site:
        print(
            f"preparing tripleo-heat-templates {options.release}", file=self.app.stderr
        )
        choices = {name: getattr(options, name) for name in (*_COUNTS, *_SWITCHES)}
        return overcloud.site(directory, options.release, **choices)

    def _write_site(self, directory: Path, options: argparse.Namespace) -> None:
        if directory.exists() and (directory.is_file() or any(directory.iterdir())):
            raise overcloud.SiteError(f"{directory} is not an empty directory")
        template, environments = self._site(directory, options)
        files = [template, *environments, *options.environments]
        print(
            " -e ".join(shlex.quote(str(path)) for path in files), file=self.app.stdout
        )

    def take_action(self, parsed_args: argparse.Namespace) -> int:
        if parsed_args.write_site:
            self._write_site(parsed_args.write_site, parsed_args)
            return 0
        with tempfile.TemporaryDirectory(prefix="tripleo-heat-plugins-") as directory:
            template, environments = self._site(directory, parsed_args)
            return self.compare(template, environments, parsed_args)
