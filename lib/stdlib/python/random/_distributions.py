"""The distributions of random.Random, each by a published method.

A seeded program must get CPython's numbers. That fixes the method, the order of its draws and the
order of the operations that round.
"""

from math import acos, cos, e, exp, floor, lgamma, log, log2, pi, sin, sqrt, tau
from random import _Twister  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Draw = Callable[[], float]


def _small_gamma(draw: Draw, shape: float) -> Any:
    """Ahrens and Dieter's algorithm GS (1974), for a shape under 1."""
    area = (e + shape) / e
    while True:
        place = area * draw()
        if place <= 1:
            value = place ** (1 / shape)
            chance = exp(-value)
        else:
            value = -log((area - place) / shape)
            chance = value ** (shape - 1)
        if draw() <= chance:
            return value


def _large_gamma(draw: Draw, shape: float) -> float:
    """Cheng's algorithm GB (1977), for a shape over 1."""
    spread = sqrt(2 * shape - 1)
    while True:
        place = draw()
        if 1e-7 < place < 1 - 1e-7:
            logit = log(place / (1 - place)) / spread
            value = shape * exp(logit)
            if (
                log(place * place * (1 - draw()))
                <= shape - log(4) + (shape + spread) * logit - value
            ):
                return value


def _rare_successes(draw: Draw, trials: int, chance: float) -> int:
    """Devroye's method: jumps from each success to the next, by a geometric distribution."""
    log_failure = log2(1 - chance)
    successes = 0
    while log_failure and (place := draw()):
        trials -= floor(log2(place) / log_failure) + 1
        if trials < 0:
            break
        successes += 1
    return successes


def _common_successes(draw: Draw, trials: int, chance: float) -> int:
    """Hörmann's transformed rejection, BTRS (1993), for a mean of 10 or more."""
    deviation = sqrt(trials * chance * (1 - chance))
    slope = 1.15 + 2.53 * deviation
    bend = -0.0873 + 0.0248 * slope + 0.01 * chance
    mode = floor((trials + 1) * chance)

    def log_weight(count: int) -> float:
        return count * log(chance / (1 - chance)) - lgamma(count + 1) - lgamma(trials - count + 1)

    while True:
        offset = draw() - 0.5
        margin = 0.5 - abs(offset)
        count = (
            floor((2 * bend / margin + slope) * offset + (trials * chance + 0.5)) if margin else -1
        )
        if 0 <= count <= trials:
            height = draw()
            if margin >= 0.07 and height <= 0.92 - 4.2 / slope:
                return count
            height *= (2.83 + 5.1 / slope) * deviation / (bend / margin**2 + slope)
            if not height or log(height) <= log_weight(count) - log_weight(mode):
                return count


class Distributions(_Twister):  # type: ignore[misc]
    gauss_next: float | None = None  # gauss() makes two numbers at a time.

    def uniform(self, a: float, b: float) -> Any:
        return a + self.random() * (b - a)

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> Any:
        place = self.random()
        if mode is not None and low == high:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if place <= peak:
            return low + (high - low) * sqrt(place * peak)
        return high + (low - high) * sqrt((1 - place) * (1 - peak))

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> Any:
        """Kinderman and Monahan's ratio of uniforms (1977)."""
        width = 4 * exp(-0.5) / sqrt(2)
        while True:
            across, up = self.random() - 0.5, 1 - self.random()
            ratio = width * across / up
            if ratio * ratio <= -4 * log(up):
                return mu + ratio * sigma

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """The transform of Box and Muller."""
        score, self.gauss_next = self.gauss_next, None
        if score is None:
            angle, radius = tau * self.random(), sqrt(-2 * log(1 - self.random()))
            score, self.gauss_next = radius * cos(angle), radius * sin(angle)
        return mu + score * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -log(1 - self.random()) / lambd

    def paretovariate(self, alpha: float) -> Any:
        return (1 - self.random()) ** (-1 / alpha)

    def weibullvariate(self, alpha: float, beta: float) -> Any:
        return alpha * (-log(1 - self.random())) ** (1 / beta)

    def vonmisesvariate(self, mu: float, kappa: float) -> Any:
        """Best and Fisher's rejection from a wrapped Cauchy distribution (1979)."""
        if kappa <= 1e-6:
            return tau * self.random()
        spread = 0.5 / kappa
        envelope = spread + sqrt(1 + spread * spread)
        while True:
            cosine = cos(pi * self.random())
            tilt = cosine / (envelope + cosine)
            if self.random() <= (1 - tilt) * exp(tilt):
                break
        angle = acos((1 / envelope + cosine) / (1 + 1 / envelope * cosine))
        return (mu + (angle if self.random() > 0.5 else -angle)) % tau

    def gammavariate(self, alpha: float, beta: float) -> Any:
        if alpha <= 0 or beta <= 0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1:
            return beta * -log(1 - self.random())
        return beta * (_large_gamma if alpha > 1 else _small_gamma)(self.random, alpha)

    def betavariate(self, alpha: float, beta: float) -> Any:
        share = self.gammavariate(alpha, 1.0)
        return share / (share + self.gammavariate(beta, 1.0)) if share else 0.0

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        if n < 0:
            raise ValueError("n must be non-negative")
        if not 0 <= p <= 1:
            raise ValueError("p must be in the range 0.0 <= p <= 1.0")
        if p in (0, 1):
            return n if p else 0
        if n == 1:
            return int(self.random() < p)
        rarer = min(p, 1 - p)
        count = (_rare_successes if n * rarer < 10 else _common_successes)(self.random, n, rarer)
        return n - count if p > 0.5 else count
