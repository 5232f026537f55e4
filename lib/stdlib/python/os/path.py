"""Operations on POSIX paths, which may be str, bytes or objects with __fspath__."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

sep, curdir, pardir, extsep, pathsep = "/", ".", "..", ".", ":"
altsep = None
defpath = "/bin:/usr/bin"
devnull = "/dev/null"
supports_unicode_filenames = False

_TYPE_BITS, _DIRECTORY, _FILE = 0o170000, 0o040000, 0o100000


def _plain(path: Any) -> Any:
    if hasattr(type(path), "__fspath__"):
        path = path.__fspath__()
    if not isinstance(path, (str, bytes)):
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")
    return path


def _like(path: Any, text: str) -> Any:
    return text.encode() if isinstance(path, bytes) else text


def _all_plain(paths: Iterable[Any]) -> list[Any]:
    plain = [_plain(path) for path in paths]
    if len({isinstance(path, str) for path in plain}) > 1:
        raise TypeError("Can't mix strings and bytes in path components")
    return plain


def _names(path: Any) -> list[Any]:
    return [name for name in path.split(_like(path, "/")) if name and name != _like(path, ".")]


# On the text alone


def normcase(s: Any) -> Any:
    return _plain(s)


def isabs(s: Any) -> bool:
    return bool(splitroot(s)[1])


def join(a: Any, *p: Any) -> Any:
    path, *rest = _all_plain((a, *p))
    slash = _like(path, "/")
    for part in rest:
        if part.startswith(slash):
            path = part
        else:
            path += slash + part if path and not path.endswith(slash) else part
    return path


def split(p: Any) -> tuple[Any, Any]:
    p = _plain(p)
    head, slash, name = p.rpartition(_like(p, "/"))
    return (head + slash).rstrip(_like(p, "/")) or head + slash, name


def basename(p: Any) -> Any:
    return split(p)[1]


def dirname(p: Any) -> Any:
    return split(p)[0]


def splitext(p: Any) -> tuple[Any, Any]:
    p = _plain(p)
    _, dot, suffix = basename(p).lstrip(_like(p, ".")).rpartition(_like(p, "."))
    end = len(p) - len(dot + suffix) if dot else len(p)
    return p[:end], p[end:]


def splitdrive(p: Any) -> tuple[Any, Any]:
    return _plain(p)[:0], _plain(p)


def splitroot(p: Any) -> tuple[Any, Any, Any]:
    p = _plain(p)
    slashes = len(p) - len(p.lstrip(_like(p, "/")))
    size = 2 if slashes == 2 else min(slashes, 1)  # POSIX reserves a meaning for exactly two.
    return p[:0], p[:size], p[size:]


def normpath(path: Any) -> Any:
    _, root, rest = splitroot(path)
    parent = _like(root, "..")
    kept: list[Any] = []
    for name in _names(rest):
        if name == parent and kept and kept[-1] != parent:
            kept.pop()
        elif name != parent or not root:
            kept.append(name)
    return root + _like(root, "/").join(kept) or _like(root, ".")


def commonprefix(m: Any) -> Any:
    items = [item if isinstance(item, (list, tuple)) else _plain(item) for item in m]
    prefix = items[0] if items else ""
    for item in items:
        size = 0
        while size < min(len(prefix), len(item)) and prefix[size] == item[size]:
            size += 1
        prefix = prefix[:size]
    return prefix


def commonpath(paths: Iterable[Any]) -> Any:
    plain = _all_plain(paths)
    if not plain:
        raise ValueError("commonpath() arg is an empty sequence")
    if len({isabs(path) for path in plain}) > 1:
        raise ValueError("Can't mix absolute and relative paths")
    slash = _like(plain[0], "/")
    return slash * isabs(plain[0]) + slash.join(commonprefix([_names(path) for path in plain]))


# With the current directory or the environment


def abspath(path: Any) -> Any:
    path = _plain(path)
    return normpath(path if isabs(path) else join(_like(path, os.getcwd()), path))


def realpath(filename: Any, *, strict: bool = False) -> Any:
    """As `os` cannot read symbolic links, they are left in the path."""
    if strict:
        os.stat(_plain(filename))
    return abspath(filename)


def relpath(path: Any, start: Any = None) -> Any:
    if not _plain(path):
        raise ValueError("no path specified")
    path, start = _all_plain((path, _like(_plain(path), ".") if start is None else start))
    target, origin = _names(abspath(path)), _names(abspath(start))
    shared = len(commonprefix([target, origin]))
    steps = [_like(path, "..")] * (len(origin) - shared) + target[shared:]
    return _like(path, "/").join(steps) or _like(path, ".")


def expanduser(path: Any) -> Any:
    """Only `~` alone is expanded, from HOME."""
    path = _plain(path)
    first, slash, rest = path.partition(_like(path, "/"))
    if first != _like(path, "~") or "HOME" not in os.environ:
        return path
    return _like(path, os.environ["HOME"].rstrip("/")) + slash + rest or _like(path, "/")


def expandvars(path: Any) -> Any:
    import re

    def value(match: Any) -> Any:
        name = match[1] or match[2]
        found = os.environ.get(name.decode() if isinstance(name, bytes) else name)
        return match[0] if found is None else _like(path, found)

    path = _plain(path)
    return re.sub(_like(path, r"\$(?:([A-Za-z0-9_]+)|\{([^}]*)\})"), value, path)


# With the file system


def _file_type(path: Any) -> int | None:
    try:
        return int(os.stat(_plain(path))[0]) & _TYPE_BITS
    except (OSError, ValueError):
        return None


def exists(path: Any) -> bool:
    return _file_type(path) is not None


def isdir(s: Any) -> bool:
    return _file_type(s) == _DIRECTORY


def isfile(path: Any) -> bool:
    return _file_type(path) == _FILE


def getsize(filename: Any) -> int:
    return os.stat(_plain(filename)).st_size


def getatime(filename: Any) -> float:
    return os.stat(_plain(filename)).st_atime


def getmtime(filename: Any) -> float:
    return os.stat(_plain(filename)).st_mtime


def getctime(filename: Any) -> float:
    return os.stat(_plain(filename)).st_ctime


def samestat(s1: Any, s2: Any) -> bool:
    return bool((s1.st_ino, s1.st_dev) == (s2.st_ino, s2.st_dev))


def samefile(f1: Any, f2: Any) -> bool:
    return samestat(os.stat(_plain(f1)), os.stat(_plain(f2)))
