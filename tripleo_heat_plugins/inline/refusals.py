"""Why a nested stack is not evaluated in process."""

from typing import Optional

from heat.common import exception

from tripleo_heat_plugins import errors


class NeedsStack(errors.Error):
    """Only a real stack gives the exact result. The text holds no values."""


class TooLarge(exception.RequestLimitExceeded):
    """Past one of our limits. Real stacks would only be slower, so this fails."""

    def __init__(self, message: str) -> None:
        super().__init__(message=message)


def behind(error: Optional[BaseException]) -> Optional[Exception]:
    """Find one of the above in the errors that Heat has wrapped around it."""
    while error is not None:
        if isinstance(error, (NeedsStack, TooLarge)):
            return error
        error = error.__context__
    return None
