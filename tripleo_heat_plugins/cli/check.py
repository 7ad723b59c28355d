"""check"""

import argparse
from typing import Any

from tripleo_heat_plugins.cli import arguments, base


class Check(base.QuickCommand):
    """Find endpoint and deployment mistakes before a deploy.

    It creates nothing. The status is 1 if it finds any.
    """

    def get_parser(self, prog_name: str) -> Any:
        parser = super().get_parser(prog_name)
        arguments.add_template(parser)
        arguments.add_environments(parser)
        return parser

    def take_action(self, options: argparse.Namespace) -> int:
        from tripleo_heat_plugins.embedded import offline, request

        gathered = request.gather(options.template, options.environments)
        root = offline.load(gathered)

        # These import Heat, which has to be set up first.
        from tripleo_heat_plugins.checks import deployments, endpoints, findings, tree

        nodes = tree.nodes_of(root, str(options.template.absolute()))
        found = {
            *endpoints.check(root, nodes, findings.Environments(gathered)),
            *deployments.check(nodes),
        }
        for finding in sorted(found):
            print(finding, file=self.app.stdout)
        if not found:
            print("No problem found.", file=self.app.stdout)
        return 1 if found else 0
