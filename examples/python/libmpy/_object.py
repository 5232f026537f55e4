"""Proxies for the values that stay in a VM."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from ctypes import c_int32, c_int64, c_size_t
from typing import TYPE_CHECKING, Any

from ._ffi import c_name, library
from ._machine import Handle
from ._transfer import Transfer
from .errors import Error
from .task import Task

if TYPE_CHECKING:
    from ._bridge import Bridge

# The MPY_COMPARE_ and MPY_OPERATOR_ codes of value.h.
_LESS, _GREATER, _EQUAL, _LESS_EQUAL, _GREATER_EQUAL, _, _IN = range(7)
_ADD, _SUBTRACT, _MULTIPLY, _MATRIX_MULTIPLY, _DIVIDE, _FLOOR_DIVIDE, _MODULO, _POWER = range(8)
_AND, _OR, _XOR, _SHIFT_LEFT, _SHIFT_RIGHT, _NEGATIVE, _POSITIVE, _INVERT, _ABSOLUTE = range(8, 17)

_Method = Callable[["Object", Any], Any]


def _comparison(code: int) -> _Method:
    return lambda self, other: _compare(self, self, code, other)


def _binary(code: int) -> tuple[_Method, _Method]:
    """The method, and its reflection."""

    def operate(proxy: "Object", left: object, right: object) -> Any:
        with _using(proxy, TypeError) as (transfer, _):
            inputs = transfer.put(left), code, transfer.put(right)
            return transfer.result(library.mpy_value_operate, *inputs)

    return (
        lambda self, other: operate(self, self, other),
        lambda self, other: operate(self, other, self),
    )


def _unary(code: int) -> Callable[["Object"], Any]:
    def operate(self: "Object") -> Any:
        with _using(self, TypeError) as (transfer, handle):
            return transfer.result(library.mpy_value_operate, handle, code, 0)

    return operate


class Object:
    """A value that stays in its VM, such as a function or an instance.

    Calls, attributes, items, iteration, operators, hash(), len(), bool(), str() and repr() act on
    it there. What those protocols signal with AttributeError, IndexError, KeyError or TypeError
    raises that class here. Other failures raise Error.
    """

    # The names are unusual so that they hide none of the script's attributes.
    __slots__ = ("__weakref__", "_libmpy_bridge", "_libmpy_handle")
    _libmpy_bridge: "Bridge"
    _libmpy_handle: Handle

    def __init__(self, bridge: "Bridge", handle: Handle) -> None:
        object.__setattr__(self, "_libmpy_bridge", bridge)
        object.__setattr__(self, "_libmpy_handle", handle)

    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        with self._libmpy_bridge.transfer() as transfer:
            inputs = transfer.put_arguments(arguments, keywords)
            return transfer.result(library.mpy_value_call, self._libmpy_handle, *inputs)

    def __getattr__(self, name: str) -> Any:
        # The host's own protocols look for such names, and must not get a script's answer.
        if name.startswith("__"):
            raise AttributeError(name)
        with _using(self, AttributeError) as (transfer, handle):
            return transfer.result(library.mpy_value_get_attr, handle, c_name(name))

    def __setattr__(self, name: str, value: object) -> None:
        with _using(self, AttributeError) as (transfer, handle):
            transfer.call(library.mpy_value_set_attr, handle, c_name(name), transfer.put(value))

    def __delattr__(self, name: str) -> None:
        with _using(self, AttributeError) as (transfer, _):
            inputs = transfer.put_arguments((self, name), {})
            transfer.handle(library.mpy_value_call, transfer.evaluate("delattr"), *inputs)

    def __getitem__(self, key: object) -> Any:
        with _using(self, IndexError, KeyError, TypeError) as (transfer, handle):
            return transfer.result(library.mpy_value_get_item, handle, transfer.put(key))

    def __setitem__(self, key: object, value: object) -> None:
        with _using(self, IndexError, KeyError, TypeError) as (transfer, handle):
            inputs = transfer.put(key), transfer.put(value)
            transfer.call(library.mpy_value_set_item, handle, *inputs)

    def __delitem__(self, key: object) -> None:
        with _using(self, IndexError, KeyError, TypeError) as (transfer, handle):
            transfer.call(library.mpy_value_delete_item, handle, transfer.put(key))

    def __contains__(self, item: object) -> bool:
        return _compare(self, item, _IN, self)

    def __iter__(self) -> Iterator[Any]:
        with _using(self, TypeError) as (transfer, handle):
            iterator = transfer.lasting(library.mpy_value_iter, handle)
            return _items_of(Object(self._libmpy_bridge, iterator))

    def __next__(self) -> Any:
        with _using(self, TypeError) as (transfer, handle):
            if item := transfer.handle(library.mpy_value_next, handle):
                return transfer.get(item)
        raise StopIteration

    def __len__(self) -> int:
        with _using(self, TypeError) as (transfer, handle):
            return int(transfer.output(library.mpy_value_length, handle, ctype=c_size_t))

    def __bool__(self) -> bool:
        with _using(self) as (transfer, handle):
            return bool(transfer.output(library.mpy_value_to_bool, handle, ctype=c_int32))

    def __eq__(self, other: object) -> bool:
        bridge = self._libmpy_bridge
        is_foreign = isinstance(other, Object) and other._libmpy_bridge is not bridge
        if is_foreign or not bridge.machine.pointer:
            return self is other
        try:
            return _compare(self, self, _EQUAL, other)
        except TypeError:  # `other` cannot be passed to a VM.
            return NotImplemented

    def __hash__(self) -> int:
        with _using(self, TypeError) as (transfer, handle):
            return int(transfer.output(library.mpy_value_hash, handle, ctype=c_int64))

    def __str__(self) -> str:
        return _describe(self, library.mpy_value_str)

    def __repr__(self) -> str:
        return _describe(self, library.mpy_value_repr)

    def __reduce__(self) -> str:
        raise TypeError("an object in a VM cannot be copied or pickled")

    __lt__, __le__ = _comparison(_LESS), _comparison(_LESS_EQUAL)
    __gt__, __ge__ = _comparison(_GREATER), _comparison(_GREATER_EQUAL)
    __add__, __radd__ = _binary(_ADD)
    __sub__, __rsub__ = _binary(_SUBTRACT)
    __mul__, __rmul__ = _binary(_MULTIPLY)
    __matmul__, __rmatmul__ = _binary(_MATRIX_MULTIPLY)
    __truediv__, __rtruediv__ = _binary(_DIVIDE)
    __floordiv__, __rfloordiv__ = _binary(_FLOOR_DIVIDE)
    __mod__, __rmod__ = _binary(_MODULO)
    __pow__, __rpow__ = _binary(_POWER)
    __and__, __rand__ = _binary(_AND)
    __or__, __ror__ = _binary(_OR)
    __xor__, __rxor__ = _binary(_XOR)
    __lshift__, __rlshift__ = _binary(_SHIFT_LEFT)
    __rshift__, __rrshift__ = _binary(_SHIFT_RIGHT)
    __neg__, __pos__ = _unary(_NEGATIVE), _unary(_POSITIVE)
    __invert__, __abs__ = _unary(_INVERT), _unary(_ABSOLUTE)


class Coroutine(Object):
    """A script's coroutine. Awaiting it runs it as a Task."""

    __slots__ = ()

    def __await__(self) -> Generator[Any, None, Any]:
        return Task(self._libmpy_bridge, self, (), {}).__await__()


@contextmanager
def _using(proxy: Object, *signals: type[Exception]) -> Iterator[tuple[Transfer, Handle]]:
    """One operation on `proxy`. A script's exception of a class in `signals` becomes the host's."""
    with proxy._libmpy_bridge.transfer() as transfer:
        try:
            yield transfer, proxy._libmpy_handle
        except Error as error:
            for kind in signals:
                if error.kind == kind.__name__:
                    raise kind(error.message) from error.__cause__
            raise


def _compare(proxy: Object, left: object, code: int, right: object) -> bool:
    with _using(proxy, TypeError) as (transfer, _):
        inputs = transfer.put(left), code, transfer.put(right)
        return bool(transfer.output(library.mpy_value_compare, *inputs, ctype=c_int32))


def _items_of(iterator: Object) -> Iterator[Any]:
    end = object()
    while (item := next(iterator, end)) is not end:
        yield item


def _describe(proxy: Object, function: Any) -> str:
    if not proxy._libmpy_bridge.machine.pointer:
        return "<object of a closed VM>"
    with _using(proxy) as (transfer, handle):
        return str(transfer.result(function, handle))
