"""OS::TripleO::Native::EndpointMap"""

from typing import Any, Dict, Mapping, Optional

from heat.common import exception
from heat.engine import attributes, properties
from oslo_log import log as logging

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.domain import (
    endpoint_data,
    endpoint_faults,
    endpoint_table,
    endpoint_urls,
    spelling,
)
from tripleo_heat_plugins.domain.endpoint_table import EndpointError, Table
from tripleo_heat_plugins.domain.endpoint_template import DESCRIPTIONS, OUTPUT
from tripleo_heat_plugins.resources import defaults

LOG = logging.getLogger(__name__)


def _like_parameter(kind: str, description: str) -> properties.Schema:
    return properties.Schema(
        kind, description, update_allowed=True, allow_conversion=True
    )


class EndpointMap(defaults.ResourceWithDefaults):
    """The protocol, host, port and URL of every service endpoint.

    It gives what TripleO's `endpoint_map.yaml` gives from release 8 on, from a
    table in the format of `endpoint_data.yaml`. A property that is not set
    comes from `parameter_defaults`.

    An endpoint with a `vip_param` instead of a `net_param` follows the older
    interface. Its address is the property of that name plus `VirtualIP`, such
    as `PublicVirtualIP`, and its DNS name is `CloudName`.

    An update changes the resource in place, also when only a default or a file
    has changed. After a failed update it still has the old value.
    """

    DATA = endpoint_table.DATA
    MAPS = (
        endpoint_table.NET_IP_MAP,
        endpoint_table.SERVICE_NET_MAP,
        endpoint_table.CLOUD_ENDPOINTS,
    )
    RECORDS = endpoint_table.ENDPOINT_MAP
    CLOUD_NAME = endpoint_table.CLOUD_NAME

    properties_schema = {
        DATA: properties.Schema(
            properties.Schema.ANY,
            "The endpoint table: a map, YAML text such as get_file gives, or a "
            "list of those. A later document adds to or amends an earlier one.",
            update_allowed=True,
        ),
        **{
            name: _like_parameter(properties.Schema.MAP, DESCRIPTIONS[name])
            for name in MAPS
        },
        RECORDS: _like_parameter(
            properties.Schema.MAP,
            DESCRIPTIONS[RECORDS] + " It replaces all of the table's own, so it "
            "needs every key.",
        ),
        CLOUD_NAME: _like_parameter(
            properties.Schema.STRING,
            DESCRIPTIONS[CLOUD_NAME] + " Only for endpoints with a vip_param. "
            f"The default is {endpoint_table.DEFAULT_CLOUD_NAME}.",
        ),
    }

    attributes_schema = {
        OUTPUT: attributes.Schema(
            "For each endpoint by name: protocol, host, port, uri, uri_no_suffix "
            "and, unless it has a vip_param, host_nobrackets.",
            type=attributes.Schema.MAP,
        ),
    }

    @classmethod
    def open_property(cls, name: str) -> Optional[properties.Schema]:
        if name.endswith(endpoint_table.VIRTUAL_IP):
            return _like_parameter(properties.Schema.STRING, "A service's address.")
        return None

    def table(self, data: Any) -> Table:
        if data is None:
            raise EndpointError(
                f"there is no endpoint table: set {self.DATA} as a property, or in "
                "parameter_defaults with an uploaded template that declares it"
            )
        return endpoint_data.read_value(data, self.DATA)

    def _check_virtual_ips(self, table: Table, definition: Any) -> None:
        written = defaults.written(definition)
        for name in written if isinstance(written, Mapping) else ():
            if self.open_property(name) is not None and name not in table.virtual_ips:
                hint = spelling.suggestion(name, table.virtual_ips)
                raise EndpointError(f"no vip_param stands for property {name}{hint}")

    def _check_what_is_known(self) -> None:
        table = None
        if self.is_known(self.DATA):
            table = self.table(self.known_input(self.DATA))
            self._check_virtual_ips(table, self.t)
        known = {
            name: self.known_input(name)
            for name in (*self.MAPS, self.RECORDS)
            if self.is_known(name)
        }
        for name in known:
            endpoint_urls.json_map(known, name)
        if table and self.RECORDS in known:
            endpoint_urls.checked_records(table, known)

    def validate(self) -> None:
        super().validate()
        try:
            self._check_what_is_known()
        except errors.Error as error:
            raise exception.StackValidationFailed(
                path=[self.stack.t.RESOURCES, self.name], message=str(error)
            ) from None

    def _try(self, definition: Any) -> None:
        """Fail now rather than when something reads the attribute."""
        inputs = self.inputs(definition)
        table = self.table(inputs.get(self.DATA))
        self._check_virtual_ips(table, definition)
        empty = endpoint_faults.without_host(endpoint_urls.compute(table, inputs))
        if empty:
            LOG.warning("%s: %s", self, endpoint_faults.describe_empty(empty))

    def handle_create(self) -> None:
        self._try(self.t)
        self.resource_id_set(self.physical_resource_name())

    def handle_update(self, definition: Any, *differences: Any) -> None:
        self._try(definition)
        # A resource whose create failed is updated in place too.
        if self.resource_id is None:
            self.resource_id_set(self.physical_resource_name())

    def _resolve_attribute(self, name: str) -> Optional[Dict[str, Any]]:
        if self.resource_id is None:
            return None
        inputs = self.stored_inputs()
        return endpoint_urls.compute(self.table(inputs.get(self.DATA)), inputs)
