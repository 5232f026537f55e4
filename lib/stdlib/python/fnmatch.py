"""Matching names against the wildcards of the shell: `*`, `?`, `[seq]` and `[!seq]`."""

import re
from functools import lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["filter", "filterfalse", "fnmatch", "fnmatchcase", "translate"]

_PIECE = re.compile(r"\*+|\[!?+\]?+[^\]]*\]|.", re.DOTALL)
_SET_ITEM = re.compile(r"(.)(?:-(.))?", re.DOTALL)


def _character_class(body: str) -> str:
    negation = "^" if body.startswith("!") else ""
    items = [
        re.escape(low) + ("-" + re.escape(high) if high else "")
        for low, high in _SET_ITEM.findall(body[len(negation) :])
        if not high or low <= high
    ]
    if not items:
        return "." if negation else "(?!)"
    return f"[{negation}{''.join(items)}]"


def translate(pat: str) -> str:
    runs = [""]  # The stretches between stars.
    for piece in _PIECE.findall(pat):
        if piece[0] == "*":
            runs.append("")
        elif len(piece) > 1:
            runs[-1] += _character_class(piece[1:-1])
        else:
            runs[-1] += "." if piece == "?" else re.escape(piece)
    # A stretch between two stars may as well take its first match, which rules out backtracking.
    middle = "".join(f"(?>.*?{run})" for run in runs[1:-1])
    last = ".*" + runs[-1] if len(runs) > 1 else ""
    return f"(?s:{runs[0]}{middle}{last})\\Z"


@lru_cache(256, typed=True)
def _matcher(pat: Any) -> Any:
    if isinstance(pat, bytes):
        return re.compile(translate(pat.decode("latin-1")).encode("latin-1")).match
    return re.compile(translate(pat)).match


def fnmatchcase(name: Any, pat: Any) -> bool:
    return _matcher(pat)(name) is not None


def fnmatch(name: Any, pat: Any) -> bool:
    return fnmatchcase(name.__fspath__() if hasattr(name, "__fspath__") else name, pat)


def filter(names: Iterable[Any], pat: Any) -> list[Any]:
    matches = _matcher(pat)
    return [name for name in names if matches(name)]


def filterfalse(names: Iterable[Any], pat: Any) -> list[Any]:
    matches = _matcher(pat)
    return [name for name in names if not matches(name)]
