"""Arguments that several commands share."""

import argparse
from pathlib import Path


def add_template(
    parser: argparse.ArgumentParser,
    optional: bool = False,
    help: str = "the stack's root template",
) -> None:
    """Add ``template``: a Path, or None if it is optional and left out."""
    parser.add_argument(
        "template",
        metavar="TEMPLATE",
        type=Path,
        nargs="?" if optional else None,
        help=help,
    )


def add_environments(parser: argparse.ArgumentParser) -> None:
    """Add ``environments``: a list of Paths, in the order given."""
    parser.add_argument(
        "-e",
        "--environment",
        dest="environments",
        metavar="ENV",
        type=Path,
        action="append",
        default=[],
        help="an environment file; repeat for several, of which later ones win",
    )
