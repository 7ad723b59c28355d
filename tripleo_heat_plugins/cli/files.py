"""Read and write the files of the endpoint commands."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any, Dict, Iterable

import yaml

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.domain import (
    bounded_yaml,
    endpoint_data,
    endpoint_table,
    environment_file,
)

STANDARD_OUTPUT = Path("-")


class FileError(errors.Error):
    """A file cannot be read or written."""


_Base: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


class _Dumper(_Base):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def as_yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, default_flow_style=False)


def read(path: Path) -> bytes:
    try:
        return bounded_yaml.read_file(path)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None


def read_template(path: Path) -> Dict[str, Any]:
    return bounded_yaml.load_map(read(path), str(path))


def read_environment(path: Path) -> environment_file.Environment:
    return environment_file.parse(read(path), str(path))


def read_table(paths: Iterable[Path]) -> endpoint_table.Table:
    return endpoint_data.read((str(path), read(path)) for path in paths)


def _replace(target: Path, text: str) -> None:
    draft = target.with_name(f".{target.name}.{os.urandom(6).hex()}")
    try:
        with draft.open("x", encoding="utf-8") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(str(target), str(draft))
        draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()


def write(path: Path, text: str, inputs: Iterable[Path]) -> None:
    """Replace a file whole or not at all, and never one of the inputs."""
    if path == STANDARD_OUTPUT:
        sys.stdout.write(text)
        return
    if path.exists() and not path.is_file():
        raise FileError(f"cannot write {path}: not a regular file; use - to print")
    if path.exists() and any(path.samefile(str(source)) for source in inputs):
        raise FileError(f"cannot write {path}: it is also an input")
    try:
        _replace(path.resolve(), text)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None
