# heapq.
import heapq

from checks import show

for values in ([5, 3, 9, 1, 1, 7, 0], [(2, "b"), (1, "z"), (2, "a"), (0.5, "c")], list("heapify")):
    heap = values[:]
    heapq.heapify(heap)
    print(heap)
    for value in values:
        heapq.heappush(heap, value)
    print(heapq.heappushpop(heap, min(values)), heapq.heappushpop(heap, max(values)))
    print(heapq.heapreplace(heap, values[0]), heap)
    print([heapq.heappop(heap) for _ in range(len(heap))])

show(heapq.heappop, [])
show(heapq.heapreplace, [], 1)
show(heapq.heappush, (), 1)
heap = [1]
show(heapq.heappush, heap, "a")
print(heap)


class Clearing:
    def __lt__(self, other):
        heap.clear()
        return True


show(heapq.heappush, heap, Clearing())
