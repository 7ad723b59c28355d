"""Makes Heat find the plugin after a plain ``pip install``.

Heat has no entry point for resource types. It imports its ``heat.constraints``
entry points just before it scans its own resource package, so importing this
module adds our loader directory to that package.
"""

from typing import Any

from heat.engine import constraints, resources

from tripleo_heat_plugins import paths

if str(paths.LOADER) not in resources.__path__:
    resources.__path__.append(str(paths.LOADER))


class Loaded(constraints.BaseCustomConstraint):
    """Accepts any value, on an engine that has the plugin."""

    def validate(self, value: Any, context: Any) -> bool:
        return True
