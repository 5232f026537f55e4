"""Handlers that rotate files, or that pass records on through memory or a queue."""

import os
from logging import ERROR, FileHandler, Handler, LogRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
        stream: Any = self.stream
        if stream is not None:
            stream.close()
        numbers = range(self.backupCount, 0, -1)
        backups = [self.rotation_filename(f"{self.baseFilename}.{n}") for n in numbers]
        for index, name in enumerate(backups):
            if os.path.exists(name):
                os.rename(name, backups[index - 1]) if index else os.remove(name)
        if backups:
            self.rotate(self.baseFilename, backups[-1])
        reopened: Any = None if self.delay else self._open()
        self.stream = reopened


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
    def __init__(
        self, capacity: int, flushLevel: int = ERROR, target: Any = None, flushOnClose: bool = True
    ) -> None:
        super().__init__(capacity)
        self.flushLevel = flushLevel
        self.target = target
        self.flushOnClose = flushOnClose

    def setTarget(self, target: Any) -> None:
        self.target = target

    def shouldFlush(self, record: LogRecord) -> bool:
        return super().shouldFlush(record) or record.levelno >= self.flushLevel

    def flush(self) -> None:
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
