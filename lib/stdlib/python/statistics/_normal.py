"""NormalDist."""

from math import erf, erfc, exp, hypot, log, sqrt, tau

from ._exact import StatisticsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# The rational functions of Wichura's algorithm AS 241 (1988). A row has the coefficients of one
# power in the numerator and the denominator, from the seventh down.
_CENTRE = (
    (2509.0809287301226727, 5226.495278852854561),
    (33430.575583588128105, 28729.085735721942674),
    (67265.770927008700853, 39307.89580009271061),
    (45921.953931549871457, 21213.794301586595867),
    (13731.693765509461125, 5394.1960214247511077),
    (1971.5909503065514427, 687.1870074920579083),
    (133.14166789178437745, 42.313330701600911252),
    (3.387132872796366608, 1.0),
)
_TAIL = (
    (7.7454501427834140764e-4, 1.05075007164441684324e-9),
    (0.0227238449892691845833, 5.475938084995344946e-4),
    (0.24178072517745061177, 0.0151986665636164571966),
    (1.27045825245236838258, 0.14810397642748007459),
    (3.64784832476320460504, 0.68976733498510000455),
    (5.7694972214606914055, 1.6763848301838038494),
    (4.6303378461565452959, 2.05319162663775882187),
    (1.42343711074968357734, 1.0),
)
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.04426310338993978564e-15),
    (2.71155556874348757815e-5, 1.4215117583164458887e-7),
    (0.0012426609473880784386, 1.8463183175100546818e-5),
    (0.026532189526576123093, 7.868691311456132591e-4),
    (0.29656057182850489123, 0.0148753612908506148525),
    (1.7848265399172913358, 0.13692988092273580531),
    (5.4637849111641143699, 0.59983220655588793769),
    (6.6579046435011037772, 1.0),
)


def _rational(rows: Iterable[tuple[float, float]], x: float, factor: float) -> float:
    above = below = 0.0
    for upper, lower in rows:
        above, below = above * x + upper, below * x + lower
    return above * factor / below


def probit(p: float) -> float:
    """The inverse of the standard normal distribution function."""
    if abs(p - 0.5) <= 0.425:
        return _rational(_CENTRE, 0.180625 - (p - 0.5) * (p - 0.5), p - 0.5)
    depth, side = sqrt(-log(min(p, 1 - p))), 1.0 if p > 0.5 else -1.0
    return (
        _rational(_TAIL, depth - 1.6, side) if depth <= 5 else _rational(_FAR_TAIL, depth - 5, side)
    )


def _parameters(value: Any) -> tuple[Any, float]:
    """A constant is a distribution without spread."""
    return (value._mu, value._sigma) if isinstance(value, NormalDist) else (value, 0.0)


class NormalDist:
    __module__ = "statistics"
    __slots__ = ("_mu", "_sigma")

    def __init__(self, mu: float = 0.0, sigma: float = 1.0) -> None:
        if sigma < 0:
            raise StatisticsError("sigma must be non-negative")
        self._mu, self._sigma = float(mu), float(sigma)

    @classmethod
    def from_samples(cls, data: Iterable[Any]) -> NormalDist:
        from . import mean, stdev

        values = list(data)
        return cls(sigma=stdev(values), mu=mean(values))

    mean = median = mode = property(lambda self: self._mu)
    stdev = property(lambda self: self._sigma)
    variance = property(lambda self: self._sigma * self._sigma)

    def _spread_for(self, method: str) -> float:
        if not self._sigma:
            raise StatisticsError(f"{method}() not defined when sigma is zero")
        return self._sigma

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        import random

        draw = random.random if seed is None else random.Random(seed).random
        return [self._mu + probit(draw()) * self._sigma for _ in range(n)]

    def pdf(self, x: float) -> float:
        square, distance = self._spread_for("pdf") * self._sigma, x - self._mu
        return exp(distance * distance / (-2 * square)) / sqrt(tau * square)

    def cdf(self, x: float) -> float:
        return erfc((self._mu - x) / (self._spread_for("cdf") * sqrt(2))) / 2

    def inv_cdf(self, p: float) -> float:
        if p <= 0 or p >= 1:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self._mu + probit(p) * self._sigma

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def zscore(self, x: float) -> float:
        return (x - self._mu) / self._spread_for("zscore")

    def overlap(self, other: NormalDist) -> float:
        if not isinstance(other, NormalDist):
            raise TypeError("Expected another NormalDist instance")
        narrow, wide = sorted((self, other), key=lambda each: each._spread_for("overlap"))
        distance = abs(wide._mu - narrow._mu)
        if not (excess := wide.variance - narrow.variance):
            return 1 - erf(distance / (2 * self._sigma * sqrt(2)))
        # The densities cross twice. Between those points the wide one is lower.
        middle = narrow._mu * wide.variance - wide._mu * narrow.variance
        reach = sqrt(distance * distance + excess * log(wide.variance / narrow.variance))
        reach *= narrow._sigma * wide._sigma
        crossings = (middle + reach) / excess, (middle - reach) / excess
        gaps = [abs(wide.cdf(x) - narrow.cdf(x)) for x in crossings]
        return 1 - (gaps[0] + gaps[1])

    def __add__(self, other: Any) -> NormalDist:
        mu, sigma = _parameters(other)
        return NormalDist(self._mu + mu, hypot(self._sigma, sigma))

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -(self - other)

    def __mul__(self, other: float) -> NormalDist:
        return NormalDist(self._mu * other, self._sigma * abs(other))

    def __truediv__(self, other: float) -> NormalDist:
        return NormalDist(self._mu / other, self._sigma / abs(other))

    __radd__, __rmul__ = __add__, __mul__

    def __pos__(self) -> NormalDist:
        return self * 1

    def __neg__(self) -> NormalDist:
        return self * -1

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, NormalDist):
            return NotImplemented
        return _parameters(self) == _parameters(other)

    def __hash__(self) -> int:
        return hash(_parameters(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"
