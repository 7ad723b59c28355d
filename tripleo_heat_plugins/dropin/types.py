"""The classes that stand in for Heat's, in every stack, opted in or not.

Heat replaces a resource whose class changes, so the class must not depend on
the marker. The names are Heat's because they appear in its logs and errors.
"""

import contextlib
import marshal
from typing import Any, Dict, Iterator

from heat.engine import output
from heat.engine.resources import template_resource
from heat.engine.resources.openstack.heat import resource_chain, resource_group

from tripleo_heat_plugins import config
from tripleo_heat_plugins.dropin import node_ids, record
from tripleo_heat_plugins.dropin.lifecycle import DropIn
from tripleo_heat_plugins.inline import references, templates
from tripleo_heat_plugins.inline.walk import Walk


class TemplateResource(DropIn, template_resource.TemplateResource):
    __doc__ = template_resource.TemplateResource.__doc__

    was_fetched = False
    _parsed_nested: Any

    def child_template(self) -> Any:
        if self.opted_in and not self._parsed_nested:
            self.was_fetched = not self.stack.t.files.get(self.template_url)
            text = self.template_data()
            if isinstance(text, str):
                self._parsed_nested = templates.parse(text, self.template_url)
        return super().child_template()

    def orders_by_time(self) -> bool:
        # config-download runs deployments in the order of their creation times,
        # which only Heat's one-second polling keeps apart.
        members = templates.resources_in(self.stack.t.files.get(self.template_url))
        return any(name in members for name in config.options().keep_resources)


class ResourceChain(DropIn, resource_chain.ResourceChain):
    __doc__ = resource_chain.ResourceChain.__doc__


class ResourceGroup(DropIn, resource_group.ResourceGroup):
    __doc__ = resource_group.ResourceGroup.__doc__

    def _validate_members(self, walk: Walk) -> None:
        before = walk.resources
        super()._validate_members(walk)
        # Heat validates the first member only.
        walk.add(0, (walk.resources - before) * ((self.get_size() or 1) - 1))

    def _handle_repl_val(self, res_name: str, val: Any) -> Any:
        # Most of a node's properties are large maps that never mention the index.
        if type(val) in (dict, list) and self.opted_in:
            with contextlib.suppress(ValueError):
                if self.properties[self.INDEX_VAR].encode() not in marshal.dumps(val):
                    return val
        return super()._handle_repl_val(res_name, val)

    def _nested_output_defns(self, *args: Any) -> Iterator[Any]:
        definitions = super()._nested_output_defns(*args)
        if not self.opted_in or references.needs_member_ids(self.referenced_attrs()):
            return definitions
        return (
            output.OutputDefinition(d.name, d.render_hot()["value"], references.UNREAD)
            if d.name == self.REFS_MAP
            else d
            for d in definitions
        )

    def update_with_template(
        self, child_template: Any, user_params: Any = None, timeout_mins: Any = None
    ) -> Any:
        if not user_params and record.load(self).nodes_pending:
            user_params = node_ids.environment(self, node_ids.stored(self.nested()))
        return super().update_with_template(child_template, user_params, timeout_mins)


def built_ins() -> Dict[str, type]:
    return {
        "OS::Heat::DeployedServer": node_ids.DeployedServer,
        "OS::Heat::ResourceChain": ResourceChain,
        "OS::Heat::ResourceGroup": ResourceGroup,
    }
