"""Run both sides of a comparison, each on a fresh embedded engine."""

import re
from typing import Callable, List, NamedTuple, Sequence

from tripleo_heat_plugins import errors, paths
from tripleo_heat_plugins.comparison import differences, generated
from tripleo_heat_plugins.comparison.masking import Secrets
from tripleo_heat_plugins.comparison.measuring import Cost, Footprint, Meter
from tripleo_heat_plugins.comparison.results import Results
from tripleo_heat_plugins.embedded.engine import Engine, Refused, StackFailed
from tripleo_heat_plugins.embedded.request import PathLike, Request, gather

STOCK = "stock"
NATIVE = "drop-in"

_NEEDS_CLOUD = re.compile(r"Service (\S+) is not available for resource type ([^\s,]+)")
_NEEDS_SERVICE = re.compile(r"endpoint for (\S+) service.* not found")
# An error that crossed RPC twice has the engine's traceback in its text.
_TRACEBACK = re.compile(r"\s*\[['\"]Traceback \(most recent call last\).*", re.DOTALL)
_NEEDS_PLUGIN = re.compile(r"Resource Type \((OS::TripleO::Native::\S+)\) could not be")


class CannotCreate(errors.Error):
    """One side has no stack to compare."""


class Side(NamedTuple):
    cost: Cost
    footprint: Footprint
    results: Results


def request_for(
    side: str, template: PathLike, environments: Sequence[PathLike]
) -> Request:
    """The marker comes last, so it wins. Without the plugin it means nothing."""
    return gather(
        template, [*environments, *([paths.NATIVE] if side == NATIVE else [])]
    )


def _explain(side: str, reason: str) -> str:
    cloud = _NEEDS_CLOUD.search(reason)
    if cloud:
        return (
            f"{cloud.group(2)} needs a cloud ({cloud.group(1)}), and this command "
            "contacts none. Map it to OS::Heat::None or to a stand-in template in "
            "one more environment file."
        )
    reason = _TRACEBACK.sub("", reason)
    service = _NEEDS_SERVICE.search(reason)
    if service:
        return (
            f"the stack needs a cloud ({service.group(1)}), and this command "
            f"contacts none: {reason}"
        )
    plugin = _NEEDS_PLUGIN.search(reason)
    if plugin and side == STOCK:
        return (
            f"stock Heat has no {plugin.group(1)}, so there is nothing to compare with"
        )
    return f"the {side} side could not create the stack: {reason}"


class Comparison:
    """``report`` is called often, with the side and the engine at work."""

    def __init__(
        self,
        template: PathLike,
        environments: Sequence[PathLike],
        stack_name: str,
        show_passwords: bool,
        report: Callable[[str, Engine], None],
    ) -> None:
        self._requests = {
            side: request_for(side, template, environments) for side in (STOCK, NATIVE)
        }
        self._stack_name = stack_name
        self._show_passwords = show_passwords
        self._report = report
        self._secrets = Secrets(self._requests[STOCK])

    def _mask(self, text: str) -> str:
        return text if self._show_passwords else self._secrets.mask_text(text)

    def run(self, side: str) -> Side:
        request = self._requests[side]
        with Engine(plugin=side == NATIVE) as engine:
            meter = Meter(engine)
            try:
                cost = meter.create(
                    self._stack_name, request, lambda: self._report(side, engine)
                )
                run = Side(
                    cost, meter.footprint(), meter.results(self._stack_name, request)
                )
            except (Refused, StackFailed) as error:
                self._secrets.learn_from(engine)
                self._secrets.add(
                    generated.read_generated(engine, request).random_strings
                )
                raise CannotCreate(_explain(side, self._mask(str(error)))) from None
            self._secrets.learn_from(engine)
        self._secrets.learn(run.results)
        return run

    def describe(self, found: List[differences.Difference]) -> List[str]:
        return differences.describe(found, self._mask)
