"""Parsed templates, cached by their text."""

from typing import Any, Dict, Optional

from heat.common import exception, template_format
from heat.engine import environment

from tripleo_heat_plugins.inline import boundary
from tripleo_heat_plugins.inline.cache import Cache

# In characters of template text. All of a TripleO release is about 4 million.
_parsed: "Cache[Dict[str, Any]]" = Cache(16 * 1024 * 1024)


def shared(text: str, url: Optional[str] = None) -> Dict[str, Any]:
    """Return the parsed template, which the caller must not change."""
    return _parsed.get(
        text, lambda: boundary.cross(template_format.parse(text, url)), len(text)
    )


def parse(text: str, url: str) -> Dict[str, Any]:
    return writable(shared(text, url))


def writable(template: Dict[str, Any]) -> Dict[str, Any]:
    """Return a copy that Heat may write parameter_defaults into."""
    template = dict(template)
    for section in ("parameters", "Parameters"):
        parameters = template.get(section)
        if isinstance(parameters, dict):
            template[section] = {
                name: dict(schema) if isinstance(schema, dict) else schema
                for name, schema in parameters.items()
            }
    return template


def section_in(text: Any, section: str) -> Dict[str, Dict[str, Any]]:
    """Return a HOT file's well-formed entries. Heat reports on the others."""
    if not isinstance(text, str) or "heat_template_version" not in text:
        return {}
    try:
        entries = shared(text).get(section)
    except (ValueError, exception.RequestLimitExceeded):
        return {}
    if not isinstance(entries, dict):
        return {}
    return {name: body for name, body in entries.items() if isinstance(body, dict)}


def resources_in(text: Any) -> Dict[str, Dict[str, Any]]:
    return section_in(text, "resources")


def lookup(env: Any, resource_type: Any, ignore: Any = None) -> Any:
    """Return the registry's entry for a type, or None."""
    if not isinstance(resource_type, str):
        return None
    try:
        return env.get_resource_info(resource_type, ignore=ignore)
    except exception.EntityNotFound:
        return None


def url_of(entry: Any) -> Optional[str]:
    is_template = isinstance(entry, environment.TemplateResourceInfo)
    return entry.template_name if is_template else None
