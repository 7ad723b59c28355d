"""Fetch tripleo-heat-templates source archives and render their Jinja."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Callable, Sequence

from tripleo_heat_plugins import errors

PROJECT = "tripleo-heat-templates"

# Other releases are checked against the checksum that the index gives.
SHA256 = {
    "0.8.3": "fde4c392e6629900a86c9725587fe8198246c0fc95accd68fec3a264bac0dd95",
    "0.8.7": "1021a4df840c122b51ce7038a431e25081b8931a3ec1f236468f7aa755f8362e",
    "0.8.14": "a5854098e02b0ec457df5aab6f9b7d3f51b587684756565dca11900d6ab5aa97",
    "2.2.0": "e8512ada6b562e641b910534408d68afca1e554626698e7fc96e74eaf603edcd",
    "5.3.13": "f052c4accb235e2b9b72c9fba7e96bdf19a44db4b1a5f401709e14aa6066da51",
    "6.2.16": "3dcb4ea38078fafdb40e08fea443b9858275053cd4ab04b39cccc32a1265f140",
    "7.0.18": "c0f8b40b56e00a661cec827e820e993dedc9dbe411f690eb118d9dd3e875c606",
    "8.4.1": "9c4800e6e0d9cdaa95c90e4f5db7612960ef267eba88804df117fc651d98f5d9",
    "9.4.1": "4ad9ed54d35e6018a35c1fe2f7a7683d7200ea0297972c783cc215dcc90a47ff",
    "10.6.2": "4dd0258d6a922813517b06e878c1fde0f57fdb14471e575b289e5f4ee9dbc1ad",
    "11.6.0": "c70061e2388fe28ed591a07651452b674f88eeb797acaf7f50b8dc41b2916ba2",
    "12.7.0": "476811b398899b0c79929c4070bc8c2a0833a5fab1ef39ca85d505fecbf0fd29",
    "13.6.0": "9576069f4a820420169162325165f2a36d938cc75f1a3c60bea3d02f33b0e832",
    "14.3.0": "91359ad8a83c99d0fa257abcaed9fb6bd36f876d76c2473e824f07d6ce87974e",
    "15.1.0": "b86c5e52a01ddbf3a0600024480c585389c8dc1e38b780ceb3785ab5d70f4868",
    "16.0.0": "cff73afd586a6bdfc06e27a87663073263a8c17a6e05820eab2b07d3dc30e7e9",
    "17.0.0": "03694eb0ac7745c7993011df1e091f7b3cce91bc179f03fe76ca3464a259a91e",
    "18.0.0": "09026a2ace181b1a2eeddb941504add4a10429a391bd265b4c04571f131b8b89",
}


class ReleaseError(errors.Error):
    """A release cannot be fetched or rendered."""


def major(version: str) -> int:
    """Return a version's first number, or refuse what is not a version."""
    match = re.fullmatch(r"([0-9]+)(\.[0-9a-z]+)+", version)
    if not match:
        raise ReleaseError(f"{version!r} is not a release number such as 14.3.0")
    return int(match.group(1))


def cache_directory() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(base, "tripleo-heat-plugins")


def cached(name: str, build: Callable[[Path], Path]) -> Path:
    """Return a cache entry, which appears whole or not at all."""
    target = cache_directory() / name
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=str(target.parent)) as scratch:
            built = build(Path(scratch))
            try:
                built.rename(target)
            except OSError:
                if not target.exists():  # Else another process was faster.
                    raise
    return target


def _download(version: str, archive: Path) -> None:
    import pypi_simple

    try:
        with pypi_simple.PyPISimple() as index:
            for package in index.get_project_page(PROJECT).packages:
                if package.version == version and package.package_type == "sdist":
                    index.download_package(package, archive)
                    return
    except (OSError, ValueError) as error:
        raise ReleaseError(f"cannot download {PROJECT} {version}: {error}") from error
    raise ReleaseError(f"{PROJECT} has no release {version}")


def fetch(version: str) -> Path:
    """Return the unpacked source of a release. Treat it as read-only."""
    major(version)

    def unpack(scratch: Path) -> Path:
        archive = scratch / "archive.tar.gz"
        _download(version, archive)
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        if digest != SHA256.get(version, digest):
            raise ReleaseError(f"{PROJECT} {version} has the wrong checksum")
        with tarfile.open(str(archive)) as tar:
            # Python 3.11.2, which Debian 12 has, takes no filter argument.
            tar.extraction_filter = getattr(tarfile, "data_filter", None)
            tar.extractall(str(scratch / "source"))
        return next((scratch / "source").iterdir())

    return cached(f"{PROJECT}-{version}", unpack)


def render(version: str, roles: str = "", networks: str = "") -> Path:
    """Return a release after its own process-templates.py has run in it.

    ``roles`` and ``networks`` are the YAML text of roles_data.yaml and
    network_data.yaml; the default is the release's own.
    """
    source = fetch(version)

    def process(scratch: Path) -> Path:
        tree = scratch / "tree"
        shutil.copytree(str(source), str(tree), symlinks=True)
        for name, text in (("roles_data.yaml", roles), ("network_data.yaml", networks)):
            if text:
                (tree / name).write_text(text)
        _run([sys.executable, "tools/process-templates.py"], tree)
        return tree

    variant = hashlib.sha256(repr((roles, networks)).encode()).hexdigest()[:12]
    return cached(f"rendered-{version}-{variant}", process)


def _run(command: Sequence[str], tree: Path) -> None:
    result = subprocess.run(
        command,
        cwd=str(tree),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        universal_newlines=True,
    )
    if result.returncode:
        last_line = "".join(result.stdout.splitlines()[-1:])
        raise ReleaseError(f"{command[1]} failed: {last_line}")
