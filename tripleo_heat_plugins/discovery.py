"""The resource types that this package gives to Heat."""

import importlib
from typing import Any, Dict, Optional

from oslo_log import log as logging
from stevedore import extension

from tripleo_heat_plugins import config

LOG = logging.getLogger(__name__)

NAMESPACE = "tripleo_heat_plugins.resources"


def _log_failure(manager: Any, entry_point: Any, error: BaseException) -> None:
    LOG.error("Resource type %s was not loaded: %r", entry_point.name, error)


def named_types() -> Dict[str, type]:
    """Return the classes in our stevedore namespace that Heat can use."""
    from heat.engine import resource

    manager = extension.ExtensionManager(
        NAMESPACE, on_load_failure_callback=_log_failure
    )
    types = {}
    for entry in manager:
        plugin: Any = entry.plugin
        if isinstance(plugin, type) and issubclass(plugin, resource.Resource):
            types[entry.name] = plugin
        else:
            _log_failure(manager, entry, TypeError("not a Heat resource class"))
    return types


def inactive_reason() -> Optional[str]:
    """Say why the drop-in cannot be active on this engine, if it cannot."""
    if not config.options().drop_in:
        return f"[{config.GROUP}] drop_in is false"
    try:
        importlib.import_module("tripleo_heat_plugins.dropin.patches")
        from tripleo_heat_plugins.inline import internals

        differences = ", ".join(internals.unexpected())
    except (ImportError, AttributeError) as error:
        differences = str(error)
    if differences:
        return f"this Heat differs from the supported ones: {differences}"
    return None


def _drop_in_types() -> Dict[str, type]:
    reason = inactive_reason()
    if reason:
        LOG.warning("native.yaml has no effect on this engine: %s", reason)
        return {}
    from tripleo_heat_plugins.dropin import patches, types

    patches.apply()
    return types.built_ins()


def resource_mapping() -> Dict[str, type]:
    return {**named_types(), **_drop_in_types()}
