"""This package's own entries in its stevedore namespace."""

from typing import Any, Dict

from stevedore import extension, named

from tripleo_heat_plugins import discovery, errors, paths


def own_types() -> Dict[str, str]:
    """Return "module:class" by type name, importing neither them nor Heat."""
    manager: Any = named.NamedExtensionManager(discovery.NAMESPACE, names=[])
    # An Extension hides which library's entry point it holds.
    targets = {
        entry.name: extension.Extension(
            entry.name, entry, object, None
        ).entry_point_target
        for entry in manager.list_entry_points()
    }
    own = {
        name: target
        for name, target in sorted(targets.items())
        if target.startswith(paths.PACKAGE.name + ".")
    }
    if not own:
        raise errors.Error("this copy of the package is not installed: use pip install")
    return own
