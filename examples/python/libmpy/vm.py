"""Sandboxed virtual machines."""

import codecs
import itertools
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import byref, c_void_p, sizeof, string_at
from functools import partial
from typing import Any, Self

from ._ffi import (
    DIALECTS,
    FINALISE,
    FUNCTION,
    WRITE,
    FunctionOptions,
    VmOptions,
    c_data,
    c_name,
    library,
    number_of,
    unsigned,
)
from ._object import Object
from ._signals import InLibrary, call_host
from ._transfer import Transfer
from .errors import Error, Status, Stopped, check
from .module import Module

_INTERRUPT_NONE, _INTERRUPT_STOP = 0, 1
_VARIADIC_WITH_KEYWORDS = 3

# What a callback raises reaches the script as the first of these that it is an instance of.
_SHARED_EXCEPTIONS = (
    AssertionError,
    AttributeError,
    IndexError,
    KeyError,
    NotImplementedError,
    OSError,
    OverflowError,
    RuntimeError,
    TypeError,
    ValueError,
    ZeroDivisionError,
    Exception,
)


class VM:
    """An interpreter that reaches nothing but what it is given. vm[name] is one of its globals.

    None, bool, int, float, str, bytes, list, tuple and dict cross as copies. A callable goes in as
    a function, and anything else comes out as an Object. Threads take turns with one VM, and run
    different ones in parallel.

    `steps` is the budget of each call from the host, and None lifts it. `output` gets what the
    script prints, in pieces that bring their own newlines. `dialect` is "micropython" or "python".
    """

    def __init__(
        self,
        *,
        heap_limit: int = 16 << 20,
        steps: int | None = None,
        output: Callable[[str], object] | None = None,
        dialect: str = "micropython",
    ) -> None:
        self.steps = steps
        self._heap_limit = unsigned("heap_limit", heap_limit, 63)
        self._output = partial(print, end="") if output is print else output
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._lock = threading.RLock()
        self._pointer_lock = threading.RLock()
        self._depth = 0
        self._unwanted: list[int] = []
        self._escaping: BaseException | None = None
        self._functions: dict[int, Callable[..., object]] = {}
        self._keys = itertools.count(1)
        self._call_thunk = FUNCTION(self._on_call)
        self._write_thunk = WRITE(self._on_write)
        self._finalise_thunk = FINALISE(partial(_forget_function, weakref.ref(self)))
        self._pointer = self._open(number_of(dialect, DIALECTS))
        self._free = weakref.finalize(self, _free, self._pointer, self._finalise_thunk)

    def _open(self, dialect: int) -> c_void_p:
        options = VmOptions(
            size=sizeof(VmOptions),
            heap_limit=self._heap_limit,
            write_output=self._write_thunk,
            write_error=self._write_thunk,
            hash_seed=int.from_bytes(os.urandom(8)),
            dialect=dialect,
        )
        pointer = c_void_p()
        check(library.mpy_vm_new, byref(options), byref(pointer))
        return pointer

    def close(self) -> None:
        """Frees the VM now."""
        with self._lock, self._pointer_lock:
            if self._depth:
                raise RuntimeError("a VM cannot be closed from its own callback")
            self._free()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        self.close()

    def run(self, code: str | bytes | Module, path: str = "<string>") -> None:
        """Runs source text or a module."""
        with self._transfer():
            if isinstance(code, Module):
                check(library.mpy_vm_run_module, self._pointer, code)
            else:
                check(library.mpy_vm_run, self._pointer, *c_data(code), c_name(path))

    def eval(self, expression: str) -> Any:
        """The value of an expression."""
        with self._transfer() as transfer:
            return transfer.result(library.mpy_vm_eval, *c_data(expression))

    def __getitem__(self, name: str) -> Any:
        with self._transfer() as transfer:
            return transfer.result(library.mpy_vm_get_global, c_name(name))

    def __setitem__(self, name: str, value: object) -> None:
        with self._transfer() as transfer:
            check(library.mpy_vm_set_global, self._pointer, c_name(name), transfer.put(value))

    def __delitem__(self, name: str) -> None:
        with self._transfer() as transfer:
            if name not in self:
                raise KeyError(name)
            check(
                library.mpy_value_delete_item, self._pointer, _globals(transfer), transfer.put(name)
            )

    def __contains__(self, name: object) -> bool:
        with self._transfer() as transfer:
            if not isinstance(name, str):
                return False
            has = transfer.handle(library.mpy_value_get_attr, _globals(transfer), b"__contains__")
            return bool(transfer.result(library.mpy_value_call, has, *transfer.put_all([name]), 0))

    def __iter__(self) -> Iterator[str]:
        with self._transfer() as transfer:
            return iter(list(transfer.each(_globals(transfer), transfer.get)))

    def add_file(self, path: str, contents: str | bytes) -> None:
        """Lets scripts import a file such as "util.py" or "package/__init__.mpy"."""
        with self._transfer():
            check(library.mpy_vm_add_file, self._pointer, c_name(path), *c_data(contents))

    def interrupt(self) -> None:
        """Stops the running script, or else the next one. Any thread may call it."""
        self._request_stop(True)

    @property
    def steps_used(self) -> int:
        """The steps taken so far."""
        with self._transfer():
            return int(library.mpy_vm_steps_used(self._pointer))

    @contextmanager
    def _transfer(self) -> Iterator[Transfer]:
        with self._lock:
            if not self._pointer:
                raise ValueError("the VM is closed")
            if self._depth == 0:
                self._begin_call()
            try:
                with InLibrary(self):
                    transfer = Transfer(self._pointer, self, self._heap_limit)
                    self._depth += 1
                    try:
                        yield transfer
                    finally:
                        self._depth -= 1
                        transfer.close()
            finally:
                if self._depth == 0 and self._escaping:
                    self._raise_escaping()

    def _begin_call(self) -> None:
        if self.steps is not None and self.steps < 1:
            raise ValueError("steps must be positive, or None")
        check(library.mpy_vm_set_steps, self._pointer, unsigned("steps", self.steps or 0, 64))
        while self._unwanted:
            library.mpy_value_release(self._pointer, self._unwanted.pop())

    def _request_stop(self, is_wanted: bool) -> None:
        request = _INTERRUPT_STOP if is_wanted else _INTERRUPT_NONE
        with self._pointer_lock:
            library.mpy_vm_interrupt(self._pointer, request)

    def _escape(self, problem: BaseException) -> int:
        """Stops the script, so that an exception that is not for it reaches the host."""
        self._escaping = problem
        self.interrupt()
        return Status.INTERRUPTED

    def _raise_escaping(self) -> None:
        problem, self._escaping = self._escaping, None
        self._request_stop(False)
        assert problem
        raise problem from None

    def _wrap(self, handle: int) -> Object:
        return Object(self, handle)

    def _adopt(self, transfer: Transfer, value: object) -> int:
        if isinstance(value, Object):
            if value._libmpy_vm is not self:
                raise ValueError("the object belongs to another VM")
            return value._libmpy_handle
        if not callable(value):
            raise TypeError(f"cannot pass a value of type {type(value).__name__} to a VM")
        options = FunctionOptions(
            size=sizeof(FunctionOptions),
            name=c_name(getattr(value, "__name__", "function")),
            call=self._call_thunk,
            userdata=next(self._keys),
            finalise=self._finalise_thunk,
            flags=_VARIADIC_WITH_KEYWORDS,
        )
        handle = transfer.handle(library.mpy_value_new_function, byref(options))
        self._functions[options.userdata] = value
        return handle

    def _on_call(
        self, key: int, vm: int, arguments: Any, count: int, keywords: int, result: Any
    ) -> int:
        try:
            with self._transfer() as transfer:
                positional = [transfer.get(handle) for handle in arguments[:count]]
                named = transfer.get(keywords) if keywords else {}
                if self._escaping:
                    return Status.INTERRUPTED
                returned = transfer.put(call_host(self._functions[key], *positional, **named))
                result[0] = transfer.output(library.mpy_value_keep, returned)
            return Status.INTERRUPTED if self._escaping else 0
        except Stopped as stop:
            return stop.status
        except Exception as problem:
            return _raise_in_script(vm, problem)
        except BaseException as problem:
            return self._escape(problem)

    def _on_write(self, _userdata: int, start: int, size: int) -> int:
        try:
            if self._output and size:
                call_host(self._output, self._decoder.decode(string_at(start, size)))
            return 0
        except BaseException as problem:
            return self._escape(problem)


def _globals(transfer: Transfer) -> int:
    """A handle to the globals, found in a way that no name of the script's can upset."""
    function = transfer.handle(library.mpy_vm_eval, *c_data("lambda: 0"))
    return transfer.handle(library.mpy_value_get_attr, function, b"__globals__")


def _raise_in_script(vm: int, problem: Exception) -> int:
    if isinstance(problem, Error):
        names = [kind.__name__ for kind in _SHARED_EXCEPTIONS]
        kind, message = problem.kind if problem.kind in names else "Exception", problem.message
    else:
        kind = next(kind for kind in _SHARED_EXCEPTIONS if isinstance(problem, kind)).__name__
        message = str(problem.args[0] if len(problem.args) == 1 else problem)
    return int(library.mpy_vm_raise(vm, kind.encode(), message.encode(errors="replace")))


def _forget_function(owner: "weakref.ref[VM]", key: int) -> None:
    """The reference is weak so that a callback which refers to its VM does not make it immortal."""
    if vm := owner():
        del vm._functions[key]


def _free(pointer: c_void_p, _finalise_thunk: object) -> None:
    """The thunk is a parameter so that it lives until the VM has made its last call to it."""
    address, pointer.value = pointer.value, None
    library.mpy_vm_free(address)
