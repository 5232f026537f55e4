"""The host's exceptions on their way through a script, and back to the host as a __cause__."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ._ffi import library
from ._machine import Handle
from .errors import Error

if TYPE_CHECKING:
    from ._transfer import Transfer

# What a callback raises reaches the script as the first of these that it is an instance of.
_SHARED = (
    AssertionError,
    AttributeError,
    ImportError,
    IndexError,
    KeyError,
    MemoryError,
    NotImplementedError,
    ConnectionError,
    FileExistsError,
    FileNotFoundError,
    PermissionError,
    TimeoutError,
    OSError,
    OverflowError,
    RuntimeError,
    StopAsyncIteration,
    StopIteration,
    TypeError,
    ValueError,
    ZeroDivisionError,
    Exception,
)
_NAMES = frozenset(kind.__name__ for kind in _SHARED)
_MOST_EXAMINED = 16
_TRACEBACK_BYTES = 4096


def _kind_and_message(problem: Exception) -> tuple[str, str]:
    if isinstance(problem, Error):
        return problem.kind if problem.kind in _NAMES else "Exception", problem.message
    kind = next(kind for kind in _SHARED if isinstance(problem, kind))
    return kind.__name__, str(problem.args[0] if len(problem.args) == 1 else problem)


class _Cause(NamedTuple):
    weak: Handle  # To the script's exception.
    problem: Exception
    size: int


class Causes:
    """The exceptions that callbacks have raised in one call or task.

    Each keeps its callback's arguments alive. So the oldest are forgotten once those come to more
    than the heap could hold.
    """

    def __init__(self) -> None:
        self._causes: deque[_Cause] = deque()
        self._size = 0

    def clear(self) -> None:
        self._causes.clear()
        self._size = 0

    def translate(self, transfer: "Transfer", problem: Exception, argument_bytes: int) -> int:
        """A handle to the exception that the script gets. It shows only a kind and a message."""
        kind, message = _kind_and_message(problem)
        text = message.encode(errors="replace")
        exception = transfer.handle(library.mpy_value_new_exception, kind.encode(), text)
        weak = transfer.lasting(library.mpy_value_new_weak, exception)
        size = argument_bytes + _TRACEBACK_BYTES
        while self._causes and self._size + size > transfer.machine.heap_limit:
            self._size -= self._causes.popleft().size
        self._causes.append(_Cause(weak, problem, size))
        self._size += size
        return exception

    def behind_latest_failure(self, transfer: "Transfer") -> Exception | None:
        if not self._causes:
            return None
        for exception in islice(_related_exceptions(transfer), _MOST_EXAMINED):
            for cause in reversed(self._causes):
                known = transfer.quietly(library.mpy_value_from_weak, cause.weak)
                if library.mpy_value_is(transfer.vm, known, exception):
                    return cause.problem
        return None


def _related_exceptions(transfer: "Transfer") -> Iterator[int]:
    """The latest, and from there on each one's __cause__, or for a group its first exception."""
    exception = transfer.quietly(library.mpy_vm_exception)
    while exception:
        yield exception
        if group := transfer.quietly(library.mpy_value_get_attr, exception, b"exceptions"):
            first = transfer.quietly(library.mpy_value_new_int, 0)
            exception = transfer.quietly(library.mpy_value_get_item, group, first)
        else:
            exception = transfer.quietly(library.mpy_value_get_attr, exception, b"__cause__")
