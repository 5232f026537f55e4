"""One operation on a VM, and the copying of values for it."""

from collections.abc import Mapping, Sequence
from ctypes import byref, c_double, c_int32, c_int64, c_size_t, c_void_p, sizeof, string_at
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from . import _pickles
from ._ffi import WRITE_TO_OBJECT, TransferOptions, c_data, c_value, library
from ._machine import Handle
from ._signals import InLibrary
from .errors import Error, Status, failure

if TYPE_CHECKING:
    from ._bridge import Bridge

_ITEM_BYTES = 8
_DEEPEST = 100
_PICKLE = 1
_HANDLES, _NO_SETS, _NO_BYTEARRAYS = 1, 8, 16
_DECODING = TransferOptions(sizeof(TransferOptions), 0, 0, _PICKLE, _HANDLES | _NO_BYTEARRAYS)
_NONE, _BOOL, _INT, _FLOAT, _STR, _BYTES = range(2, 8)  # The MPY_KIND_ codes of value.h.


def _append_piece(pieces: list[bytes], start: int, size: int) -> int:
    try:
        pieces.append(string_at(start, size))
    except MemoryError:
        return Status.NOMEM
    return 0


_collect = WRITE_TO_OBJECT(_append_piece)


class Transfer:
    """A `with` block that has the VM to itself, and at its end releases the handles that it made.

    A script can build a small value whose copy is huge, such as a list that holds another twice at
    each of 100 levels. So no more is copied out than the heap could hold.
    """

    def __init__(self, bridge: "Bridge", steps: int | None) -> None:
        self.bridge = bridge
        self.machine = bridge.machine
        self.vm = self.machine.pointer
        self.bytes_copied = 0  # Out of the VM.
        self._steps = steps
        self._handles: list[int] = []
        self._caller = InLibrary(self.machine)

    def __enter__(self) -> Self:
        self.machine.enter(self._caller, self._steps)
        return self

    def __exit__(self, *problem: object) -> None:
        try:
            for handle in self._handles:
                library.mpy_value_release(self.vm, handle)
            if self.machine.depth == 1:
                self.bridge.causes.clear()
        finally:
            self.machine.leave(self._caller)

    # Calls of C functions whose first parameter is the VM

    def call(self, function: Any, *arguments: object) -> None:
        error = c_void_p()
        if status := function(self.vm, *arguments, byref(error)):
            raise self._failure(status, error)

    def output(self, function: Any, *inputs: object, ctype: Any = c_value) -> Any:
        """For a function that has one output."""
        result, error = ctype(), c_void_p()
        if status := function(self.vm, *inputs, byref(result), byref(error)):
            raise self._failure(status, error)
        return result.value

    def _failure(self, status: int, error: c_void_p) -> Error:
        made = failure(status, error)
        if (cause := self.bridge.causes.behind_latest_failure(self)) is not None:
            made.__cause__ = cause
        return made

    def handle(self, function: Any, *inputs: object) -> int:
        """For one that outputs a handle, which lasts to the end of the block."""
        self._handles.append(self.output(function, *inputs))
        return self._handles[-1]

    def quietly(self, function: Any, *inputs: object) -> int:
        """The same, but it gives 0 for a failure."""
        result = c_value()
        function(self.vm, *inputs, byref(result), None)
        return self.hold(result.value)

    def lasting(self, function: Any, *inputs: object) -> Handle:
        """For a handle that outlives the block."""
        return Handle(self.machine, self.output(function, *inputs))

    def result(self, function: Any, *inputs: object) -> Any:
        """For a handle whose value is to be copied out."""
        return self.get(self.handle(function, *inputs))

    def hold(self, handle: int) -> int:
        self._handles.append(handle)
        return handle

    def evaluate(self, expression: str) -> int:
        return self.handle(library.mpy_vm_eval, *c_data(expression))

    # Into the VM

    def put_arguments(
        self, arguments: Sequence[object], keywords: Mapping[str, object]
    ) -> tuple[object, int, int]:
        """The three parameters of mpy_value_call()."""
        handles = (c_value * len(arguments))(*map(self.put, arguments))
        return handles, len(arguments), self.put(keywords) if keywords else 0

    def put(self, value: Any) -> int:
        kind = type(value)
        if value is None:
            return self.handle(library.mpy_value_new_none)
        if kind is bool:
            return self.handle(library.mpy_value_new_bool, value)
        if kind is int and value.bit_length() < 64:
            return self.handle(library.mpy_value_new_int, value)
        if kind is float:
            return self.handle(library.mpy_value_new_float, value)
        if kind is str:
            return self.handle(library.mpy_value_new_str, *c_data(value))
        if kind is bytes:
            return self.handle(library.mpy_value_new_bytes, value, len(value))
        return self.bridge.reference_to(self, value) or self._put_structure(value)

    def _put_structure(self, value: object) -> int:
        held = len(self._handles)
        data = _pickles.dump(value, partial(self.bridge.reference_to, self))
        # Collections take steps too. But a script's object could spend those in its __hash__.
        for_collections = self.machine.heap_limit if len(self._handles) == held else 0
        try:
            with self.machine.free_of_charge(2 * len(data) + for_collections):
                return self.handle(library.mpy_value_decode, data, len(data), byref(_DECODING))
        except Error as error:
            if error.status == Status.DAMAGED:
                _pickles.check_text(data)
            raise

    # Out of it

    def get(self, handle: int) -> Any:
        self._count(_ITEM_BYTES)
        kind = library.mpy_value_kind(self.vm, handle)
        if kind == _NONE:
            return None
        if kind == _INT:
            number = c_int64()
            if library.mpy_value_to_int(self.vm, handle, byref(number), None) != Status.RANGE:
                return number.value
        if kind == _STR:
            return self._copy(library.mpy_value_to_text, handle).decode()
        if kind == _FLOAT:
            return self.output(library.mpy_value_to_float, handle, ctype=c_double)
        if kind == _BOOL:
            return bool(self.output(library.mpy_value_to_bool, handle, ctype=c_int32))
        if kind == _BYTES:
            return self._copy(library.mpy_value_borrow, handle)
        return self._get_structure(handle)

    def _get_structure(self, handle: int) -> Any:
        # A script pays for the arguments that it passes, but not for what the host asks to see.
        with self.machine.free_of_charge(self.machine.heap_limit * (self.machine.depth == 1)):
            data = self._encode(handle)
        self.bytes_copied += len(data)
        return _pickles.load(data, partial(self.bridge.object_for, self), self.hold)

    def _encode(self, handle: int) -> bytes:
        flags = _HANDLES | _NO_BYTEARRAYS | (0 if self.bridge.copies_sets else _NO_SETS)
        room = self.machine.heap_limit - self.bytes_copied + _ITEM_BYTES
        options = TransferOptions(sizeof(TransferOptions), room, _DEEPEST, _PICKLE, flags)
        pieces: list[bytes] = []
        try:
            self.call(library.mpy_value_encode, handle, byref(options), _collect, pieces)
        except Error as error:
            if error.status == Status.RANGE:
                raise ValueError(error.message) from None
            raise
        return b"".join(pieces)

    def _copy(self, function: Any, handle: int) -> bytes:
        start, size = c_void_p(), c_size_t()
        self.call(function, handle, byref(start), byref(size))
        self._count(size.value)
        return string_at(start, size.value)

    def _count(self, size: int) -> None:
        self.bytes_copied += size
        if self.bytes_copied > self.machine.heap_limit:
            raise ValueError("a copy of the value would be larger than the VM's heap limit")
