"""Copying, moving and removing files and trees."""

import os
import stat
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

COPY_BUFSIZE = 32 * 1024

_Usage = namedtuple("usage", "total used free")  # type: ignore[name-match]


class Error(OSError):
    pass


class SameFileError(Error):
    pass


class SpecialFileError(OSError):
    pass


def copyfileobj(fsrc: Any, fdst: Any, length: int = 0) -> None:
    while data := fsrc.read(length or COPY_BUFSIZE):
        fdst.write(data)


def _is_same(src: Any, dst: Any) -> bool:
    return os.path.exists(src) and os.path.exists(dst) and os.path.samefile(src, dst)


def _is_kept_link(path: Any, follow_symlinks: bool) -> bool:
    return not follow_symlinks and os.path.islink(path)


def copyfile(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    if _is_same(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    if _is_kept_link(src, follow_symlinks):
        os.symlink(os.readlink(src), dst)
    elif stat.S_ISFIFO(os.stat(src).st_mode):
        raise SpecialFileError(f"`{os.fspath(src)}` is a named pipe")
    else:
        with open(src, "rb") as source, open(dst, "wb") as target:
            copyfileobj(source, target)
    return dst


def copymode(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    if not _is_kept_link(dst, follow_symlinks):
        os.chmod(dst, stat.S_IMODE(os.stat(src).st_mode))


def copystat(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    if not _is_kept_link(dst, follow_symlinks):
        status = os.stat(src)
        os.utime(dst, ns=(status.st_atime_ns, status.st_mtime_ns))
        copymode(src, dst)


def _destination(src: Any, dst: Any) -> Any:
    return os.path.join(dst, os.path.basename(src)) if os.path.isdir(dst) else dst


def copy(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    dst = copyfile(src, _destination(src, dst), follow_symlinks=follow_symlinks)
    copymode(src, dst, follow_symlinks=follow_symlinks)
    return dst


def copy2(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    dst = copyfile(src, _destination(src, dst), follow_symlinks=follow_symlinks)
    copystat(src, dst, follow_symlinks=follow_symlinks)
    return dst


def ignore_patterns(*patterns: str) -> Callable[[Any, list[str]], set[str]]:
    import fnmatch

    return lambda _, names: {name for pat in patterns for name in fnmatch.filter(names, pat)}


def copytree(
    src: Any,
    dst: Any,
    symlinks: bool = False,
    ignore: Any = None,
    copy_function: Any = copy2,
    ignore_dangling_symlinks: bool = False,
    dirs_exist_ok: bool = False,
) -> Any:
    failures = []

    def copy_folder(source: Any, target: Any) -> None:
        names = os.listdir(source)
        ignored = ignore(source, names) if ignore else ()
        os.makedirs(target, exist_ok=dirs_exist_ok)
        for name in names:
            pair = os.path.join(source, name), os.path.join(target, name)
            try:
                if name not in ignored:
                    copy_entry(*pair)
            except OSError as error:
                failures.append((*pair, str(error)))
        copystat(source, target)

    def copy_entry(source: Any, target: Any) -> None:
        if _is_kept_link(source, not symlinks):
            os.symlink(os.readlink(source), target)
        elif os.path.isdir(source):
            copy_folder(source, target)
        elif not ignore_dangling_symlinks or os.path.exists(source):
            copy_function(source, target)

    copy_folder(os.fspath(src), os.fspath(dst))
    if failures:
        raise Error(failures)
    return dst


def _refuse_link(path: Any) -> None:
    raise OSError("Cannot call rmtree on a symbolic link")


def rmtree(
    path: Any, ignore_errors: bool = False, onerror: Any = None, *, onexc: Any = None
) -> None:
    def attempt(action: Any, target: Any) -> Any:
        try:
            return action(target)
        except OSError as error:
            if ignore_errors:
                return None
            if onexc is None and onerror is None:
                raise
            details = type(error), error, error.__traceback__
            (onexc or onerror)(action, target, error if onexc else details)

    if os.path.islink(path):
        attempt(_refuse_link, path)
        return
    folders = [os.fspath(path)]
    for folder in folders:  # The list grows, with each folder after the one that holds it.
        for entry in attempt(os.scandir, folder) or ():
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
            else:
                attempt(os.unlink, entry.path)
    for folder in reversed(folders):
        attempt(os.rmdir, folder)


def move(src: Any, dst: Any, copy_function: Any = copy2) -> Any:
    import errno

    if os.path.isdir(dst) and not _is_same(src, dst):
        dst = _destination(os.path.normpath(src), dst)
        if os.path.exists(dst):
            raise Error(f"Destination path '{dst}' already exists")
    try:
        os.rename(src, dst)
        return dst
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    if os.path.islink(src):
        os.symlink(os.readlink(src), dst)
    elif os.path.isdir(src):
        copytree(src, dst, symlinks=True, copy_function=copy_function)
        rmtree(src)
        return dst
    else:
        copy_function(src, dst)
    os.unlink(src)
    return dst


def disk_usage(path: Any) -> tuple[int, int, int]:
    disk = os.statvfs(path)
    blocks = disk.f_blocks, disk.f_blocks - disk.f_bfree, disk.f_bavail
    return _Usage(*(count * disk.f_frsize for count in blocks))


def which(cmd: Any, mode: int = os.F_OK | os.X_OK, path: Any = None) -> Any:
    folders = os.get_exec_path() if path is None else os.fsdecode(path).split(os.pathsep)
    for folder in [""] if os.path.dirname(cmd) else folders:
        candidate = os.path.join(folder, cmd)
        if os.path.isfile(candidate) and os.access(candidate, mode):
            return candidate
    return None


def get_terminal_size(fallback: tuple[int, int] = (80, 24)) -> os.terminal_size:
    def setting(name: str) -> int:
        text = os.environ.get(name, "")
        return int(text) if text.isdigit() else 0

    return os.terminal_size((setting("COLUMNS") or fallback[0], setting("LINES") or fallback[1]))
