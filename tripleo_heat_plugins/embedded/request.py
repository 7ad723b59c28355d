"""Gather a template and its environments as ``openstack stack create`` does."""

from pathlib import Path
from typing import Any, Dict, Iterable, List, Optional, Union

from tripleo_heat_plugins import errors

# The template, params, files and environment_files of Heat's RPC calls.
Request = Dict[str, Any]
PathLike = Union[str, Path]


class InputError(errors.Error):
    """A template or environment file cannot be read."""


def gather(
    template: Optional[PathLike], environments: Iterable[PathLike] = ()
) -> Request:
    """Read the files; with no template, the request suits an --existing update."""
    try:
        from heatclient.common import template_utils
    except ImportError:
        raise errors.Error(
            "this command needs Heat: install the package with its 'engine' extra"
        ) from None

    request: Request = {"template": None, "params": {}, "files": {}}
    environment_urls: List[str] = []
    reading: Optional[PathLike] = template
    try:
        if template is not None:
            files, request["template"] = template_utils.get_template_contents(
                template_file=str(template)
            )
            request["files"].update(files)
        for reading in environments:
            files, environment = template_utils.process_multiple_environments_and_files(
                [str(reading)], env_list_tracker=environment_urls
            )
            request["files"].update(files)
            template_utils.deep_update(request["params"], environment)
    except Exception as error:
        raise InputError(f"cannot read {reading}: {error}") from error

    for section in ("parameters", "parameter_defaults", "resource_registry"):
        request["params"][section] = request["params"].get(section) or {}
    request["files"] = {
        url: content.decode() if isinstance(content, bytes) else content
        for url, content in request["files"].items()
    }
    request["environment_files"] = environment_urls
    return request
