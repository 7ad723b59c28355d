"""Stacks around an all-nodes config, and the releases' templates as oracles."""

import yaml

from tests import harness
from tripleo_heat_plugins.embedded.request import gather
from tripleo_heat_plugins.tripleo import releases

NATIVE_TYPE = "OS::TripleO::Native::AllNodesConfig"
ALIAS = "OS::TripleO::AllNodes::SoftwareConfig"
PUPPET = "puppet/all-nodes-config.yaml"


def load(path):
    return yaml.load(path.read_text(), yaml.CSafeLoader)


def tree(version, networks=""):
    """Return a release's files, rendered if its all-nodes template needs that."""
    source = releases.fetch(version)
    if (source / PUPPET).exists():
        return source
    return releases.render(version, networks=networks)


def template(type_name, cases):
    """One resource for each case, with all of its attributes as an output."""
    return harness.hot(
        resources={
            name: {"type": type_name, "properties": properties}
            for name, properties in cases.items()
        },
        outputs={name: {"value": {"get_attr": [name]}} for name in cases},
    )


def request(directory, root, *environments, files=None):
    """Write the files; an environment is data or the path of an existing file."""
    directory = directory / harness.unique_name()
    written = harness.write(directory, {"root.yaml": root, **(files or {})})
    paths = [
        harness.write(directory, {f"env{n}.yaml": environment})[f"env{n}.yaml"]
        if isinstance(environment, dict)
        else environment
        for n, environment in enumerate(environments)
    ]
    return gather(written["root.yaml"], paths)


def start(engine, *arguments, **keywords):
    return engine.start_create(harness.unique_name(), request(*arguments, **keywords))


def config(engine, config_id):
    """Return a software config without what differs from one run to the next."""
    stored = engine.rpc("show_software_config", config_id=config_id)
    return {k: stored[k] for k in ("group", "config", "inputs", "outputs", "options")}


def results(stack):
    """Return the attributes of each case, with the config in place of its id."""
    stack.complete()
    return {
        name: {
            **{key: value for key, value in attributes.items() if value is not None},
            "config_id": config(stack.engine, attributes["config_id"]),
        }
        for name, attributes in stack.outputs().items()
    }


def config_ids(stack):
    return {name: value["config_id"] for name, value in stack.outputs().items()}


def nested_resources(stack):
    return [r for r in stack.resources(nested_depth=5) if "parent_resource" in r]
