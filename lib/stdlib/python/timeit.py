"""Timing small pieces of code."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Timer", "default_timer", "repeat", "timeit"]

default_timer = time.perf_counter
default_number, default_repeat = 1_000_000, 5

_ENOUGH_SECONDS = 0.2


def _lines(code: Any, name: str, margin: int) -> list[str]:
    if not (isinstance(code, str) or callable(code)):
        raise ValueError(f"{name} is neither a string nor callable")
    text = code if isinstance(code, str) else f"_timeit_{name}()"
    compile(text, "<timeit-src>", "exec")  # Inside the loop, `break` and `return` would pass.
    return [" " * margin + line for line in ["pass", *text.split("\n")]]


class Timer:
    def __init__(
        self,
        stmt: Any = "pass",
        setup: Any = "pass",
        timer: Any = default_timer,
        globals: dict[str, Any] | None = None,
    ) -> None:
        # One function, so that the statement sees the names of the setup as locals.
        source = [
            "def measure(_timeit_count, _timeit_clock, _timeit_stmt, _timeit_setup):",
            *_lines(setup, "setup", 1),
            " _timeit_start = _timeit_clock()",
            " for _timeit_round in range(_timeit_count):",
            *_lines(stmt, "stmt", 2),
            " return _timeit_clock() - _timeit_start",
        ]
        made: dict[str, Any] = {}
        exec(
            compile("\n".join(source), "<timeit-src>", "exec"),
            {} if globals is None else globals,
            made,
        )
        self.timer, self._measure, self._code = timer, made["measure"], (stmt, setup)

    def timeit(self, number: int = default_number) -> Any:
        # Without reference counts nothing is freed while the collector is off, so it stays on.
        return self._measure(number, self.timer, *self._code)

    def repeat(self, repeat: int = default_repeat, number: int = default_number) -> list[Any]:
        return [self.timeit(number) for _ in range(repeat)]

    def autorange(self, callback: Any = None) -> tuple[int, Any]:
        number = 1
        while True:
            seconds = self.timeit(number)
            if callback is not None:
                callback(number, seconds)
            if seconds >= _ENOUGH_SECONDS:
                return number, seconds
            number = number * 5 // 2 if str(number)[0] == "2" else number * 2

    def print_exc(self, file: Any = None) -> None:
        import traceback

        traceback.print_exc(file=file)


def timeit(
    stmt: Any = "pass",
    setup: Any = "pass",
    timer: Any = default_timer,
    number: int = default_number,
    globals: dict[str, Any] | None = None,
) -> Any:
    return Timer(stmt, setup, timer, globals).timeit(number)


def repeat(
    stmt: Any = "pass",
    setup: Any = "pass",
    timer: Any = default_timer,
    repeat: int = default_repeat,
    number: int = default_number,
    globals: dict[str, Any] | None = None,
) -> list[Any]:
    return Timer(stmt, setup, timer, globals).repeat(repeat, number)
