"""Files and directories with names of their own, which only their owner can read."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = [
    "NamedTemporaryFile",
    "TemporaryDirectory",
    "TemporaryFile",
    "gettempdir",
    "gettempprefix",
    "mkdtemp",
    "mkstemp",
    "mktemp",
    "tempdir",
]

tempdir: Any = None
_names_made = 0


def gettempprefix() -> str:
    return "tmp"


def gettempdir() -> str:
    global tempdir
    if tempdir is None:
        choices = [os.environ.get(name, "") for name in ("TMPDIR", "TEMP", "TMP")]
        choices += ["/tmp", "/var/tmp", "/usr/tmp"]
        usable = (path for path in choices if os.path.isdir(path) and os.access(path, os.W_OK))
        tempdir = os.path.abspath(next(usable, "."))
    return os.fsdecode(tempdir)


def _unique_text() -> str:
    """It leaves the state of `random` alone. Without entropy it counts."""
    global _names_made
    _names_made += 1
    try:
        return os.urandom(4).hex()
    except OSError:
        return f"{_names_made:08x}"


def _create(make: Callable[[Any], Any], suffix: Any, prefix: Any, folder: Any) -> tuple[Any, Any]:
    """Calls `make` with new paths until one is not taken. Returns its result and the path."""
    wants_bytes = any(isinstance(part, bytes) for part in (suffix, prefix, folder))
    folder = os.path.abspath(gettempdir() if folder is None else os.fsdecode(folder))
    prefix = gettempprefix() if prefix is None else os.fsdecode(prefix)
    while True:
        path = os.path.join(folder, prefix + _unique_text() + os.fsdecode(suffix or ""))
        try:
            return make(path), os.fsencode(path) if wants_bytes else path
        except FileExistsError:
            continue


def _open_new(path: str) -> int:
    return os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)


def mkstemp(
    suffix: Any = None, prefix: Any = None, dir: Any = None, text: bool = False
) -> tuple[int, Any]:
    return _create(_open_new, suffix, prefix, dir)


def mkdtemp(suffix: Any = None, prefix: Any = None, dir: Any = None) -> Any:
    return _create(lambda path: os.mkdir(path, 0o700), suffix, prefix, dir)[1]


def mktemp(suffix: Any = "", prefix: Any = None, dir: Any = None) -> Any:
    os.rmdir(path := mkdtemp(suffix, prefix, dir))
    return path


def _discard_file(path: Any) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def _discard_tree(path: Any, ignore_errors: bool) -> None:
    import shutil

    if os.path.lexists(path):
        shutil.rmtree(path, ignore_errors)


def _cleanup_for(owner: object, *call: Any) -> Any:
    """It runs once: when it is called, when `owner` is collected, or at exit."""
    import weakref

    cleanup: Any = weakref.finalize(owner, *call)
    cleanup.atexit = True
    return cleanup


class NamedTemporaryFile:
    def __init__(
        self,
        mode: str = "w+b",
        buffering: int = -1,
        encoding: str | None = None,
        newline: str | None = None,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        delete: bool = True,
        *,
        errors: str | None = None,
        delete_on_close: bool = True,
    ) -> None:
        descriptor, self.name = mkstemp(suffix, prefix, dir)
        try:
            self.file = os.fdopen(descriptor, mode, buffering, encoding, errors, newline)
        except BaseException:
            os.unlink(self.name)
            os.close(descriptor)
            raise
        # It belongs to the file, which a bound method such as `write` may keep after this object.
        self._remove = _cleanup_for(self.file, _discard_file, self.name) if delete else None
        self._removes_on_close = delete_on_close

    def __getattr__(self, name: str) -> Any:
        if name == "file":
            raise AttributeError(name)
        return getattr(self.file, name)

    def __iter__(self) -> Any:
        return iter(self.file)

    def close(self) -> None:
        self.file.close()
        if self._remove and self._removes_on_close:
            self._remove()

    def __enter__(self) -> NamedTemporaryFile:
        return self

    def __exit__(self, *details: object) -> None:
        self._removes_on_close = True
        self.close()


def TemporaryFile(*args: Any, **keywords: Any) -> Any:
    named = NamedTemporaryFile(*args, delete=False, **keywords)  # type: ignore[misc]  # noqa: SIM115
    os.unlink(named.name)
    return named.file


class TemporaryDirectory:
    __class_getitem__ = classmethod(type(list[int]))  # type: ignore[var-annotated]

    def __init__(
        self,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        ignore_cleanup_errors: bool = False,
        *,
        delete: bool = True,
    ) -> None:
        self.name = mkdtemp(suffix, prefix, dir)
        self._removal = _discard_tree, self.name, ignore_cleanup_errors
        self._automatic = _cleanup_for(self, *self._removal) if delete else None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def cleanup(self) -> None:
        if self._automatic:
            self._automatic.detach()
        _discard_tree(*self._removal[1:])

    def __enter__(self) -> Any:
        return self.name

    def __exit__(self, *details: object) -> None:
        if self._automatic:
            self.cleanup()
