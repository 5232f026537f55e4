# Containers stay sound when __eq__, __hash__, __index__ or a key function changes them.
from collections import deque

from checks import show


class Meddler:
    """Does `action` the first time that it is consulted."""

    def __init__(self, action, answer=False):
        self.action = action
        self.answer = answer

    def meddle(self):
        action, self.action = self.action, lambda: None
        action()
        return self.answer

    def __hash__(self):
        return 1

    def __eq__(self, other):
        return self.meddle()

    def __lt__(self, other):
        return self.meddle()

    def __index__(self):
        return self.meddle()

    def __repr__(self):
        return repr(self.meddle())


for size in (3, 300):
    table = dict.fromkeys(range(size))
    print(table.get(Meddler(table.clear, True), "gone"), table)
    table = dict.fromkeys(range(size))
    table[Meddler(lambda: table.update(dict.fromkeys(range(999))))] = 1
    print(len(table), table.pop(Meddler(lambda: table.pop(1), True), "gone"), len(table))
    numbers = set(range(size))
    print(Meddler(numbers.clear, True) in numbers, numbers)
    numbers = set(range(size))
    numbers.add(Meddler(lambda: numbers.update(range(999))))
    print(len(numbers))

    items = list(range(size))
    for action in (
        lambda: items.count(Meddler(items.clear)),
        lambda: items.remove(Meddler(items.clear, True)),
        lambda: items[Meddler(items.clear, 2)],
        lambda: items[: Meddler(items.clear, 2)],
        lambda: items.pop(Meddler(items.clear, 2)),
        lambda: items.insert(Meddler(items.clear, 2), 0),
        lambda: items * Meddler(items.clear, 2),
        lambda: items == [Meddler(items.clear, True)] * size,
        lambda: items.insert(0, Meddler(items.clear)) or items,
    ):
        items[:] = range(size)
        show(action)

    items[:] = range(size)
    show(items.sort, key=lambda item: items.append(item) or item)
    items[:] = [Meddler(lambda: items.append(0)) for _ in range(size)]
    show(items.sort)
    items[:] = range(size)
    show(items.sort, key=lambda item: 1 // (item - 2))
    print(items == list(range(size)))

    queue = deque(range(size), None)
    show(queue.index, Meddler(queue.clear))

for kind in (list, dict, set, deque):

    class Uninitialised(kind):
        def __init__(self):
            pass

    print(len(Uninitialised()), list(Uninitialised()), 1 in Uninitialised())
