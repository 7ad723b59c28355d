"""Python environments that have the Heat under test, but not this package."""

import shlex
import shutil
import subprocess

from tests import harness
from tripleo_heat_plugins import paths
from tripleo_heat_plugins.embedded.engine import Engine
from tripleo_heat_plugins.embedded.request import gather

TYPES = {
    f"OS::TripleO::Native::{name}"
    for name in ("AllNodesConfig", "EndpointMap", "ServiceConfigSettings")
}


def run(*command, cwd="/", status=0, **options):
    """Run a command outside the checkout, and return all that it printed."""
    result = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    assert result.returncode == status, result.stdout
    return result.stdout


def command(*arguments, **options):
    return run(harness.VENV / "bin" / "tripleo-heat-plugins", *arguments, **options)


def copy_source(target):
    """Copy the checkout as a clone would have it, with uncommitted work."""
    ignored = (harness.ROOT / ".gitignore").read_text().split()
    patterns = [".git", *(pattern.strip("/") for pattern in ignored)]
    ignore = shutil.ignore_patterns(*patterns)
    return shutil.copytree(harness.ROOT, target, symlinks=True, ignore=ignore)


class Environment:
    """A new venv over links to Heat's libraries, which pip therefore leaves alone."""

    def __init__(self, directory, without=()):
        self.directory = directory
        self.bin = directory / "venv" / "bin"
        self.python = self.bin / "python"
        run(harness.PYTHON, "-m", "venv", "--without-pip", self.bin.parent)
        [self.site_packages] = self.bin.parent.glob("lib/*/site-packages")

        libraries = directory / "libraries"
        libraries.mkdir()
        for entry in harness.VENV.glob("lib/*/site-packages/*"):
            ours = "tripleo_heat_plugins" in entry.name.replace("-", "_")
            if not ours and entry.name not in ("easy-install.pth", *without):
                (libraries / entry.name).symlink_to(entry)
        (self.site_packages / "libraries.pth").write_text(
            f"import site; site.addsitedir({str(libraries)!r})\n"
        )
        assert not self.has_package()

    def has_package(self):
        find = "import importlib.util as u; print(u.find_spec('tripleo_heat_plugins'))"
        return run(self.python, "-c", find).strip() != "None"

    def pip(self, *arguments):
        return run(self.python, "-m", "pip", "--disable-pip-version-check", *arguments)

    def engine(self, **sections):
        """Start an engine that gets the plugin only as this environment offers it.

        The engine's own start-up code is part of the package, so it runs from a
        copy under another name.
        """
        driver = self.directory / "driver"
        if not driver.exists():
            for source in paths.PACKAGE.rglob("*.py"):
                text = source.read_text().replace(paths.PACKAGE.name, "driver")
                harness.write(
                    driver / "driver", {source.relative_to(paths.PACKAGE): text}
                )
            (driver / "python").write_text(
                f"#!/bin/sh\nshift 2\nPYTHONPATH={shlex.quote(str(driver))} "
                f'exec {shlex.quote(str(self.python))} -m driver.embedded.server "$@"\n'
            )
            (driver / "python").chmod(0o755)
        return Engine(sections, python=str(driver / "python"))


def listed_types(engine):
    """Return what ``openstack orchestration resource type list`` would."""
    return set(engine.rpc("list_resource_types"))


def assert_plugin_works(engine):
    assert listed_types(engine) >= TYPES
    request = gather(harness.ROOT / "devstack/smoke/stack.yaml", [paths.NATIVE])
    stack = engine.create(harness.unique_name(), request)
    assert stack.outputs() == {"answer": "hello from Controller"}
    assert engine.ask("counts")["stacks"] == 1
