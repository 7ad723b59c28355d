"""OS::TripleO::Native::AllNodesConfig"""

import json
from typing import Any, Dict, Optional

from heat.common import exception
from heat.engine import attributes, function

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.domain import all_nodes
from tripleo_heat_plugins.resources import all_nodes_inputs, defaults


def _canonical(config: all_nodes.SoftwareConfig) -> str:
    # As text, because Python takes 1 and true for the same value.
    return json.dumps(config, sort_keys=True)


class AllNodesConfig(defaults.ResourceWithDefaults):
    """The software config that every node of an overcloud gets.

    Pass `config_id` to an `OS::Heat::StructuredDeployment` or a group of them,
    which fills in the config's `get_input` values.

    The properties select one of two interfaces, which cannot be mixed. The
    original one (the `*_hosts` lists) gives the config of tripleo-heat-templates
    0.8.3, and the composable one (`enabled_services` and the rest) that of 10.6.2.
    As for a nested stack, `parameter_defaults` supply what properties do not.

    The composable interface also takes two properties for each network:
    `cloud_name_<name_lower>`, which a network with a VIP needs, and
    `<Name>NetName`, its key in `NetVipMap` (by default its `name_lower`). Without
    `NetworkData`, networks are numbered in the order of the `cloud_name_*`
    properties, and TripleO's four keep their usual order among themselves. Pass
    `NetworkData` if you changed the order or the `name_lower` of those four, or
    took a VIP away from one.

    An update keeps `config_id` while the config stays the same. Otherwise the
    resource is replaced, and the old config is deleted only after the
    deployments have moved to the new one.
    """

    ATTRIBUTES = (CONFIG_ID, ALL_NODES_CONFIG) = ("config_id", "all_nodes_config")

    properties_schema = {
        name: all_nodes_inputs.property_schema(name) for name in all_nodes_inputs.FIXED
    }

    attributes_schema = {
        CONFIG_ID: attributes.Schema(
            "The id of the software config.", type=attributes.Schema.STRING
        ),
        ALL_NODES_CONFIG: attributes.Schema(
            "The all_nodes hiera data; null with the original interface.",
            type=attributes.Schema.MAP,
        ),
    }

    @classmethod
    def open_property(cls, name: str) -> Any:
        return all_nodes_inputs.property_schema(name)

    def inputs(self, definition: Any) -> Dict[str, Any]:
        # Defaults stay apart: a stack may hold some for the interface not in use.
        return dict(function.resolve(defaults.written(definition)))

    def _inputs(self, values: Any) -> all_nodes_inputs.Inputs:
        return all_nodes_inputs.Inputs(values, self.stack.env.param_defaults)

    def _check_known_inputs(self) -> None:
        inputs = self._inputs(self.properties)
        known = [name for name in inputs if self.is_known(name)]
        for name in known:
            inputs.get(name)
        if len(known) == len(inputs):
            inputs.software_config()

    def validate(self) -> None:
        super().validate()
        try:
            self._check_known_inputs()
        except (errors.Error, exception.StackValidationFailed) as error:
            raise exception.StackValidationFailed(
                path=[self.stack.t.RESOURCES, self.name], message=str(error)
            ) from error

    def _stored(self) -> Optional[all_nodes.SoftwareConfig]:
        if self.resource_id is not None:
            client = self.rpc_client()
            with client.ignore_error_by_name("NotFound"):
                stored = client.show_software_config(self.context, self.resource_id)
                return all_nodes.SoftwareConfig(stored["group"], stored["config"])
        return None

    def handle_create(self) -> None:
        wanted = self._inputs(self.properties).software_config()
        created = self.rpc_client().create_software_config(
            self.context, name=self.physical_resource_name(), **wanted._asdict()
        )
        self.resource_id_set(created["id"])

    def needs_replace(self, after_props: Any) -> bool:
        """Compare results, since Heat does not see parameter_defaults change."""
        try:
            wanted = self._inputs(after_props).software_config()
        except (errors.Error, exception.StackValidationFailed, ValueError) as error:
            # This fails the stack but leaves the resource and its config alone.
            raise exception.ResourceFailure(error, self, self.UPDATE) from error
        stored = self._stored()
        return stored is None or _canonical(stored) != _canonical(wanted)

    def handle_update(self, *differences: Any) -> None:
        """Only inputs that leave the config as it is get here."""

    def handle_delete(self) -> None:
        if self.resource_id is not None:
            client = self.rpc_client()
            with client.ignore_error_by_name("NotFound"):
                client.delete_software_config(self.context, self.resource_id)

    def _resolve_attribute(self, name: str) -> Any:
        if name == self.CONFIG_ID:
            return self.resource_id
        stored = self._stored()
        datafiles: Dict[str, Any] = stored.config.get("datafiles", {}) if stored else {}
        return datafiles.get("all_nodes")
