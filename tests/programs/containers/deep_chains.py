# However deeply iterators and callables are nested, using them raises instead of crashing.
# no reference: CPython overflows its C stack on some of these
# no gcstress
# heap: 256M
import heapq
import itertools as tools
from functools import lru_cache, partial

from checks import raises

DEPTH = 50_000  # No host has frames so small that these fit its stack.


def kept_apart(function):
    wrapper = partial(function)
    wrapper.note = "an attribute stops a partial from being absorbed"
    return wrapper


ITERATORS = [
    tools.chain,
    tools.cycle,
    tools.accumulate,
    tools.pairwise,
    tools.groupby,
    tools.zip_longest,
    heapq.merge,
    lambda source: tools.islice(source, None),
    lambda source: tools.batched(source, 1),
    lambda source: tools.compress(source, [1]),
    lambda source: tools.dropwhile(id, source),
    lambda source: tools.starmap(id, source),
    lambda source: tools.tee(zip(source))[0],
]
for wrap in ITERATORS:
    iterator = iter([1])
    for _ in range(DEPTH):
        iterator = wrap(iterator)
    raises(RecursionError, next, iterator)

for wrap in (kept_apart, lru_cache(0)):
    function = int
    for _ in range(DEPTH):
        function = wrap(function)
    raises(RecursionError, lambda: function())
print("all raised")
