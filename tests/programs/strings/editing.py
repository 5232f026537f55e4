# The methods that change a bytearray or an array.
# dialect: python
from array import array

from checks import show_each


class Slicer:
    def __getitem__(self, key):
        return key


slice_of = Slicer()


for sequence in (bytearray(b"\1\2\3"), array("i", [1, 2, 3])):
    sequence.append(4)
    sequence.insert(0, 9)
    sequence.insert(-1, 8)
    sequence.insert(99, 7)
    sequence.extend(sequence)
    sequence.extend(range(2))
    print(sequence.pop(), sequence.pop(1), sequence.index(8), sequence.count(9), 7 in sequence)
    sequence.remove(8)
    sequence.reverse()
    sequence[-1] = 5
    print(sequence, 2 * sequence[:2], sequence[:2] * 0, sequence[:2] < sequence[:3])
    sequence *= 100
    del sequence[3:]
    sequence += sequence[:]
    print(sequence, sequence.index(sequence[0], 1, 5))
    show_each(lambda: sequence.remove(100), lambda: sequence.index(100), lambda: sequence.pop(100))
    show_each(lambda: sequence + [1], lambda: sequence * "2", lambda: sequence.append("1"))
    sequence.clear()
    show_each(lambda: sequence, sequence.pop, lambda: hash(sequence))


data = bytearray(4)
data[1:2] = [7, 8, 9]
copy = data.copy()
data[1:1] = data
print(data, copy)


words = array("H", b"\1\1\2\2")
words.frombytes(b"\3\3")
words.fromlist([0x0102])
words.byteswap()
print(words, words.typecode, words.itemsize, words.tolist(), words.tobytes()[:6])


show_each(
    lambda: array("d", array("b", [1, -1])),
    lambda: array("b", [1, 2]) == array("B", [1, 2]),
    lambda: array("b", [1]) == b"\1",
    lambda: array("h", b"odd"),
    lambda: array("z"),
    lambda: array("h") + array("i"),
    lambda: words.__setitem__(slice_of[:], array("b", [1])),
    lambda: bytearray().append(256),
    lambda: bytearray().extend("text"),
)
