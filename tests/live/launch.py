"""Run Heat's own heat-engine, with no host but this one in its reach.

The Heat under test runs this file, so it keeps to Python 3.6.
"""

import importlib
import sys

from tripleo_heat_plugins.embedded import host


def _reshape_heat():
    """Rename a private method's parameter, as a later Heat might."""
    yaql = importlib.import_module("heat.engine.hot.functions").Yaql
    parse = yaql._parse
    yaql._parse = lambda self, text: parse(self, text)


if __name__ == "__main__":
    engine = importlib.import_module("heat.cmd.engine")
    host.forbid_network()
    changes = {"--without-plugin": host.hide_plugin, "--reshaped": _reshape_heat}
    for flag, change in changes.items():
        if flag in sys.argv:
            sys.argv.remove(flag)
            change()
    engine.main()
