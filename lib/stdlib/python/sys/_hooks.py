"""The default hooks of sys, and what the built-in help() prints."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "__breakpointhook__",
    "__displayhook__",
    "__excepthook__",
    "__unraisablehook__",
    "_help",
    "_offer_to_excepthook",
    "breakpointhook",
    "displayhook",
    "excepthook",
    "unraisablehook",
]


def displayhook(value: object, /) -> None:
    if value is not None:
        import builtins

        if getattr(sys, "stdout", None) is None:
            raise RuntimeError("lost sys.stdout")
        print(repr(value))
        vars(builtins)["_"] = value


def excepthook(kind: Any, value: Any, traceback: Any, /) -> None:
    if not isinstance(value, BaseException):
        found = type(value).__name__
        print(
            f"TypeError: print_exception(): Exception expected for value, {found} found",
            file=sys.stderr,
        )
        return
    import traceback as report

    report.print_exception(kind, value, value.__traceback__ or traceback, file=sys.stderr)


def unraisablehook(unraisable: Any, /) -> None:
    title = unraisable.err_msg or "Exception ignored in"
    print(f"{title}: {unraisable.object!r}", file=sys.stderr)
    excepthook(unraisable.exc_type, unraisable.exc_value, unraisable.exc_traceback)


def _offer_to_excepthook(error: BaseException) -> bool | None:
    """For a host's top level. None if the program has no hook, and the host should report it."""
    if sys.excepthook is excepthook:
        return None
    sys.excepthook(type(error), error, error.__traceback__)
    return True


def breakpointhook(*args: Any, **keywords: Any) -> Any:
    """Calls what PYTHONBREAKPOINT names, or else the pdb that the program may have brought."""
    import os

    target = os.environ.get("PYTHONBREAKPOINT") or "pdb.set_trace"
    if target == "0":
        return None
    module, _, name = target.rpartition(".")
    try:
        hook = getattr(__import__(module or "builtins", None, None, [name]), name)
    except (ImportError, AttributeError):
        import warnings

        message = f'Ignoring unimportable $PYTHONBREAKPOINT: "{target}"'
        warnings.warn(message, RuntimeWarning, stacklevel=2)
        return None
    return hook(*args, **keywords)


__breakpointhook__, __displayhook__, __excepthook__ = breakpointhook, displayhook, excepthook
__unraisablehook__ = unraisablehook


def _describe(name: str, value: Any, margin: str) -> None:
    import inspect

    try:
        print(f"{margin}{name}{inspect.signature(value)}")
    except (TypeError, ValueError):
        print(f"{margin}{name}(...)" if callable(value) else f"{margin}{name}")
    if callable(value) or isinstance(value, (property, type(sys))):
        for line in (inspect.getdoc(value) or "").splitlines():
            print(f"{margin}    {line}".rstrip())


def _help(*request: Any) -> None:
    if not request:
        print('help(object) describes an object, and help("modules") lists the modules.')
        return
    subject = request[0]
    if isinstance(subject, str):
        if subject == "modules":
            print(*sorted(name for name in sys.stdlib_module_names if name[0] != "_"))
            return
        import builtins

        subject = getattr(builtins, subject, None) or __import__(subject, None, None, ["__name__"])
    if not hasattr(subject, "__name__"):
        subject = type(subject)
    print(f"Help on {type(subject).__name__} {subject.__name__}:\n")
    _describe(subject.__name__, subject, "")
    if isinstance(subject, (type, type(sys))):
        for name in sorted(dir(subject)):
            if not name.startswith("_"):
                _describe(name, getattr(subject, name), "    ")
