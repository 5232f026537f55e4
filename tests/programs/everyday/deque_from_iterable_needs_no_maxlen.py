# for libmpy
from collections import deque

links = {"a": "bc", "b": "d", "c": "", "d": ""}
waiting = deque(["a"])
while waiting:
    node = waiting.popleft()
    print(node)
    waiting.extend(links[node])
