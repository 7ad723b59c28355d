"""Run Heat's own heat-engine, with no host but this one in its reach.

The Heat under test runs this file, so it keeps to Python 3.6.
"""

import importlib
import sys

from tripleo_heat_plugins.embedded import host

if __name__ == "__main__":
    engine = importlib.import_module("heat.cmd.engine")
    host.forbid_network()
    if "--without-plugin" in sys.argv:
        sys.argv.remove("--without-plugin")
        host.hide_plugin()
    engine.main()
