"""Compile, inspect and run MicroPython in a sandbox.

It loads libmpy.so.1, or the file that the environment variable LIBMPY_LIBRARY names.
"""

from ._ffi import library
from ._object import Object
from ._promises import blocking
from .debug import Debugger, Event, StackFrame, Step
from .errors import CompileError, Error, Frame, Status, Stopped
from .exposing import expose, exposes
from .module import Module, compile
from .namespace import Namespace
from .system import Clock, FileInfo, FileSystem, Grant, Package, VirtualClock
from .task import Task, TaskState
from .vm import VM, Pauses

__all__ = [
    "VM",
    "Clock",
    "CompileError",
    "Debugger",
    "Error",
    "Event",
    "FileInfo",
    "FileSystem",
    "Frame",
    "Grant",
    "Module",
    "Namespace",
    "Object",
    "Package",
    "Pauses",
    "StackFrame",
    "Status",
    "Step",
    "Stopped",
    "Task",
    "TaskState",
    "VirtualClock",
    "blocking",
    "compile",
    "expose",
    "exposes",
    "version",
]


def version() -> str:
    """The version of the C library."""
    return str(library.mpy_version().decode())
