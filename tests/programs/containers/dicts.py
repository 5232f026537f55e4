# dict, its views and its subclasses.
from checks import show


class Mapping:
    def keys(self):
        return "ab"

    def __getitem__(self, key):
        return key * 2


print(dict(), dict(a=1), dict({1: 2}, b=3), dict(["xy", [1, 2]]), dict(Mapping()))
for source in (1, [1], ["xyz"], [([], 1)]):
    show(dict, source)
show(dict, {}, {})
show(dict.get, [], 1)
show(hash, {})
show({}.get, [])

table = {1: "int", "k": "str", (1, "k"): "tuple", 2.5: "float", None: "none"}
print(table[1.0], table[True], table["".join(["k"])], table[1.0, "k"], table[2.5], table[None])
print(table.get(9), table.get(9, 0), table.setdefault(9), table.setdefault(9, 1), table.pop(8, 0))
print(table.popitem(), table.pop(1), list(reversed(table)))
show(table.pop, 1)
show(table.__delitem__, 1)
show(lambda: table[1:2])
table.update([(1, 1)], k=2)
table[0] = table
print(table)
table.clear()
show(table.popitem)

table = {1: 2} | {1: 3, 4: 5}
table |= [(6, 7)]
print(table, table == {6: 7, 4: 5, 1: 3.0}, table != {1: 3}, table == {1: 3, 4: 5, 7: 7}, table == 1)
show(lambda: table | [])
show(lambda: table < table)

keys, values, items = table.keys(), table.values(), table.items()
table[8] = []
del table[4]
print(keys, values, items, len(keys), 8 in keys, [] in values)
print((8, []) in items, (8, 1) in items, [8, []] in items, (9, 9) in items)
print(list(reversed(keys)), list(reversed(values)), list(reversed(items)))
print(sorted(keys & {1, 2}), sorted(keys | [2]), sorted(keys - {1}), sorted(keys ^ {1, 2}))
print(sorted([1, 2] & keys), sorted([1, 2] - keys), items & {(1, 3), 5})
print(keys == {1, 6, 8}, {1} < keys, keys <= {1}, keys != {1, 6, 9}, keys == [1, 6, 8])
print(items == dict(table).items(), keys.isdisjoint([2]), items.isdisjoint([(1, 3)]))
show(lambda: keys + keys)
table[8] = values
print(values)

for view in (lambda d: d, dict.keys, dict.values, dict.items, reversed):
    table = dict.fromkeys("abc")
    iterator = iter(view(table))
    print(list(iterator), next(iterator, "ended"))
    iterator = iter(view(table))
    table["d"] = 1
    show(next, iterator)
    show(lambda: [table.popitem() for _ in view(table)])


class Counter(dict):
    def __missing__(self, key):
        return 0


counter = Counter.fromkeys("ab", 1)
counter["c"] += 5
print(type(counter).__name__, counter, counter.get("z"), type(counter.copy()).__name__)
