"""The classes Random and SystemRandom, and the functions of random that are not in C."""
# ruff: noqa: F822

from operator import index

from ._distributions import Distributions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, MutableSequence, Sequence
    from typing import Any

__all__ = [
    "Random",
    "SystemRandom",
    "betavariate",
    "binomialvariate",
    "choices",
    "expovariate",
    "gammavariate",
    "gauss",
    "getstate",
    "lognormvariate",
    "normalvariate",
    "paretovariate",
    "randbytes",
    "sample",
    "setstate",
    "triangular",
    "vonmisesvariate",
    "weibullvariate",
]

_FLOAT_STEPS = 1 << 53  # How many values random() has.


def _below_from_bits(self: Any, limit: int) -> Any:
    while (number := self.getrandbits(limit.bit_length())) >= limit:
        pass
    return number


def _below_from_floats(self: Any, limit: int) -> int:
    if limit >= _FLOAT_STEPS:
        return int(self.random() * limit)
    # Drawing again above the last whole multiple keeps every remainder equally likely.
    fair_steps = _FLOAT_STEPS // limit * limit
    while (step := int(self.random() * _FLOAT_STEPS)) >= fair_steps:
        pass
    return step % limit


def _key_of_text(text: str | bytes | bytearray, version: int) -> int:
    """The int that a str or bytes stands for as a seed."""
    if version != 1:
        from hashlib import sha512

        data = text.encode() if isinstance(text, str) else bytes(text)
        return int.from_bytes(data + sha512(data).digest(), "big")
    # The hash that strings had in Python 2.
    codes = [*map(ord, text)] if isinstance(text, str) else text
    key = codes[0] * 128 if codes else 0
    for code in codes:
        key = (key * 1000003 ^ code) % 2**64
    return key ^ len(codes)


def _is_sequence(value: object) -> bool:
    if isinstance(value, (list, tuple, range, str)):
        return True
    from collections.abc import Sequence

    return isinstance(value, Sequence)


def _running_totals(amounts: Iterable[Any], count: int, name: str) -> list[Any]:
    from itertools import accumulate

    totals = list(accumulate(amounts))
    if len(totals) != count:
        raise ValueError(f"The number of {name} does not match the population")
    return totals


class Random(Distributions):
    """A generator with a state of its own. A subclass may replace random() or getrandbits()."""

    VERSION = 3

    def __init__(self, x: Any = None) -> None:
        self.seed(x)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # Integers come from the source that was defined last, and from bits if both were.
        sources = ("getrandbits", "random")
        source = next(name for base in cls.__mro__ for name in sources if name in base.__dict__)
        if getattr(cls, source) is not getattr(Distributions, source):
            cls._below = _below_from_floats if source == "random" else _below_from_bits

    def seed(self, a: Any = None, version: int = 2) -> None:
        if isinstance(a, (str, bytes, bytearray)):
            a = _key_of_text(a, version)
        elif a is not None and not isinstance(a, (int, float)):
            raise TypeError(
                "The only supported seed types are:\nNone, int, float, str, bytes, and bytearray."
            )
        self._reseed(a)
        self.gauss_next = None

    def getstate(self) -> Any:
        return self.VERSION, self._save(), self.gauss_next

    def setstate(self, state: Any) -> None:
        if state[0] not in (2, 3):
            raise ValueError(
                f"state with version {state[0]} passed to Random.setstate() of version 3"
            )
        _, words, spare = state
        self._restore(words)
        self.gauss_next = spare

    def __reduce__(self) -> Any:
        return type(self), (), self.getstate()

    def __setstate__(self, state: Any) -> None:
        self.setstate(state)

    def randbytes(self, n: int) -> Any:
        return self.getrandbits(8 * n).to_bytes(n, "little")

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        if stop is None:
            if step != 1:
                raise TypeError("Missing a non-None stop argument")
            if (count := index(start)) <= 0:
                raise ValueError("empty range for randrange()")
            return self._below(count)
        start, stop, step = index(start), index(stop), index(step)
        if not step:
            raise ValueError("zero step for randrange()")
        if (count := -((start - stop) // step)) <= 0:
            shown = (start, stop) if step == 1 else (start, stop, step)
            raise ValueError(f"empty range in randrange{shown}")
        return start + step * self._below(count)

    def randint(self, a: int, b: int) -> Any:
        least = index(a)
        if (count := index(b) - least + 1) <= 0:
            raise ValueError(f"empty range in randint({a}, {b})")
        return least + self._below(count)

    def choice(self, seq: Sequence[Any]) -> Any:
        if count := len(seq):
            return seq[self._below(count)]
        raise IndexError("Cannot choose from an empty sequence")

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for last in range(len(x) - 1, 0, -1):
            chosen = self._below(last + 1)
            x[last], x[chosen] = x[chosen], x[last]

    def _distinct_below(self, limit: int, count: int) -> list[int]:
        if not 0 <= count <= limit:
            raise ValueError("Sample larger than population or is negative")
        # Which method is used shows in the numbers, so the line between them is CPython's.
        dense_limit = 21 + (4 ** (((3 * count).bit_length() + 1) // 2) if count > 5 else 0)
        if limit > dense_limit:
            drawn: dict[int, None] = {}
            for wanted in range(1, count + 1):
                while len(drawn) < wanted:
                    drawn[self._below(limit)] = None
            return list(drawn)
        unused, picks = list(range(limit)), []
        for _ in range(count):
            place = self._below(len(unused))
            unused[place], unused[-1] = unused[-1], unused[place]
            picks.append(unused.pop())
        return picks

    def sample(self, population: Sequence[Any], k: int, *, counts: Any = None) -> list[Any]:
        if not _is_sequence(population):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is None:
            return [population[place] for place in self._distinct_below(len(population), k)]
        from bisect import bisect

        ends = _running_totals(counts, len(population), "counts")
        total = ends[-1] if ends else 0
        if not isinstance(total, int):
            raise TypeError("Counts must be integers")
        if total < 0:
            raise ValueError("Counts must be non-negative")
        return [population[bisect(ends, place)] for place in self._distinct_below(total, k)]

    def choices(
        self, population: Sequence[Any], weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        size, draw = len(population), self.random
        if weights is None and cum_weights is None:
            return [population[int(draw() * size)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        if isinstance(weights, int):
            raise TypeError(f"The number of choices must be a keyword argument: k={weights}")
        from bisect import bisect

        ends = cum_weights if weights is None else _running_totals(weights, size, "weights")
        if len(ends) != size:
            raise ValueError("The number of weights does not match the population")
        total = 0.0 + ends[-1]
        if not 0 < total < float("inf"):
            wanted = "greater than zero" if total <= 0 else "finite"
            raise ValueError(f"Total of weights must be {wanted}")
        return [population[bisect(ends, draw() * total, 0, size - 1)] for _ in range(k)]


class SystemRandom(Random):
    """Draws from os.urandom(), and so has no state."""

    def randbytes(self, n: int) -> bytes:
        from os import urandom

        return urandom(n)

    def getrandbits(self, k: int, /) -> int:
        if index(k) < 0:
            raise ValueError("number of bits must be non-negative")
        return int.from_bytes(SystemRandom.randbytes(self, -(-k // 8)), "big") >> -k % 8

    def random(self) -> float:
        return self.getrandbits(53) / _FLOAT_STEPS

    def seed(self, *args: Any, **kwargs: Any) -> None:
        pass

    def getstate(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("System entropy source does not have state.")

    setstate = getstate


_shared = Random(0)
_shared._share()
globals().update({name: getattr(_shared, name) for name in __all__ if name.islower()})
