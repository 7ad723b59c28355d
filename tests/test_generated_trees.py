"""Generated data-only trees give what stock gives, errors included."""

import collections
import re

import pytest

from tests import harness
from tests.trees import Tree
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.engine import OutputError, Refused
from tripleo_heat_plugins.embedded.request import gather

# Heat lists the attributes of a resource in set order, and str() shows it.
ANY_ORDER = re.compile(r"'(first|second|third)': ")


def start(engine, name, files, *more):
    try:
        return engine.start_create(
            name, gather(files["root.yaml"], [files["env.yaml"], *more])
        )
    except Refused as refusal:
        return refusal


def outcome(started):
    """Return the stage that a create reached, and what can be compared of it."""
    if isinstance(started, Refused):
        return "refused", started.kind
    if started.wait(timeout=300).status == "FAILED":
        # Which of two faults Heat meets first is a race.
        return "failed", None
    return "complete", {
        name: "error" if isinstance(value, OutputError) else value
        for name, value in started.outputs().items()
        if not ANY_ORDER.search(harness.exact(value))
    }


def compare(stock, native, directory, seeds):
    stages = collections.Counter()
    for seed in seeds:
        files = harness.write(directory / str(seed), Tree(seed).files)
        name = harness.unique_name()
        theirs = start(stock, name, files)
        ours = start(native, name, files, paths.NATIVE)
        (stage, expected), (our_stage, actual) = outcome(theirs), outcome(ours)
        assert our_stage == stage, f"seed {seed}"
        assert harness.exact(actual) == harness.exact(expected), f"seed {seed}"
        stages[stage] += 1
        if stage == "complete":
            stages["inlined"] += not any(
                resource["physical_resource_id"] for resource in ours.resources()
            )
    return stages


def test_generated_trees_match_stock(stock, native, tmp_path):
    stages = compare(stock, native, tmp_path, range(18))
    assert stages["refused"]
    assert stages["inlined"] >= max(stages["complete"] * 0.8, 8)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(100, 400, 100))
def test_many_generated_trees_match_stock(stock, native, tmp_path, first):
    stages = compare(stock, native, tmp_path, range(first, first + 100))
    assert stages["refused"] and stages["failed"]
    assert stages["inlined"] >= stages["complete"] * 0.8
