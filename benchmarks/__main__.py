"""Measure stock Heat against the drop-in, and check that their results agree.

Run nothing else meanwhile. CPU time is that of the engines, not the database's.
"""

import argparse
import json
import os
import sys
import tempfile
import traceback
from pathlib import Path

from benchmarks import report
from benchmarks.catalogue import BENCHMARKS
from benchmarks.trial import Trial
from tripleo_heat_plugins.comparison import differences
from tripleo_heat_plugins.comparison.sides import NATIVE, STOCK
from tripleo_heat_plugins.tripleo import releases


def _parse_arguments():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="\n".join(f"{name:22}{b.title}" for name, b in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", metavar="NAME", nargs="+", choices=BENCHMARKS)
    parser.add_argument(
        "--json", type=Path, metavar="FILE", help="add each result to FILE as it ends"
    )
    stock = parser.add_mutually_exclusive_group()
    stock.add_argument("--native-only", action="store_true", help="leave stock out")
    stock.add_argument(
        "--reuse-stock",
        action="store_true",
        help="take stock's side from this machine's last run of it, if there was one",
    )
    return parser.parse_args()


def _save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_text(json.dumps(content, indent=1) + "\n")
    draft.replace(path)


def _run_side(benchmark, side, directory):
    trial = Trial(side, benchmark.setup, directory)
    benchmark.run(trial)
    return trial.record


def _run(name, options):
    benchmark = BENCHMARKS[name]
    entry = {
        "title": benchmark.title,
        "setup": str(benchmark.setup),
        "cores": os.cpu_count(),
    }
    with tempfile.TemporaryDirectory(prefix="benchmark-") as scratch:
        # Native goes first: if it fails, no long stock run is wasted.
        entry[NATIVE] = _run_side(benchmark, NATIVE, Path(scratch))
        native_results = entry[NATIVE].pop("results")
        if options.native_only or not benchmark.with_stock:
            return entry
        saved = releases.cache_directory() / "benchmarks" / f"{name}.json"
        entry["stock_reused"] = options.reuse_stock and saved.exists()
        if not entry["stock_reused"]:
            _save(saved, _run_side(benchmark, STOCK, Path(scratch)))
    entry[STOCK] = json.loads(saved.read_text())
    found = list(differences.find(entry[STOCK].pop("results"), native_results))
    # The only passwords here are placeholders.
    entry["differences"] = differences.describe(found, mask=str)
    return entry


def main():
    options = _parse_arguments()
    kept = options.json and options.json.exists()
    entries = json.loads(options.json.read_text()) if kept else {}
    status = 0
    for name in options.names:
        print(name, file=sys.stderr)
        try:
            entries[name] = entry = _run(name, options)
        except Exception:
            # The others take long, and are still worth having.
            traceback.print_exc()
            status = 1
            continue
        if options.json:
            _save(options.json, entries)
        print(report.markdown(name, entry), flush=True)
        if entry.get("differences"):
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
