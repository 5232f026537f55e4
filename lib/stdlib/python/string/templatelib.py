"""The values of t-strings."""

from _templatelib import Interpolation, Template  # type: ignore[import-not-found]

__all__ = ["Interpolation", "Template", "convert"]


def convert(obj: object, /, conversion: str | None) -> object:
    """Apply the `!r`, `!s` or `!a` of a field, as an f-string does."""
    if conversion is None:
        return obj
    if conversion not in ("r", "s", "a"):
        raise ValueError(f"invalid conversion specifier: {conversion}")
    return ("{!" + conversion + "}").format(obj)
