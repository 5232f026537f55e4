# dialect: python
# An index from the start takes a fast path, and one from the end the general one.
from array import array

from checks import attempt

values = [1.5, -0.0, 1e300, True, None]
values += [sign * 2**bits + step for bits in (0, 7, 8, 15, 16, 31, 32, 62, 63) for sign in (1, -1) for step in (0, -1)]
for code in "bBhHiIqQfd":
    stored = []
    for value in values:
        fast, general = array(code, [0, 0, 0]), array(code, [0, 0, 0])
        failure = attempt(fast.__setitem__, 1, value)
        assert failure == attempt(general.__setitem__, -2, value) and fast == general
        assert fast[1] == general[-2] == memoryview(fast)[1]
        stored += [] if failure else [fast[1]]
    print(code, len(stored), min(stored), max(stored), attempt(fast.__getitem__, 3))
