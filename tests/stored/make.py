"""Write the fixture of the current stored format. Never rewrite an older one.

HEAT=13 .venvs/heat27/bin/python -m tests.stored.make
"""

import json
import sqlite3
from pathlib import Path

from tests import harness
from tests.harness import hot
from tripleo_heat_plugins.dropin import record
from tripleo_heat_plugins.inline import marker

TABLES = (
    *("raw_template_files", "raw_template", "user_creds", "stack"),
    *("resource_properties_data", "resource", "resource_data", "software_config"),
)
TEXT = {"text": {"type": "string"}}
SERVER = {
    "name": {"get_param": "text"},
    "software_config_transport": "POLL_SERVER_HEAT",
}
FILES = {
    "data.yaml": hot(
        parameters=TEXT,
        outputs={
            "read": {"value": {"text": {"get_param": "text"}}},
            "unread": {"value": [{"get_param": "text"}]},
        },
    ),
    "node.yaml": hot(
        parameters=TEXT,
        resources={
            "server": {"type": "OS::Heat::DeployedServer", "properties": SERVER}
        },
        outputs={"id": {"value": {"get_resource": "server"}}},
    ),
    "all-nodes.yaml": hot(
        resources={
            "config": {
                "type": "OS::Heat::StructuredConfig",
                "properties": {"config": {"hosts": "node"}},
            }
        },
        outputs={"config_id": {"value": {"get_resource": "config"}}},
    ),
}
RESOURCES = {
    "data": {"type": "data.yaml", "properties": {"text": "hello"}},
    "nodes": {
        "type": "OS::Heat::ResourceGroup",
        "properties": {
            "count": 2,
            "removal_policies": [{"resource_list": [0]}],
            "resource_def": {"type": "node.yaml", "properties": {"text": "n%index%"}},
        },
    },
    "all_nodes": {"type": "OS::TripleO::AllNodes::SoftwareConfig"},
    "named_map": {
        "type": "OS::TripleO::Native::EndpointMap",
        "properties": {
            "EndpointData": {"Api": {"Public": {"net_param": "Public"}, "port": 80}},
            "ServiceNetMap": {"PublicNetwork": "external"},
            "NetIpMap": {"external": "192.0.2.1", "external_uri": "192.0.2.1"},
        },
    },
    "named_config": {
        "type": "OS::TripleO::Native::AllNodesConfig",
        "properties": {
            f"{role}_hosts": [role]
            for role in ("compute", "controller", "block_storage")
            + ("object_storage", "ceph_storage")
        }
        | {"controller_names": ["controller"]},
    },
}
READS = {
    "data": ["read"],
    "nodes": ["attributes", "id"],
    "all_nodes": ["config_id"],
    "named_map": ["endpoint_map"],
    "named_config": ["config_id"],
}


def main():
    outputs = {name: {"value": {"get_attr": [name, *READS[name]]}} for name in READS}
    registry = {
        marker.NAME: marker.ON,
        "OS::TripleO::AllNodes::SoftwareConfig": "all-nodes.yaml",
    }
    request = {
        "template": hot(resources=RESOURCES, outputs=outputs),
        "params": {"resource_registry": registry},
        "files": {name: json.dumps(template) for name, template in FILES.items()},
    }
    with harness.start_engine() as engine:
        stack = engine.create("stored", request)
        fixture = {"identity": stack.identity, "outputs": stack.outputs(), "rows": {}}
        database = sqlite3.connect(engine.directory / "heat.db")
        database.row_factory = sqlite3.Row
        for table in TABLES:
            fixture["rows"][table] = [
                {
                    column: value
                    for column, value in dict(row).items()
                    if value is not None
                }
                for row in database.execute(f"SELECT * FROM {table}")
            ]
    path = Path(__file__).with_name(f"format-{record.FORMAT}.json")
    with path.open("x") as stream:
        print(json.dumps(fixture, indent=1), file=stream)


if __name__ == "__main__":
    main()
