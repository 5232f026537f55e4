"""Sums without rounding. Numbers of every type are put over one denominator and added as ints."""

from math import isqrt, lcm, ldexp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class StatisticsError(ValueError):
    __module__ = "statistics"


def _is_decimal(kind: type) -> bool:
    return hasattr(kind, "as_tuple")


def _common_kind(first: type, second: type) -> type:
    """The type of a result that comes from numbers of these two."""
    if second in (int, bool) or issubclass(first, second):
        return first
    if issubclass(first, int) or issubclass(second, first):
        return second
    if issubclass(second, int):
        return first
    for wide, narrow in ((first, second), (second, first)):
        if issubclass(wide, float) and hasattr(narrow, "denominator"):
            return wide
    raise TypeError(f"don't know how to coerce {first.__name__} and {second.__name__}")


def _ratio(value: Any) -> Any:
    if hasattr(value, "as_integer_ratio"):
        return value.as_integer_ratio()
    if hasattr(value, "denominator"):
        return value.numerator, value.denominator
    raise TypeError(f"can't convert type '{type(value).__name__}' to numerator/denominator")


class Sums:
    """The values add up to total / scale, or to `unbounded` if any is an infinity or a NaN."""

    def __init__(self, values: list[Any]) -> None:
        self.count = len(values)
        self.unbounded: Any = None
        kinds = dict.fromkeys(map(type, values))
        self._groups = {1: values} if list(kinds) == [int] else self._by_denominator(values)
        self.kind: type = int
        for kind in kinds:
            self.kind = _common_kind(self.kind, kind)
        self.scale = lcm(*self._groups)
        self.total = sum(
            sum(group) * (self.scale // below) for below, group in self._groups.items()
        )

    def _by_denominator(self, values: list[Any]) -> dict[int, list[int]]:
        groups: dict[int, list[int]] = {}
        for value in values:
            try:
                above, below = value.as_integer_ratio() if type(value) is float else _ratio(value)
            except (OverflowError, ValueError):
                self.unbounded = value if self.unbounded is None else self.unbounded + value
            else:
                groups.setdefault(below, []).append(above)
        return groups

    def squares(self) -> int:
        """The sum of the squares, times scale ** 2."""
        return sum(
            sum([above * above for above in group]) * (self.scale // below) ** 2
            for below, group in self._groups.items()
        )

    def mean(self) -> Any:
        if self.unbounded is not None:
            return self.kind(self.unbounded / self.count)
        return as_kind(self.total, self.scale * self.count, self.kind)


def as_kind(above: int, below: int, kind: Any) -> Any:
    """A ratio as a number of that type, rounded once. An int gives way to a float if it must."""
    if issubclass(kind, int):
        return above / below if above % below else kind(above // below)
    if issubclass(kind, float):
        return kind(above / below)
    return kind(above) / kind(below) if _is_decimal(kind) else kind(above, below)


def _root_digits(above: int, below: int, base: int, places: int) -> tuple[int, bool]:
    """The root of a ratio to so many places, and whether anything comes after them."""
    above, below = above * base ** max(2 * places, 0), below * base ** max(-2 * places, 0)
    root = isqrt(above // below)
    return root, root * root * below != above


def square_root(above: int, below: int, kind: type) -> Any:
    """The correctly rounded root of a ratio: a Decimal for those, and otherwise a float."""
    size = (above.bit_length() - below.bit_length()) // 2
    if not _is_decimal(kind):
        # A last bit that tells of any that follow keeps the rounding to a float from being a tie.
        root, goes_on = _root_digits(above, below, 2, 60 - size)
        return (
            (root | goes_on) / 2 ** (60 - size) if size < 60 else ldexp(root | goes_on, size - 60)
        )
    from decimal import Decimal, getcontext

    if not above:
        return Decimal("0.0")
    places = getcontext().prec + 3 - size * 30103 // 10**5
    root, goes_on = _root_digits(above, below, 10, places)
    if not goes_on:
        return (Decimal(above) / below).sqrt()
    return getcontext().create_decimal((0, Decimal(root * 10 + 1).as_tuple().digits, -places - 1))
