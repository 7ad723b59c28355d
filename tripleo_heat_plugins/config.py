"""The [tripleo_heat_plugins] section of heat.conf."""

from typing import Any, List, Tuple

from oslo_config import cfg

GROUP = "tripleo_heat_plugins"

OPTIONS = [
    cfg.BoolOpt(
        "drop_in",
        default=True,
        help="Let stacks opt in with native.yaml. When false, nothing in Heat is "
        "patched and only the named OS::TripleO::Native types are added. Switch "
        "each stack off with native-off.yaml first.",
    ),
    cfg.ListOpt(
        "keep_resources",
        default=["Networks", "TripleODeployment"],
        help="Names of resources that clients look up inside a stack. A resource "
        "with one of these names keeps its own row and its own nested stack.",
    ),
    cfg.IntOpt(
        "max_inlined_resources",
        default=250000,
        min=1,
        help="Most resources, at any depth, that one resource may stand for. "
        "They do not count towards max_resources_per_stack. A pre-provisioned "
        "node is about 20.",
    ),
    cfg.IntOpt(
        "max_inlined_value_size",
        default=32 * 1024 * 1024,
        min=1,
        help="Largest value, in bytes of JSON, that an inlined resource may "
        "take or give.",
    ),
]

cfg.CONF.register_opts(OPTIONS, GROUP)


def options() -> Any:
    return cfg.CONF[GROUP]


def list_opts() -> List[Tuple[str, Any]]:
    """Entry point for oslo-config-generator."""
    return [(GROUP, OPTIONS)]
