"""Stacks in which a resource waits for many others, as a root with many roles does."""

import random

from tests import harness
from tests.harness import hot
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.request import gather

WORD = {"word": {"type": "string"}}
CHILD = hot(
    parameters={"value": {"type": "json"}},
    outputs={"value": {"value": {"get_param": "value"}}},
)


def value(name, *sources, kind="OS::Heat::Value"):
    """Return a resource whose value tells the word and all that it read."""
    reads = [{"get_attr": [source, "value"]} for source in sources]
    data = [name, {"get_param": "word"}, reads]
    if reads:
        # Or else values would grow with the number of paths.
        data = [name, {"digest": ["sha256", {"list_join": ["", [data]]}]}]
    return {"type": kind, "properties": {"value": data}}


def fan_in(width):
    """Return ``width`` resources, and one called Sum that reads them all."""
    sources = {f"v{n}": value(f"v{n}") for n in range(width)}
    return {**sources, "Sum": value("Sum", *sources)}


def tangle(seed, size=30):
    """Return values and nested stacks, each reading any number of earlier ones."""
    dice, resources = random.Random(seed), {}
    for n in range(size):
        count = dice.choice([0, 1, n // 2, n]) if n else 0
        kind = dice.choice(["OS::Heat::Value", "child.yaml"])
        sources = dice.sample(sorted(resources), count)
        resources[f"v{n}"] = value(f"v{n}", *sources, kind=kind)
    return resources


def request(directory, resources, word, *environments):
    outputs = {
        name: {"value": {"get_attr": [name, "value"]}}
        for name, body in resources.items()
        if "value" in body["properties"]
    }
    files = {
        "root.yaml": hot(parameters=WORD, resources=resources, outputs=outputs),
        "child.yaml": CHILD,
        "word.yaml": {"parameters": {"word": word}},
        **{f"{n}.yaml": environment for n, environment in enumerate(environments)},
    }
    root, _, *written = harness.write(directory, files).values()
    return gather(root, [*written, paths.NATIVE])


def outputs_on(engine, request):
    return engine.create(harness.unique_name(), request).outputs()
