import c_values as c
from checks import show

print(c.halves(3, True), c.halves(3, False), c.halves(0, True), c.halves(0, False))
inner = [0.5, 1]
nested = [inner, (2, inner, 2**70 - 2**70), 1e-300]
print(c.deep_sum(nested))
inner.append(10)
inner[0] = 0.25
print(c.deep_sum(nested))
loop = [1]
loop.append((loop,))
print(c.same(loop) is loop)

print("changes on both sides")
items = ["a", 1.5, [2], "z"]
print(c.take_first(items, print), items)
print(c.take_first(items, lambda given: given.extend([7, 8])), items)
print(c.take_first(items, lambda _: items.reverse()), items)
show(c.take_first, items, lambda _: 1 / 0)
print(items)
print(c.take_first(items, lambda given: c.take_first(given, len)), items)
items = [0.5]
print(c.append_squares(items, 12), items)
print(c.sort_down(items), items)

print("a list that C kept")
c.keep(items)
del items[3:]
print(c.kept_length())

print("dicts and iterators")
table = {"a": 1.5, "b": (1,), "c": None}
for _ in range(2):
    inverse, count = c.invert(table)
    print(sorted((key, value) for value, key in inverse.items()), count)
    table.pop("a", None)
    table["d"] = 4
print(c.drain(x / 2 for x in range(3)), c.drain("ab"))
show(c.drain, 5)
