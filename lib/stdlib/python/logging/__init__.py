"""Logging: the tree of loggers, and the functions that use its root."""

# ruff: noqa: F401
import sys

from ._format import (
    BASIC_FORMAT,
    STYLES,
    BufferingFormatter,
    Formatter,
    PercentStyle,
    StrFormatStyle,
    StringTemplateStyle,
)
from ._handler import (
    FileHandler,
    Filter,
    Filterer,
    Handler,
    NullHandler,
    StandardErrorHandler,
    StreamHandler,
    getHandlerByName,
    getHandlerNames,
    shutdown,
)
from ._record import (
    CRITICAL,
    DEBUG,
    ERROR,
    INFO,
    NOTSET,
    WARNING,
    LogRecord,
    _levelToName,
    _nameToLevel,
    addLevelName,
    getLevelName,
    getLevelNamesMapping,
    level_number,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = (  # noqa: SIM905
    "BASIC_FORMAT BufferingFormatter CRITICAL DEBUG ERROR FATAL FileHandler Filter Formatter "
    "Handler INFO LogRecord Logger LoggerAdapter NOTSET NullHandler StreamHandler WARN WARNING "
    "addLevelName basicConfig captureWarnings critical debug disable error exception fatal "
    "getHandlerByName getHandlerNames getLevelName getLevelNamesMapping getLogRecordFactory "
    "getLogger getLoggerClass info lastResort log makeLogRecord raiseExceptions "
    "setLogRecordFactory setLoggerClass shutdown warn warning"
).split()

FATAL, WARN = CRITICAL, WARNING
raiseExceptions = logThreads = logProcesses = logMultiprocessing = logAsyncioTasks = True
lastResort: Handler | None = StandardErrorHandler(WARNING)
_record_factory: Any = LogRecord


def getLogRecordFactory() -> Any:
    return _record_factory


def setLogRecordFactory(factory: Any) -> None:
    global _record_factory
    _record_factory = factory


def makeLogRecord(dict: Any) -> Any:
    record = _record_factory(None, None, "", 0, "", (), None, None)
    vars(record).update(dict)
    return record


def _exception_details(exc_info: Any) -> Any:
    if isinstance(exc_info, BaseException):
        return type(exc_info), exc_info, exc_info.__traceback__
    return exc_info if isinstance(exc_info, tuple) or not exc_info else sys.exc_info()


class _LevelMethods:
    """The method for each level, in terms of `_emit`."""

    def _emit(self, level: int, msg: object, args: Any, options: dict[str, Any]) -> None:
        raise NotImplementedError

    def debug(self, msg: object, *args: Any, **kwargs: Any) -> None:
        self._emit(DEBUG, msg, args, kwargs)

    def info(self, msg: object, *args: Any, **kwargs: Any) -> None:
        self._emit(INFO, msg, args, kwargs)

    def warning(self, msg: object, *args: Any, **kwargs: Any) -> None:
        self._emit(WARNING, msg, args, kwargs)

    def error(self, msg: object, *args: Any, **kwargs: Any) -> None:
        self._emit(ERROR, msg, args, kwargs)

    def critical(self, msg: object, *args: Any, **kwargs: Any) -> None:
        self._emit(CRITICAL, msg, args, kwargs)

    def exception(self, msg: object, *args: Any, exc_info: Any = True, **kwargs: Any) -> None:
        self.error(msg, *args, exc_info=exc_info, **kwargs)

    def fatal(self, msg: object, *args: Any, **kwargs: Any) -> None:
        self.critical(msg, *args, **kwargs)

    def warn(self, msg: object, *args: Any, **kwargs: Any) -> None:
        import warnings

        warnings.warn("'warn' is deprecated, use 'warning' instead", DeprecationWarning, 2)
        self.warning(msg, *args, **kwargs)


class Logger(Filterer, _LevelMethods):
    manager: Manager
    root: Logger

    def __init__(self, name: str, level: int | str = NOTSET) -> None:
        super().__init__()
        self.name = name
        self.level = level_number(level)
        self.parent: Logger | None = None
        self.handlers: list[Handler] = []
        self.propagate = True
        self.disabled = False

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def __reduce__(self) -> Any:
        return getLogger, (self.name,)

    def setLevel(self, level: int | str) -> None:
        self.level = level_number(level)

    def getEffectiveLevel(self) -> int:
        logger = self
        while not logger.level and logger.parent is not None:
            logger = logger.parent
        return logger.level

    def isEnabledFor(self, level: int) -> bool:
        return self.getEffectiveLevel() <= level > self.manager.disable and not self.disabled

    def getChild(self, suffix: str) -> Logger:
        return self.manager.getLogger(suffix if self is self.root else f"{self.name}.{suffix}")

    def getChildren(self) -> set[Logger]:
        prefix = "" if self is self.root else self.name
        named = self.manager.loggerDict.items()
        return {logger for name, logger in named if name.rpartition(".")[0] == prefix}

    def addHandler(self, hdlr: Handler) -> None:
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr: Handler) -> None:
        # A new list, as a handler may remove itself while the old one is being walked.
        self.handlers = [each for each in self.handlers if each is not hdlr]

    def _reached_handlers(self) -> list[Handler]:
        above = self.parent._reached_handlers() if self.propagate and self.parent else []
        return self.handlers + above

    def hasHandlers(self) -> bool:
        return bool(self._reached_handlers())

    def log(self, level: int, msg: object, *args: Any, **kwargs: Any) -> None:
        if isinstance(level, int):
            self._emit(level, msg, args, kwargs)
        elif raiseExceptions:
            raise TypeError("level must be an integer")

    def _emit(self, level: int, msg: object, args: Any, options: dict[str, Any]) -> None:
        if self.isEnabledFor(level):
            self._log(level, msg, args, **options)

    def _log(
        self,
        level: int,
        msg: object,
        args: Any,
        exc_info: Any = None,
        extra: Any = None,
        stack_info: bool = False,
        stacklevel: int = 1,
    ) -> None:
        path, line, function, stack = self.findCaller(stack_info, stacklevel)
        details = _exception_details(exc_info)
        self.handle(
            self.makeRecord(
                self.name, level, path, line, msg, args, details, function, extra, stack
            )
        )

    def findCaller(self, stack_info: bool = False, stacklevel: int = 1) -> tuple[Any, ...]:
        frame: Any = sys._getframe()
        while stacklevel > 0 and frame.f_back is not None:
            frame = frame.f_back
            stacklevel -= not frame.f_code.co_filename.startswith("<frozen logging")
        stack = None
        if stack_info:
            from traceback import format_stack

            stack = "Stack (most recent call last):\n" + "".join(format_stack(frame))[:-1]
        return frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name, stack

    def makeRecord(
        self,
        name: str,
        level: int,
        fn: str,
        lno: int,
        msg: object,
        args: Any,
        exc_info: Any,
        func: str | None = None,
        extra: Any = None,
        sinfo: str | None = None,
    ) -> Any:
        record = _record_factory(name, level, fn, lno, msg, args, exc_info, func, sinfo)
        for key in extra or ():
            if key in ("message", "asctime") or key in vars(record):
                raise KeyError(f"Attempt to overwrite {key!r} in LogRecord")
            vars(record)[key] = extra[key]
        return record

    def handle(self, record: LogRecord) -> None:
        verdict = not self.disabled and self.filter(record)
        if verdict:
            self.callHandlers(verdict if isinstance(verdict, LogRecord) else record)

    def callHandlers(self, record: LogRecord) -> None:
        handlers = self._reached_handlers() or ([lastResort] if lastResort else [])
        for handler in handlers:
            if record.levelno >= handler.level:
                handler.handle(record)
        if not handlers and raiseExceptions and not self.manager.emittedNoHandlerWarning:
            self.manager.emittedNoHandlerWarning = True
            sys.stderr.write(f'No handlers could be found for logger "{self.name}"\n')


