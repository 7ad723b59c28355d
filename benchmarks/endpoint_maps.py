"""A stack that holds the endpoint map and nothing else."""

import statistics

import yaml

from tests import harness
from tripleo_heat_plugins.comparison.measuring import Cost
from tripleo_heat_plugins.comparison.sides import STOCK
from tripleo_heat_plugins.embedded.request import gather
from tripleo_heat_plugins.tripleo import releases

RUNS = 7
_ADDRESSES = {"external": "203.0.113.10", "internal_api": "192.0.2.10"}


def _stack(trial, resource_type, properties):
    template = harness.hot(
        resources={"EndpointMap": {"type": resource_type, "properties": properties}},
        outputs={
            "EndpointMap": {"value": {"get_attr": ["EndpointMap", "endpoint_map"]}}
        },
    )
    return harness.write(trial.directory, {"stack.yaml": template})["stack.yaml"]


def _through_registry(trial, registry, properties):
    registry = {name: str(path) for name, path in registry.items()}
    files = harness.write(
        trial.directory, {"env.yaml": {"resource_registry": registry}}
    )
    template = _stack(trial, "OS::TripleO::EndpointMap", properties)
    return trial.request(template, [files["env.yaml"]])


def _measure(trial, request, runs=RUNS, warm_up=True):
    with trial.engine() as meter:
        if warm_up:
            meter.create("warm-up", request)
        before = meter.footprint()
        costs = [meter.create(f"run-{number}", request) for number in range(runs)]
        after = meter.footprint()
        trial.note_cost("create", Cost(*map(statistics.median, zip(*costs))))
        trial.note_size("stacks", (after.stacks - before.stacks) // runs)
        trial.note_size(
            "stored bytes", (after.stored_bytes - before.stored_bytes) // runs
        )
        trial.note_results("create", meter.results("run-0", request))


def static(trial, by_name=False):
    """14.3.0's generated template, or on the native side the type by name."""
    endpoints = releases.fetch("14.3.0") / "network/endpoints"
    data = endpoints / "endpoint_data.yaml"
    services = {
        endpoint["net_param"]
        for service in yaml.safe_load(data.read_text()).values()
        for endpoint in service.values()
        if isinstance(endpoint, dict)
    }
    properties = {
        "NetIpMap": {
            network + suffix: address
            for network, address in _ADDRESSES.items()
            for suffix in ("", "_uri")
        },
        "ServiceNetMap": {
            f"{service}Network": "external" if service == "Public" else "internal_api"
            for service in sorted(services)
        },
        "CloudEndpoints": {name: f"{name}.example.com" for name in _ADDRESSES},
    }
    if by_name and trial.side != STOCK:
        properties["EndpointData"] = {"get_file": str(data)}
        request = gather(_stack(trial, "OS::TripleO::Native::EndpointMap", properties))
    else:
        registry = {"OS::TripleO::EndpointMap": endpoints / "endpoint_map.yaml"}
        request = _through_registry(trial, registry, properties)
    _measure(trial, request)


def nested(trial):
    """0.8.7's stack for each endpoint."""
    endpoints = releases.fetch("0.8.7") / "network/endpoints"
    registry = {
        "OS::TripleO::EndpointMap": endpoints / "endpoint_map.yaml",
        "OS::TripleO::Endpoint": endpoints / "endpoint.yaml",
    }
    template = yaml.safe_load(registry["OS::TripleO::EndpointMap"].read_text())
    properties = {
        name: _ADDRESSES["external" if name == "PublicVirtualIP" else "internal_api"]
        for name in template["parameters"]
        if name.endswith("VirtualIP")
    }
    request = _through_registry(
        trial, registry, {**properties, "CloudName": "example.com"}
    )
    if trial.side == STOCK:
        # Each run takes most of a minute, and the median drops the cold one.
        _measure(trial, request, runs=3, warm_up=False)
    else:
        _measure(trial, request)
