"""Adding native.yaml to a stack, and native-off.yaml, disturbs nothing real."""

import pytest

from tests import harness
from tests.small_cloud.cloud import DATA_ONLY, OFF, ON, Cloud, complete, orphans
from tripleo_heat_plugins.tripleo import releases


def test_a_stock_stack_switches_on_and_off(stock, native, tmp_path):
    expected, cloud = Cloud(stock, tmp_path).create(), Cloud(native, tmp_path).create()
    complete(expected, cloud)
    # Until it opts in, the plugin makes no difference to it.
    assert cloud.values() == expected.values()
    assert cloud.stack_count() == expected.stack_count()
    before = cloud.footprint()

    cloud.update(ON).complete()
    assert cloud.nested() == expected.nested() - DATA_ONLY
    assert cloud.footprint() == before
    assert orphans(cloud) == []

    cloud.patch(OFF).complete()
    assert cloud.stack_count() == expected.stack_count()
    assert cloud.footprint() == before
    assert orphans(cloud) == []


@pytest.mark.parametrize(
    "off", [[OFF], pytest.param([], marks=pytest.mark.slow)], ids=["off", "left out"]
)
def test_a_stack_created_native_switches_off(native, tmp_path, off):
    cloud = Cloud(native, tmp_path, ComputeCount=2).create(ON).complete()
    assert cloud.nested() == {"Controller", "Compute"}
    values, before = cloud.values(), cloud.footprint()
    nodes = "SELECT nova_instance FROM resource WHERE name = 'Server'"
    ids = set(before["outputs"]["NodeIds"].values())
    assert not ids & {id_ for (id_,) in cloud.query(nodes)}

    cloud.update(*off).complete()
    assert cloud.inlined() == set()
    assert cloud.values() == values
    assert cloud.journal() == before["journal"]
    assert cloud.stack.outputs()["NodeIds"] == before["outputs"]["NodeIds"]
    assert ids <= {id_ for (id_,) in cloud.query(nodes)}
    assert orphans(cloud) == []


def _rocky_all_nodes(engine, directory):
    """A cloud whose root deploys the all-nodes config of 10.6.2, and no more."""
    networks = ["storage", "storage_mgmt", "internal_api", "external", "ctlplane"]
    inputs = {
        **{f"cloud_name_{name}": f"{name}.example" for name in networks},
        "enabled_services": ["keystone", "nova_api"],
        "controller_ips": ["192.0.2.10"],
        "controller_names": {"get_param": "Names"},
        "service_ips": {"keystone_node_ips": ["192.0.2.10"]},
        "service_node_names": {},
        "short_service_node_names": {},
        "short_service_bootstrap_node": {},
        "service_bootstrap_node_ip": {},
        "NetVipMap": {name: f"192.0.2.{n}" for n, name in enumerate(networks)},
        "ServiceNetMap": {
            "keystone_admin_api_network": "ctlplane",
            "keystone_public_api_network": "internal_api",
            "nova_api_network": "internal_api",
        },
    }
    config_id = {"get_attr": ["allNodesConfig", "config_id"]}
    root = harness.hot(
        parameters={
            "Journal": {"type": "string"},
            "Names": {"type": "comma_delimited_list", "default": "controller-0"},
        },
        resources={
            "Server": {
                "type": "Test::Real",
                "properties": {"name": "server", "journal": {"get_param": "Journal"}},
            },
            "allNodesConfig": {
                "type": "OS::TripleO::AllNodes::SoftwareConfig",
                "properties": inputs,
            },
            "Deployment": {
                "type": "OS::Heat::StructuredDeployment",
                "properties": {
                    "signal_transport": "NO_SIGNAL",
                    "config": config_id,
                    "server": {"get_resource": "Server"},
                    "input_values": {"bootstrap_nodeid": "controller-0"},
                },
            },
        },
        outputs={"ConfigId": {"value": config_id}},
    )
    cloud = Cloud(engine, directory, StackAction="CREATE")
    harness.write(cloud.directory, {cloud.template.name: root})
    template = releases.render("10.6.2") / "puppet" / "all-nodes-config.yaml"
    cloud.registry["OS::TripleO::AllNodes::SoftwareConfig"] = str(template)
    return cloud


def _content(cloud):
    config_id = cloud.stack.outputs()["ConfigId"]
    config = cloud.engine.rpc(
        "show_software_config", cloud.project, config_id=config_id
    )
    keys = ("group", "config", "inputs", "outputs", "options")
    return harness.exact({key: config[key] for key in keys})


def test_the_all_nodes_config_of_rocky(stock, native, tmp_path):
    both = expected, cloud = [_rocky_all_nodes(e, tmp_path) for e in (stock, native)]
    complete(*(each.create() for each in both))
    first = cloud.footprint()

    # It stays nested, with its id, while its content is the same.
    cloud.update(ON).complete()
    assert cloud.nested() == {"allNodesConfig"}
    assert cloud.footprint() == first

    # New content means a new id in stock too, so now it can be inlined.
    for each in both:
        each.defaults["Names"] = "controller-0,controller-1"
    complete(expected.update(), cloud.update(ON))
    second = cloud.footprint()
    assert cloud.nested() == set()
    assert _content(cloud) == _content(expected)
    assert second["outputs"] != first["outputs"]
    assert second["deployments"] != first["deployments"]
    assert orphans(cloud) == []

    cloud.update(ON).complete()
    assert cloud.footprint() == second

    # Switching off may give the same content a new id, but only once.
    cloud.update(OFF).complete()
    third = cloud.footprint()
    assert cloud.nested() == {"allNodesConfig"}
    assert _content(cloud) == _content(expected)
    assert orphans(cloud) == []

    cloud.update(OFF).complete()
    assert cloud.footprint() == third
    assert third["journal"] == first["journal"]
