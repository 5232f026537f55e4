# no reference: CPython lacks the module, and MicroPython its checks
import errno
import io

from deflate import AUTO, GZIP, RAW, ZLIB, DeflateIO

from checks import raises


def pack(data, *options):
    packed = io.BytesIO()
    with DeflateIO(packed, *options) as stream:
        assert stream.write(data) == len(data)
    return packed.getvalue()


def unpack(packed, *options):
    return DeflateIO(io.BytesIO(packed), *options).read()


text = b"".join(b"line %d of %s\n" % (i * i, b"z" * (i % 70)) for i in range(400))
for wrapper in (RAW, ZLIB, GZIP):
    for bits in (0, 5, 7, 8, 9, 15):
        packed = pack(text, wrapper, bits)
        assert len(packed) < len(text)
        assert unpack(packed, wrapper, bits) == text
        assert wrapper == RAW or unpack(packed) == text
assert pack(text, AUTO) == pack(text, RAW)
assert unpack(pack(b"", GZIP)) == b""
assert unpack(b"x\x9cKLJ\x06\x00\x02M\x01'") == b"abc"  # From CPython's zlib.compress().

# A small window overrides the header's, and a gzip header's optional parts are passed over.
assert unpack(pack(b"short" * 9, ZLIB, 15), ZLIB, 5) == b"short" * 9
plain = pack(b"data", GZIP)
optional = b"\x03\x00xyz" + b"name\0" + b"comment\0" + b"ck"
assert unpack(plain[:3] + b"\x1e" + plain[4:10] + optional + plain[10:]) == b"data"
raises(OSError, unpack, plain, ZLIB)
raises(OSError, unpack, plain[:-1] + b"\x01")
raises(OSError, unpack, b"xx" + plain)

# Data that looks back further than the window is refused.
for bits in (5, 7, 8, 10):
    phrase = b"a phrase that comes twice"
    far = phrase + bytes(2 << bits) + phrase
    raises(OSError, unpack, pack(far, RAW, 15), RAW, bits)
    near = bytes(1000) + phrase + phrase
    assert unpack(pack(near, RAW, 15), RAW, bits) == near

packed = pack(text, ZLIB)
raises(EOFError, unpack, packed[:-1])
raises(OSError, unpack, packed[:-1] + bytes([packed[-1] ^ 1]))
raises(ValueError, unpack, packed, 4)
raises(ValueError, unpack, packed, RAW, 16)
raises(OSError, DeflateIO, 1)

# What follows the compressed data stays in the source.
source = io.BytesIO(packed + b"trailer")
with DeflateIO(source) as stream:
    assert list(stream) == text.splitlines(True)
assert source.read() == b"trailer"
assert raises(OSError, stream.read).errno == errno.EINVAL
raises(OSError, DeflateIO(source).seek, 0)

sink = io.BytesIO()
stream = DeflateIO(sink, ZLIB, 0, True)
stream.write(b"so far")
stream.flush()
assert DeflateIO(io.BytesIO(sink.getvalue())).read(6) == b"so far"
stream.close()
assert sink.closed

print("ok")
