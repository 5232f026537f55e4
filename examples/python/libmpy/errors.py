"""Failed calls as exceptions."""

from ctypes import byref, c_void_p
from enum import IntEnum
from typing import Any, NamedTuple

from ._ffi import library


class Status(IntEnum):
    """The MPY_ERR_ codes of core.h."""

    NOMEM = 1
    INVALID = 2
    RAISED = 3
    SYNTAX = 4
    DAMAGED = 5
    INCOMPATIBLE = 6
    VERIFY = 7
    IO = 8
    NOT_FOUND = 9
    RANGE = 10
    TYPE = 11
    HANDLE = 12
    STEPS = 13
    INTERRUPTED = 14
    EXIT = 15
    CANNOT_WAIT = 16


class Frame(NamedTuple):
    """One line of a script's traceback."""

    file: str
    function: str
    line: int


def _text(text: bytes) -> str:
    return text.decode(errors="replace")


class Error(Exception):
    """A failure in libmpy or in a script. Its str() is the whole report."""

    status: int
    kind: str
    message: str
    file: str
    line: int
    column: int
    exit_code: int
    frames: list[Frame]


class CompileError(Error):
    """The source does not compile."""


class Stopped(Error):
    """The script ran out of steps, or was interrupted."""


_CLASSES: dict[int, type[Error]] = {
    Status.SYNTAX: CompileError,
    Status.STEPS: Stopped,
    Status.INTERRUPTED: Stopped,
}


def _frame(error: c_void_p, index: int) -> Frame:
    return Frame(
        _text(library.mpy_error_frame_file(error, index)),
        _text(library.mpy_error_frame_function(error, index)),
        library.mpy_error_frame_line(error, index),
    )


def _exception(status: int, error: c_void_p) -> Error:
    made = _CLASSES.get(status, Error)(_text(library.mpy_error_report(error)).rstrip("\n"))
    made.status = status
    made.kind = _text(library.mpy_error_kind(error))
    made.message = _text(library.mpy_error_message(error))
    made.file = _text(library.mpy_error_file(error))
    made.line = library.mpy_error_line(error)
    made.column = library.mpy_error_column(error)
    made.exit_code = library.mpy_error_exit_code(error)
    made.frames = [_frame(error, index) for index in range(library.mpy_error_frame_count(error))]
    return made


def failure(status: int, error: c_void_p) -> Error:
    """The exception for an mpy_error, which it frees."""
    try:
        return _exception(status, error)
    finally:
        library.mpy_error_free(error)


def check(function: Any, *arguments: object) -> None:
    """Calls a C function, supplying its error parameter, and raises if it fails."""
    error = c_void_p()
    if status := function(*arguments, byref(error)):
        raise failure(status, error)
