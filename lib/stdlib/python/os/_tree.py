"""Listing, walking, making and removing trees of directories."""

import os
from os import path as paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

__all__ = ["DirEntry", "makedirs", "removedirs", "renames", "scandir", "walk"]

_native: Any = os
_TYPE_BITS, _DIRECTORY, _FILE, _LINK = 0o170000, 0o040000, 0o100000, 0o120000


class DirEntry:
    __class_getitem__ = classmethod(type(list[int]))  # type: ignore[var-annotated]

    def __init__(self, prefix: Any, name: Any, target_type: int, inode: int) -> None:
        self.name, self.path = name, prefix + name
        self._target_type, self._inode = target_type, inode
        self._statuses: dict[bool, os.stat_result] = {}

    def __fspath__(self) -> Any:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def inode(self) -> int:
        return self._inode

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        if follow_symlinks not in self._statuses:
            self._statuses[follow_symlinks] = os.stat(self.path, follow_symlinks=follow_symlinks)
        return self._statuses[follow_symlinks]

    def is_symlink(self) -> bool:
        try:
            return self.stat(follow_symlinks=False).st_mode & _TYPE_BITS == _LINK
        except FileNotFoundError:
            return False

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._target_type == _DIRECTORY and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._target_type == _FILE and (follow_symlinks or not self.is_symlink())

    def is_junction(self) -> bool:
        return False


class scandir:
    """The directory is read whole at the start, so there is nothing to keep open."""

    def __init__(self, path: Any = None) -> None:
        path = "." if path is None else os.fspath(path)
        self._rows = _native.ilistdir(path)
        self._prefix = paths.join(path, path[:0])

    def __iter__(self) -> scandir:
        return self

    __enter__ = __iter__

    def __next__(self) -> DirEntry:
        return DirEntry(self._prefix, *next(self._rows)[:3])

    def close(self) -> None:
        self._rows = iter(())

    def __exit__(self, *details: object) -> None:
        self.close()


def walk(
    top: Any,
    topdown: bool = True,
    onerror: Callable[[OSError], object] | None = None,
    followlinks: bool = False,
) -> Iterator[tuple[Any, list[Any], list[Any]]]:
    def visit(folder: Any) -> Iterator[Any]:
        """Yields the folder's own result, and a visit in place of each folder under it."""
        try:
            rows = list(_native.ilistdir(folder))
        except OSError as error:
            if onerror is not None:
                onerror(error)
            return
        folders = [row[0] for row in rows if row[1] == _DIRECTORY]
        result = folder, folders, [row[0] for row in rows if row[1] != _DIRECTORY]
        if topdown:
            yield result
        for name in folders:
            if followlinks or not paths.islink(paths.join(folder, name)):
                yield visit(paths.join(folder, name))
        if not topdown:
            yield result

    # Nested generators would limit the depth of the tree.
    visits = [visit(os.fspath(top))]
    while visits:
        step = next(visits[-1], None)
        if step is None:
            visits.pop()
        elif isinstance(step, tuple):
            yield step
        else:
            visits.append(step)


def _ancestors(path: Any) -> Iterator[Any]:
    """The folders that the path names above its last one, nearest first."""
    slash = b"/" if isinstance(path, bytes) else "/"
    while (path := paths.dirname(path.rstrip(slash))).strip(slash):
        yield path


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    name = os.fspath(name)
    wanted = [name]
    for folder in _ancestors(name):
        if paths.exists(folder):
            break
        wanted.append(folder)
    for folder in reversed(wanted):
        try:
            os.mkdir(folder, mode if folder is name else 0o777)
        except OSError:
            if (folder is name and not exist_ok) or not paths.isdir(folder):
                raise


def removedirs(name: Any) -> None:
    os.rmdir(name)
    for folder in _ancestors(os.fspath(name)):
        try:
            os.rmdir(folder)
        except OSError:
            return


def renames(old: Any, new: Any) -> None:
    if folder := paths.dirname(new):
        makedirs(folder, exist_ok=True)
    os.rename(old, new)
    if (folder := paths.dirname(old)) and not os.listdir(folder):
        removedirs(folder)
