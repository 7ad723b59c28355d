"""Read the templates and environments that a request uploads."""

import json
from typing import Any, Dict, Iterator, List

from tripleo_heat_plugins.embedded.request import Request

Template = Dict[str, Any]

_VERSION_KEYS = (
    "heat_template_version",
    "HeatTemplateFormatVersion",
    "AWSTemplateFormatVersion",
)


def templates(request: Request) -> Iterator[Template]:
    yield request["template"]
    for content in request["files"].values():
        # heatclient has rewritten every template as JSON; other files are as is.
        try:
            document = json.loads(content)
        except ValueError:
            continue
        if isinstance(document, dict) and any(key in document for key in _VERSION_KEYS):
            yield document


def environments(request: Request) -> List[Dict[str, Any]]:
    files = [json.loads(request["files"][url]) for url in request["environment_files"]]
    return [request["params"], *files]


def parameters(template: Template) -> Dict[str, Dict[str, Any]]:
    """Return the well-formed declarations. Heat reports on the others."""
    section = template.get("parameters", template.get("Parameters"))
    declared = section.items() if isinstance(section, dict) else ()
    return {str(name): schema for name, schema in declared if isinstance(schema, dict)}
