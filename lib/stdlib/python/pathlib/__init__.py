"""Paths as objects. Those that are not pure reach files through os and open()."""

import os

from ._pure import PurePath, PurePosixPath, PureWindowsPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

__all__ = [
    "Path",
    "PosixPath",
    "PurePath",
    "PurePosixPath",
    "PureWindowsPath",
    "UnsupportedOperation",
    "WindowsPath",
]


class UnsupportedOperation(NotImplementedError):
    pass


class _Info:
    """Path.info, which remembers its answers."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._types: dict[bool, str] = {}

    def _type(self, follow_symlinks: bool) -> str:
        if follow_symlinks not in self._types:
            self._types[follow_symlinks] = self._path._type(follow_symlinks)
        return self._types[follow_symlinks]

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return self._type(follow_symlinks) != ""

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._type(follow_symlinks) == "d"

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._type(follow_symlinks) == "-"

    def is_symlink(self) -> bool:
        return self._type(False) == "l"


def _without_repeats(texts: Iterator[str]) -> Iterator[str]:
    seen = set()
    for text in texts:
        if text not in seen:
            seen.add(text)
            yield text


class Path(PurePath):
    __slots__ = ("_info",)

    def __new__(cls, *args: Any, **keywords: Any) -> Self:
        if cls.parser is not os.path:
            raise UnsupportedOperation(f"cannot instantiate {cls.__name__!r} on your system")
        return object.__new__(PosixPath if cls is Path else cls)  # type: ignore[return-value]

    # Other spellings of the path

    @classmethod
    def cwd(cls) -> Self:
        return cls(os.getcwd())

    @classmethod
    def home(cls) -> Self:
        return cls("~").expanduser()

    @classmethod
    def from_uri(cls, uri: str) -> Self:
        if not uri.startswith("file:"):
            raise ValueError(f"URI does not start with 'file:': {uri!r}")
        text = uri.removeprefix("file:").partition("#")[0].partition("?")[0]
        if text.startswith("//"):
            host, slash, rest = text[2:].partition("/")
            if host not in ("", "localhost"):
                raise ValueError("file:// scheme is supported only on localhost")
            text = slash + rest
        if not text.startswith("/"):
            raise ValueError(f"URI is not absolute: {uri!r}")
        import re

        data = re.sub(rb"%([0-9A-Fa-f]{2})", lambda m: bytes([int(m[1], 16)]), os.fsencode(text))
        return cls(os.fsdecode(data))

    def absolute(self) -> Self:
        return self if self.root else self.with_segments(os.getcwd(), self)

    def resolve(self, strict: bool = False) -> Self:
        return self.with_segments(os.path.realpath(self, strict=strict))

    def expanduser(self) -> Self:
        if self.root or not self._text.startswith("~"):
            return self
        expanded = os.path.expanduser(self)
        if expanded.startswith("~"):
            raise RuntimeError("Could not determine home directory.")
        return self.with_segments(expanded)

    def readlink(self) -> Self:
        return self.with_segments(os.readlink(self))

    # What is there

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self, follow_symlinks=follow_symlinks)

    def lstat(self) -> os.stat_result:
        return os.lstat(self)

    def _type(self, follow_symlinks: bool = True) -> str:
        """The letter that `ls -l` shows for it, or "" if there is nothing."""
        try:
            mode = os.stat(self, follow_symlinks=follow_symlinks).st_mode
        except (OSError, ValueError):
            return ""
        return "?pc?d?b?-?l?s???"[mode >> 12 & 15]

    @property
    def info(self) -> _Info:
        if not hasattr(self, "_info"):
            self._info = _Info(self)
        return self._info

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return self._type(follow_symlinks) != ""

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._type(follow_symlinks) == "d"

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._type(follow_symlinks) == "-"

    def is_symlink(self) -> bool:
        return self._type(False) == "l"

    def is_block_device(self) -> bool:
        return self._type() == "b"

    def is_char_device(self) -> bool:
        return self._type() == "c"

    def is_fifo(self) -> bool:
        return self._type() == "p"

    def is_socket(self) -> bool:
        return self._type() == "s"

    def is_junction(self) -> bool:
        return False

    def is_mount(self) -> bool:
        return os.path.ismount(self)

    def samefile(self, other_path: Any) -> bool:
        return os.path.samefile(self, other_path)

    def owner(self, *, follow_symlinks: bool = True) -> str:
        raise UnsupportedOperation(f"{type(self).__name__}.owner() is unsupported on this system")

    def group(self, *, follow_symlinks: bool = True) -> str:
        raise UnsupportedOperation(f"{type(self).__name__}.group() is unsupported on this system")

    # Contents

    def open(
        self,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
    ) -> Any:
        return open(self, mode, buffering, encoding, errors, newline)

    def read_bytes(self) -> Any:
        with self.open("rb") as file:
            return file.read()

    def read_text(
        self, encoding: str | None = None, errors: str | None = None, newline: str | None = None
    ) -> Any:
        with self.open("r", -1, encoding, errors, newline) as file:
            return file.read()

    def write_bytes(self, data: Any) -> Any:
        view = memoryview(data)  # A wrong argument must not empty the file.
        with self.open("wb") as file:
            return file.write(view)

    def write_text(
        self,
        data: str,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
    ) -> Any:
        if not isinstance(data, str):
            raise TypeError(f"data must be str, not {type(data).__name__}")
        with self.open("w", -1, encoding, errors, newline) as file:
            return file.write(data)

    # Directories

    def iterdir(self) -> Iterator[Self]:
        return map(self.joinpath, os.listdir(self))

    def glob(
        self, pattern: Any, *, case_sensitive: bool | None = None, recurse_symlinks: bool = False
    ) -> Iterator[Self]:
        from glob import _Search  # type: ignore[attr-defined]

        parsed = self._as_path(pattern)
        if parsed.anchor:
            raise NotImplementedError("Non-relative patterns are unsupported")
        if not parsed.parts:
            raise ValueError(f"Unacceptable pattern: {pattern!r}")
        names = [*parsed.parts, ""] if os.fspath(pattern).endswith("/") else parsed.parts
        search = _Search()
        search.case_sensitive, search.descends_links = case_sensitive, recurse_symlinks
        found = search.run(os.path.join(self, ""), names)
        return map(self.with_segments, _without_repeats(found) if names.count("**") > 1 else found)

    def rglob(self, pattern: Any, **options: Any) -> Iterator[Self]:
        return self.glob(os.path.join("**", pattern), **options)

    def walk(
        self, top_down: bool = True, on_error: Any = None, follow_symlinks: bool = False
    ) -> Iterator[tuple[Self, list[str], list[str]]]:
        for text, folders, files in os.walk(self, top_down, on_error, follow_symlinks):
            here = self.with_segments(text)
            # Unlike os.walk(), this counts a link that it does not follow as a file.
            for name in [] if follow_symlinks else list(folders):
                if (here / name).is_symlink():
                    folders.remove(name)
                    files.append(name)
            yield here, folders, files

    def mkdir(self, mode: int = 0o777, parents: bool = False, exist_ok: bool = False) -> None:
        if parents and not self.parent.exists() and self.parent != self:
            self.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.mkdir(self, mode)
        except OSError:
            if not (exist_ok and self.is_dir()):
                raise

    def rmdir(self) -> None:
        os.rmdir(self)

    # Changes

    def touch(self, mode: int = 0o666, exist_ok: bool = True) -> None:
        if exist_ok and self.exists():
            os.utime(self)
        else:
            os.close(os.open(self, os.O_WRONLY | os.O_CREAT | (0 if exist_ok else os.O_EXCL), mode))

    def chmod(self, mode: int, *, follow_symlinks: bool = True) -> None:
        if not follow_symlinks and self.is_symlink():
            raise UnsupportedOperation("chmod: follow_symlinks unavailable on this platform")
        os.chmod(self, mode)

    def lchmod(self, mode: int) -> None:
        self.chmod(mode, follow_symlinks=False)

    def unlink(self, missing_ok: bool = False) -> None:
        try:
            os.unlink(self)
        except FileNotFoundError:
            if not missing_ok:
                raise

    def symlink_to(self, target: Any, target_is_directory: bool = False) -> None:
        os.symlink(target, self)

    def hardlink_to(self, target: Any) -> None:
        os.link(target, self)

    def rename(self, target: Any) -> Self:
        os.rename(self, target)
        return self.with_segments(target)

    def replace(self, target: Any) -> Self:
        os.replace(self, target)
        return self.with_segments(target)

    def _place_in(self, folder: Any) -> Self:
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        return self.with_segments(folder, self.name)

    def copy(
        self, target: Any, *, follow_symlinks: bool = True, preserve_metadata: bool = False
    ) -> Self:
        import errno
        import shutil

        target = self.with_segments(target)
        if target.absolute().is_relative_to(self.absolute()):
            raise OSError(errno.EINVAL, "Target is the source or is inside it", str(self))
        if self.is_dir(follow_symlinks=follow_symlinks):
            children = list(self.iterdir())
            target.mkdir()
            for child in children:
                child.copy_into(
                    target, follow_symlinks=follow_symlinks, preserve_metadata=preserve_metadata
                )
        else:
            shutil.copyfile(self, target, follow_symlinks=follow_symlinks)
        if preserve_metadata:
            shutil.copystat(self, target, follow_symlinks=follow_symlinks)
        return self.with_segments(target)

    def copy_into(self, target_dir: Any, **options: Any) -> Self:
        return self.copy(self._place_in(target_dir), **options)

    def move(self, target: Any) -> Self:
        import errno
        import shutil

        try:
            return self.replace(target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        moved = self.copy(target, follow_symlinks=False, preserve_metadata=True)
        (shutil.rmtree if self.is_dir(follow_symlinks=False) else os.unlink)(self)
        return moved

    def move_into(self, target_dir: Any) -> Self:
        return self.move(self._place_in(target_dir))


class PosixPath(Path, PurePosixPath):
    __slots__ = ()


class WindowsPath(Path, PureWindowsPath):
    __slots__ = ()
