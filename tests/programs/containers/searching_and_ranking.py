# bisect, and the parts of heapq that MicroPython lacks, checked against sorted().
import bisect
import heapq

from checks import show
from seeded import below, seed

seed(5)
for size in (0, 1, 2, 7, 40):
    pairs = [(below(8), serial) for serial in range(size)]
    rank = lambda pair: pair[0]
    rising = sorted(pairs, key=rank)
    falling = sorted(pairs, key=rank, reverse=True)
    for wanted in (0, 1, 3, size, size + 1):
        assert heapq.nsmallest(wanted, iter(pairs), key=rank) == rising[:wanted]
        assert heapq.nlargest(wanted, pairs, rank) == falling[:wanted]
    thirds = [pairs[: size // 3], pairs[size // 3 : size // 2], [], pairs[size // 2 :]]
    for reverse, whole in ((False, rising), (True, falling)):
        runs = [sorted(part, key=rank, reverse=reverse) for part in thirds]
        assert list(heapq.merge(*runs, key=rank, reverse=reverse)) == whole
    grown = []
    for pair in pairs:
        bisect.insort(grown, pair, key=rank)
    assert grown == rising
    for value in range(-1, 9):
        assert bisect.bisect_left(rising, value, key=rank) == sum(a < value for a, _ in pairs)
        assert bisect.bisect(rising, value, key=rank) == sum(a <= value for a, _ in pairs)
    heap = pairs[: size // 2]
    heapq.heapify_max(heap)
    for pair in pairs[size // 2 :]:
        heapq.heappush_max(heap, pair)
    assert [heapq.heappop_max(heap) for _ in pairs] == sorted(pairs, reverse=True)

heap = [5, 3]
print(heapq.heappushpop_max(heap, 9), heapq.heappushpop_max(heap, 1), heap)
print(heapq.heapreplace_max(heap, 0), heap, heapq.nlargest(-1, "ab"), list(heapq.merge()))
show(bisect.bisect_left, range(2**60), 2**59 + 1)
show(bisect.bisect_right, "aabb", "a", 3)
show(bisect.bisect_right, "aabb", "b", 0, 3)
show(bisect.bisect, [], 1, -1)
show(bisect.bisect, [1], 2, 0, 5)
show(bisect.insort_left, (1,), 2)
show(list, heapq.merge([1], ["a"]))
