"""What ``status`` asks of the Heat in this Python environment."""

from typing import Any, List, Optional

import yaql
from heat import version as heat_version
from heat.engine import resources
from oslo_config import cfg
from oslo_upgradecheck import upgradecheck
from oslo_upgradecheck.upgradecheck import Code, Result

from tripleo_heat_plugins import discovery
from tripleo_heat_plugins.install import entry_points

SUPPORTED_HEAT = range(12, 28)


def load_heat(files: Optional[List[str]], directories: Optional[List[str]]) -> None:
    """Load resource types as heat-engine does; None means its usual places."""
    cfg.CONF(
        [],
        project="heat",
        prog="heat-engine",
        default_config_files=files,
        default_config_dirs=directories,
    )
    resources.initialise()


def _missing_types() -> List[str]:
    loaded = resources.global_env().get_types()
    return [name for name in entry_points.own_types() if name not in loaded]


def _types(checks: Any) -> Result:
    missing = _missing_types()
    if missing:
        return Result(Code.FAILURE, f"Heat does not load {', '.join(missing)}.")
    return Result(Code.SUCCESS, f"Heat loads {', '.join(entry_points.own_types())}.")


def _drop_in(checks: Any) -> Result:
    reason: Optional[str] = "Heat does not load the plugin"
    if _missing_types() != list(entry_points.own_types()):
        reason = discovery.inactive_reason()
    if reason:
        return Result(Code.WARNING, f"Not active: {reason}")
    return Result(Code.SUCCESS, "Active for stacks that use native.yaml.")


def _heat(checks: Any) -> Result:
    version = heat_version.version_info.version_string()
    if int(version.partition(".")[0]) in SUPPORTED_HEAT:
        return Result(Code.SUCCESS, f"Heat {version} is supported.")
    span = f"{SUPPORTED_HEAT[0]} to {SUPPORTED_HEAT[-1]}"
    return Result(Code.WARNING, f"Heat {version} is outside the supported {span}.")


def _yaql(checks: Any) -> Result:
    if any(yaql.create_context().collect_functions("format")):
        return Result(Code.SUCCESS, f"yaql {yaql.__version__} is supported.")
    return Result(
        Code.WARNING,
        f"yaql {yaql.__version__} has no format(), which TripleO's templates call. "
        "Install yaql<3.",
    )


class Checks(upgradecheck.UpgradeCommands):
    display_title = "tripleo-heat-plugins status"

    _upgrade_checks = (
        ("Resource types", _types),
        ("Drop-in", _drop_in),
        ("Heat version", _heat),
        ("yaql version", _yaql),
    )
