"""Averages, spread and the relations between two variables."""

from math import exp, fsum, log, sumprod

from ._exact import StatisticsError, Sums, as_kind, square_root
from ._normal import NormalDist

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

__all__ = [
    "NormalDist",
    "StatisticsError",
    "correlation",
    "covariance",
    "fmean",
    "geometric_mean",
    "harmonic_mean",
    "kde",
    "kde_random",
    "linear_regression",
    "mean",
    "median",
    "median_grouped",
    "median_high",
    "median_low",
    "mode",
    "multimode",
    "pstdev",
    "pvariance",
    "quantiles",
    "stdev",
    "variance",
]

_LOADED_ON_USE = {
    "kde": "_kernels",
    "kde_random": "_kernels",
    "LinearRegression": "_relations",
    "correlation": "_relations",
    "covariance": "_relations",
    "linear_regression": "_relations",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'statistics' has no attribute {name!r}")
    module = __import__(_LOADED_ON_USE[name], globals(), None, (name,), 1)
    return globals().setdefault(name, getattr(module, name))


def _listed(data: Iterable[Any], least: int, caller: str) -> list[Any]:
    if len(values := list(data)) < least:
        wanted = "one data point" if least == 1 else "two data points"
        raise StatisticsError(f"{caller} requires at least {wanted}")
    return values


def mean(data: Iterable[Any]) -> Any:
    return Sums(_listed(data, 1, "mean")).mean()


def fmean(data: Iterable[Any], weights: Any = None) -> float:
    if weights is None:
        values = _listed(data, 1, "fmean")
        return fsum(values) / len(values)
    values, weights = list(data), list(weights)
    if len(values) != len(weights):
        raise StatisticsError("data and weights must be the same length")
    if not (total := fsum(weights)):
        raise StatisticsError("sum of weights must be non-zero")
    return sumprod(values, weights) / total


def geometric_mean(data: Iterable[Any]) -> float:
    if not (values := list(data)):
        raise StatisticsError("Must have a non-empty dataset")
    for value in values:
        if value == value and value < 0:
            raise StatisticsError("No negative inputs allowed", value)
    total = fsum([log(value) for value in values if value])
    # A zero gives zero, or NaN beside an infinity.
    return exp(total / len(values)) if all(values) else abs(0.0 * total)


def harmonic_mean(data: Iterable[Any], weights: Any = None) -> Any:
    values = _listed(data, 1, "harmonic_mean")
    shares = [1] * len(values) if weights is None else list(weights)
    if len(shares) != len(values):
        raise StatisticsError("Number of weights does not match data size")
    if any(number < 0 for number in values + shares):
        raise StatisticsError("harmonic mean does not support negative values")
    if len(values) == 1 and weights is None:
        return values[0]
    pairs = [(share, values[place]) for place, share in enumerate(shares)]
    if any(share and not value for share, value in pairs):
        return 0
    total, inverses = Sums(shares), Sums([share and share / value for share, value in pairs])
    if inverses.unbounded is not None:
        return total.total / total.scale / inverses.unbounded
    if inverses.total <= 0:
        raise StatisticsError("Weighted sum must be positive")
    return as_kind(total.total * inverses.scale, total.scale * inverses.total, inverses.kind)


def _in_order(data: Iterable[Any]) -> list[Any]:
    if not (values := sorted(data)):
        raise StatisticsError("no median for empty data")
    return values


def median(data: Iterable[Any]) -> Any:
    values = _in_order(data)
    half, is_odd = divmod(len(values), 2)
    return values[half] if is_odd else (values[half - 1] + values[half]) / 2


def median_low(data: Iterable[Any]) -> Any:
    values = _in_order(data)
    return values[(len(values) - 1) // 2]


def median_high(data: Iterable[Any]) -> Any:
    values = _in_order(data)
    return values[len(values) // 2]


def median_grouped(data: Iterable[Any], interval: Any = 1.0) -> float:
    values = _in_order(data)
    middle = values[len(values) // 2]
    before, within = values.index(middle), values.count(middle)
    try:
        centre, width = float(middle), float(interval)
    except ValueError:
        raise TypeError("Value cannot be converted to a float") from None
    return centre - width / 2 + width * (len(values) / 2 - before) / within


def multimode(data: Iterable[Any]) -> list[Any]:
    counts: dict[Any, int] = {}
    for value in data:
        counts[value] = counts.get(value, 0) + 1
    most = max(counts.values(), default=0)
    return [value for value in counts if counts[value] == most]


def mode(data: Iterable[Any]) -> Any:
    if not (modes := multimode(data)):
        raise StatisticsError("no mode for empty data")
    return modes[0]


def _cut(values: Sequence[Any], place: int, parts: int) -> Any:
    """The value at the index place / parts, on the line through the two nearest."""
    left = min(max(place // parts, 0), len(values) - 2)
    beyond = place - left * parts
    return (values[left] * (parts - beyond) + values[left + 1] * beyond) / parts


def quantiles(data: Iterable[Any], *, n: int = 4, method: str = "exclusive") -> list[Any]:
    if n < 1:
        raise StatisticsError("n must be at least 1")
    if not (values := sorted(data)):
        raise StatisticsError("must have at least one data point")
    if len(values) == 1:
        return values * (n - 1)
    if method not in ("exclusive", "inclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    # The exclusive method supposes one more value beyond each end.
    margin = int(method == "exclusive")
    span = len(values) - 1 + 2 * margin
    return [_cut(values, cut * span - margin * n, n) for cut in range(1, n)]


def _spread(data: Iterable[Any], centre: Any, is_sample: bool, caller: str, finish: Any) -> Any:
    values = _listed(data, 1 + is_sample, caller)
    count = len(values)
    if centre is None:
        sums = Sums(values)
        above, below = count * sums.squares() - sums.total**2, count * sums.scale**2
    else:
        sums = Sums([(value - centre) * (value - centre) for value in values])
        above, below = sums.total, sums.scale
    if sums.unbounded is None:
        return finish(above, below * (count - is_sample), sums.kind)
    if finish is square_root:
        raise ValueError("inf or nan encountered in data")
    return sums.unbounded / count


def variance(data: Iterable[Any], xbar: Any = None) -> Any:
    return _spread(data, xbar, True, "variance", as_kind)


def pvariance(data: Iterable[Any], mu: Any = None) -> Any:
    return _spread(data, mu, False, "pvariance", as_kind)


def stdev(data: Iterable[Any], xbar: Any = None) -> Any:
    return _spread(data, xbar, True, "stdev", square_root)


def pstdev(data: Iterable[Any], mu: Any = None) -> Any:
    return _spread(data, mu, False, "pstdev", square_root)
