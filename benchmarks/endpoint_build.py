"""Time "endpoint-map build" against TripleO's build_endpoint_map.py.

Both run as whole processes under this Python, in turn, on the same data.
Run it with the Python that has this package installed:

    .venvs/heat27/bin/python benchmarks/endpoint_build.py
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tripleo_heat_plugins.tripleo import releases

TARGET = 2


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*arguments):
    """Return the wall and CPU seconds of one Python process."""
    wall, cpu = time.perf_counter(), children_cpu()
    subprocess.run([sys.executable, *map(str, arguments)], check=True)
    return time.perf_counter() - wall, children_cpu() - cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--release", default="14.3.0")
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()

    endpoints = releases.fetch(options.release) / "network" / "endpoints"
    data = endpoints / "endpoint_data.yaml"
    build = ["-m", "tripleo_heat_plugins", "endpoint-map", "build", data]
    script = [endpoints / "build_endpoint_map.py", "-i", data]
    with tempfile.TemporaryDirectory() as directory:
        output = Path(directory, "endpoint_map.yaml")
        runs = [
            measure(*build, "-o", output) + measure(*script, "-o", output)
            for _ in range(options.runs)
        ]
        # The script wrote last, so this shows that both do the same job.
        measure(*build, "-o", output, "--check")

    wall, cpu, their_wall, their_cpu = map(statistics.median, zip(*runs))
    print(f"Release {options.release}, median of {options.runs} runs")
    print(f"{'':22}{'wall s':>8}{'CPU s':>8}")
    print(f"{'build_endpoint_map.py':22}{their_wall:8.3f}{their_cpu:8.3f}")
    print(f"{'endpoint-map build':22}{wall:8.3f}{cpu:8.3f}")
    print(f"{'times faster':22}{their_wall / wall:8.1f}{their_cpu / cpu:8.1f}")
    return 0 if their_wall / wall >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
