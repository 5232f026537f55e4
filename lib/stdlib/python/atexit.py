"""Functions to call when the program ends, the last registered first."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["register", "unregister"]

_native: Any = sys
_calls: list[tuple[Callable[..., object], Any, Any]] = []


def register(func: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not callable(func):
        raise TypeError("the first argument must be callable")
    # A VM has one exit function. Whichever had that place runs after this one.
    previous = _native.atexit(_run_exitfuncs)
    if previous is not None and previous is not _run_exitfuncs:
        _calls.append((previous, (), {}))
    _calls.append((func, args, kwargs))
    return func


def unregister(func: object, /) -> None:
    _calls[:] = [call for call in _calls if call[0] != func]


def _run_exitfuncs() -> None:
    while _calls:
        func, args, kwargs = _calls.pop()
        try:
            func(*args, **kwargs)
        except BaseException as error:
            print(f"Exception ignored in atexit callback {func!r}:", file=sys.stderr)
            _native.print_exception(error, sys.stderr)
