"""Run some of Heat's own unit tests, and write the outcome to a JSON file.

The Heat under test runs this file, so it keeps to Python 3.6.
"""

import json
import os
import sys
import unittest

from tripleo_heat_plugins.embedded import host


def _ours(cls):
    return any(c.__module__.startswith("tripleo_heat_plugins.") for c in cls.__mro__)


def _use_installed_etc():
    """Heat's tests expect the etc/ of its source tree; pip puts it in the prefix."""
    from oslo_config import cfg

    cfg.CONF.import_opt("environment_dir", "heat.common.config")
    etc = os.path.join(sys.prefix, "etc", "heat")
    cfg.CONF.set_default("environment_dir", os.path.join(etc, "environment.d"))


def _patched():
    """Tell whether Heat would build a template resource from our class."""
    from heat.engine import environment, resources

    registry = resources.global_env().registry
    info = environment.TemplateResourceInfo(registry, ["Any::Type"], "any.yaml")
    return _ours(info.get_class_to_instantiate())


def main(report, mode, *names):
    host.choose_concurrency()
    host.forbid_network()
    if mode == "stock":
        host.hide_plugin()
    _use_installed_etc()
    patched = _patched()
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromNames(names).run(result)
    failed = {test.id(): text for test, text in result.failures + result.errors}
    with open(report, "w") as stream:
        json.dump(
            {"patched": patched, "run": result.testsRun, "failed": failed}, stream
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
