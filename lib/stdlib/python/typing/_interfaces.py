"""The ready-made protocols, such as SupportsInt, and the generic classes of files."""

from abc import abstractmethod
from types import new_class

from ._protocols import Protocol, runtime_checkable
from ._variables import AnyStr, Generic, TypeVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _interface(name: str, base: Any, methods: str, properties: str = "") -> Any:
    """A class whose members are all abstract and do nothing."""
    body: dict[str, Any] = {"__module__": "typing", "__slots__": ()}
    for member in methods.split():
        body[member] = abstractmethod(lambda self, *args, **kwargs: None)
    for member in properties.split():
        body[member] = property(abstractmethod(lambda self: None))
    return new_class(name, (base,), {}, lambda namespace: namespace.update(body))


def _supports(operation: str, base: Any = Protocol) -> Any:
    return runtime_checkable(_interface("Supports" + operation, base, f"__{operation.lower()}__"))


_giving_result = Protocol.__class_getitem__(TypeVar("T", infer_variance=True))

SupportsAbs = _supports("Abs", _giving_result)
SupportsBytes = _supports("Bytes")
SupportsComplex = _supports("Complex")
SupportsFloat = _supports("Float")
SupportsIndex = _supports("Index")
SupportsInt = _supports("Int")
SupportsRound = _supports("Round", _giving_result)

IO = _interface(
    "IO",
    Generic.__class_getitem__(AnyStr),
    "__enter__ __exit__ close fileno flush isatty read readable readline readlines seek seekable "
    "tell truncate writable write writelines",
    "closed mode name",
)
BinaryIO = _interface("BinaryIO", IO[bytes], "")
TextIO = _interface("TextIO", IO[str], "", "buffer encoding errors line_buffering newlines")
