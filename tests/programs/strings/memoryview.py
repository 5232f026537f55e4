# memoryview reads and writes the memory of another object.
# dialect: python
from array import array

from checks import show_each

data = bytearray(b"abcdefgh")
with memoryview(data) as view:
    view[0] = 65
    view[2:6] = view[1:5]
    print(data, view[-1], bytes(view[2:][:3]), view[5:2].tolist(), 98 in view, view.hex())


view = memoryview(array("h", [1, -2, 3]))
frozen = view.toreadonly()
print(len(view), view.itemsize, view.nbytes, view.format, view.readonly, frozen.readonly)


def assign(target, key, value):
    target[key] = value


def assign_all(target, value):
    target[:] = value


show_each(
    lambda: (list(view), view == array("i", [1, -2, 3]), view != b"abc", view == [1, -2, 3]),
    lambda: (view.cast("B").tobytes() == bytes(view), memoryview(b"\1\1\2\2").cast("H").tolist()),
    lambda: hash(memoryview(b"abc")[1:]) == hash(b"bc"),
    lambda: hash(view),
    lambda: memoryview(b"abc").cast("H"),
    lambda: memoryview("text"),
    lambda: view < view,
    lambda: view[3],
    lambda: view.missing,
    lambda: assign(frozen, 0, 1),
    lambda: assign_all(view, b"123456"),
)
