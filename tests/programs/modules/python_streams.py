# no reference: MicroPython's stream protocol, with checks that it lacks
import errno
import io
import json
import sys

from checks import raises


class Trickle(io.IOBase):
    """Takes and gives two bytes at most."""

    def __init__(self, data=b""):
        self.data = data
        self.is_closed = False

    def write(self, buffer):
        assert type(buffer) is bytearray
        self.data += buffer[:2]
        return min(len(buffer), 2)

    def readinto(self, buffer):
        size = min(len(buffer), len(self.data), 2)
        buffer[:size] = self.data[:size]
        self.data = self.data[size:]
        return size

    def close(self):
        self.is_closed = True


class Answering(io.IOBase):
    def __init__(self, answer):
        self.write = self.readinto = lambda buffer: answer


with Trickle() as stream:
    json.dump(["é", 12345], stream, ensure_ascii=False)
    print(file=stream, flush=True)
    assert stream.data == '["é", 12345]\n'.encode()
    assert json.load(stream) == ["é", 12345]
assert stream.is_closed

for answer, number in ((-errno.EPIPE, errno.EPIPE), (100, errno.EIO), (-(2**60), errno.EIO)):
    assert raises(OSError, json.dump, 1, Answering(answer)).errno == number
    assert raises(OSError, json.load, Answering(answer)).errno == number
assert raises(OSError, json.dump, 1, Answering(0)).errno == errno.EIO
assert raises(OSError, json.load, Answering(None)).errno == errno.EAGAIN
raises(OSError, json.dump, 1, io.IOBase())
raises(OSError, sys.stdout.seek, 0)
raises(OSError, sys.stdout.read)
raises(OSError, sys.stdin.write, "x")

data = io.BytesIO(16)
assert (data.write(b"abcdef", 2), data.write("abcdef", 4, 9)) == (2, 2)
assert data.getvalue() == b"abef"
raises(OSError, data.seek, -1)
raises(UnicodeError, io.StringIO().write, b"\xff")
assert json.dumps({b"key": b"value"}) == '{"key": "value"}'
print("ok")
