"""The "Did you mean" of a traceback: the known name that is closest to a misspelt one."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Beyond these a search would hold the report up, and a near miss would mean little.
_MOST_NAMES = 1000
_LONGEST_NAME = 60


def _edits_between(one: str, other: str) -> int:
    """How many characters have to be inserted, removed or replaced."""
    above = list(range(len(other) + 1))
    for done, letter in enumerate(one):
        row = [done + 1]
        for column, wanted in enumerate(other):
            row.append(min(above[column] + (letter != wanted), above[column + 1] + 1, row[-1] + 1))
        above = row
    return above[-1]


def _closest(name: str, known: list[Any]) -> str | None:
    if len(known) > _MOST_NAMES or len(name) > _LONGEST_NAME:
        return None
    best, fewest = None, (len(name) + 1) // 3 + 1
    for other in known:
        if not isinstance(other, str) or other == name or abs(len(other) - len(name)) >= fewest:
            continue
        edits = _edits_between(name.lower(), other.lower())
        if edits < fewest:
            best, fewest = other, edits
    return best


def _names_in_reach(error: Any, traceback: Any) -> list[Any]:
    if isinstance(error, AttributeError):
        shows_private = error.name.startswith("_")  # type: ignore[union-attr]
        return [name for name in dir(error.obj) if shows_private or not name.startswith("_")]
    if traceback is None:
        return []
    while traceback.tb_next is not None:
        traceback = traceback.tb_next
    frame = traceback.tb_frame
    return [*frame.f_code.co_varnames, *frame.f_globals, *frame.f_builtins]


def suggestion_for(error: Any, traceback: Any) -> str:
    """What to append to the message of an AttributeError or NameError."""
    try:
        closest = _closest(error.name, _names_in_reach(error, traceback))
    except Exception:  # The object's own __dir__ may fail.
        return ""
    return f". Did you mean: '{closest}'?" if closest else ""
