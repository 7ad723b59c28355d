"""What the endpoint tests share: releases, sites, stacks and the command."""

import functools
import json
import random
import subprocess

import pytest
import yaml

from tests import harness
from tripleo_heat_plugins.embedded.request import gather
from tripleo_heat_plugins.tripleo import releases

ALIAS = "OS::TripleO::EndpointMap"
NAMED = "OS::TripleO::Native::EndpointMap"
ALL = [version for version in releases.SHA256 if version != "0.8.3"]
WITH_DATA = ALL[ALL.index("0.8.14") : ALL.index("14.3.0") + 1]
NETWORKS = ["external", "internal_api", "storage", "ctlplane"]
TLS_FILES = ["enable-tls.yaml", "*tls-endpoints*.yaml", "tls-everywhere-endpoints*"]

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)

SMALL_DATA = {
    "Aodh": {"Public": {"net_param": "Public"}, "port": 8042},
    "Keystone": {
        "Public": {"net_param": "Public", "uri_suffixes": {"": "/v3"}},
        "Internal": {"net_param": "KeystoneApi"},
        "port": 5000,
    },
}
SMALL_SITE = {
    "ServiceNetMap": {"PublicNetwork": "external", "KeystoneApiNetwork": "api"},
    "NetIpMap": {
        "external": "192.0.2.1",
        "external_uri": "192.0.2.1",
        "api": "10.0.0.1",
        "api_uri": "10.0.0.1",
    },
    "CloudEndpoints": {"external": "cloud.example.com", "api": "api.example.com"},
}


def load(path):
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def shipped(version, name="endpoint_map.yaml"):
    return releases.fetch(version) / "network" / "endpoints" / name


def needs_template_version(version):
    """Skip where this Heat is older than the release's template."""
    if harness.HEAT < 16 and "version: wallaby" in shipped(version).read_text():
        pytest.skip(f"Heat {harness.HEAT} has no template version wallaby")


def tls_environments(version):
    root = releases.fetch(version) / "environments"
    return sorted(
        path
        for pattern in TLS_FILES
        for path in root.rglob(pattern)
        if "EndpointMap" in (load(path).get("parameter_defaults") or {})
    )


@functools.cache
def registry_defaults(version):
    """Return what the registry file of release 15 and later says of EndpointMap."""
    if releases.major(version) < 15:
        return {}
    registry = load(
        releases.render(version) / "overcloud-resource-registry-puppet.yaml"
    )
    return {
        section: {"EndpointMap": registry[section]["EndpointMap"]}
        for section in ("parameter_defaults", "parameter_merge_strategies")
    }


@functools.cache
def _address_inputs(version):
    """Return the names that a release's template looks addresses up by."""
    template = load(shipped(version))
    words = json.dumps(template["outputs"]).split('"')
    networks = {word for word in words if word.endswith("Network")}
    return sorted(networks or [p for p in template["parameters"] if "VirtualIP" in p])


def site(version, ipv6=False):
    """Return the properties that overcloud.yaml would pass."""
    names = _address_inputs(version)

    def address(number, brackets):
        if not ipv6:
            return f"192.0.2.{number}"
        return f"[fd00::{number}]" if brackets else f"fd00::{number}"

    if names[0].endswith("VirtualIP"):
        addresses = {name: address(n, True) for n, name in enumerate(names, 1)}
        return {"CloudName": "cloud.example.com", **addresses}
    choose = random.Random(version).choice
    return {
        "ServiceNetMap": {name: choose(NETWORKS) for name in names},
        "CloudEndpoints": {network: f"{network}.example.com" for network in NETWORKS},
        "NetIpMap": {
            network + ending: address(number, bool(ending))
            for number, network in enumerate(NETWORKS, 1)
            for ending in ("", "_uri")
        },
    }


def maps(kind, cases, **shared):
    """Return a template with a map, and an output, for each {name: properties}."""
    return harness.hot(
        resources={
            name: {"type": kind, "properties": {**shared, **properties}}
            for name, properties in cases.items()
        },
        outputs={
            name: {"value": {"get_attr": [name, "endpoint_map"]}} for name in cases
        },
    )


def request(directory, template, *environments):
    """Gather a template with environments, each a path or the data of one."""
    name = harness.unique_name()
    files = {f"{name}.yaml": template}
    for index, environment in enumerate(environments):
        if isinstance(environment, dict):
            files[f"{name}-{index}.yaml"] = environment
    written = iter(harness.write(directory, files).values())
    root = next(written)
    return gather(
        root, [next(written) if isinstance(it, dict) else it for it in environments]
    )


def mapped_to(template):
    registry = {ALIAS: str(template)}
    single = template.with_name("endpoint.yaml")
    if single.exists():
        registry["OS::TripleO::Endpoint"] = str(single)
    return {"resource_registry": registry}


def create_all(*jobs):
    """Create a stack for each (engine, request), all at once."""
    stacks = [engine.start_create(harness.unique_name(), it) for engine, it in jobs]
    for stack in stacks:
        stack.complete()
    return stacks


def run(*arguments, python=(harness.PYTHON, "-m", "tripleo_heat_plugins"), **options):
    result = subprocess.run(
        [*python, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert "Traceback" not in result.stderr
    return result
