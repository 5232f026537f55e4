"""The differences that a failed assertion shows."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def compare_lines(old: list[str], new: list[str]) -> Iterator[str]:
    from difflib import ndiff

    return ndiff(old, new)


def compare_values(old: object, new: object) -> str:
    from pprint import pformat

    return "\n" + "\n".join(compare_lines(pformat(old).splitlines(), pformat(new).splitlines()))
