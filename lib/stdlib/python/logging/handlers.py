"""Handlers that rotate files, or that pass records on through memory or a queue."""

import atexit
import os
import time
from logging import ERROR, FileHandler, Handler, LogRecord, shutdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

_DAY = 24 * 60 * 60
_WEEK = 7 * _DAY
# For each `when`: its length in seconds, and how the files that it ends are dated.
_PERIODS = {
    "S": (1, "%Y-%m-%d_%H-%M-%S"),
    "M": (60, "%Y-%m-%d_%H-%M"),
    "H": (60 * 60, "%Y-%m-%d_%H"),
    "D": (_DAY, "%Y-%m-%d"),
    "MIDNIGHT": (_DAY, "%Y-%m-%d"),
    **{f"W{weekday}": (_WEEK, "%Y-%m-%d") for weekday in range(7)},
}

# The handlers of `logging` itself hold nothing back, but some of these do.
atexit.register(shutdown)


class WatchedFileHandler(FileHandler):
    """Opens the file again when another program has moved or removed it."""

    _opened: tuple[int, ...] | None = None

    def _identity(self) -> tuple[int, ...] | None:
        try:
            return os.stat(self.baseFilename)[1:3]  # The inode and the device.
        except FileNotFoundError:
            return None

    def _open(self) -> Any:
        stream = super()._open()
        self._opened = self._identity()
        return stream

    def reopenIfNeeded(self) -> None:
        if self.stream is not None and (self._opened is None or self._opened != self._identity()):
            self.stream.close()
            self.stream = self._open()

    def emit(self, record: LogRecord) -> None:
        self.reopenIfNeeded()
        super().emit(record)


class BaseRotatingHandler(FileHandler):
    namer: Any = None
    rotator: Any = None

    def shouldRollover(self, record: LogRecord) -> bool:
        raise NotImplementedError

    def doRollover(self) -> None:
        raise NotImplementedError

    def emit(self, record: LogRecord) -> None:
        try:
            if self.shouldRollover(record):
                self.doRollover()
            super().emit(record)
        except Exception:
            self.handleError(record)

    def _close_stream(self) -> None:
        if self.stream is not None:
            self.stream.close()

    def _reopen(self) -> None:
        stream: Any = None if self.delay else self._open()
        self.stream = stream

    def rotation_filename(self, default_name: str) -> Any:
        return self.namer(default_name) if callable(self.namer) else default_name

    def rotate(self, source: str, dest: str) -> None:
        if callable(self.rotator):
            self.rotator(source, dest)
        elif os.path.exists(source):
            os.rename(source, dest)


class RotatingFileHandler(BaseRotatingHandler):
    def __init__(
        self,
        filename: Any,
        mode: str = "a",
        maxBytes: int = 0,
        backupCount: int = 0,
        encoding: str | None = None,
        delay: bool = False,
        errors: str | None = None,
    ) -> None:
        super().__init__(filename, "a" if maxBytes > 0 else mode, encoding, delay, errors)
        self.maxBytes = maxBytes
        self.backupCount = backupCount

    def shouldRollover(self, record: LogRecord) -> bool:
        if self.maxBytes <= 0 or not os.path.isfile(self.baseFilename):
            return False
        size = os.path.getsize(self.baseFilename)
        return size > 0 and size + len(self.format(record) + "\n") >= self.maxBytes

    def doRollover(self) -> None:
        self._close_stream()
        numbers = range(self.backupCount, 0, -1)
        backups = [self.rotation_filename(f"{self.baseFilename}.{n}") for n in numbers]
        for index, name in enumerate(backups):
            if os.path.exists(name):
                os.rename(name, backups[index - 1]) if index else os.remove(name)
        if backups:
            self.rotate(self.baseFilename, backups[-1])
        self._reopen()


