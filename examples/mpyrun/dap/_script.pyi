"""What inspector.c puts in the inspector's name space. debug.h describes the last four."""

from collections.abc import Callable
from types import FrameType
from typing import TypeVar

_T = TypeVar("_T")

def call_within(steps: int, function: Callable[[], _T], overrun: type[BaseException], /) -> _T:
    """Raises `overrun` if the call takes more steps."""

def run_in_frame(frame: FrameType, source: str, is_expression: bool, /) -> object: ...
def set_local(frame: FrameType, name: str, value: object, /) -> None: ...
def request_step(step: int, frame: FrameType | None, /) -> None: ...
def set_breakpoints(file: str, lines: list[int], /) -> None: ...
