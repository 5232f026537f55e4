"""Filters, and the handlers that write to streams and files."""

import sys
from threading import RLock
from weakref import ref

from ._format import PLAIN
from ._record import NOTSET, LogRecord, getLevelName, level_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "logging"

_made: list[ref[Handler]] = []


def _living_handlers() -> list[Handler]:
    return [handler for handler in (each() for each in _made) if handler is not None]


def getHandlerByName(name: str) -> Handler | None:
    named = [each for each in _living_handlers() if each.name == name and not each._closed]
    return named[-1] if named else None


def getHandlerNames() -> frozenset[str]:
    return frozenset(each.name for each in _living_handlers() if each.name and not each._closed)


def _raises_exceptions() -> bool:
    return bool(sys.modules["logging"].raiseExceptions)


def shutdown(handlerList: list[Any] = _made) -> None:
    for handler in filter(None, [each() for each in reversed(handlerList)]):
        try:
            handler.acquire()
            if getattr(handler, "flushOnClose", True):
                handler.flush()
            handler.close()
        except (OSError, ValueError):
            continue  # Its stream was closed first.
        except Exception:
            if _raises_exceptions():
                raise
        finally:
            handler.release()


class Filter:
    def __init__(self, name: str = "") -> None:
        self.name = name

    def filter(self, record: LogRecord) -> Any:
        return not self.name or f"{record.name}.".startswith(self.name + ".")


class Filterer:
    def __init__(self) -> None:
        self.filters: list[Any] = []

    def addFilter(self, filter: Any) -> None:
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter: Any) -> None:
        if filter in self.filters:
            self.filters.remove(filter)

    def filter(self, record: LogRecord) -> Any:
        """False, or the record to go on with, which a filter may have replaced."""
        for each in self.filters:
            verdict = getattr(each, "filter", each)(record)
            if not verdict:
                return False
            record = verdict if isinstance(verdict, LogRecord) else record
        return record


class Handler(Filterer):
    def __init__(self, level: int | str = NOTSET) -> None:
        super().__init__()
        self.level = level_number(level)
        self.name: str | None = None
        self.formatter: Any = None
        self._closed = False
        self.createLock()
        _made.append(ref(self, _made.remove))

    def __repr__(self) -> str:
        parts = type(self).__name__, self._destination(), f"({getLevelName(self.level)})"
        return f"<{' '.join(filter(None, parts))}>"

    def _destination(self) -> str:
        return ""

    def get_name(self) -> str | None:
        return self.name

    def set_name(self, name: str) -> None:
        self.name = name

    def createLock(self) -> None:
        self.lock: Any = RLock()

    def acquire(self) -> None:
        if self.lock:
            self.lock.acquire()

    def release(self) -> None:
        if self.lock:
            self.lock.release()

    def setLevel(self, level: int | str) -> None:
        self.level = level_number(level)

    def setFormatter(self, fmt: Any) -> None:
        self.formatter = fmt

    def format(self, record: LogRecord) -> Any:
        return (self.formatter or PLAIN).format(record)

    def emit(self, record: LogRecord) -> None:
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def handle(self, record: LogRecord) -> Any:
        verdict = self.filter(record)
        if verdict:
            self.acquire()
            try:
                self.emit(verdict if isinstance(verdict, LogRecord) else record)
            finally:
                self.release()
        return verdict

    def flush(self) -> None:
        pass

    def close(self) -> None:
        self._closed = True

    def handleError(self, record: LogRecord) -> None:
        if not (_raises_exceptions() and sys.stderr):
            return
        from traceback import format_exc, format_stack

        stack = "".join(text for text in format_stack() if '"<frozen logging' not in text)
        try:
            sys.stderr.write(f"--- Logging error ---\n{format_exc()}Call stack:\n{stack}")
            sys.stderr.write(f"Message: {record.msg!r}\nArguments: {record.args}\n")
        except RecursionError:
            raise
        except Exception:
            return  # Failing to report a failure to log must not stop the program.


class NullHandler(Handler):
    def createLock(self) -> None:
        self.lock = None

    def handle(self, record: LogRecord) -> None:
        pass

    emit = handle


class StreamHandler(Handler):
    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        super().__init__()
        self.stream = sys.stderr if stream is None else stream

    def __class_getitem__(cls, parameters: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, parameters)

    def _destination(self) -> str:
        return str(getattr(self.stream, "name", ""))

    def setStream(self, stream: Any) -> Any:
        if stream is self.stream:
            return None
        self.flush()
        stream, self.stream = self.stream, stream
        return stream

    def flush(self) -> None:
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record: LogRecord) -> None:
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except RecursionError:
            raise
        except Exception:
            self.handleError(record)


class StandardErrorHandler(StreamHandler):
    """Follows sys.stderr when that is replaced."""

    def __init__(self, level: int) -> None:
        Handler.__init__(self, level)

    @property
    def stream(self) -> Any:  # type: ignore[override]
        return sys.stderr


class FileHandler(StreamHandler):
    def __init__(
        self,
        filename: Any,
        mode: str = "a",
        encoding: str | None = None,
        delay: bool = False,
        errors: str | None = None,
    ) -> None:
        from os.path import abspath

        self.baseFilename = abspath(filename)
        self.mode, self.encoding, self.delay, self.errors = mode, encoding, delay, errors
        self.stream = None if delay else self._open()
        Handler.__init__(self)

    def _destination(self) -> str:
        return str(self.baseFilename)

    def _open(self) -> Any:
        options: Any = {"errors": self.errors} if self.errors else {}
        return open(self.baseFilename, self.mode, encoding=self.encoding, **options)

    def emit(self, record: LogRecord) -> None:
        # Opening again with "w" would erase what was logged.
        if self.stream is None and not (self._closed and self.mode == "w"):
            self.stream = self._open()
        if self.stream is not None:
            super().emit(record)

    def close(self) -> None:
        stream, self.stream = self.stream, None
        super().close()
        if hasattr(stream, "close"):
            stream.close()
