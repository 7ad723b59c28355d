"""Whole overclouds. Keyword arguments are those of ``overcloud.site``."""

import json

from tests import harness
from tripleo_heat_plugins.embedded.engine import OutputError
from tripleo_heat_plugins.tripleo.overcloud import NAME, site


def _request(trial, *more_environments, **options):
    template, environments = site(trial.directory, **options)
    return trial.request(template, [*environments, *more_environments])


def life_cycle(trial, **options):
    request = _request(trial, **options)
    # Every role reads this parameter.
    change = {"change.yaml": {"parameter_defaults": {"TimeZone": "Europe/Paris"}}}
    changed = _request(
        trial, *harness.write(trial.directory, change).values(), **options
    )
    with trial.engine() as meter:
        trial.create(meter, request)
        stack = meter.stack(NAME)
        reads = {
            "output show": lambda: stack.rpc("show_output", output_key="RoleData"),
            "stack show": stack.outputs,
            "validate": lambda: meter.engine.validate(request, show_nested=True),
        }
        for step, read in reads.items():
            trial.note_cost(step, meter.cost(read))
        trial.compare(meter, request, "create")
        trial.update(meter, request, "no-change update")
        trial.update(meter, changed, "one-parameter update")
        results = trial.record["results"]
        assert results["one-parameter update"] != results["create"], "nothing changed"
        trial.note_cost("delete", meter.cost(stack.delete))
        trial.note_size("peak memory of all steps, bytes", meter.footprint().peak_bytes)


def create(trial, memory=True, **options):
    request = _request(trial, **options)
    with trial.engine() as meter:
        trial.create(meter, request, memory=memory)
        trial.compare(meter, request, "create")


def create_and_add_a_node(trial, computes, **options):
    request = _request(trial, computes=computes, **options)
    larger = _request(trial, computes=computes + 1, **options)
    with trial.engine() as meter:
        trial.create(meter, request)
        trial.compare(meter, request, "create")
        trial.update(meter, larger, "add one node")


def growth(trial, option, values, **options):
    """Create an overcloud for each value of one option, each on a fresh engine."""
    for value in values:
        request = _request(trial, **{option: value}, **options)
        suffix = f", {value} {option}"
        with trial.engine() as meter:
            trial.create(meter, request, suffix)
            outputs = meter.stack(NAME).outputs()
            errors = [
                name for name in outputs if isinstance(outputs[name], OutputError)
            ]
            assert not errors, f"Heat could not resolve {errors}"
            trial.note_size("output bytes" + suffix, len(json.dumps(outputs)))
