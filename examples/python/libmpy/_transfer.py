"""Copying values into and out of a VM."""

from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_double, c_int32, c_int64, c_size_t, c_void_p, string_at
from enum import IntEnum
from typing import Any, Protocol

from ._ffi import c_data, c_value, library
from .errors import Status, check

_ITEM_BYTES = 8
_DEEPEST = 100


class Kind(IntEnum):
    """The MPY_KIND_ codes of value.h."""

    NONE = 2
    BOOL = 3
    INT = 4
    FLOAT = 5
    STR = 6
    BYTES = 7
    LIST = 8
    TUPLE = 9
    DICT = 10


class Foreigners(Protocol):
    """Deals with the values that cannot be copied."""

    def _adopt(self, transfer: "Transfer", value: object) -> int: ...
    def _wrap(self, handle: int) -> object: ...


class Transfer:
    """The handles of one operation, which close() releases.

    A script can build a small value whose copy is huge, such as a list that holds another twice at
    each of 100 levels. So no more than `allowance` bytes are copied out.
    """

    def __init__(self, vm: c_void_p, foreigners: Foreigners, allowance: int) -> None:
        self.vm = vm
        self._foreigners = foreigners
        self._allowance = allowance
        self._handles: list[int] = []
        self._depth = 0

    def close(self, keeping: int = 0) -> None:
        while len(self._handles) > keeping:
            library.mpy_value_release(self.vm, self._handles.pop())

    def output(self, function: Any, *inputs: object, ctype: Any = c_value) -> Any:
        """Calls a function of the VM that has one output."""
        result = ctype()
        check(function, self.vm, *inputs, byref(result))
        return result.value

    def handle(self, function: Any, *inputs: object) -> int:
        self._handles.append(self.output(function, *inputs))
        return self._handles[-1]

    def result(self, function: Any, *inputs: object) -> Any:
        """Calls a function of the VM that outputs a value, and copies that out."""
        return self.get(self.handle(function, *inputs))

    def apply(self, expression: str, *arguments: object) -> Any:
        """Calls what `expression` evaluates to, for an operation that the C API lacks."""
        function = self.handle(library.mpy_vm_eval, *c_data(expression))
        return self.result(library.mpy_value_call, function, *self.put_all(arguments), 0)

    def put_all(self, values: Sequence[object]) -> tuple[object, int]:
        return (c_value * len(values))(*map(self.put, values)), len(values)

    def put(self, value: object) -> int:
        match value:
            case None:
                return self.handle(library.mpy_value_new_none)
            case bool():
                return self.handle(library.mpy_value_new_bool, value)
            case int() if value.bit_length() < 64:
                return self.handle(library.mpy_value_new_int, value)
            case int():
                return self.handle(library.mpy_value_new_big_int, hex(value).encode())
            case float():
                return self.handle(library.mpy_value_new_float, value)
            case str():
                return self.handle(library.mpy_value_new_str, *c_data(value))
            case bytes() | bytearray():
                return self.handle(library.mpy_value_new_bytes, *c_data(bytes(value)))
            case list():
                return self.handle(library.mpy_value_new_list, *self.put_all(value))
            case tuple():
                return self.handle(library.mpy_value_new_tuple, *self.put_all(value))
            case dict():
                return self._put_dict(value)
        return self._foreigners._adopt(self, value)

    def _put_dict(self, items: dict[object, object]) -> int:
        handle = self.handle(library.mpy_value_new_dict)
        for key, value in items.items():
            check(library.mpy_value_set_item, self.vm, handle, self.put(key), self.put(value))
        return handle

    def get(self, handle: int) -> Any:
        self._charge(_ITEM_BYTES)
        match library.mpy_value_kind(self.vm, handle):
            case Kind.NONE:
                return None
            case Kind.BOOL:
                return bool(self.output(library.mpy_value_to_bool, handle, ctype=c_int32))
            case Kind.INT:
                return self._get_int(handle)
            case Kind.FLOAT:
                return self.output(library.mpy_value_to_float, handle, ctype=c_double)
            case Kind.STR:
                return self._copy(library.mpy_value_to_text, handle).decode()
            case Kind.BYTES:
                return self._copy(library.mpy_value_borrow, handle)
            case Kind.LIST:
                return list(self.each(handle, self.get))
            case Kind.TUPLE:
                return tuple(self.each(handle, self.get))
            case Kind.DICT:
                return dict(self.each(handle, lambda key: self._get_entry(handle, key)))
        return self._foreigners._wrap(self.output(library.mpy_value_keep, handle))

    def _get_int(self, handle: int) -> int:
        number = c_int64()
        if library.mpy_value_to_int(self.vm, handle, byref(number), None) != Status.RANGE:
            return number.value
        # Hexadecimal, because int() refuses long decimal text.
        to_hex = self.handle(library.mpy_value_get_attr, self.put("{:x}"), b"format")
        text = self.handle(library.mpy_value_call, to_hex, byref(c_value(handle)), 1, 0)
        return int(self._copy(library.mpy_value_to_text, text), 16)

    def _get_entry(self, container: int, key: int) -> tuple[object, object]:
        return self.get(key), self.get(self.handle(library.mpy_value_get_item, container, key))

    def each(self, iterable: int, convert: Callable[[int], Any]) -> Iterator[Any]:
        iterator = self.handle(library.mpy_value_iter, iterable)
        before = len(self._handles)
        self._depth += 1
        if self._depth > _DEEPEST:
            raise ValueError(f"the value is cyclic, or nested more than {_DEEPEST} deep")
        while item := self.handle(library.mpy_value_next, iterator):
            yield convert(item)
            self.close(keeping=before)
        self._depth -= 1

    def _copy(self, function: Any, handle: int) -> bytes:
        start, size = c_void_p(), c_size_t()
        check(function, self.vm, handle, byref(start), byref(size))
        self._charge(size.value)
        return string_at(start, size.value)

    def _charge(self, size: int) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise ValueError("a copy of the value would be larger than the VM's heap limit")