class TimedRotatingFileHandler(BaseRotatingHandler):
    def __init__(
        self,
        filename: Any,
        when: str = "h",
        interval: int = 1,
        backupCount: int = 0,
        encoding: str | None = None,
        delay: bool = False,
        utc: bool = False,
        atTime: Any = None,
        errors: str | None = None,
    ) -> None:
        self.when = when.upper()
        if self.when not in _PERIODS:
            raise ValueError(f"Invalid rollover interval specified: {self.when}")
        super().__init__(filename, "a", encoding, delay, errors)
        self.backupCount, self.utc, self.atTime = backupCount, utc, atTime
        seconds, self.suffix = _PERIODS[self.when]
        self.interval = seconds * interval
        path = self.baseFilename
        start = os.stat(path)[8] if os.path.exists(path) else time.time()
        self.rolloverAt = self.computeRollover(int(start))

    def _calendar(self, seconds: int) -> Any:
        return time.gmtime(seconds) if self.utc else time.localtime(seconds)

    def computeRollover(self, currentTime: int) -> int:
        if len(self.when) == 1:
            return currentTime + self.interval
        hour, minute, second, weekday = self._calendar(currentTime)[3:7]
        at = self.atTime
        # Midnight counts as the end of its day.
        target = _DAY if at is None else (at.hour * 60 + at.minute) * 60 + at.second
        wait = target - ((hour * 60 + minute) * 60 + second)
        if self.when == "MIDNIGHT":
            return int(currentTime + (wait % _DAY or _DAY) + self.interval - _DAY)
        wait += (int(self.when[1]) - weekday) * _DAY
        return int(currentTime + (wait % _WEEK or _WEEK) + self.interval - _WEEK)

    def shouldRollover(self, record: LogRecord) -> bool:
        is_special = os.path.exists(self.baseFilename) and not os.path.isfile(self.baseFilename)
        return time.time() >= self.rolloverAt and not is_special

    def getFilesToDelete(self) -> list[str]:
        import re

        stamp = re.compile(re.sub("%[a-zA-Z]", r"\\d+", self.suffix))
        folder, backups = os.path.dirname(self.baseFilename), []
        for name in sorted(os.listdir(folder)):
            path = os.path.join(folder, name)
            stamped = [f"{self.baseFilename}.{text}" for text in stamp.findall(name)]
            backups += [path] if path in map(self.rotation_filename, stamped) else []
        return backups[: max(len(backups) - self.backupCount, 0)]

    def doRollover(self) -> None:
        stamp = time.strftime(self.suffix, self._calendar(self.rolloverAt - self.interval))
        backup = self.rotation_filename(f"{self.baseFilename}.{stamp}")
        if not os.path.exists(backup):
            self._close_stream()
            self.rotate(self.baseFilename, backup)
            for path in self.getFilesToDelete() if self.backupCount > 0 else ():
                os.remove(path)
            self._reopen()
        self.rolloverAt = self.computeRollover(int(time.time()))


class BufferingHandler(Handler):
    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity
        self.buffer: list[LogRecord] = []

    def shouldFlush(self, record: LogRecord) -> bool:
        return len(self.buffer) >= self.capacity

    def emit(self, record: LogRecord) -> None:
        self.buffer.append(record)
        if self.shouldFlush(record):
            self.flush()

    def flush(self) -> None:
        self.buffer.clear()

    def close(self) -> None:
        super().close()
        if getattr(self, "flushOnClose", True):
            self.flush()


class MemoryHandler(BufferingHandler):
    lock: Any

    def __init__(
        self, capacity: int, flushLevel: int = ERROR, target: Any = None, flushOnClose: bool = True
    ) -> None:
        super().__init__(capacity)
        self.flushLevel = flushLevel
        self.target = target
        self.flushOnClose = flushOnClose

    def setTarget(self, target: Any) -> None:
        with self.lock:
            self.target = target

    def shouldFlush(self, record: LogRecord) -> bool:
        return super().shouldFlush(record) or record.levelno >= self.flushLevel

    def flush(self) -> None:
        with self.lock:
            while self.target and self.buffer:
                self.target.handle(self.buffer.pop(0))

    def close(self) -> None:
        super().close()
        self.target = None


class QueueHandler(Handler):
    def __init__(self, queue: Any) -> None:
        super().__init__()
        self.queue = queue

    def prepare(self, record: LogRecord) -> Any:
        """A copy that holds only text, and so none of the program's objects."""
        from copy import copy

        text, record = self.format(record), copy(record)
        vars(record).update(msg=text, message=text)
        vars(record).update(dict.fromkeys(["args", "exc_info", "exc_text", "stack_info"]))
        return record

    def enqueue(self, record: LogRecord) -> None:
        self.queue.put_nowait(record)

    def emit(self, record: LogRecord) -> None:
        try:
            self.enqueue(self.prepare(record))
        except Exception:
            self.handleError(record)


class QueueListener:
    """A thread that hands the records in a queue to handlers."""

    _sentinel = None

    def __init__(self, queue: Any, *handlers: Handler, respect_handler_level: bool = False) -> None:
        self.queue, self.handlers = queue, handlers
        self.respect_handler_level = respect_handler_level
        self._worker: Any = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.stop()

    def start(self) -> None:
        from threading import Thread

        if self._worker is not None:
            raise RuntimeError("Listener already started")
        self._worker = Thread(target=self._serve, daemon=True)
        self._worker.start()

    def stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker is not None:
            self.enqueue_sentinel()
            worker.join()

    def enqueue_sentinel(self) -> None:
        self.queue.put_nowait(self._sentinel)

    def dequeue(self, block: bool) -> Any:
        return self.queue.get(block)

    def prepare(self, record: LogRecord) -> Any:
        return record

    def handle(self, record: LogRecord) -> None:
        record = self.prepare(record)
        for handler in self.handlers:
            if record.levelno >= handler.level or not self.respect_handler_level:
                handler.handle(record)

    def _serve(self) -> None:
        acknowledge = getattr(self.queue, "task_done", lambda: None)
        while (record := self.dequeue(True)) is not self._sentinel:
            self.handle(record)
            acknowledge()
        acknowledge()
