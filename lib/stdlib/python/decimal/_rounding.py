"""The decimal digits of ints: counting, converting and dropping them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

ROUND_05UP = "ROUND_05UP"
ROUND_CEILING = "ROUND_CEILING"
ROUND_DOWN = "ROUND_DOWN"
ROUND_FLOOR = "ROUND_FLOOR"
ROUND_HALF_DOWN = "ROUND_HALF_DOWN"
ROUND_HALF_EVEN = "ROUND_HALF_EVEN"
ROUND_HALF_UP = "ROUND_HALF_UP"
ROUND_UP = "ROUND_UP"

# Whether an inexact result goes away from zero. It depends on the sign, the digits that are kept,
# and by how much those that are dropped exceed a half.
GOES_AWAY: dict[str, Callable[[int, int, int], int]] = {
    ROUND_CEILING: lambda sign, kept, excess: not sign,
    ROUND_FLOOR: lambda sign, kept, excess: sign,
    ROUND_UP: lambda sign, kept, excess: True,
    ROUND_DOWN: lambda sign, kept, excess: False,
    ROUND_HALF_UP: lambda sign, kept, excess: excess >= 0,
    ROUND_HALF_DOWN: lambda sign, kept, excess: excess > 0,
    ROUND_HALF_EVEN: lambda sign, kept, excess: excess > 0 if excess else kept & 1,
    ROUND_05UP: lambda sign, kept, excess: kept % 5 == 0,
}

# No setting of sys.set_int_max_str_digits() refuses this many.
_PLAIN_DIGITS = 600


def check_rounding(rounding: Any) -> Any:
    if not isinstance(rounding, str) or rounding not in GOES_AWAY:
        raise TypeError(f"valid values for rounding are: [{', '.join(GOES_AWAY)}]")
    return rounding


def count_digits(number: int) -> int:
    if (bits := number.bit_length()) < 200:
        return len(str(number))
    count = (bits - 1) * 30102999566 // 10**11 + 1  # At most one too few.
    return count + 1 if number >= 10**count else count


def to_digits(number: int) -> str:
    if number.bit_length() <= 3 * _PLAIN_DIGITS:
        return str(number)
    half = number.bit_length() * 3 // 20
    high, low = divmod(number, 10**half)
    return to_digits(high) + to_digits(low).zfill(half)


def from_digits(digits: str) -> int:
    if len(digits) <= _PLAIN_DIGITS:
        return int(digits)
    half = len(digits) // 2
    return int(from_digits(digits[:-half]) * 10**half + from_digits(digits[-half:]))


def strip_zeros(number: int, exponent: int, limit: int | None = None) -> tuple[int, int]:
    """Moves the last zeros of a positive number into the exponent, until that reaches `limit`."""
    if number % 10:
        return number, exponent
    digits = to_digits(number)
    count = len(digits) - len(digits.rstrip("0"))
    if limit is not None:
        count = max(min(count, limit - exponent), 0)
    return number // 10**count, exponent + count


def drop_digits(sign: int, number: int, count: int, rounding: str) -> tuple[int, bool]:
    """Rounds off the last `count` digits, and tells whether that changed the value."""
    # Once all the digits and a zero before them have gone, more make no difference.
    unit = 10 ** min(count, number.bit_length() // 3 + 2)
    kept, dropped = divmod(number, unit)
    if dropped and GOES_AWAY[rounding](sign, kept, 2 * dropped - unit):
        kept += 1
    return kept, dropped != 0


def rescale(sign: int, number: int, shift: int, rounding: str) -> int:
    """number * 10**shift as an int."""
    if shift < 0:
        return drop_digits(sign, number, -shift, rounding)[0]
    return number and number * 10**shift
