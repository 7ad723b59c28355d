"""OS::TripleO::Native::ServiceConfigSettings"""

from typing import Any, Dict

from heat.common import exception
from heat.engine import attributes, function, properties, resource

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.domain import service_settings


class ServiceConfigSettings(resource.Resource):
    """Every role's hiera settings, merged from the roles' `role_data`.

    A role's settings are four layers, lowest first: `GlobalConfigExtraMapData`,
    the role's `config_settings`, every role's `global_config_settings` in role
    order, and the `service_config_settings` of the services that the role runs.
    A higher layer replaces whole keys. The last layer is itself a deep merge
    across roles and services, in which lists are joined without duplicates.

    An update changes the resource in place.
    """

    PROPERTIES = (ROLES, EXTRA) = ("Roles", "GlobalConfigExtraMapData")
    ROLE_KEYS = (NAME, ROLE_DATA, SERVICE_NAMES) = (
        "name",
        "role_data",
        "service_names",
    )
    CONFIG_SETTINGS = "config_settings"

    properties_schema = {
        ROLES: properties.Schema(
            properties.Schema.LIST,
            "The roles, in order.",
            required=True,
            update_allowed=True,
            schema=properties.Schema(
                properties.Schema.MAP,
                schema={
                    NAME: properties.Schema(
                        properties.Schema.STRING, "The role's name.", required=True
                    ),
                    ROLE_DATA: properties.Schema(
                        properties.Schema.MAP,
                        "The role_data output of the role's service chain.",
                        required=True,
                    ),
                    SERVICE_NAMES: properties.Schema(
                        properties.Schema.LIST,
                        "The services that the role runs, if they are not just "
                        "the service_names in role_data.",
                    ),
                },
            ),
        ),
        EXTRA: properties.Schema(
            properties.Schema.MAP,
            "Settings for every role, which any other layer overrides.",
            default={},
            update_allowed=True,
        ),
    }

    attributes_schema = {
        CONFIG_SETTINGS: attributes.Schema(
            "Each role's merged settings, by the role's name.",
            type=attributes.Schema.MAP,
        ),
    }

    def _merge(self, definition: Any) -> Dict[str, Any]:
        values = definition.properties(self.properties_schema, self.context)
        roles = [service_settings.Role(**role) for role in values[self.ROLES]]
        try:
            return service_settings.merge(roles, values[self.EXTRA])
        except errors.Error as error:
            raise exception.StackValidationFailed(
                path=[self.stack.t.RESOURCES, self.name], message=str(error)
            ) from error

    def validate(self) -> None:
        super().validate()
        waits = any(True for _ in function.dependencies(self.properties.data))
        if self.stack.strict_validate and not waits:
            self._merge(self.t)

    def handle_create(self) -> None:
        self._merge(self.t)
        self.resource_id_set(self.physical_resource_name())

    def handle_update(self, definition: Any, *differences: Any) -> None:
        self._merge(definition)

    def _resolve_attribute(self, name: str) -> Any:
        return self._merge(self.frozen_definition())
