"""What a stack gives its users, in a form that is equal for equal stacks."""

import collections
from typing import Any, Dict, List

from tripleo_heat_plugins.comparison.generated import Generated, read_generated
from tripleo_heat_plugins.comparison.labels import Labeller
from tripleo_heat_plugins.embedded.engine import OutputError, Stack
from tripleo_heat_plugins.embedded.request import Request

OUTPUTS = "outputs"
CONFIGS = "software configs"
_ERROR = "output_error"

# Outputs by name, and lists of software configs by name.
Results = Dict[str, Dict[str, Any]]


def _without_history(config: Dict[str, Any], generated: Generated) -> Dict[str, Any]:
    config = {key: value for key, value in config.items() if key != "creation_time"}
    # Heat names a config after the nested stacks above it.
    if generated.is_name(config["name"] or ""):
        config["name"] = None
    return config


def normalise(
    outputs: Dict[str, Any], configs: List[Dict[str, Any]], generated: Generated
) -> Results:
    labeller = Labeller(generated)
    labelled_outputs = {}
    for name, value in sorted(outputs.items()):
        if isinstance(value, OutputError):
            value = {_ERROR: value.message}
        labelled_outputs[name] = labeller.label(value, name)

    by_name = collections.defaultdict(list)
    configs = [_without_history(config, generated) for config in configs]
    for config in labeller.label_unordered(configs, CONFIGS):
        by_name[config["name"] or f"unnamed {config['group']}"].append(config)
    return {OUTPUTS: labelled_outputs, CONFIGS: dict(by_name)}


def failed_outputs(results: Results) -> List[str]:
    return [
        name
        for name, value in results[OUTPUTS].items()
        if isinstance(value, dict) and list(value) == [_ERROR]
    ]


def read(stack: Stack, request: Request) -> Results:
    """Every software config in the stack's project counts as the stack's."""
    engine, project = stack.engine, stack.identity["tenant"]
    configs = [
        engine.rpc("show_software_config", project, config_id=config["id"])
        for config in engine.rpc("list_software_configs", project)
    ]
    return normalise(stack.outputs(), configs, read_generated(engine, request))
