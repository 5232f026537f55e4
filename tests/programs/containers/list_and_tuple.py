# The operators and methods of list and tuple, and of their subclasses.
from checks import show


class Two:
    def __index__(self):
        return 2


for kind in (list, tuple):
    items = kind([3, "a", 1.5, 3, None])
    print(items, kind(), kind("x"), kind(range(3)), kind({1: 2}), kind(iter(items)))
    print(items + items[:1], items * 2, Two() * items[:2], items * -1, kind() * (1 << 60))
    print(items[Two()], items[True], items[-5], items[Two() :], items[9:], items[-(1 << 70) : 1 << 70])
    print(items.count(3), items.count(3.0), items.index(3, 1), items.index(None, -1), 1.5 in items)
    for key in (5, -6, 1 << 70, "0", 0.0, slice(0, 1, 0), slice("a")):
        show(lambda: items[key])
    show(items.index, 3, 1, 3)
    show(kind, 1)
    show(kind, (), ())
    show(kind.count, 1, 1)
    show(lambda: items + 1)
    show(lambda: items * 1.0)
    show(lambda: kind([1, "a"]) < kind([1, 2]))
    small, large = kind([1, 2]), kind([1, 2.5])
    print(small < large, small >= large, small == large, small != large, small < small + small)
    print(small > kind([1, 1]), small == [1, 2], small == (1, 2), small == small[:1])

    class Child(kind):
        pass

    child = Child("abc")
    child.note = 1
    print(child, child.note, child == kind("abc"), type(child[:]) is kind, type(child * 2) is kind)

    class Shouting(kind):
        def __iter__(self):
            return iter("XY")

    print(list(Shouting("abc")), tuple(Shouting("abc")))

show(hash, [])
show(hash, (1, []))
print(hash((1, "a", (2.0,))) == hash((True, "a", (2,))))

items = [1, 2]
items += "ab"
items *= 2
items.extend(items)
items.insert(-100, "first")
items.insert(1 << 40, "last")
items.remove("a")
print(items, items.pop(), items.pop(1), items.pop(-2))
show(items.remove, "absent")
show(items.pop, 99)
items.reverse()
items[1:-1] = items[:2]
items[::-1] = items
items[0] = 0
del items[1]
print(items, items.copy() is items)
show(items.__setitem__, slice(None, None, 2), [1])
show(items.__setitem__, slice(0, 1), 1)
items *= 0
show(items.pop)
items.__init__(range(1 << 62, (1 << 62) + 2))
items.append(items)
items.append((items,))
print(items, items[-1])
items.clear()
print(items)

items = list(range(5000))
items.append(0)
while len(items) > 3:
    items.pop()
print(items)
