"""Where the ids of inlined nodes live, and how real nodes take them over.

They are the arguments of an event sink in the environment of the group's empty
nested stack, the anchor. Nested stacks inherit sinks, which carries the ids to
real nodes. And an engine without the plugin cannot load that environment, so it
fails with the sink's name where it would otherwise make new nodes.
"""

from typing import Any, Dict

from heat.engine.resources.openstack.heat import deployed_server
from heat.objects import stack as stack_row

from tripleo_heat_plugins.inline import internals

SINK = "this stack has inlined nodes, so heat-engine needs tripleo-heat-plugins"

# A node's path below its group, to its id.
NodeIds = Dict[str, str]


class Sink:
    def __init__(self, depth: int, ids: NodeIds) -> None:
        """The arguments are read from the environment, not from here."""

    def consume(self, context: Any, event: Any) -> None:
        """Events are of no interest."""


def environment(group: Any, ids: NodeIds) -> Dict[str, Any]:
    """Return the child environment that holds these ids."""
    sink = {"type": SINK, "depth": group.stack.nested_depth + 1, "ids": ids}
    return {"event_sinks": [sink]}


def _innermost_sink(stack: Any) -> Dict[str, Any]:
    sinks = [sink for sink in internals.event_sinks(stack.env) if sink["type"] == SINK]
    return sinks[-1] if sinks else {}


def stored(nested: Any) -> NodeIds:
    """Return the ids that a group's nested stack holds, if it has one."""
    sink = _innermost_sink(nested) if nested is not None else {}
    return sink["ids"] if sink and sink["depth"] == nested.nested_depth else {}


class DeployedServer(deployed_server.DeployedServer):
    __doc__ = deployed_server.DeployedServer.__doc__

    takes_reserved_id = True

    def resource_id_set(self, inst: str) -> None:
        sink = _innermost_sink(self.stack)
        if sink:
            inst = sink["ids"].get(self._path_below(sink["depth"]), inst)
        super().resource_id_set(inst)

    def _path_below(self, depth: int) -> str:
        names = [self.name]
        stack = self.stack
        while stack.nested_depth > depth:
            names.append(stack.parent_resource_name)
            stack = stack_row.Stack.get_by_id(self.context, stack.owner_id)
        return "/".join(reversed(names))
