"""The context manager behind assertLogs() and assertNoLogs()."""

import logging

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._asserts import Assertions


class Logs(logging.Handler):
    """Takes the place of a logger's handlers, and keeps what it is given."""

    def __init__(self, test: Assertions, logger: Any, level: Any, is_wanted: bool) -> None:
        super().__init__(level or logging.INFO)
        self.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
        self.records: list[logging.LogRecord] = []
        self.output: list[str] = []
        self._test = test
        self._logger = logger if isinstance(logger, logging.Logger) else logging.getLogger(logger)
        self._is_wanted = is_wanted

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)
        self.output.append(self.format(record))

    def _configure(self, handlers: list[logging.Handler], level: int, propagate: bool) -> None:
        self._logger.handlers, self._logger.propagate = handlers, propagate
        self._logger.setLevel(level)

    def __enter__(self) -> Logs | None:
        self._saved = self._logger.handlers, self._logger.level, self._logger.propagate
        self._configure([self], self.level, False)
        return self if self._is_wanted else None

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._configure(*self._saved)
        if kind is not None or bool(self.records) == self._is_wanted:
            return
        if self.records:
            self._test.fail(f"Unexpected logs found: {self.output!r}")
        level = logging.getLevelName(self.level)
        self._test.fail(f"no logs of level {level} or higher triggered on {self._logger.name}")
