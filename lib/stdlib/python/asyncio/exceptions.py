"""The exceptions that tasks and futures raise."""

import builtins

from ._dialect import IS_BOARD


class CancelledError(BaseException):
    """The task or future was cancelled."""


class InvalidStateError(Exception):
    """The future is not in a state that allows this."""


class TimeoutError(Exception):
    """On a board it is no OSError, so a handler for network errors lets it pass."""


if not IS_BOARD:
    globals()["TimeoutError"] = builtins.TimeoutError
