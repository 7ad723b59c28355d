"""Heat imports this file under a name of its own, so it holds no state."""

from tripleo_heat_plugins.discovery import resource_mapping

__all__ = ["resource_mapping"]
