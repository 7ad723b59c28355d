"""A Heat plugin that replaces the cloud types. Their real schemas still apply."""

from heat.engine import constraints, resource
from heat.engine.resources.openstack.neutron import (
    floatingip,
    net,
    port,
    router,
    security_group,
    subnet,
)
from heat.engine.resources.openstack.nova import server

CONSTRAINTS = (
    "glance.image nova.flavor nova.keypair neutron.network neutron.port "
    "neutron.router neutron.subnet"
)


class StandIn(resource.Resource):
    def handle_create(self):
        self.resource_id_set(self.physical_resource_name())
        self.metadata_set(dict(self.properties))

    def _resolve_attribute(self, name):
        return f"{name} of {self.resource_id}"


class Anything(constraints.BaseCustomConstraint):
    def validate(self, value, context):
        return True


def resource_mapping():
    mapping = {}
    for module in (floatingip, net, port, router, security_group, server, subnet):
        for name, real in module.resource_mapping().items():
            schemas = {
                "properties_schema": real.properties_schema,
                "attributes_schema": real.attributes_schema,
            }
            mapping[name] = type(real.__name__, (StandIn,), schemas)
    return mapping


def constraint_mapping():
    return dict.fromkeys(CONSTRAINTS.split(), Anything)
