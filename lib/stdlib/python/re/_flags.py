"""re.RegexFlag. The module's own flags are plain ints, so that using one does not import enum."""

import enum
import re

__all__ = ["RegexFlag"]


class RegexFlag(enum.IntFlag):
    NOFLAG = 0
    ASCII = A = re.ASCII
    IGNORECASE = I = re.IGNORECASE  # noqa: E741
    LOCALE = L = re.LOCALE
    UNICODE = U = re.UNICODE
    MULTILINE = M = re.MULTILINE
    DOTALL = S = re.DOTALL
    VERBOSE = X = re.VERBOSE
    DEBUG = re.DEBUG

    def __repr__(self) -> str:
        names = [f"re.{flag.name}" for flag in RegexFlag if flag & self]
        return "|".join(names) or "re.NOFLAG"

    __str__ = __repr__
