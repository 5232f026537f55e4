"""Covariance, correlation and linear regression."""

from collections import namedtuple
from math import fsum, sumprod

from ._exact import StatisticsError, square_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

LinearRegression = namedtuple("LinearRegression", ("slope", "intercept"))
LinearRegression.__module__ = "statistics"


def _check_pairs(x: Sequence[Any], y: Sequence[Any], caller: str) -> None:
    if len(x) != len(y):
        raise StatisticsError(f"{caller} requires that both inputs have same number of data points")
    if len(x) < 2:
        raise StatisticsError(f"{caller} requires at least two data points")


def _mean(values: Sequence[Any]) -> float:
    return fsum(values) / len(values)


def _deviations(values: Sequence[Any]) -> list[float]:
    centre = _mean(values)
    return [value - centre for value in values]


def _ranks(values: Sequence[Any]) -> list[float]:
    """Equal values share the mean of their places."""
    from bisect import bisect_left, bisect_right

    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]


def _root_of_product(first: float, second: float) -> Any:
    try:
        (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    except (OverflowError, ValueError):
        return first * second
    return square_root(a * c, b * d, float)


def covariance(x: Sequence[Any], y: Sequence[Any], /) -> float:
    _check_pairs(x, y, "covariance")
    return sumprod(_deviations(x), _deviations(y)) / (len(x) - 1)


def correlation(x: Sequence[Any], y: Sequence[Any], /, *, method: str = "linear") -> Any:
    _check_pairs(x, y, "correlation")
    if method not in ("linear", "ranked"):
        raise ValueError(f"Unknown method: {method!r}")
    x, y = (_deviations(_ranks(values) if method == "ranked" else values) for values in (x, y))
    if not (spread := _root_of_product(sumprod(x, x), sumprod(y, y))):
        raise StatisticsError("at least one of the inputs is constant")
    return sumprod(x, y) / spread


def linear_regression(x: Sequence[Any], y: Sequence[Any], /, *, proportional: bool = False) -> Any:
    _check_pairs(x, y, "linear regression")
    across, up = (x, y) if proportional else (_deviations(x), _deviations(y))
    if not (spread := sumprod(across, across)):
        raise StatisticsError("x is constant")
    slope = float(sumprod(across, up)) / spread
    return LinearRegression(slope, 0.0 if proportional else _mean(y) - slope * _mean(x))
