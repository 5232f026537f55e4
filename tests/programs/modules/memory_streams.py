import io

from checks import show

text = io.StringIO("aé€𝄞\nsecond\nthird")
print(text.read(3), text.tell(), repr(text.readline()), text.readline(3), text.readlines())
print(text.seek(1), text.write("xyz"), text.tell(), repr(text.getvalue()))
print(text.seek(2), text.write("ñ𝄞"), text.tell(), text.read(2), repr(text.getvalue()))
print(text.truncate(4), text.tell(), text.write("!"), repr(text.getvalue()), text.seek(0, 2))
print(text.seek(3), text.truncate(), text.getvalue(), text.write(""), text.read(None))

data = io.BytesIO()
data.writelines([b"one\n", bytearray(b"two\n"), memoryview(b"three")])
print(data.seek(0), list(data), data.seek(-5, 2), data.read(2), data.seek(-100, 1))
target = bytearray(6)
print(data.readinto(target), target, data.truncate(2), data.read(), data.write(b"x"))
print(data.getvalue(), data.write(b""), data.truncate(100), isinstance(data, io.IOBase))
show(data.seek, 0, 7)
show(data.truncate, -1)
show(data.write, 5)
show(data.readinto, b"fixed")
show(io.BytesIO.read, 5)
show(io.BytesIO.getvalue, 5)

with data as same:
    print(same is data, data.closed)
print(data.closed, data.close())
for method in (data.read, data.tell, data.getvalue, data.flush, data.__enter__):
    show(method)


class Uninitialised(io.StringIO):
    def __init__(self):
        self.extra = 1


bare = Uninitialised()
bare.extra += 1
print(bare.extra, "StringIO" in repr(io.StringIO()))
