"""Stand-ins for the passwords and images that tripleoclient would generate."""

import base64
import hashlib
import json
import re
from typing import Any, Dict, Iterator, Tuple

_GENERATED = re.compile(
    r".*(Image|Password|Secret|[Kk]ey|Keys|Token|Credential\d|HashSuffix|FSID)"
)


def _declarations(files: Dict[str, str]) -> Iterator[Tuple[str, Dict[str, Any]]]:
    for content in files.values():
        # heatclient has rewritten every template as JSON.
        if content.startswith('{"') and '"heat_template_version"' in content:
            yield from (json.loads(content).get("parameters") or {}).items()


def _placeholder(name: str, kind: str) -> Any:
    if name.endswith("Image"):
        return f"registry.example.com/tripleo/{name.lower()}:current"
    # This length is what Ceph's keys must have.
    secret = base64.b64encode(hashlib.sha224(name.encode()).digest()).decode()
    return {"/etc/keys/0": {"content": secret}} if kind == "json" else secret


def for_files(files: Dict[str, str]) -> Dict[str, Any]:
    """Return a fixed value for each such parameter that lacks a default."""
    return {
        name: _placeholder(name, schema["type"])
        for name, schema in _declarations(files)
        if schema.get("default") is None and _GENERATED.fullmatch(name)
    }
