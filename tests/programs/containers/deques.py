# collections.deque.
from collections import deque

from checks import show

queue = deque("abcd", 3)
queue.appendleft(1)
queue[-1] = 2
print(queue, queue.maxlen, queue[0], list(reversed(queue)), 2 in queue, 3 in queue, queue.copy())
print(queue == deque([1, "b", 2], None), queue < deque([2], 1), queue == [1, "b", 2], deque("a", 0))
show(lambda: queue[3])
show(lambda: queue.absent)
show(deque, (), -1)
show(deque().pop)
show(hash, queue)
show(lambda: [queue.append(0) for _ in queue])

queue = deque()
queue += range(3)
queue.extend(queue)
queue.extendleft("ab")
queue.remove(2)
queue.reverse()
print(queue, queue.maxlen, queue.count(1), queue.index("a"))
show(queue.remove, 9)
for steps in (2, -3, 700):
    queue.rotate(steps)
    print(queue)
queue.clear()
queue.rotate()
queue.reverse()
queue.append(queue)
iterator = iter(queue)
print(list(iterator), next(iterator, "ended"))

queue = deque(range(1000), None)
print(sum(queue.popleft() - queue.pop() for _ in range(498)), queue)
