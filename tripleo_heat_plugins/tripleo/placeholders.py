"""Stand-ins for the passwords and images that tripleoclient would generate."""

import base64
import hashlib
import re
from typing import Any, Dict

from tripleo_heat_plugins.embedded.request import Request
from tripleo_heat_plugins.tripleo import uploaded

_GENERATED = re.compile(
    r".*(Image|Password|Secret|[Kk]ey|Keys|Token|Credential\d|HashSuffix|FSID)"
)


def _placeholder(name: str, kind: str) -> Any:
    if name.endswith("Image"):
        return f"registry.example.com/tripleo/{name.lower()}:current"
    # This length is what Ceph's keys must have.
    secret = base64.b64encode(hashlib.sha224(name.encode()).digest()).decode()
    return {"/etc/keys/0": {"content": secret}} if kind == "json" else secret


def for_request(request: Request) -> Dict[str, Any]:
    """Return a fixed value for each such parameter that lacks a default."""
    return {
        name: _placeholder(name, schema["type"])
        for template in uploaded.templates(request)
        for name, schema in uploaded.parameters(template).items()
        if schema.get("default") is None and _GENERATED.fullmatch(name)
    }
