# Views of every so many elements, casts, and views that have been released.
# dialect: python
from array import array

from checks import show, show_error

data = bytearray(range(8))
view = memoryview(data)
odd = view[1::2]
print(odd.tolist(), odd[::-1].tobytes(), odd.shape, odd.strides, odd.contiguous, odd.obj is data)
odd[0] = 99
odd[1:] = view[:3]
view[::-1] = view
print(data, odd == bytes(odd), odd.hex(), odd.count(0), list(memoryview(odd)[1::2]))
print(view[3 :: 1 << 70].tolist(), view[5:2].tolist(), hash(memoryview(b"abcd")[::2]) == hash(b"ac"))
show(odd.cast, "B")
show(odd.__setitem__, slice(2), b"abc")
show(odd.__setitem__, 0, 256)

words = memoryview(array("h", [1, -2]))
print(words.cast("B").cast("@h", [2]).tolist(), words.cast("B").cast("c")[2:].nbytes, words[(1,)])
show(words.__setitem__, slice(1), array("H", [1]))

with memoryview(data) as temporary:
    part = temporary[:2]
show_error(len, temporary)
show_error(bytes, temporary)
show_error(getattr, temporary, "format")
print(temporary == temporary, temporary == data, part.tolist())

grid = memoryview(bytearray(range(12))).cast("h", (2, 3))
grid[1, -1] = 7
print(grid.tolist(), grid.shape, grid.strides, grid.ndim, len(grid), grid[0, 1], bytes(grid))
print(grid == grid.cast("B").cast("h"), memoryview(b"a").cast("B", ()).tolist())
show(grid.__getitem__, (2, 0))
show(grid.__getitem__, 0)
key = memoryview(b"key")
table = {key: 1}
key.release()
print(table[key])
