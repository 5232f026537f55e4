import io
import os
import sys
import vfs

from checks import show


class Folder:
    """A flat file system that says what it is asked."""

    def __init__(self, **files):
        self.files = {"/" + name.replace("_", "."): data for name, data in files.items()}

    def mount(self, readonly, mkfs):
        print("mounted", readonly)

    def umount(self):
        print("unmounted")

    def stat(self, path):
        if path not in self.files:
            raise OSError(2)
        return (0x8000, 0, 0, 0, 0, 0, len(self.files[path]), 1, 2, 3)

    def ilistdir(self, path):
        for name in sorted(self.files):
            yield name[1:], 0x8000, 0, len(self.files[name])

    def open(self, path, mode):
        print("open", path, mode)
        data = self.files[path]
        return io.BytesIO(data) if "b" in mode else io.StringIO(data.decode())

    def rename(self, old, new):
        self.files[new] = self.files.pop(old)

    def remove(self, path):
        del self.files[path]


long_source = b"total = 0\n" + b"total += 1\n" * 200
folder = Folder(note_txt=b"hello", counted_py=long_source, failing_py=b"1 / 0")
vfs.mount(folder, "/libmpy_flat")
print([point for fs, point in vfs.mount() if fs is folder], "libmpy_flat" in os.listdir("/"))
print(list(os.ilistdir("/libmpy_flat")))
print(open("/libmpy_flat/note.txt").read(), tuple(os.stat("/libmpy_flat/note.txt")))
os.rename("/libmpy_flat/note.txt", "/libmpy_flat/memo.txt")
show(os.rename, "/libmpy_flat/memo.txt", "elsewhere")
show(os.remove, "/libmpy_flat/note.txt")
show(os.mkdir, "/libmpy_flat/folder")
show(vfs.mount, Folder(), "/libmpy_flat/inner")

sys.path.append("/libmpy_flat")
import counted

print(counted.total, counted.__file__)
show(__import__, "failing")
show(__import__, "absent")
os.umount(folder)
show(os.listdir, "/libmpy_flat")
show(vfs.umount, folder)
