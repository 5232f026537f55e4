"""Operations on POSIX paths, which may be str, bytes or objects with __fspath__."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

sep, curdir, pardir, extsep, pathsep = "/", ".", "..", ".", ":"
altsep = None
defpath = "/bin:/usr/bin"
devnull = "/dev/null"
supports_unicode_filenames = False

ALLOW_MISSING = object()

_TYPE_BITS, _DIRECTORY, _FILE, _LINK = 0o170000, 0o040000, 0o100000, 0o120000


def _from_windows(path: Any) -> Any:
    """Spells C:\\name as os.getcwd() does there: /C:/name."""
    path = os.fspath(path)
    path = path.replace(_like(path, "\\"), _like(path, "/"))
    has_drive = path[:1].isalpha() and path[1:3] == _like(path, ":/")
    return _like(path, "/") + path if has_drive else path


_plain: Any = _from_windows if sys.platform == "win32" else os.fspath


def _like(path: Any, text: str) -> Any:
    return text.encode("utf-8", "surrogateescape") if isinstance(path, bytes) else text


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


def _current_like(path: Any) -> Any:
    return os.getcwdb() if isinstance(path, bytes) else os.getcwd()


def abspath(path: Any) -> Any:
    path = _plain(path)
    return normpath(path if isabs(path) else join(_current_like(path), path))


def _link_target(path: Any, strict: object, is_last: bool) -> Any:
    """None for what is not a link. It raises what `strict` does not tolerate."""
    import errno

    try:
        kind = os.lstat(path).st_mode & _TYPE_BITS
        if kind == _LINK:
            return os.readlink(path)
        if kind != _DIRECTORY and not is_last:
            raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), path)
    except OSError as error:
        if strict and not (strict is ALLOW_MISSING and error.errno == errno.ENOENT):
            raise
    return None


def realpath(filename: Any, *, strict: object = False) -> Any:
    path = _plain(filename)
    root, parent = _like(path, "/"), _like(path, "..")
    targets: dict[Any, Any] = {}  # Where each link leads. None while it is being followed.

    def follow(folder: Any, path: Any, is_last: bool) -> Any:
        here = root if isabs(path) else folder
        names = _names(path)
        for count, name in enumerate(names, 1):
            here = (
                dirname(here)
                if name == parent
                else enter(here, name, is_last and count == len(names) and not path.endswith(root))
            )
        return here

    def enter(folder: Any, name: Any, is_last: bool) -> Any:
        here = join(folder, name)
        if here not in targets:
            target = _link_target(here, strict, is_last)
            if target is None:
                return here
            targets[here] = None
            targets[here] = follow(folder, target, is_last)
        elif targets[here] is None and strict:
            os.stat(here)  # A loop, for which the system has the right error.
        return targets[here] or here

    return follow(root if isabs(path) else _current_like(path), path, True)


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


def _file_type(path: Any, follow_symlinks: bool = True) -> int | None:
    try:
        return os.stat(path, follow_symlinks=follow_symlinks).st_mode & _TYPE_BITS
    except (OSError, ValueError):
        return None


def exists(path: Any) -> bool:
    return _file_type(path) is not None


def lexists(path: Any) -> bool:
    return _file_type(path, False) is not None


def islink(path: Any) -> bool:
    return _file_type(path, False) == _LINK


def isjunction(path: Any) -> bool:
    _plain(path)
    return False


isdevdrive = isjunction


def ismount(path: Any) -> bool:
    if _file_type(path, False) != _DIRECTORY:
        return False
    try:
        own, above = os.lstat(path), os.lstat(dirname(realpath(path)))
    except OSError:
        return False
    return own.st_dev != above.st_dev or samestat(own, above)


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


def sameopenfile(fp1: int, fp2: int) -> bool:
    return samestat(os.fstat(fp1), os.fstat(fp2))
