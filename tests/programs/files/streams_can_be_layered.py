# dialect: python
import copy
import io

from checks import show


class Trickle(io.RawIOBase):
    """Moves at most three bytes at a time."""

    def __init__(self, data=b""):
        self.data = io.BytesIO(data)

    readable = writable = seekable = lambda self: True

    def readinto(self, buffer):
        return self.data.readinto(memoryview(buffer)[:3])

    def write(self, data):
        return self.data.write(data[:3])

    def seek(self, offset, whence=0):
        return self.data.seek(offset, whence)


print(Trickle(b"one\ntwo\n").read(), list(Trickle(b"one\ntwo")))
reader = io.BufferedReader(Trickle(b"one\ntwo\nthree"), 4)
print(reader.peek()[:1], reader.readline(), reader.tell(), reader.read(5), reader.readline(2), reader.read())
show(reader.write, b"")

raw = Trickle()
with io.TextIOWrapper(io.BufferedRandom(raw), "utf-8") as text:
    print("größe", "x", sep="\n", file=text)
    text.seek(0)
    print(ascii(list(text)), raw.data.getvalue())
print(raw.closed, text.closed)

both = io.BufferedRandom(Trickle(b"0123456789"))
print(both.read(2), both.write(b"ab"), both.read(2), both.seek(0), both.read())


class Shouting(io.TextIOBase):
    def write(self, text):
        print(text.upper(), end="")


print("a", 1, file=Shouting())
Shouting().writelines(["b", "c\n"])
show(Shouting().read)
show(Shouting().fileno)


class Numbered(io.StringIO):
    def readline(self):
        line = super().readline()
        return line and f"{self.tell()}:{line}"


print(list(Numbered("a\nb\n")))

for stream in (io.StringIO(), io.BytesIO(), open("f", "wb"), open("f", "rb", 0), open("f")):
    kinds = io.IOBase, io.RawIOBase, io.BufferedIOBase, io.TextIOBase, io.BufferedWriter
    print([isinstance(stream, kind) for kind in kinds], stream.readable(), stream.writable())

memory = io.BytesIO(b"abc")
memory.name = "upload"
memory.getbuffer()[0] = 65
memory.seek(1)
print(memory.name, memory.getvalue(), copy.copy(memory).read(), memory.readlines(1))
show(memory.write, "text")
show(lambda: print("text", file=memory))
print(io.StringIO("a\r\nb\rc", newline=None).getvalue() == "a\nb\nc")
