"""Lines of source files, for tracebacks and warnings. A file that cannot be read has none."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["checkcache", "clearcache", "getline", "lazycache"]

# The size, the time of the last change, the lines and the path of each file. Tools that generate
# code add their own entries, with None for the time.
cache: dict[str, tuple[int, Any, list[str], str]] = {}


def _size_and_time(filename: str) -> tuple[int, Any] | None:
    import os

    try:
        status = os.stat(filename)
    except (OSError, ValueError):
        return None
    return status[6], status[8]


def updatecache(filename: str, module_globals: Any = None) -> list[str]:
    cache.pop(filename, None)
    is_file = filename and not (filename[0] == "<" and filename[-1] == ">")
    stamp = _size_and_time(filename) if is_file else None
    if stamp is None:
        return []
    try:
        with open(filename, encoding="utf-8") as file:
            text = file.read().removeprefix("\ufeff")
    except (OSError, ValueError):
        return []
    lines = [line + "\n" for line in text.removesuffix("\n").split("\n")]
    cache[filename] = (*stamp, lines, filename)
    return lines


def getlines(filename: str, module_globals: Any = None) -> list[str]:
    return cache[filename][2] if filename in cache else updatecache(filename)


def getline(filename: str, lineno: int, module_globals: Any = None) -> str:
    lines = getlines(filename)
    return lines[lineno - 1] if 1 <= lineno <= len(lines) else ""


def checkcache(filename: str | None = None) -> None:
    for name in list(cache) if filename is None else [filename]:
        entry = cache.get(name)
        if entry and entry[1] is not None and _size_and_time(entry[3]) != entry[:2]:
            del cache[name]


def clearcache() -> None:
    cache.clear()


def lazycache(filename: str, module_globals: Any) -> bool:
    """Always false, as no module has a loader that could supply its source."""
    return False
