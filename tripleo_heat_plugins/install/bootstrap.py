"""Loads tripleo-heat-plugins from the directory beside this file.

``tripleo-heat-plugins plugin-dir`` copies this file into a directory that Heat
scans. Heat imports every module and package there under a name of its own, so
the package itself sits in a directory that is neither.
"""

import os
import sys
from typing import Dict

LIBRARY = "tripleo-heat-plugins.d"


def resource_mapping() -> Dict[str, type]:
    library = os.path.join(os.path.dirname(os.path.abspath(__file__)), LIBRARY)
    if library not in sys.path:
        sys.path.append(library)
        # Older stevedore asks pkg_resources, which read sys.path at its import.
        if "pkg_resources" in sys.modules:
            sys.modules["pkg_resources"].working_set.add_entry(library)

    from tripleo_heat_plugins import discovery

    return discovery.resource_mapping()
