"""Write a copy of the plugin that needs nothing but Heat's plugin_dirs."""

import contextlib
import shutil
import tempfile
from pathlib import Path
from typing import Iterator, List

from tripleo_heat_plugins import discovery, errors, paths
from tripleo_heat_plugins.install import bootstrap, entry_points

LOADER = "tripleo_heat_plugins_bootstrap.py"


class PluginDirError(errors.Error):
    def __init__(self, directory: Path, problem: object) -> None:
        super().__init__(f"cannot change {directory}: {problem}")


@contextlib.contextmanager
def _scratch(directory: Path) -> Iterator[Path]:
    """Give a place that Heat does not scan, from which a rename is atomic."""
    try:
        with tempfile.TemporaryDirectory(prefix=".", dir=str(directory)) as scratch:
            yield Path(scratch)
    except OSError as error:
        raise PluginDirError(directory, error.strerror or error) from error


def _write_metadata(library: Path) -> None:
    """Declare our types to stevedore, as an installation would."""
    metadata = library / "tripleo_heat_plugins_copy-0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(
        "Metadata-Version: 2.1\nName: tripleo-heat-plugins-copy\nVersion: 0\n"
    )
    lines = [f"{name} = {target}" for name, target in entry_points.own_types().items()]
    (metadata / "entry_points.txt").write_text(
        "\n".join([f"[{discovery.NAMESPACE}]", *lines, ""])
    )


def _create_readable(directory: Path) -> None:
    if not directory.exists():
        _create_readable(directory.parent)
        directory.mkdir()
        directory.chmod(0o755)


def write(directory: Path) -> List[Path]:
    """Add the plugin to a directory, or replace it there. Other files stay."""
    if paths.PACKAGE in (directory.resolve(), *directory.resolve().parents):
        raise PluginDirError(directory, "it is inside the package that is copied")
    try:
        _create_readable(directory)
    except OSError as error:
        raise PluginDirError(directory, error.strerror) from error

    library, loader = directory / bootstrap.LIBRARY, directory / LOADER
    with _scratch(directory) as scratch:
        shutil.copytree(
            str(paths.PACKAGE),
            str(scratch / library.name / paths.PACKAGE.name),
            ignore=shutil.ignore_patterns("__pycache__"),
            copy_function=shutil.copyfile,
        )
        _write_metadata(scratch / library.name)
        shutil.copyfile(bootstrap.__file__, str(scratch / loader.name))
        # heat-engine is another user, whatever our umask.
        for path in scratch.rglob("*"):
            path.chmod(0o755 if path.is_dir() else 0o644)

        if library.exists():
            library.rename(scratch / "previous")
        for target in (library, loader):
            (scratch / target.name).replace(target)
    return [library, loader]


def remove(directory: Path) -> List[Path]:
    # The loader goes first: without its library it would stop heat-engine.
    ours = [directory / LOADER, directory / bootstrap.LIBRARY]
    present = [path for path in ours if path.exists()]
    if not present:
        raise PluginDirError(directory, "the plugin is not there")
    with _scratch(directory) as scratch:
        for path in present:
            path.rename(scratch / path.name)
    return present
