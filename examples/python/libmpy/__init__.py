"""Compile, inspect and run MicroPython in a sandbox.

It loads libmpy.so.1, or the file that the environment variable LIBMPY_LIBRARY names.
"""

from ._ffi import library
from ._object import Object
from .errors import CompileError, Error, Frame, Status, Stopped
from .module import Module, compile
from .vm import VM

__all__ = [
    "VM",
    "CompileError",
    "Error",
    "Frame",
    "Module",
    "Object",
    "Status",
    "Stopped",
    "compile",
    "version",
]


def version() -> str:
    """The version of the C library."""
    return str(library.mpy_version().decode())
