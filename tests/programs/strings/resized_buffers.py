# Where libmpy follows MicroPython: a buffer may be resized while something looks at it.
# no reference: CPython refuses the resizing, and MicroPython reads freed memory
import gc
from array import array

from checks import show_each

data = bytearray(b"abcd")
view = memoryview(data)
data.extend(bytes(5000))
gc.collect()
filler = [bytearray(b"????") for _ in range(200)]
view[0] = 65
print(bytes(view), data[:4])


data = bytearray(b"abcd")
data[1:1] = memoryview(data)[2:]
data += data
print(data)


class Shrinks:
    def __index__(self):
        data.clear()
        return 3


data = bytearray(1000)
show_each(lambda: data[Shrinks()])
data = bytearray(1000)
show_each(lambda: data.__setitem__(500, Shrinks()))
data = bytearray(1000)
show_each(lambda: data[Shrinks() :])
data = bytearray(1000)
data.insert(900, Shrinks())
print(data)


show_each(
    lambda: array("f") == array("f"),
    lambda: array("b") == array("h"),
    lambda: memoryview(b"abc"),
    lambda: b"abc".decode("latin-1"),
    lambda: b"\xf4\x90\x80\x80".decode(),
    lambda: b"\xf4\x90\x80\x80".decode().upper().encode(),
    lambda: "a" * 2**31,
    lambda: "a".ljust(2**40),
)
