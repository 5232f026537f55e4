# The messages that programs print most often are CPython's.
# dialect: python
from collections import deque
from heapq import heappop

from checks import show_error

show_error(lambda: "ab"[2])
show_error(lambda: [1]["a" * len([1])])
show_error([].__setitem__, 0, 1)
show_error([1].pop, 3)
show_error([].remove, 1)
show_error([].index, 1)
show_error(().index, 1)
show_error(deque().remove, 1)
show_error(deque().pop)
show_error(heappop, [])
show_error(max, [])
show_error(range, 1, 2, 0)
show_error(dict, [(1, 2), (3,)])
show_error(list, zip("a", "b", "cd", strict=True))
show_error(list, map(max, "ab", "c", strict=True))
show_error(lambda keys: [keys.add(key + 1) for key in keys], {1})
