"""The one real software config that an inlined all-nodes resource owns."""

from typing import Any, Optional

from heat.common import short_id
from heat.engine import software_config_io

from tripleo_heat_plugins.dropin import record
from tripleo_heat_plugins.inline import boundary, rules
from tripleo_heat_plugins.inline.refusals import NeedsStack


def _has_content(owner: Any, config_id: Optional[str], config: Any) -> bool:
    if config_id is None:
        return False
    wanted = dict(config.properties)
    for key, schema in (
        (config.INPUTS, software_config_io.InputConfig),
        (config.OUTPUTS, software_config_io.OutputConfig),
    ):
        wanted[key] = [schema(**item).as_dict() for item in wanted[key] or []]
    rpc = owner.rpc_client()
    with rpc.ignore_error_by_name("NotFound"):
        stored = rpc.show_software_config(owner.context, config_id)
        # The RPC client sends an absent config or options as an empty one.
        return all(
            (stored[key] or None) == (value or None)
            for key, value in boundary.cross(wanted).items()
        )
    return False


def check_changed(owner: Any, nested: Any, config: Any) -> None:
    """A nested config with the right content stays, so that its id does."""
    for existing in nested.iter_resources():
        if rules.kind_of(existing) == rules.CONFIG and _has_content(
            owner, existing.resource_id, config
        ):
            raise NeedsStack(f"the existing {config.name} is unchanged")


def find(owner: Any, config: Any) -> Optional[str]:
    """Return an owned config with this content; a rollback finds the old one."""
    stored = record.load(owner)
    owned = [stored.config, *stored.old_configs]
    return next((i for i in owned if _has_content(owner, i, config)), None)


def create(owner: Any, config: Any) -> str:
    """The new config counts as old until ``keep``, so no failure can orphan it."""
    _recover_pending(owner)
    # Shaped like stock's name, and unique, so that it can be found after a crash.
    name = config.reduce_physical_resource_name(
        f"{owner.stack.name}-{owner.name}-{short_id.generate_id()}-{config.name}-"
        + short_id.get_id(owner.uuid),
        config.physical_resource_name_limit,
    )
    record.change(owner, config_pending=name)
    created = owner.rpc_client().create_software_config(
        owner.context, name=name, **dict(config.properties)
    )
    old = record.load(owner).old_configs + [created["id"]]
    record.change(owner, config_pending=None, old_configs=old)
    return created["id"]


def keep(owner: Any, config_id: Optional[str]) -> None:
    """Make this the current config; any other waits for ``delete_old``."""
    before = record.load(owner)
    old = [i for i in before.old_configs + [before.config] if i and i != config_id]
    record.change(owner, config=config_id, old_configs=old)


def _recover_pending(owner: Any) -> None:
    before = record.load(owner)
    if before.config_pending:
        found = [
            config["id"]
            for config in owner.rpc_client().list_software_configs(owner.context)
            if config["name"] == before.config_pending
        ]
        record.change(
            owner, config_pending=None, old_configs=before.old_configs + found
        )


def delete_old(owner: Any) -> None:
    _recover_pending(owner)
    rpc = owner.rpc_client()
    for config_id in record.load(owner).old_configs:
        with rpc.ignore_error_by_name("NotFound"):
            rpc.delete_software_config(owner.context, config_id)
    record.change(owner, old_configs=[])
