import queue

from checks import show

for kind in queue.Queue, queue.LifoQueue, queue.PriorityQueue:
    line = kind(3)
    for item in 2, 3, 1:
        line.put(item)
    show(line.put_nowait, 4)
    print(line.full(), [line.get() for _ in range(3)], line.unfinished_tasks)
    show(line.get, True, 0)
line.shutdown()
show(line.get)
