# Arrays and bytearrays in the python dialect: ranges, text, files and resizing.
# dialect: python
import io
from array import array, typecodes

from checks import show

for code in "bBhHiIqQ":
    bits = 8 * array(code).itemsize
    low, high = (0, 1 << bits) if code.isupper() else (-1 << bits - 1, 1 << bits - 1)
    print(array(code, [low, high - 1]))
    show(array, code, [low - 1])
    show(array, code, [high])
print(typecodes, array("i", [1]) == array("d", [1]), array("h", array("b", [1, 2])))

text = array("w", "hé")
text.fromunicode("😀")
print(text, text.tounicode(), text[1], text.index("é"))
show(text.append, "ab")

numbers = array("h", [1])
show(numbers.fromlist, [2, "three"])
show(numbers.extend, array("b", [2]))
numbers.extend(b"\x02")
file = io.BytesIO()
numbers.tofile(file)
file.seek(0)
show(numbers.fromfile, file, 3)
print(numbers)

buffer = bytearray(b"abc")
buffer.resize(1)
buffer.resize(3)
print(buffer, hasattr(buffer, "format"))
show(buffer.append, 256)
show(exec, "buffer += [1]", {"buffer": buffer})
