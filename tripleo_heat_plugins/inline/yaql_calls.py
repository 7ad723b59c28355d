"""yaql's own results, without parsing or computing the same thing twice.

Heat resolves a property several times for one action, and a role's nodes ask
the same questions.
"""

import contextlib
import hashlib
import marshal
import re
import threading
from typing import Any, Callable, Dict

from heat.engine import function

from tripleo_heat_plugins.inline import identity, internals, yaql_subset
from tripleo_heat_plugins.inline.cache import Cache
from tripleo_heat_plugins.inline.refusals import NeedsStack

# Both in characters of expression text.
_statements: Cache[Any] = Cache(1024 * 1024)
_compiled: Cache[Any] = Cache(1024 * 1024)
# yaql's one lexer cannot serve two threads, and we must not cache a garbled parse.
_parser_lock = threading.Lock()
# call() takes a function's name as data, so it could be any of the others.
_IMPURE = re.compile(r"\b(now|random|localtz|call)\s*\(")


class _Results:
    """Lives in the request's context, so no other stack ever sees it."""

    def __init__(self) -> None:
        self.by_digest: Dict[bytes, bytes] = {}


def statement(expression: Any, parse: Callable[[Any], Any], cached: bool) -> Any:
    def parse_alone() -> Any:
        with _parser_lock:
            return parse(expression)

    if not cached or not isinstance(expression, str):
        return parse_alone()
    return _statements.get(expression, parse_alone, len(expression))


def result(call: Any) -> Any:
    expression_snippet, data_snippet = internals.yaql_arguments(call)
    expression = function.resolve(expression_snippet)
    parsed = internals.parse_yaql(call, expression)
    data = function.resolve(data_snippet)
    code = _compiled.get(
        expression, lambda: yaql_subset.compile_statement(parsed), len(expression)
    )
    if code is not None:
        with contextlib.suppress(Exception):
            return code(data)
    if _IMPURE.search(expression):
        if identity.is_hidden(call.stack):
            raise NeedsStack("the template calls yaql with a result that may vary")
        return internals.run_yaql(call, parsed, data)
    try:
        # Unlike JSON, marshal tells 1 from "1" in a key, and a tuple from a list.
        digest = hashlib.sha256(marshal.dumps((expression, data), 2)).digest()
    except ValueError:
        return internals.run_yaql(call, parsed, data)
    results = internals.context_of(call.stack).cache(_Results).by_digest
    if digest in results:
        return marshal.loads(results[digest])
    value = internals.run_yaql(call, parsed, data)
    with contextlib.suppress(ValueError):
        results[digest] = marshal.dumps(value)
    return value