class RootLogger(Logger):
    def __init__(self, level: int) -> None:
        super().__init__("root", level)


def _check_logger_class(cls: type) -> Any:
    if not issubclass(cls, Logger):
        raise TypeError(f"logger not derived from logging.Logger: {cls.__name__}")
    return cls


class Manager:
    """Holds the loggers by name. The parent of each is the nearest that exists above it."""

    def __init__(self, rootnode: Logger) -> None:
        self.root = rootnode
        self.disable = NOTSET
        self.emittedNoHandlerWarning = False
        self.loggerDict: dict[str, Logger] = {}
        self.loggerClass: Any = None

    def setLoggerClass(self, klass: type) -> None:
        self.loggerClass = _check_logger_class(klass)

    def getLogger(self, name: str) -> Logger:
        if not isinstance(name, str):
            raise TypeError("A logger name must be a string")
        if name not in self.loggerDict:
            self._insert(name, (self.loggerClass or _logger_class)(name))
        return self.loggerDict[name]

    def _insert(self, name: str, logger: Logger) -> None:
        above = name
        while above and above not in self.loggerDict:
            above = above.rpartition(".")[0]
        logger.manager, logger.parent = self, self.loggerDict.get(above, self.root)
        for other_name, other in self.loggerDict.items():
            if other.parent is logger.parent and other_name.startswith(name + "."):
                other.parent = logger
        self.loggerDict[name] = logger


