"""Find a stack's passwords and keep them out of what is printed."""

import json
import re
import urllib.parse
from typing import Any, Dict, Iterable, Iterator, Set

from tripleo_heat_plugins.embedded.engine import Engine
from tripleo_heat_plugins.embedded.request import Request
from tripleo_heat_plugins.tripleo import uploaded

MASK = "******"

_SECRET_NAME = re.compile(
    r"(?i:passw(or)?d|passphrase|secret|token|credential[0-9]*|authkey"
    r"|(private|encryption|auth|secret|ssl)_?key|_pass)$"
)
_URL_PASSWORD = re.compile(r"(://[^\s/:@]*:)[^\s/@]+(?=@)")
# Shorter ones are masked only as whole words, or nothing would stay readable.
_SHORT = 4


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _parsed(value: Any, kind: str) -> Any:
    """Return a parameter's value as templates see it."""
    if isinstance(value, str) and kind == "comma_delimited_list":
        return value.split(",")
    if isinstance(value, str) and kind == "json":
        try:
            return json.loads(value)
        except ValueError:
            pass
    return value


def _spellings(secret: str) -> Set[str]:
    in_values = {
        secret,
        json.dumps(secret)[1:-1],
        repr(secret)[1:-1],
        urllib.parse.quote(secret, safe=""),
        # YAML indents a key's lines afresh.
        *(line.strip() for line in secret.splitlines()),
    } - {""}
    # A diff shows values as JSON.
    return in_values | {json.dumps(text)[1:-1] for text in in_values}


class Secrets:
    """The values of hidden parameters, and of anything named like a password."""

    def __init__(self, request: Request) -> None:
        self._spellings: Set[str] = set()
        self._hidden: Dict[str, str] = {}
        templates = list(uploaded.templates(request))
        for template in templates:
            for name, schema in uploaded.parameters(template).items():
                # The second spelling is that of CloudFormation templates.
                hidden = schema.get("hidden", schema.get("NoEcho", False))
                if str(hidden).lower() != "false" or _SECRET_NAME.search(name):
                    self._hidden[name] = schema.get("type", "")
                    self.learn({name: schema.get("default", schema.get("Default"))})
        self.learn(uploaded.environments(request))
        for template in templates:
            self.learn(template.get("resources"), functions=True)

    def add(self, values: Iterable[str]) -> None:
        for value in values:
            self._spellings |= _spellings(value)

    def learn(self, data: Any, functions: bool = False) -> None:
        """Take the secrets from data; with ``functions``, a map may be a call."""
        if isinstance(data, list):
            for item in data:
                self.learn(item, functions)
        elif isinstance(data, dict):
            if "value" in data and isinstance(data.get("name"), str):
                data = {**data, data["name"]: data["value"]}  # A config's input.
            for key, value in data.items():
                secret = key in self._hidden or _SECRET_NAME.search(str(key))
                if secret and not (functions and isinstance(value, dict)):
                    self.add(_texts([value, _parsed(value, self._hidden.get(key, ""))]))
                else:
                    self.learn(value, functions)

    def learn_from(self, engine: Engine) -> None:
        """Take what was computed and then passed to a nested stack's parameter."""
        statement = "SELECT JSON_EXTRACT(environment, '$.parameters') FROM raw_template"
        for (parameters,) in engine.ask("query", statement=statement):
            self.learn(json.loads(parameters or "{}"))

    def mask_text(self, text: str) -> str:
        present = [secret for secret in self._spellings if secret in text]
        patterns = [
            re.escape(secret)
            if len(secret) >= _SHORT
            else rf"(?<!\w){re.escape(secret)}(?!\w)"
            for secret in sorted(present, key=len, reverse=True)
        ]
        if patterns:
            text = re.sub("|".join(patterns), MASK, text)
        return _URL_PASSWORD.sub(r"\1" + MASK, text)
