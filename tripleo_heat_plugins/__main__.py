"""Lets ``python -m tripleo_heat_plugins`` stand for the installed command."""

import sys

from tripleo_heat_plugins.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
