"""Structures in the form of MPY_TRANSFER_PICKLE, which CPython reads and writes at C's speed.

What is loaded here was written by the library and never by a script. Even so, it can name nothing
but the two functions that the format has.
"""

import io
import pickle
from collections.abc import Callable, Iterator
from typing import Any

# How an instance of a subclass becomes one of its base. A str's own __str__ might say anything.
_BASES: dict[type, Callable[[Any], object]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: bytes,
    bytearray: bytes,
    list: list,
    tuple: tuple,
    dict: lambda pairs: dict(pairs.items()),
    set: set,
    frozenset: frozenset,
}
COPIED_TYPES = (*_BASES, complex)


class _Pickler(pickle.Pickler):
    handle_of: Callable[[object], int]
    is_naming = False  # The next object is the function of a call, and not one of the values.

    def reducer_override(self, value: Any) -> Any:
        """The pickler asks about whatever is not exactly of a type that it knows."""
        if self.is_naming:
            self.is_naming = False
            return NotImplemented
        call = self._call_for(value)
        self.is_naming = True
        return call

    def _call_for(self, value: object) -> tuple[object, tuple[object, ...]]:
        if handle := self.handle_of(value):
            return id, (handle,)
        if isinstance(value, complex):
            return complex, (value.real, value.imag)
        plain = next(convert for base, convert in _BASES.items() if isinstance(value, base))(value)
        return type(plain), (plain,)


def dump(value: object, handle_of: Callable[[object], int]) -> bytes:
    """`handle_of` gives a handle for an object, or 0 for an instance of COPIED_TYPES to copy it."""
    file = io.BytesIO()
    pickler = _Pickler(file, 5)
    pickler.fast = True
    pickler.handle_of = handle_of
    pickler.dump(value)
    return file.getvalue()


class _Unpickler(pickle.Unpickler):
    take: Callable[[int], object]

    def find_class(self, module: str, name: str, /) -> Any:
        return {"id": self.take, "complex": complex}[name]


def load(data: bytes, take: Callable[[int], object], release: Callable[[int], object]) -> Any:
    """Each handle in `data` is given to `take`, for its value, or after a failure to `release`."""
    taken = set()

    def take_once(handle: int) -> object:
        taken.add(handle)
        return take(handle)

    # In one frame it is read in one piece.
    unpickler = _Unpickler(io.BytesIO(pickle.FRAME + len(data).to_bytes(8, "little") + data))
    unpickler.take = take_once
    try:
        return unpickler.load()
    except BaseException:
        for handle in set(_handles_in(data)) - taken:
            release(handle)
        raise


def _operands(data: bytes) -> Iterator[tuple[str, Any]]:
    import pickletools  # It is slow to import, and needed only after a failure.

    return ((opcode.name, operand) for opcode, operand, _ in pickletools.genops(data))


def _handles_in(data: bytes) -> Iterator[int]:
    previous = None
    for name, operand in _operands(data):
        if previous == "STACK_GLOBAL" and name == "LONG1":
            yield operand
        previous = name


def check_text(data: bytes) -> None:
    """Raises UnicodeEncodeError for a lone surrogate, which pickle lets through."""
    for _, operand in _operands(data):
        if isinstance(operand, str):
            operand.encode()
