"""Compiling, and the modules that come of it."""

import json
import os
import weakref
from ctypes import byref, c_void_p, sizeof, string_at
from itertools import count, takewhile
from typing import Any, Self

from ._ffi import DIALECTS, WRITE, CompileOptions, c_data, c_name, library, number_of, unsigned
from ._signals import InLibrary
from .errors import Status, check

EMITTERS = ("bytecode", "native", "viper")
ARCHS = tuple(name.decode() for name in takewhile(bool, map(library.mpy_arch_name, count())))
_STRICT, _NO_SOURCE_LINES, _FOR_LIBMPY, _DEBUG_INFO = 1, 2, 4, 8
_NO_DOCSTRINGS, _NO_ANNOTATIONS = 16, 32
_VIEW_SUMMARY, _VIEW_DISASSEMBLY, _VIEW_JSON = 0, 1, 3


class _Collector:
    """Gathers what the library writes."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []
        self._problem: BaseException | None = None

    def collect(self, function: Any, *arguments: object) -> bytes:
        try:
            with InLibrary(self):
                check(function, *arguments, WRITE(self._write), None)
        finally:
            if self._problem:
                raise self._problem from None
        return b"".join(self._pieces)

    def _write(self, _userdata: int, start: int, size: int) -> int:
        try:
            self._pieces.append(string_at(start, size))
        except MemoryError as problem:
            self.escape(problem)
        return Status.INTERRUPTED if self._problem else 0

    def escape(self, problem: BaseException) -> None:
        self._problem = problem

    def request_stop(self, is_wanted: bool) -> None:
        """The next write comes soon enough."""


class Module:
    """One .mpy file. It is immutable, and any number of VMs may run it."""

    def __init__(self, pointer: c_void_p) -> None:
        self._as_parameter_ = pointer
        weakref.finalize(self, library.mpy_module_free, pointer)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Reads the contents of a .mpy file. Any bytes are safe."""
        pointer = c_void_p()
        check(library.mpy_module_read, *c_data(data), None, byref(pointer))
        return cls(pointer)

    def to_bytes(self) -> bytes:
        """The contents of the .mpy file."""
        return self._collect(library.mpy_module_write)

    def verify(self) -> None:
        """Raises Error unless the bytecode is safe to run."""
        check(library.mpy_module_verify, self)

    def check_target(self, target: int) -> None:
        """Raises Error unless it loads on a board with this sys.implementation._mpy."""
        check(library.mpy_module_check_target, self, unsigned("target", target, 32))

    def summary(self) -> str:
        """The header, sizes, imports and signatures, for people to read."""
        return self._collect(library.mpy_module_show, _VIEW_SUMMARY).decode()

    def disassemble(self) -> str:
        """The tables and instructions, for people to read."""
        return self._collect(library.mpy_module_show, _VIEW_DISASSEMBLY).decode()

    def inspect(self) -> dict[str, Any]:
        """Everything in the file as data, with the keys of mpydump's JSON."""
        return dict(json.loads(self._collect(library.mpy_module_show, _VIEW_JSON)))

    def _collect(self, function: Any, *arguments: object) -> bytes:
        return _Collector().collect(function, self, *arguments)


def compile(
    source: str | bytes,
    path: str | os.PathLike[str] = "<stdin>",
    *,
    source_name: str | None = None,
    opt: int = 0,
    small_int_bits: int | None = None,
    emit: str = "bytecode",
    arch: str | None = None,
    arch_flags: int | None = None,
    target: int | None = None,
    source_lines: bool = True,
    strict: bool = False,
    dialect: str = "micropython",
    for_libmpy: bool = False,
    debug_info: bool = False,
    docstrings: bool = True,
    annotations: bool = True,
) -> Module:
    """Compiles source text, with the options of mpyc. `path` only names it.

    `target` is a board's sys.implementation._mpy. It supplies `arch` and `arch_flags` unless they
    are given, and a module that would not load there raises Error.
    """
    flags = {
        _STRICT: strict,
        _NO_SOURCE_LINES: not source_lines,
        _FOR_LIBMPY: for_libmpy,
        _DEBUG_INFO: debug_info,
        _NO_DOCSTRINGS: not docstrings,
        _NO_ANNOTATIONS: not annotations,
    }
    options = CompileOptions(
        size=sizeof(CompileOptions),
        path=c_name(path),
        source_name=None if source_name is None else c_name(source_name),
        flags=sum(flag for flag, is_set in flags.items() if is_set),
        opt_level=unsigned("opt", opt, 32),
        small_int_bits=unsigned("small_int_bits", small_int_bits or 0, 32),
        emit=number_of(emit, EMITTERS),
        dialect=number_of(dialect, DIALECTS),
    )
    _choose_machine(options, target, arch, arch_flags)
    pointer = c_void_p()
    check(library.mpy_compile, *c_data(source), byref(options), byref(pointer))
    compiled = Module(pointer)
    if target is not None:
        compiled.check_target(target)
    return compiled


def _choose_machine(
    options: CompileOptions, target: int | None, arch: str | None, arch_flags: int | None
) -> None:
    if target is not None:
        number = unsigned("target", target, 32)
        check(library.mpy_compile_options_set_target, byref(options), number)
    if arch is not None:
        options.arch = number_of(arch, ARCHS)
    if arch_flags is not None:
        options.arch_flags = unsigned("arch_flags", arch_flags, 32)
