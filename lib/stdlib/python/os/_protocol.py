"""os.PathLike"""

from abc import ABC, abstractmethod

__all__ = ["PathLike"]


class PathLike(ABC):
    __slots__ = ()
    __class_getitem__ = classmethod(type(list[int]))  # type: ignore[var-annotated]

    @abstractmethod
    def __fspath__(self) -> str | bytes:
        raise NotImplementedError

    @classmethod
    def __subclasshook__(cls, other: type) -> bool:
        if cls is PathLike and getattr(other, "__fspath__", None) is not None:
            return True
        return NotImplemented  # type: ignore[no-any-return]
