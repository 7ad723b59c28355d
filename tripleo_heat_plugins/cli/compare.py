"""tripleo-heat-plugins compare"""

import argparse
import signal
from pathlib import Path
from typing import Any, List, Sequence

from cliff import command

from tripleo_heat_plugins import paths
from tripleo_heat_plugins.cli import arguments
from tripleo_heat_plugins.cli.progress import Progress
from tripleo_heat_plugins.comparison import differences, results
from tripleo_heat_plugins.comparison.sides import NATIVE, STOCK, Comparison, Side
from tripleo_heat_plugins.tripleo import overcloud

EXAMPLE = paths.EXAMPLES / "compare"


def _table(stock: Side, native: Side) -> List[str]:
    rows = (
        ("Stacks", ",", stock.footprint.stacks, native.footprint.stacks),
        ("Resources", ",", stock.footprint.resources, native.footprint.resources),
        ("Wall seconds", ".2f", stock.cost.wall_seconds, native.cost.wall_seconds),
        ("CPU seconds", ".2f", stock.cost.cpu_seconds, native.cost.cpu_seconds),
        (
            "Stored bytes",
            ",",
            stock.footprint.stored_bytes,
            native.footprint.stored_bytes,
        ),
    )
    lines = [f"{'':12} {STOCK:>13} {NATIVE:>13} {'ratio':>8}"]
    for title, style, before, after in rows:
        ratio = f"{before / after:.1f}x" if after else "-"
        lines.append(f"{title:12} {before:>13{style}} {after:>13{style}} {ratio:>8}")
    return lines + ["One engine worker on SQLite; CPU time is the engine's."]


def _verdicts(stock: Side, found: List[differences.Difference]) -> List[str]:
    totals = {
        results.OUTPUTS: len(stock.results[results.OUTPUTS]),
        results.CONFIGS: sum(map(len, stock.results[results.CONFIGS].values())),
    }
    lines = [
        f"{section.capitalize()}: DIFFERENT"
        if any(difference.path[0] == section for difference in found)
        else f"{section.capitalize()}: identical ({total}, generated ids aside)"
        for section, total in totals.items()
    ]
    failed = results.failed_outputs(stock.results)
    if failed:
        lines.append(f"Stock Heat could not resolve these outputs: {', '.join(failed)}")
    return lines


class Comparing(command.Command):
    """What the commands that end in a comparison share."""

    def get_parser(self, prog_name: str) -> Any:
        parser = super().get_parser(prog_name)
        arguments.add_environments(parser)
        parser.add_argument(
            "--stack-name",
            default=overcloud.NAME,
            help="the name of the stack on both sides (default: %(default)s)",
        )
        parser.add_argument(
            "--show-passwords",
            action="store_true",
            help="do not mask passwords in differences and errors",
        )
        return parser

    def run(self, parsed_args: argparse.Namespace) -> Any:
        # These must clean up as Ctrl-C does.
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
        return super().run(parsed_args)

    def compare(
        self, template: Path, environments: Sequence[Path], options: argparse.Namespace
    ) -> int:
        progress = Progress(self.app.stderr)
        comparison = Comparison(
            template,
            [*environments, *options.environments],
            options.stack_name,
            options.show_passwords,
            progress.update,
        )
        sides = []
        for side in (STOCK, NATIVE):
            progress.start(f"{side}: starting heat-engine and creating the stack")
            try:
                sides.append(comparison.run(side))
            finally:
                progress.clear()
        stock, native = sides
        found = list(differences.find(stock.results, native.results))
        lines = [*_table(stock, native), "", *_verdicts(stock, found)]
        if found:
            lines += ["", f"- {STOCK}, + {NATIVE}", *comparison.describe(found)]
        print("\n".join(lines), file=self.app.stdout)
        return 1 if found else 0


class Compare(Comparing):
    """Create a stack on stock Heat and with the drop-in, and compare the two.

    Each side runs on its own embedded heat-engine, which contacts no cloud.
    The exit status is 0 only if outputs and software configs are identical.
    """

    def get_parser(self, prog_name: str) -> Any:
        parser = super().get_parser(prog_name)
        arguments.add_template(
            parser, optional=True, help="the root template (default: a small example)"
        )
        return parser

    def take_action(self, parsed_args: argparse.Namespace) -> int:
        if parsed_args.template:
            return self.compare(parsed_args.template, [], parsed_args)
        return self.compare(
            EXAMPLE / "site.yaml", [EXAMPLE / "registry.yaml"], parsed_args
        )
