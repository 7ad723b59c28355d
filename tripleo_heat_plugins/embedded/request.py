"""Gather a template and its environments as ``openstack stack create`` does."""

import base64
import json
import os
import re
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any, Dict, Iterable, Optional, Union

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.domain import bounded_yaml, environment_file

# The template, params, files and environment_files of Heat's RPC calls.
Request = Dict[str, Any]
PathLike = Union[str, Path]

_TEMPLATE = re.compile(r"^heat_template_version *:", re.MULTILINE)
# The files that Heat takes as a resource's type.
_SUFFIXES = (".yaml", ".template")


class InputError(errors.Error):
    """A template or environment file cannot be read."""


def url_of(path: PathLike) -> str:
    """Return the name of a file among a request's files."""
    return "file://" + urllib.request.pathname2url(os.path.abspath(str(path)))


def path_of(url: str) -> str:
    """Return the path that a file URL stands for, and anything else unchanged."""
    parts = urllib.parse.urlparse(url)
    return urllib.request.url2pathname(parts.path) if parts.scheme == "file" else url


def _read(url: str) -> bytes:
    if not url.startswith("file:"):
        raise InputError(f"{url} is not a local file, and nothing is downloaded")
    try:
        return bounded_yaml.read_file(Path(path_of(url)))
    except OSError as error:
        raise InputError(f"{path_of(url)}: {error.strerror}") from None


class _Gatherer:
    """heatclient finds the files that others name; we read them, within limits."""

    def __init__(self) -> None:
        try:
            from heatclient.common import template_utils
        except ImportError:
            raise errors.Error(
                "this command needs Heat: install the package with its 'engine' extra"
            ) from None
        self._client = template_utils
        self._texts: Dict[str, str] = {}
        self.files: Dict[str, str] = {}

    def _text(self, method: str, url: str) -> str:
        if url not in self._texts:
            content = _read(url)
            try:
                self._texts[url] = content.decode("utf-8-sig")
                bounded_yaml.check_text(content, path_of(url))
            except UnicodeDecodeError:
                # What heatclient sends for a binary get_file.
                self._texts[url] = base64.encodebytes(content).decode()
            except bounded_yaml.BadYaml:
                # get_file takes any text, but Heat's error for a template
                # would quote the line, which may hold a password.
                if _TEMPLATE.search(self._texts[url]) and url.endswith(_SUFFIXES):
                    raise
        return self._texts[url]

    def template(self, url: str) -> Dict[str, Any]:
        template = bounded_yaml.load_map(_read(url), path_of(url))
        if not any(str(key).lower().endswith("version") for key in template):
            raise InputError("it has no heat_template_version")
        self._client.resolve_template_get_files(
            template, self.files, urllib.parse.urljoin(url, "."), True, self._text
        )
        return json.loads(json.dumps(template))

    def environment(self, url: str) -> str:
        environment = environment_file.parse(_read(url), path_of(url))
        self._client.resolve_environment_urls(
            environment.get("resource_registry"),
            self.files,
            urllib.parse.urljoin(url, "."),
            True,
            self._text,
        )
        self.files[url] = json.dumps(environment)
        return url


def _explained(read: Any, path: PathLike) -> Any:
    """Name the file that the user gave, whichever file below it is at fault."""
    url = url_of(path)
    try:
        return read(url)
    except RecursionError:
        raise InputError(f"{path}: templates below it include each other") from None
    except Exception as error:
        named = str(error).startswith(path_of(url) + ":")
        raise InputError(str(error) if named else f"{path}: {error}") from error


def gather(
    template: Optional[PathLike], environments: Iterable[PathLike] = ()
) -> Request:
    """Read the files; with no template, the request suits an --existing update."""
    gatherer = _Gatherer()
    return {
        "template": template and _explained(gatherer.template, template),
        "environment_files": [
            _explained(gatherer.environment, path) for path in environments
        ],
        "files": gatherer.files,
        # Given environment files, Heat's API passes on no merged environment:
        # the engine merges them, by their strategies.
        "params": {
            name: kind()
            for name, kind in environment_file.SECTIONS.items()
            if name != environment_file.STRATEGIES
        },
    }
