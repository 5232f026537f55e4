"""The abstract base classes. They are apart, so that importing contextlib does not import abc."""

from abc import ABC, abstractmethod

from . import _Generic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "contextlib"


def _defines(cls: type, *names: str) -> Any:
    has_all = all(getattr(cls, name, None) is not None for name in names)
    return has_all or NotImplemented


class AbstractContextManager(_Generic, ABC):
    __slots__ = ()

    def __enter__(self) -> Any:
        return self

    @abstractmethod
    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> bool | None:
        return None

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        is_asked = cls is AbstractContextManager
        return _defines(other, "__enter__", "__exit__") if is_asked else NotImplemented


class AbstractAsyncContextManager(_Generic, ABC):
    __slots__ = ()

    async def __aenter__(self) -> Any:
        return self

    @abstractmethod
    async def __aexit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> bool | None:
        return None

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        is_asked = cls is AbstractAsyncContextManager
        return _defines(other, "__aenter__", "__aexit__") if is_asked else NotImplemented
