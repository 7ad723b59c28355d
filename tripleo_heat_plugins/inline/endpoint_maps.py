"""Compute a generated endpoint map from its table, not its 4,000 function calls.

This applies only if writing the table gives back every entry of the site's
template, and only to plain inputs. Heat's functions do everything else.
"""

from typing import Any, Dict, Optional

from heat.engine.resources import template_resource

from tripleo_heat_plugins.domain import endpoint_table, endpoint_template, endpoint_urls
from tripleo_heat_plugins.domain.endpoint_template import OUTPUT, Recovered
from tripleo_heat_plugins.inline import templates
from tripleo_heat_plugins.inline.cache import Cache

_tables: Cache[Optional[Recovered]] = Cache(4 * 1024 * 1024)


def _recover(template: Dict[str, Any]) -> Optional[Recovered]:
    try:
        recovered = endpoint_template.read(template, "")
    except endpoint_table.EndpointError:
        return None
    version = template.get("heat_template_version")
    is_only_a_table = (
        not recovered.misfits
        and not template.get("resources")
        and list(template["outputs"]) == [OUTPUT]
        and "condition" not in template["outputs"][OUTPUT]
    )
    has_its_functions = version in endpoint_template.VERSIONS and not (
        recovered.style == endpoint_table.MAKE_URL
        and version in endpoint_template.VERSIONS_BEFORE_MAKE_URL
    )
    return recovered if is_only_a_table and has_its_functions else None


def table_of(resource: Any) -> Optional[Recovered]:
    if not isinstance(resource, template_resource.TemplateResource):
        return None
    outputs = resource.child_template().get("outputs")
    text = resource.stack.t.files.get(resource.template_url)
    if not (isinstance(outputs, dict) and OUTPUT in outputs and isinstance(text, str)):
        return None
    return _tables.get(text, lambda: _recover(templates.shared(text)), len(text))


def without_entries(template: Dict[str, Any]) -> Dict[str, Any]:
    """Leave what is still to validate: the entries are well-formed by their proof."""
    return {
        **template,
        "outputs": {OUTPUT: {**template["outputs"][OUTPUT], "value": {}}},
    }


def _is_plain(name: str, value: Any) -> bool:
    if name == endpoint_table.ENDPOINT_MAP:
        return isinstance(value, dict)
    if name == endpoint_table.CLOUD_NAME or name.endswith(endpoint_table.VIRTUAL_IP):
        return isinstance(value, str)
    return isinstance(value, dict) and all(isinstance(v, str) for v in value.values())


def compute(resource: Any, parameters: Any) -> Optional[Dict[str, Any]]:
    """Return the map in the template's order, or None to leave it to Heat."""
    recovered = table_of(resource)
    assert recovered is not None
    table, style = recovered.table, recovered.style
    names = endpoint_template.write(table, style)["parameters"]
    inputs = {name: parameters[name] for name in names if name in parameters}
    if len(inputs) < len(names) or not all(map(_is_plain, inputs, inputs.values())):
        return None
    try:
        computed = endpoint_urls.compute(table, inputs, style)
    except endpoint_table.EndpointError:
        return None
    entries = endpoint_template.entries_of(resource.child_template())
    return {
        name: {field: computed[name][field] for field in entry}
        for name, entry in entries.items()
    }
