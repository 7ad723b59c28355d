"""Plot the time of a stack create against the number of nodes.

It needs benchmarks/requirements.txt, and the results of 6-nodes, 33-nodes and
node-growth: python benchmarks/plot.py RESULTS.json docs/nodes.svg
"""

import argparse
import json
import re
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

CONTROLLERS = 3
STOCK_RUNS = {6: "6-nodes", 33: "33-nodes"}


def _series(entries):
    growth = entries["node-growth"]["drop-in"]["costs"]
    native = {
        CONTROLLERS + int(re.search(r"\d+", step).group()): cost
        for step, cost in growth.items()
    }
    stock = {
        nodes: entries[name]["stock"]["costs"]["create"]
        for nodes, name in STOCK_RUNS.items()
    }
    return {("stock", "#c0392b"): stock, ("drop-in", "#1f618d"): native}


def _draw(series, setup):
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for (side, colour), costs in series.items():
        wall = [cost["wall_seconds"] for cost in costs.values()]
        cpu = [cost["cpu_seconds"] for cost in costs.values()]
        axes.plot(list(costs), wall, "o-", color=colour, label=f"{side}, wall")
        axes.plot(list(costs), cpu, ".--", color=colour, label=f"{side}, CPU")
    axes.set(xlabel="Nodes", ylabel="Seconds to create the stack", xlim=0, ylim=0)
    axes.set_title(f"TripleO 14.3.0; {setup}", fontsize="medium")
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the runner's --json file")
    parser.add_argument("svg", type=Path)
    options = parser.parse_args()
    entries = json.loads(options.results.read_text())
    try:
        series = _series(entries)
    except KeyError as error:
        parser.error(f"{options.results} has no results for {error}")
    # The same figures then give the same small file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "nodes"}):
        figure = _draw(series, entries["node-growth"]["setup"])
        figure.savefig(options.svg, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
