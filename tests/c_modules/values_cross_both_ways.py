import gc
from array import array

import c_values as c
from checks import show, show_error


class Thing:
    pass


print(c.NAME, c.same, type(c.same).__name__)
for value in (1, -(2**70), "a", "é" * 50, b"b", None, True, ..., Thing, Thing(), len, c.same, {1}):
    assert c.same(value) is value and c.identical(value, value), value
print(c.same(0.0), c.same(1.5), c.same(1e300), c.identical([], []))
for value in (0, 2.5, "", [1], (), (1,), {}, Thing):
    show(c.classify, value)
show(c.scale, 2**61, 3, 1e300)
show(c.scale, True, 0.5, False)
show(c.scale, 1.5, 0, 0)
show(c.scale, 0, "1", 0)
show(c.operate, 1, 2.5, None)
show(c.operate, 5, "abc", None)
show(c.operate, 27, [1], [2.5])
show(c.operate, 35, 7, 2)
show(c.operate, 0, 1, "a")

print("what C keeps stays alive")
c.keep(["x" * 40, 0.1, Thing.__name__])
gc.collect()
_ = [[0.0] * 4 for _ in range(50)]
print(c.keep(None))

print("buffers")
for value in ("é", b"a", bytearray(b"b"), array("h", [1]), memoryview(b"abc")[1:], 5):
    print(c.describe_buffer(value, 1), c.describe_buffer(value, 2))
show_error(c.describe_buffer, b"a", 6)
for text in ("name", "x" * 12, "y" * 44, b"z" * 12):
    print(c.up_to_nul(text))
show(c.up_to_nul, b"\xff")
for value in (bytearray(b"abc"), array("f", [0.5, 1, 2]), array("q", [-(2**63), 1])):
    print(list(c.reverse_elements(value)))
grown = c.grow(1000)
gc.collect()
print(grown, c.grow(2**50))
print(c.print_formats())

print("arguments")
show(c.count_arguments, *range(20))
show(c.count_arguments)
show(c.count_arguments, 1, k=2)
show_error(c.same, 1, 2)
show(c.configure, 3)
show(c.configure, loud=[0], label=2.5, size=-1)
show_error(c.configure, label=1)
show_error(c.configure, 1, 2, 3)
show_error(c.configure, 1, colour=2)
show(c.raw, 1, 2.5, key="value")
thing = Thing()
print(c.tag(thing), thing.tag, c.tag(thing), hasattr(thing, "tag"))

print("exceptions")
show_error(c.fail)
print(c.guard(lambda: "fine"))
print(c.guard(c.fail))
print(c.guard(lambda: [c.guard(c.fail)[1], {}["key"]]))


def interrupt():
    raise KeyboardInterrupt


try:
    c.guard(lambda: c.guard(interrupt))
except KeyboardInterrupt:
    print("passed through")
