"""Messages that say how two containers differ. This is loaded only when an assertion fails."""

from ._diff import compare_lines
from .util import safe_repr, shortened_pair, unequal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _first_difference(first: Any, second: Any, kind: str) -> str:
    for index in range(min(len(first), len(second))):
        pair = []
        for side, sequence in (("first", first), ("second", second)):
            try:
                pair.append(sequence[index])
            except (TypeError, IndexError, NotImplementedError):
                return f"\nUnable to index element {index} of {side} {kind}\n"
        if pair[0] != pair[1]:
            shown = "\n".join(shortened_pair(*pair))
            return f"\nFirst differing element {index}:\n{shown}\n"
    return ""


def _surplus(longer: Any, start: int, side: str, kind: str) -> str:
    text = f"\n{side.title()} {kind} contains {len(longer) - start} additional elements.\n"
    try:
        return text + f"First extra element {start}:\n{safe_repr(longer[start])}\n"
    except (TypeError, IndexError, NotImplementedError):
        return text + f"Unable to index element {start} of {side} {kind}\n"


def sequences(first: Any, second: Any, seq_type: type | None) -> str | None:
    """None if they differ only in their types, and any type is allowed."""
    kind = seq_type.__name__ if seq_type else "sequence"
    detail = _first_difference(first, second, kind)
    if len(first) > len(second):
        detail += _surplus(first, len(second), "first", kind)
    elif len(first) < len(second):
        detail += _surplus(second, len(first), "second", kind)
    elif not detail and seq_type is None and type(first) is not type(second):
        return None
    return f"{kind[0].upper()}{kind[1:].lower()}s differ: {unequal(first, second)}\n{detail}"


def texts(first: str, second: str) -> str:
    # Each line of the comparison has to end, even if the last line of a text does not.
    if any(text and not text.endswith("\n") for text in (first, second)):
        first, second = (text + "\n" if text else text for text in (first, second))
    return "\n" + "".join(compare_lines(first.splitlines(True), second.splitlines(True)))
