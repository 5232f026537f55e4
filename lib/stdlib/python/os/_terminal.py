"""The size of the terminal, which a VM has no way to learn."""

from collections import namedtuple
from errno import ENOTTY
from os import strerror

__all__ = ["get_terminal_size", "terminal_size"]


class terminal_size(namedtuple("terminal_size", "columns lines")):
    def __new__(cls, sequence: tuple[int, int]) -> terminal_size:
        return super().__new__(cls, *sequence)

    def __repr__(self) -> str:
        return f"os.terminal_size(columns={self.columns}, lines={self.lines})"


def get_terminal_size(fd: int = 1, /) -> terminal_size:
    raise OSError(ENOTTY, strerror(ENOTTY))
