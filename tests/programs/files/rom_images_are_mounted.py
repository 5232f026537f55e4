import os
import sys
import vfs

from checks import show


def record(kind, *parts):
    payload = b"".join(parts)
    return bytes([kind, 0x80 | len(payload) >> 7, len(payload) & 0x7F]) + payload


def named(kind, name, *parts):
    return record(kind, bytes([len(name)]), name, *parts)


def file(name, contents):
    return named(5, name, record(2, contents))


def image(*records):
    return b"\xd2\xcd" + record(0x31, *records)


contents = image(
    record(2, b"shared text"),
    named(5, b"shared", record(1, b"padding"), record(3, b"\x06\x03")),
    named(4, b"tools", file(b"__init__.py", b"from .saw import teeth"), file(b"saw.py", b"teeth = 9")),
    file(b"twice", b"first"),
    record(99, b"unknown"),
    file(b"twice", b"second"),
    record(0),
    file(b"hidden", b""),
)
rom = vfs.VfsRom(contents + b"\xff" * 9)
vfs.mount(rom, "/libmpy_rom")
print(rom, list(os.ilistdir("/libmpy_rom")))
for name in "shared", "twice", "hidden", "tools", "twice/", "twice/x":
    show(lambda: open("/libmpy_rom/" + name).read())
with rom.open("shared", "rb") as stream:
    print(stream.seek(99), stream.seek(-2, 1), stream.read(), bytes(memoryview(stream)))
show(open, "/libmpy_rom/twice", "r+")
sys.path.append("/libmpy_rom")
print(__import__("tools").teeth)

buffer = bytearray(image(file(b"a", b"old")))
changing = vfs.VfsRom(buffer)
buffer[-3:] = b"new"
print(changing.open("a", "r").read())
for size in 0, 3, len(contents) - 1:
    show(vfs.VfsRom, contents[:size])
