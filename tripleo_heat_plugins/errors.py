"""The base of every error that is meant for a user to read."""


class Error(Exception):
    """Its text names the cause; the command prints it with no traceback."""