class LoggerAdapter(_LevelMethods):
    def __init__(self, logger: Any, extra: Any = None, merge_extra: bool = False) -> None:
        self.logger = logger
        self.extra = extra
        self.merge_extra = merge_extra

    @property
    def manager(self) -> Any:
        return self.logger.manager

    @manager.setter
    def manager(self, value: Any) -> None:
        self.logger.manager = value

    def __class_getitem__(cls, parameters: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, parameters)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def __getattr__(self, name: str) -> Any:
        shared = "name", "setLevel", "getEffectiveLevel", "isEnabledFor", "hasHandlers"
        if name not in (*shared, "_log"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getattr(self.logger, name)

    def process(self, msg: Any, kwargs: Any) -> tuple[Any, Any]:
        given = kwargs.get("extra") if self.merge_extra else None
        kwargs["extra"] = {**(self.extra or {}), **given} if given else self.extra
        return msg, kwargs

    def log(self, level: int, msg: object, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(level):
            msg, kwargs = self.process(msg, kwargs)
            self.logger.log(level, msg, *args, **kwargs)

    def _emit(self, level: int, msg: object, args: Any, options: dict[str, Any]) -> None:
        self.log(level, msg, *args, **options)


_logger_class: Any = Logger
root = Logger.root = RootLogger(WARNING)
Logger.manager = Manager(root)


def getLoggerClass() -> Any:
    return _logger_class


def setLoggerClass(klass: type) -> None:
    global _logger_class
    _logger_class = _check_logger_class(klass)


def getLogger(name: str | None = None) -> Logger:
    return root if not name or name == root.name else Logger.manager.getLogger(name)


def disable(level: int | str = CRITICAL) -> None:
    root.manager.disable = level_number(level)


def _chosen_handlers(options: dict[str, Any]) -> Any:
    places = [name for name in ("stream", "filename", "handlers") if options.get(name) is not None]
    if len(places) > 1:
        raise ValueError(f"{places[0]!r} and {places[1]!r} should not be specified together")
    if places == ["handlers"]:
        return options["handlers"]
    if not options.get("filename"):
        return [StreamHandler(options.get("stream"))]
    mode, errors = options.get("filemode", "a"), options.get("errors", "backslashreplace")
    errors = None if "b" in mode else errors
    return [FileHandler(options["filename"], mode, options.get("encoding"), errors=errors)]


def basicConfig(
    *,
    format: str | None = None,
    datefmt: str | None = None,
    style: str = "%",
    level: int | str | None = None,
    force: bool = False,
    **options: Any,
) -> None:
    for handler in root.handlers if force else ():
        root.removeHandler(handler)
        handler.close()
    if root.handlers:
        return
    unknown = set(options) - {"encoding", "errors", "filemode", "filename", "handlers", "stream"}
    if unknown:
        raise ValueError(f"Unrecognised argument(s): {', '.join(sorted(unknown))}")
    if format is None and style in STYLES:
        format = STYLES[style].basic_format
    formatter = Formatter(format, datefmt, style)
    for handler in _chosen_handlers(options):
        handler.formatter = handler.formatter or formatter
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)


def _on_root(method: str) -> Any:
    def call(*args: Any, **kwargs: Any) -> None:
        if not root.handlers:
            basicConfig()
        getattr(root, method)(*args, **kwargs)

    call.__name__ = call.__qualname__ = method
    return call


debug, info, warning, warn = map(_on_root, ("debug", "info", "warning", "warn"))
error, exception, critical, fatal = map(_on_root, ("error", "exception", "critical", "fatal"))
log = _on_root("log")

_replaced_showwarning: Any = None


def _log_warning(
    message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    import warnings

    if file is not None:
        _replaced_showwarning(message, category, filename, lineno, file, line)
        return
    logger = getLogger("py.warnings")
    if not logger.handlers:
        logger.addHandler(NullHandler())
    logger.warning(warnings.formatwarning(message, category, filename, lineno, line))


def captureWarnings(capture: bool) -> None:
    import warnings

    global _replaced_showwarning
    if capture and _replaced_showwarning is None:
        _replaced_showwarning, warnings.showwarning = warnings.showwarning, _log_warning
    elif not capture and _replaced_showwarning is not None:
        _replaced_showwarning, warnings.showwarning = None, _replaced_showwarning
