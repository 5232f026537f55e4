"""Finding the paths that match a pattern of the shell."""

import fnmatch
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["escape", "glob", "iglob"]


def has_magic(s: Any) -> bool:
    return any(character in os.fsdecode(s) for character in "*?[")


def escape(pathname: Any) -> Any:
    escaped = re.sub(r"[*?[]", r"[\g<0>]", os.fsdecode(pathname))
    return os.fsencode(escaped) if isinstance(os.fspath(pathname), bytes) else escaped


class _Search:
    """One search, which pathlib also uses. A `folder` is empty or ends in a slash."""

    root = ""  # What relative results are relative to.
    is_recursive = True
    sees_hidden = True
    descends_links = True
    case_sensitive: bool | None = None  # None leaves plain names to the file system.

    def run(self, folder: str, names: list[str]) -> Iterator[str]:
        """`names` are the components of the pattern. An empty last one selects directories."""
        found: Iterator[str] = iter([folder])
        for count, name in enumerate(names, 1):
            found = self._step(found, name, count == len(names))
        return found

    def _step(self, folders: Iterator[str], name: str, is_last: bool) -> Iterator[str]:
        is_plain = name in ("", ".", "..") or (self.case_sensitive is None and not has_magic(name))
        if is_plain:
            for folder in folders:
                if not is_last:
                    yield f"{folder}{name}/"
                elif os.path.lexists(os.path.join(self.root, folder + name)):
                    yield folder + name
        elif name == "**" and self.is_recursive:
            for folder in folders:
                yield from self._tree(folder, is_last)
        else:
            flags = re.IGNORECASE if self.case_sensitive is False else 0
            matches = re.compile(fnmatch.translate(name), flags).match
            for folder in folders:
                for entry in self._entries(folder, name.startswith(".")):
                    if matches(entry.name) and (is_last or entry.is_dir()):
                        yield folder + entry.name + ("" if is_last else "/")

    def _entries(self, folder: str, wants_hidden: bool = False) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(os.path.join(self.root, folder) or ".") as entries:
                return [e for e in entries if self.sees_hidden or wants_hidden or e.name[0] != "."]
        except (OSError, ValueError):
            return []

    def _tree(self, top: str, is_last: bool) -> Iterator[str]:
        """`top` and the folders under it, and at the end of a pattern the files too."""
        if not os.path.isdir(os.path.join(self.root, top) or "."):
            return
        yield top
        pending = [(top, entry) for entry in reversed(self._entries(top))]
        while pending:
            folder, entry = pending.pop()
            inner = f"{folder}{entry.name}/"
            descends = entry.is_dir(follow_symlinks=self.descends_links)
            if is_last or descends:
                yield folder + entry.name if is_last else inner
            if descends:
                pending += [(inner, child) for child in reversed(self._entries(inner))]


def iglob(
    pathname: Any, *, root_dir: Any = None, recursive: bool = False, include_hidden: bool = False
) -> Iterator[Any]:
    search = _Search()
    search.root = "" if root_dir is None else os.fsdecode(root_dir)
    search.is_recursive, search.sees_hidden = recursive, include_hidden
    found = filter(None, search.run("", os.fsdecode(pathname).split("/")))
    return map(os.fsencode, found) if isinstance(os.fspath(pathname), bytes) else found


def glob(pathname: Any, **options: Any) -> list[Any]:
    return list(iglob(pathname, **options))
