"""What a script takes for its system: grants, files, modules and the time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from enum import IntFlag
from errno import EACCES, EROFS
from typing import BinaryIO, NamedTuple, Protocol

from .module import Module


class Grant(IntFlag):
    """The parts of the real system that a VM may use: the MPY_GRANT_ bits of vm.h."""

    NONE = 0
    FILES = 1
    CLOCK = 2
    ENTROPY = 4
    ENVIRONMENT = 8
    NATIVE = 16
    NETWORK = 32


class FileInfo(NamedTuple):
    """What a path leads to. `modified` is in seconds since 1970."""

    size: int = 0
    modified: float = 0
    is_directory: bool = False


class FileSystem(ABC):
    """A file system of the host's own, for VM.mount(). To fail, a method raises OSError.

    A path starts at the mount with "/", and has no empty, "." or ".." component. The library calls
    stat() first: it opens only files, lists only directories, removes only what exists and is
    empty, and creates only in a directory.
    """

    # One write far beyond the end would otherwise make a huge file.
    largest_file = 64 << 20

    @abstractmethod
    def stat(self, path: str) -> FileInfo:
        """Describes a file or directory, or raises FileNotFoundError."""

    @abstractmethod
    def open(self, path: str, mode: str) -> BinaryIO:
        """A file that can seek. `mode` is "rb", and if it is mounted writable "r+b" or "w+b"."""

    def listdir(self, path: str) -> Iterable[str]:
        """The names in a directory."""
        raise OSError(EACCES, path)

    def mkdir(self, path: str) -> None:
        """Makes an empty directory."""
        raise OSError(EROFS, path)

    def remove(self, path: str) -> None:
        """Removes a file or an empty directory."""
        raise OSError(EROFS, path)

    def rename(self, source: str, target: str) -> None:
        """Moves a file or directory, and replaces what is at `target`."""
        raise OSError(EROFS, source)


class Package(NamedTuple):
    """From an importer: the __init__ of a package, whose parts it is then asked for."""

    code: str | bytes | Module = ""


# Gets a module's full name. Returns its source, its .mpy file, a Module, a Package, a dict of its
# globals or an exposed object; or None to let the search go on.
Importer = Callable[[str], object]


class Clock(Protocol):
    """A script's time. The module `time` is one."""

    def time_ns(self) -> int: ...
    def monotonic_ns(self) -> int: ...
    def sleep(self, seconds: float, /) -> object: ...


class VirtualClock:
    """A clock that moves only by sleeping, which takes no time. It starts at `start`."""

    def __init__(self, start: float = 0) -> None:
        self._start = round(start * 1e9)
        self._elapsed = 0

    def time_ns(self) -> int:
        return self._start + self._elapsed

    def monotonic_ns(self) -> int:
        return self._elapsed

    def sleep(self, seconds: float, /) -> None:
        if seconds < 0:
            raise ValueError("a clock cannot go back")
        self._elapsed += round(seconds * 1e9)
