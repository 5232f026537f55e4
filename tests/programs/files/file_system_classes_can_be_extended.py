# dialect: python
# needs re
# no reference: MicroPython has no pathlib, and CPython has no vfs.
import errno
import io
import os
import pathlib
import vfs

from checks import raises


class Logged(vfs.VfsPosix):
    def __init__(self, name):
        super().__init__(os.path.abspath(name))

    def open(self, path, mode):
        print("open", path, mode)
        return super().open(path, mode)


os.mkdir("real")
vfs.mount(Logged("real"), "/libmpy_logged")
top = pathlib.Path("/libmpy_logged")
(top / "a/b").mkdir(parents=True)
(top / "a/b/c.txt").write_text("é", encoding="latin-1")
print(pathlib.Path("real/a/b/c.txt").read_bytes())
print([str(path) for path in sorted(top.rglob("*"))], (top / "a/../a/b/c.txt").stat().st_size)
print(raises(OSError, io.FileIO, top / "a/b/c.txt").errno == errno.EOPNOTSUPP)


class Disk:
    def readblocks(self, number, buffer):
        pass


print(raises(OSError, vfs.mount, Disk(), "/libmpy_disk").errno == errno.ENODEV)

