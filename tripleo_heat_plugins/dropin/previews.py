"""``stack preview`` and ``update --dry-run`` for resources that may be inlined.

Heat compares the nested stack before with the one after, so an inlined
resource shows it an empty one.
"""

from typing import Any

from heat.common import identifier
from heat.engine import resource

from tripleo_heat_plugins.dropin import planning
from tripleo_heat_plugins.dropin.stored import Stored
from tripleo_heat_plugins.inline import survey
from tripleo_heat_plugins.inline.refusals import NeedsStack

EMPTY_TEMPLATE = {"heat_template_version": "2015-04-30"}


class Previewed(Stored):
    _previewed = False
    _shows_empty_stack = False

    def preview(self) -> Any:
        if self.opted_in:
            try:
                survey.attempt(self)
            except NeedsStack:
                pass
            else:
                self._previewed = self._shows_empty_stack = True
                return self
        return self._preview_as_stock()

    def _preview_as_stock(self) -> Any:
        self._previewed = self._shows_empty_stack = False
        members = super().preview()
        self._previewed = True
        return members

    def preview_update(self, *args: Any, **kwargs: Any) -> Any:
        # A real update with restricted actions comes here too, with this keyword.
        if self.inlined and not kwargs.get("check_init_complete"):
            self._previewed = self._shows_empty_stack = True
        return super().preview_update(*args, **kwargs)

    def has_nested(self) -> bool:
        if self._shows_empty_stack:
            return self.id is not None or self.stack.id is not None
        return super().has_nested()

    def nested_identifier(self) -> Any:
        if self._previewed and self.resource_id is None:
            return identifier.HeatIdentifier(self.stack.tenant_id, self.name, "")
        return super().nested_identifier()

    def nested(self) -> Any:
        if not self._shows_empty_stack or self.resource_id is not None:
            return super().nested()
        if self.id is None and self._has_history():
            self._preview_as_stock()
            return super().nested()
        return self.unsaved_stack(EMPTY_TEMPLATE, parameters={})

    def _has_history(self) -> bool:
        """Heat gives the previewed stack its id only now, so look only now."""
        existing = resource.Resource(self.name, self.t, self.stack)
        try:
            planning.Planner(existing).check_history()
        except NeedsStack:
            return True
        return False
