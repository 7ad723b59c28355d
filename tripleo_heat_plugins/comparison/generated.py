"""Recognise the values that Heat makes up, which differ between any two runs."""

import json
import re
from typing import Iterable, List, Set

from tripleo_heat_plugins.embedded.engine import Engine
from tripleo_heat_plugins.embedded.request import Request

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_MIME_BOUNDARY = r"={15}[0-9]{19}=="
# A physical name is STACK-RESOURCE-SHORTID, and a nested stack is named so too.
_SHORT_ID = r"(?<=-)[a-z2-7]{12}(?![a-z0-9])"
_CANDIDATE = re.compile(f"{_UUID}|{_MIME_BOUNDARY}|(?P<short>{_SHORT_ID})")
_NAME_END = re.compile(_SHORT_ID + "$")
# Heat cuts a longer name to "xx-" and its tail, perhaps within a short id.
_NAME_LIMIT = 255
_CUT_HEAD = len("xx-") + 12
# A shorter random string can be part of other text by chance.
_DISTINCTIVE = 8


class Generated:
    """The generated values of one run.

    Nothing that the input holds counts, whatever it looks like.
    """

    def __init__(
        self, request: Request, names: Iterable[str], random_strings: Iterable[str]
    ) -> None:
        self._given = {
            match.group() for match in _CANDIDATE.finditer(json.dumps(request))
        }
        self._short_ids: Set[str] = set()
        self.random_strings = set(random_strings)
        self._literals = {s for s in self.random_strings if len(s) >= _DISTINCTIVE}
        for name in names:
            self._short_ids.update(set(_NAME_END.findall(name)) - self._given)
            if len(name) == _NAME_LIMIT and self.is_name(name):
                self._literals.add(name[:_CUT_HEAD])

    def is_name(self, text: str) -> bool:
        return text[-12:] in self._short_ids

    def within(self, text: str) -> List[str]:
        """Return the generated parts of a text, in order of appearance."""
        if text in self.random_strings:
            return [text]
        found = [
            match.group()
            for match in _CANDIDATE.finditer(text)
            if match.group() not in self._given
            and (not match.group("short") or match.group() in self._short_ids)
        ]
        found += [literal for literal in self._literals if literal in text]
        return sorted(found, key=text.index)


def read_generated(engine: Engine, request: Request) -> Generated:
    """Learn from the engine's database what it has generated."""
    from heat.common import crypt, short_id

    stacks = engine.ask("query", statement="SELECT name FROM stack")
    resources = engine.ask("query", statement="SELECT name, uuid FROM resource")
    names = [name for (name,) in stacks]
    names += [f"{name}-{short_id.get_id(uuid)}" for name, uuid in resources]
    # Where a RandomString keeps its value, and a server its user's password.
    encrypted = engine.ask(
        "query",
        statement="SELECT decrypt_method, value FROM resource_data"
        " WHERE redact AND resource_data.key IN ('value', 'password')",
    )
    return Generated(
        request,
        names,
        [crypt.decrypt(method, value) for method, value in encrypted],
    )
