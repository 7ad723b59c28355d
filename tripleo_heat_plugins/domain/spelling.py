"""Suggest the name that was probably meant."""

import difflib
from typing import Any, Iterable


def suggestion(name: Any, known: Iterable[str]) -> str:
    """Return `` (did you mean X?)`` to append to a message, or nothing."""
    by_lower_case = {candidate.lower(): candidate for candidate in sorted(known)}
    near = difflib.get_close_matches(str(name).lower(), by_lower_case, 1, 0.8)
    return f" (did you mean {by_lower_case[near[0]]}?)" if near else ""
