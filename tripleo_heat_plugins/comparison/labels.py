"""Replace generated values with labels that two equal runs agree on.

One value always gets one label, and two values never share one. So a result
that refers to the wrong server or config still differs after labelling.
"""

import collections
import json
from typing import Any, Dict, List, Optional

from tripleo_heat_plugins.comparison.generated import Generated

_UNLABELLED = "<generated>"


class Labeller:
    """A label names the place where its value was first seen."""

    def __init__(self, generated: Generated) -> None:
        self._generated = generated
        self._labels: Dict[str, str] = {}
        self._seen_in: Dict[str, int] = collections.Counter()

    def _text(self, text: str, place: Optional[str]) -> str:
        parts = self._generated.within(text)
        for part in parts:
            if place is not None and part not in self._labels:
                self._seen_in[place] += 1
                self._labels[part] = f"<id {self._seen_in[place]} of {place}>"
        for part in sorted(parts, key=len, reverse=True):
            text = text.replace(part, self._labels.get(part, _UNLABELLED))
        return text

    def outline(self, value: Any) -> str:
        """Return a sort key that owes nothing to chance, and assign no label."""
        if isinstance(value, dict):
            members = (self.outline(list(item)) for item in value.items())
            return "{" + ",".join(sorted(members)) + "}"
        if isinstance(value, list):
            return "[" + ",".join(map(self.outline, value)) + "]"
        return json.dumps(self._text(value, None) if isinstance(value, str) else value)

    def label(self, value: Any, place: str) -> Any:
        if isinstance(value, dict):
            generated = [key for key in value if self._generated.within(key)]
            fixed = sorted(set(value) - set(generated))
            result = {key: self.label(value[key], place) for key in fixed}
            for key in sorted(generated, key=lambda k: self.outline([k, value[k]])):
                labelled_key = self._text(key, place)
                result[labelled_key] = self.label(value[key], place)
            return result
        if isinstance(value, list):
            return [self.label(item, place) for item in value]
        return self._text(value, place) if isinstance(value, str) else value

    def label_unordered(self, values: List[Any], place: str) -> List[Any]:
        """Label values that come in no particular order, and give them one."""
        alike = collections.defaultdict(list)
        for value in values:
            alike[self.outline(value)].append(value)
        labelled = []
        # The labels that rare values assign tell the common ones apart.
        for outline in sorted(alike, key=lambda key: (len(alike[key]), key)):
            for value in sorted(alike[outline], key=self.outline):
                labelled.append(self.label(value, place))
        return labelled
