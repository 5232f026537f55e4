# collections.abc classifies the built-in types, and completes a class that has the basic methods.
# for libmpy
import collections
from collections import abc

from checks import show

names = "Hashable Sized Iterable Iterator Reversible Container Callable Generator Sequence"
names += " MutableSequence Set MutableSet Mapping MutableMapping KeysView ItemsView ValuesView"
samples = [1, "", b"", bytearray(), (), [], range(1), {}, set(), frozenset(), collections.deque()]
samples += [{}.keys(), {}.items(), {}.values(), iter([]), (n for n in ()), len, int.__dict__, None]
for sample in samples:
    print(*[name for name in names.split() if isinstance(sample, getattr(abc, name))])


class Folded(abc.MutableMapping):
    def __init__(self):
        self.data = {}

    def __getitem__(self, key):
        return self.data[key.lower()]

    def __setitem__(self, key, value):
        self.data[key.lower()] = value

    def __delitem__(self, key):
        del self.data[key.lower()]

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)


table = Folded()
table.update({"A": 1}, B=2)
table.update([("C", 3)])
print(table.setdefault("a", 9), table.setdefault("D", 4), table.pop("b"), table.pop("b", None))
print(dict(table), "C" in table, table.get("z"), table == {"a": 1, "c": 3, "d": 4})
print(sorted(table.keys() & {"a", "z"}), ("c", 3) in table.items(), 4 in table.values())
print(table.popitem(), table.clear(), len(table))
show(table.pop, "gone")
show(hash, table)


class Row(abc.MutableSequence):
    def __init__(self, items):
        self.items = list(items)

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, value):
        self.items[index] = value

    def __delitem__(self, index):
        del self.items[index]

    def __len__(self):
        return len(self.items)

    def insert(self, index, value):
        self.items.insert(index, value)


row = Row("abc")
row += row
row.reverse()
row.remove("b")
print(list(row), list(reversed(row)), row.pop(), row.count("c"), row.index("c", -3), "z" in row)
show(row.index, "b", 0, 2)
match row:
    case [first, *rest]:
        print(first, rest)


class Bag(abc.MutableSet):
    def __init__(self, items=()):
        self.items = dict.fromkeys(items)

    def __contains__(self, item):
        return item in self.items

    def __iter__(self):
        return iter(self.items)

    def __len__(self):
        return len(self.items)

    def add(self, item):
        self.items[item] = None

    def discard(self, item):
        self.items.pop(item, None)


bag = Bag("abc")
print([list(each) for each in (bag & "cb", bag | "d", bag - "a", "az" - bag, bag ^ "cd")])
print(bag == set("abc"), bag < set("abcd"), bag >= set("ax"), bag.isdisjoint("xy"))
bag ^= "ax"
bag &= "bx"
print(list(bag), abc.Callable[[int], str], abc.Mapping[str, int])
show(abc.Sequence)
