"""Kernel density estimation."""

from math import acos, asin, atan, cos, erfc, exp, inf, log, pi, sin, sqrt, tan, tau

from ._exact import StatisticsError
from ._normal import probit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    Function = Callable[[float], float]


def _polynomial_kernel(power: int, height: float, integral: Sequence[float]) -> tuple[Any, ...]:
    """height * (1 - t * t) ** power. `integral` has the coefficients of t, t ** 3 and so on."""

    def cumulative(t: float) -> float:
        return 0.5 + sum(factor * t ** (2 * place + 1) for place, factor in enumerate(integral))

    def inverse(p: float) -> float:
        t, step = 0.0, 0.5
        while step > 1e-17:
            t, step = t + (step if cumulative(t) < p else -step), step / 2
        return t

    return 1, lambda t: height * (1 - t * t) ** power, cumulative, inverse


def _decay(t: float) -> float:
    return exp(-abs(t))


# Each kernel is how far it reaches, its density, its distribution function and the inverse of that.
_KERNELS: dict[str, tuple[Any, ...]] = {
    "normal": (
        inf,
        lambda t: exp(-t * t / 2) / sqrt(tau),
        lambda t: erfc(-t / sqrt(2)) / 2,
        probit,
    ),
    "logistic": (
        inf,
        lambda t: _decay(t) / (1 + _decay(t)) ** 2,
        lambda t: (1 if t > 0 else _decay(t)) / (1 + _decay(t)),
        lambda p: log(p / (1 - p)),
    ),
    "sigmoid": (
        inf,
        lambda t: 2 / pi * _decay(t) / (1 + _decay(t) ** 2),
        lambda t: abs((t > 0) - 2 / pi * atan(_decay(t))),
        lambda p: log(tan(p * pi / 2)),
    ),
    "rectangular": (1, lambda t: 0.5, lambda t: (t + 1) / 2, lambda p: 2 * p - 1),
    "triangular": (
        1,
        lambda t: 1 - abs(t),
        lambda t: 0.5 + t - t * abs(t) / 2,
        lambda p: sqrt(2 * p) - 1 if p < 0.5 else 1 - sqrt(2 - 2 * p),
    ),
    "parabolic": (
        *_polynomial_kernel(1, 3 / 4, (3 / 4, -1 / 4))[:3],
        lambda p: 2 * cos((acos(2 * p - 1) + pi) / 3),
    ),
    "quartic": _polynomial_kernel(2, 15 / 16, (15 / 16, -5 / 8, 3 / 16)),
    "triweight": _polynomial_kernel(3, 35 / 32, (35 / 32, -35 / 32, 21 / 32, -5 / 32)),
    "cosine": (
        1,
        lambda t: pi / 4 * cos(pi / 2 * t),
        lambda t: (sin(pi / 2 * t) + 1) / 2,
        lambda p: 2 * asin(2 * p - 1) / pi,
    ),
}
_SYNONYMS = {
    "gauss": "normal",
    "uniform": "rectangular",
    "epanechnikov": "parabolic",
    "biweight": "quartic",
}


def _kernel_for(data: Sequence[Any], h: float, name: str) -> tuple[Any, ...]:
    if not len(data):
        raise StatisticsError("Empty data sequence")
    if not isinstance(data[0], (int, float)):
        raise TypeError("Data sequence must contain ints or floats")
    if h <= 0:
        raise StatisticsError(f"Bandwidth h must be positive, not h={h!r}")
    if (kernel := _KERNELS.get(_SYNONYMS.get(name, name))) is None:
        raise StatisticsError(f"Unknown kernel name: {name!r}")
    return kernel


def kde(
    data: Sequence[Any], h: float, kernel: str = "normal", *, cumulative: bool = False
) -> Function:
    from bisect import bisect_left, bisect_right

    reach, density, distribution, _ = _kernel_for(data, h, kernel)
    ordered: list[Any] = []

    def estimate(x: float) -> Any:
        if len(ordered) != len(data):  # The caller may add to the data.
            ordered[:] = sorted(data)
        passed = bisect_left(ordered, x - h * reach)
        near = [(x - point) / h for point in ordered[passed : bisect_right(ordered, x + h * reach)]]
        if cumulative:
            return sum(map(distribution, near), passed) / len(data)
        return sum(map(density, near)) / (len(data) * h)

    return estimate


def kde_random(data: Sequence[Any], h: float, kernel: str = "normal", *, seed: Any = None) -> Any:
    from random import Random

    inverse = _kernel_for(data, h, kernel)[3]
    generator = Random(seed)
    return lambda: generator.choice(data) + h * inverse(generator.random())
