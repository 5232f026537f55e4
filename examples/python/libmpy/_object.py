"""Proxies for the values that stay in a VM."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int32, c_size_t
from typing import TYPE_CHECKING, Any

from ._ffi import c_name, library
from ._transfer import Transfer
from .errors import Error, check

if TYPE_CHECKING:
    from .vm import VM


class Object:
    """A value that stays in its VM, such as a function or an instance.

    Calls, attributes, items, iteration, `in`, ==, hash(), len(), bool(), str() and repr() act on it
    there. What those protocols signal with AttributeError, IndexError, KeyError or TypeError
    raises that class here. Other failures raise Error.
    """

    # The names are unusual so that they hide none of the script's attributes.
    __slots__ = ("__weakref__", "_libmpy_handle", "_libmpy_vm")
    _libmpy_vm: "VM"
    _libmpy_handle: int

    def __init__(self, vm: "VM", handle: int) -> None:
        object.__setattr__(self, "_libmpy_vm", vm)
        object.__setattr__(self, "_libmpy_handle", handle)
        weakref.finalize(self, vm._unwanted.append, handle)

    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        with _using(self) as (transfer, handle):
            inputs = *transfer.put_all(arguments), transfer.put(keywords) if keywords else 0
            return transfer.result(library.mpy_value_call, handle, *inputs)

    def __getattr__(self, name: str) -> Any:
        # The host's own protocols look for such names, and must not get a script's answer.
        if name.startswith("__"):
            raise AttributeError(name)
        with _using(self, AttributeError) as (transfer, handle):
            return transfer.result(library.mpy_value_get_attr, handle, c_name(name))

    def __setattr__(self, name: str, value: object) -> None:
        with _using(self, AttributeError) as (transfer, handle):
            check(
                library.mpy_value_set_attr, transfer.vm, handle, c_name(name), transfer.put(value)
            )

    def __delattr__(self, name: str) -> None:
        with _using(self, AttributeError) as (transfer, _):
            transfer.apply("delattr", self, name)

    def __getitem__(self, key: object) -> Any:
        with _using(self, IndexError, KeyError, TypeError) as (transfer, handle):
            return transfer.result(library.mpy_value_get_item, handle, transfer.put(key))

    def __setitem__(self, key: object, value: object) -> None:
        with _using(self, IndexError, KeyError, TypeError) as (transfer, handle):
            inputs = transfer.put(key), transfer.put(value)
            check(library.mpy_value_set_item, transfer.vm, handle, *inputs)

    def __delitem__(self, key: object) -> None:
        with _using(self, IndexError, KeyError, TypeError) as (transfer, handle):
            check(library.mpy_value_delete_item, transfer.vm, handle, transfer.put(key))

    def __contains__(self, item: object) -> bool:
        with _using(self, TypeError) as (transfer, _):
            return bool(transfer.apply("lambda container, item: item in container", self, item))

    def __iter__(self) -> Iterator[Any]:
        with _using(self, TypeError) as (transfer, handle):
            iterator = transfer.output(library.mpy_value_iter, handle)
            return _items_of(Object(self._libmpy_vm, iterator))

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
        is_foreign = isinstance(other, Object) and other._libmpy_vm is not self._libmpy_vm
        if is_foreign or not self._libmpy_vm._pointer:
            return self is other
        try:
            with _using(self) as (transfer, _):
                return bool(transfer.apply("lambda a, b: a == b", self, other))
        except TypeError:  # `other` cannot be passed to a VM.
            return NotImplemented

    def __hash__(self) -> int:
        with _using(self, TypeError) as (transfer, _):
            return hash(transfer.apply("hash", self))

    def __str__(self) -> str:
        return _describe(self, library.mpy_value_str)

    def __repr__(self) -> str:
        return _describe(self, library.mpy_value_repr)

    def __reduce__(self) -> str:
        raise TypeError("an object in a VM cannot be copied or pickled")


@contextmanager
def _using(proxy: Object, *signals: type[Exception]) -> Iterator[tuple[Transfer, int]]:
    """One operation on `proxy`. A script's exception of a class in `signals` becomes the host's."""
    with proxy._libmpy_vm._transfer() as transfer:
        try:
            yield transfer, proxy._libmpy_handle
        except Error as error:
            for kind in signals:
                if error.kind == kind.__name__:
                    raise kind(error.message) from None
            raise


def _items_of(iterator: Object) -> Iterator[Any]:
    end = object()
    while (item := next(iterator, end)) is not end:
        yield item


def _describe(proxy: Object, function: Any) -> str:
    if not proxy._libmpy_vm._pointer:
        return "<object of a closed VM>"
    with _using(proxy) as (transfer, handle):
        return str(transfer.result(function, handle))
