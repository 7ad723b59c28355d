"""What an inlined resource keeps in its resource data. It holds no values."""

import json
from typing import Any, List, NamedTuple, Optional

from tripleo_heat_plugins import errors
from tripleo_heat_plugins.dropin import guard
from tripleo_heat_plugins.inline import internals

KEY = "tripleo_heat_plugins"
FORMAT = 1


class UnknownFormat(errors.Error):
    """A later release wrote the record."""


class Record(NamedTuple):
    # The resource is inlined if this is set and ``anchor`` is its physical id.
    # So an engine without the plugin ends the state just by giving it a stack.
    inlined: bool = False
    # The empty nested stack whose environment holds the ids of inlined nodes.
    anchor: Optional[str] = None
    # The nested stack is still to create the nodes that those ids stand for.
    nodes_pending: bool = False
    # The all-nodes config.
    config: Optional[str] = None
    # The name of a config that may exist although its id was never recorded.
    config_pending: Optional[str] = None
    # Left to delete.
    old_configs: List[str] = []
    old_stack: Optional[str] = None


def load(resource: Any) -> Record:
    text = resource.data().get(KEY)
    if not text:
        return Record()
    fields = json.loads(text)
    version = fields.pop("format")
    if version != FORMAT:
        raise UnknownFormat(
            f"{resource.name} is stored in format {version}: "
            "upgrade tripleo-heat-plugins on this engine"
        )
    return Record(**fields)


def change(resource: Any, **changes: Any) -> None:
    before = load(resource)
    after = before._replace(**changes)
    is_guarded = isinstance(resource.data().get(KEY), guard.Guarded)
    if after == before and (is_guarded or not changes.get("inlined")):
        return
    fields = {name: value for name, value in after._asdict().items() if value}
    if fields:
        text = json.dumps({"format": FORMAT, **fields})
        stored = guard.Guarded(text) if after.inlined else text
        internals.set_data(resource, KEY, stored, redact=after.inlined)
    else:
        resource.data_delete(KEY)
