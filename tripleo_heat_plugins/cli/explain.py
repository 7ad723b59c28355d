"""explain"""

import argparse
import json
from typing import Any, Dict, Iterator, List

from tripleo_heat_plugins.cli import arguments, base

Entry = Dict[str, Any]

_REAL_KEYSTONE = "heat.engine.clients.os.keystone.heat_keystoneclient.KsClientWrapper"


def _entries(branches: List[Any]) -> List[Entry]:
    return [
        {
            "name": branch.resource.name,
            "type": branch.resource.type(),
            "inlined": branch.reason is None,
            "reason": branch.reason,
            "stock": {"stacks": branch.stacks, "resources": branch.resources},
            "children": _entries(branch.branches),
        }
        for branch in sorted(branches, key=lambda b: _natural(b.resource.name))
    ]


def _natural(name: str) -> str:
    return name.zfill(10) if name.isdigit() else name


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _lines(entries: List[Entry], indent: str = "") -> Iterator[str]:
    for position, entry in enumerate(entries, 1):
        is_last = position == len(entries)
        stock = entry["stock"]
        verdict = (
            f"inlined, {_count(stock['stacks'], 'stack')} and "
            f"{_count(stock['resources'], 'resource')}"
            if entry["inlined"]
            else f"stays, {entry['reason']}"
        )
        yield f"{indent}{'`-- ' if is_last else '|-- '}{entry['name']}: {verdict}"
        yield from _lines(entry["children"], indent + ("    " if is_last else "|   "))


class Explain(base.QuickCommand):
    """Show which nested stacks native.yaml inlines, and why the others stay.

    It creates nothing, and describes a new stack.
    """

    def get_parser(self, prog_name: str) -> Any:
        parser = super().get_parser(prog_name)
        arguments.add_template(parser)
        arguments.add_environments(parser)
        parser.add_argument("-f", "--format", choices=("tree", "json"), default="tree")
        parser.add_argument(
            "--keystone",
            action="store_true",
            help="assume a Heat with a real Keystone, not TripleO's ephemeral one",
        )
        return parser

    def take_action(self, options: argparse.Namespace) -> None:
        from tripleo_heat_plugins.embedded import offline, request

        settings = {"keystone_backend": _REAL_KEYSTONE} if options.keystone else {}
        gathered = request.gather(options.template, options.environments)
        root = offline.load(gathered, {"DEFAULT": settings})

        # This imports Heat, which has to be set up first.
        from tripleo_heat_plugins.inline import survey

        branches = survey.survey(root)
        entries, totals = _entries(branches), survey.totals(root, branches)
        if options.format == "json":
            lines = [json.dumps({"totals": totals, "tree": entries}, indent=2)]
        else:
            lines = [options.template.name, *_lines(entries), ""]
            lines += [
                f"{side + ':':7} {_count(total['stacks'], 'stack')}, "
                f"{_count(total['resources'], 'resource')}"
                for side, total in totals.items()
            ]
        print("\n".join(lines), file=self.app.stdout)
