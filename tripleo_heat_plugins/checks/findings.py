"""What a check reports, and which file to blame."""

import json
from typing import Any, List, NamedTuple, Optional

from tripleo_heat_plugins.domain.lookup import at
from tripleo_heat_plugins.embedded.request import Request, path_of


class Finding(NamedTuple):
    file: str
    key: str
    problem: str

    def __str__(self) -> str:
        return f"{self.file}: {self.key}: {self.problem}"


class Environments:
    """The environment files of a request, before Heat merges them."""

    def __init__(self, request: Request) -> None:
        self._latest_first = [
            (path_of(url), json.loads(request["files"][url]))
            for url in reversed(request["environment_files"])
        ]

    def setting(self, *path: Any) -> Optional[str]:
        """Return the last file that sets a path below parameter_defaults."""
        files: List[str] = [
            file
            for file, environment in self._latest_first
            if at(environment, "parameter_defaults", *path) is not None
        ]
        return files[0] if files else None
