"""Levels, and the record of one event."""

import sys
import time
from threading import current_thread, get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "logging"

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = range(0, 60, 10)

# Programs read these two by their names in CPython.
_nameToLevel = {"CRITICAL": 50, "FATAL": 50, "ERROR": 40, "WARN": 30, "WARNING": 30}
_nameToLevel |= {"INFO": 20, "DEBUG": 10, "NOTSET": 0}
_levelToName = {number: name for name, number in _nameToLevel.items() if name != "FATAL"}


def addLevelName(level: int, levelName: str) -> None:
    _levelToName[level], _nameToLevel[levelName] = levelName, level


def getLevelName(level: Any) -> Any:
    """The name of a number, or the number of a name."""
    return (
        _levelToName[level] if level in _levelToName else _nameToLevel.get(level, f"Level {level}")
    )


def getLevelNamesMapping() -> dict[str, int]:
    return dict(_nameToLevel)


def level_number(level: object) -> int:
    if isinstance(level, int):
        return level
    if not isinstance(level, str):
        raise TypeError(f"Level not an integer or a valid string: {level!r}")
    if level not in _nameToLevel:
        raise ValueError(f"Unknown level: {level!r}")
    return _nameToLevel[level]


def _nanoseconds() -> int:
    try:
        return time.time_ns()
    except OSError:
        return 0  # The VM was granted no clock.


_START = _nanoseconds()


class LogRecord:
    def __init__(
        self,
        name: str,
        level: int,
        pathname: str,
        lineno: int,
        msg: object,
        args: Any,
        exc_info: Any,
        func: str | None = None,
        sinfo: str | None = None,
        **kwargs: Any,
    ) -> None:
        is_mapping = args and len(args) == 1 and hasattr(args[0], "keys") and args[0]
        self.name, self.msg, self.args = name, msg, args[0] if is_mapping else args
        self.levelname, self.levelno = getLevelName(level), level
        self.pathname = pathname
        self.filename = str(pathname).rpartition("/")[2]
        self.module = self.filename.rpartition(".")[0] or self.filename
        self.exc_info, self.stack_info = exc_info, sinfo
        self.exc_text: str | None = None
        self.lineno, self.funcName = lineno, func
        now = _nanoseconds()
        self.created, self.msecs = now / 1e9, float(now // 1_000_000 % 1000)
        self.relativeCreated = (now - _START) / 1e6
        switches = sys.modules["logging"]
        self.thread = get_ident() if switches.logThreads else None
        self.threadName = current_thread().name if switches.logThreads else None
        self.process = 0 if switches.logProcesses else None
        self.processName = "MainProcess" if switches.logMultiprocessing else None
        self.taskName = None

    def __repr__(self) -> str:
        place = f"{self.pathname}, {self.lineno}"
        return f'<LogRecord: {self.name}, {self.levelno}, {place}, "{self.msg}">'

    def getMessage(self) -> str:
        return str(self.msg) % self.args if self.args else str(self.msg)
