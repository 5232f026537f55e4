"""Issuing warnings, and the filters that decide what becomes of them."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # The action, and what must match: message, category, module and line (0 for any).
    _Filter = tuple[str, Any, type[Warning], Any, int]

__all__ = [
    "catch_warnings",
    "deprecated",
    "filterwarnings",
    "formatwarning",
    "resetwarnings",
    "showwarning",
    "simplefilter",
    "warn",
    "warn_explicit",
]

_ACTIONS = ("error", "ignore", "always", "all", "default", "module", "once")

filters: list[_Filter] = [
    ("default", None, DeprecationWarning, "__main__", 0),
    ("ignore", None, DeprecationWarning, None, 0),
    ("ignore", None, PendingDeprecationWarning, None, 0),
    ("ignore", None, ImportWarning, None, 0),
    ("ignore", None, ResourceWarning, None, 0),
]
defaultaction = "default"
onceregistry: dict[Any, Any] = {}

# Counts changes to the filters. What a registry remembers from before a change no longer holds.
_generation = 0
# The list that the innermost catch_warnings(record=True) fills.
_recorded: list[WarningMessage] | None = None


class WarningMessage:
    def __init__(
        self,
        message: Any,
        category: type[Warning],
        filename: str,
        lineno: int,
        file: Any = None,
        line: str | None = None,
        source: Any = None,
    ) -> None:
        self.message = message
        self.category = category
        self.filename = filename
        self.lineno = lineno
        self.file = file
        self.line = line
        self.source = source

    def __str__(self) -> str:
        return (
            f"{{message : {self.message!r}, category : {self.category.__name__!r}, "
            f"filename : {self.filename!r}, lineno : {self.lineno}, line : {self.line!r}}}"
        )


# Showing


def formatwarning(
    message: Any, category: type[Warning], filename: str, lineno: int, line: str | None = None
) -> str:
    if line is None:
        from linecache import getline

        line = getline(filename, lineno)
    source = f"  {line.strip()}\n" if line else ""
    return f"{filename}:{lineno}: {category.__name__}: {message}\n{source}"


def showwarning(
    message: Any,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: Any = None,
    line: str | None = None,
) -> None:
    if _recorded is not None:
        _recorded.append(WarningMessage(message, category, filename, lineno, file, line))
        return
    file = sys.stderr if file is None else file
    try:
        if file is not None:
            file.write(formatwarning(message, category, filename, lineno, line))
    except OSError:
        pass  # There is nowhere left to say so.


_own_showwarning = showwarning


# Filters


def _filters_changed() -> None:
    global _generation
    _generation += 1


def _insert(entry: _Filter, append: bool) -> None:
    if entry[0] not in _ACTIONS:
        raise ValueError(f"invalid action: {entry[0]!r}")
    if not isinstance(entry[4], int):
        raise TypeError("lineno must be an int")
    if entry[4] < 0:
        raise ValueError("lineno must be an int >= 0")
    if not append:
        filters[:] = [entry, *(other for other in filters if other != entry)]
    elif entry not in filters:
        filters.append(entry)
    _filters_changed()


def _is_category(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Warning)


def filterwarnings(
    action: str,
    message: str = "",
    category: type[Warning] = Warning,
    module: str = "",
    lineno: int = 0,
    append: bool = False,
) -> None:
    if not (isinstance(message, str) and isinstance(module, str)):
        raise TypeError("message and module must be strings")
    if not _is_category(category):
        raise TypeError("category must be a Warning subclass")
    message_pattern = module_pattern = None
    if message or module:
        import re

        message_pattern = re.compile(message, re.IGNORECASE) if message else None
        module_pattern = re.compile(module) if module else None
    _insert((action, message_pattern, category, module_pattern, lineno), append)


def simplefilter(
    action: str, category: type[Warning] = Warning, lineno: int = 0, append: bool = False
) -> None:
    _insert((action, None, category, None, lineno), append)


def resetwarnings() -> None:
    filters.clear()
    _filters_changed()


def _fits(pattern: Any, text: str) -> Any:
    return pattern is None or (pattern == text if isinstance(pattern, str) else pattern.match(text))


def _action_for(text: str, category: type[Warning], module: str, lineno: int) -> str:
    for action, messages, base, modules, line in filters:
        is_here = line in (0, lineno) and _fits(modules, module)
        if is_here and issubclass(category, base) and _fits(messages, text):
            return action
    return defaultaction


# Issuing


def _is_first(registry: dict[Any, Any], key: object) -> bool:
    seen = registry.get(key)
    registry[key] = True
    return not seen


def warn_explicit(
    message: Any,
    category: Any,
    filename: str,
    lineno: int,
    module: str | None = None,
    registry: dict[Any, Any] | None = None,
    module_globals: dict[str, Any] | None = None,
    source: Any = None,
) -> None:
    if not isinstance(module_globals, (dict, type(None))):
        raise TypeError(f"module_globals must be a dict, not {type(module_globals).__name__!r}")
    warning = message if isinstance(message, Warning) else category(message)
    category, text, lineno = type(warning), str(message), int(lineno)
    registry = {} if registry is None else registry
    if registry.get("version") != _generation:
        registry.clear()
        registry["version"] = _generation
    if registry.get((text, category, lineno)):
        return
    if module is None:
        module = filename.removesuffix(".py") or "<unknown>"
    action = _action_for(text, category, module, lineno)
    if action not in _ACTIONS:
        raise RuntimeError(f"Unrecognized action ({action!r}) in warnings.filters")
    if action == "error":
        raise warning
    if action in ("default", "module", "once"):
        registry[text, category, lineno] = True
    if (
        action == "ignore"
        or (action == "once" and not _is_first(onceregistry, (text, category)))
        or (action == "module" and not _is_first(registry, (text, category, 0)))
    ):
        return
    showwarning(warning, category, filename, lineno, None, None)
    if _recorded and _recorded[-1].message is warning:
        _recorded[-1].source = source


def warn(
    message: Any,
    category: type[Warning] | None = None,
    stacklevel: int = 1,
    source: Any = None,
    *,
    skip_file_prefixes: tuple[str, ...] = (),
) -> None:
    if isinstance(message, Warning):
        category = type(message)
    category = UserWarning if category is None else category
    if not _is_category(category):
        raise TypeError(f"category must be a Warning subclass, not {type(category).__name__!r}")
    if not isinstance(skip_file_prefixes, tuple):
        raise TypeError("skip_file_prefixes must be a tuple of strs.")
    frame: Any = sys._getframe().f_back
    for _ in range(max(stacklevel - 1, 1 if skip_file_prefixes else 0)):
        frame = frame and frame.f_back
        while frame and frame.f_code.co_filename.startswith(skip_file_prefixes):
            frame = frame.f_back
    if frame is None:
        warn_explicit(message, category, "<sys>", 0, "sys", source=source)
        return
    names = frame.f_globals
    place = frame.f_code.co_filename, frame.f_lineno, names.get("__name__", "<string>")
    warn_explicit(
        message, category, *place, names.setdefault("__warningregistry__", {}), None, source
    )


class catch_warnings:
    def __init__(
        self,
        *,
        record: bool = False,
        module: Any = None,
        action: str | None = None,
        category: type[Warning] = Warning,
        lineno: int = 0,
        append: bool = False,
    ) -> None:
        self._record = record
        self._module: Any = sys.modules[__name__] if module is None else module
        self._filter = None if action is None else (action, category, lineno, append)
        self._saved: Any = None

    def __enter__(self) -> Any:
        if self._saved is not None:
            raise RuntimeError(f"Cannot enter {self!r} twice")
        module = self._module
        self._saved = module.filters, module.showwarning, module._recorded
        module.filters = list(module.filters)
        module._filters_changed()
        if self._filter is not None:
            module.simplefilter(*self._filter)
        if not self._record:
            return None
        module.showwarning, module._recorded = module._own_showwarning, []
        return module._recorded

    def __exit__(self, *exc_info: object) -> None:
        if self._saved is None:
            raise RuntimeError(f"Cannot exit {self!r} without entering first")
        module = self._module
        module.filters, module.showwarning, module._recorded = self._saved
        module._filters_changed()


class deprecated:
    """Marks a class or function, so that using it warns."""

    def __init__(
        self,
        message: str,
        /,
        *,
        category: type[Warning] | None = DeprecationWarning,
        stacklevel: int = 1,
    ) -> None:
        if not isinstance(message, str):
            kind = type(message).__name__
            raise TypeError(f"Expected an object of type str for 'message', not {kind!r}")
        self.message = message
        self.category = category
        self.stacklevel = stacklevel

    def __call__(self, arg: Any, /) -> Any:
        if not callable(arg) and self.category is not None:
            raise TypeError(f"@deprecated must be applied to a class or callable, not {arg!r}")
        arg.__deprecated__ = self.message
        if self.category is None:
            return arg
        return self._mark_class(arg) if isinstance(arg, type) else self._wrap(arg)

    def _warn(self) -> None:
        warn(self.message, self.category, self.stacklevel + 2)

    def _wrap(self, function: Any) -> Any:
        from functools import update_wrapper

        def warning_call(*args: Any, **kwargs: Any) -> Any:
            self._warn()
            return function(*args, **kwargs)

        return update_wrapper(warning_call, function)

    def _mark_class(self, marked: Any) -> Any:
        create = marked.__new__
        own_hook = marked.__dict__.get("__init_subclass__")

        def __new__(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
            if cls is marked:
                self._warn()
            if create is not object.__new__:
                return create(cls, *args, **kwargs)
            if (args or kwargs) and cls.__init__ is object.__init__:
                raise TypeError(f"{cls.__name__}() takes no arguments")
            return create(cls)

        def __init_subclass__(cls: Any, /, **kwargs: Any) -> None:
            self._warn()
            if own_hook is None:
                super(marked, cls).__init_subclass__(**kwargs)
            else:
                getattr(own_hook, "__func__", own_hook)(cls, **kwargs)

        marked.__new__ = staticmethod(__new__)
        marked.__init_subclass__ = classmethod(__init_subclass__)
        return marked
