# dialect: python
# needs re
# needs posix
import glob
import os
import shutil
import stat
import tempfile
from pathlib import Path

from checks import show, show_error

os.makedirs("top/a/b/")
os.makedirs("top/a/b", exist_ok=True)
show_error(os.makedirs, "top/a")
for name in ("top/x.py", "top/.hidden.py", "top/a/y.txt", "top/a/b/z.py"):
    Path(name).write_text(name)
os.symlink("a", "top/link")
os.symlink("loop", "loop")

print(sorted((folder, sorted(folders), sorted(files)) for folder, folders, files in os.walk("top")))
print([folder for folder, _, _ in os.walk("top", topdown=False)])
print(sorted((str(folder), folders, sorted(files)) for folder, folders, files in Path("top").walk()))
with os.scandir("top") as entries:
    print(sorted((e.path, e.is_dir(), e.is_file(), e.is_symlink()) for e in entries))
for pattern in ("*.py", ".*", "*/", "**", "**/*.py", "a/[x-y].*", "*/b/..", "none/*"):
    print(pattern, sorted(glob.glob(pattern, root_dir="top", recursive=True)))
    print(pattern, sorted(map(str, Path("top").glob(pattern))))

print(Path("top/link/b/..").resolve().relative_to(Path.cwd()))
show(lambda: os.path.realpath("loop", strict=True))
show_error(os.rename, "none", "other")
show_error(os.listdir, Path("no-such-folder"))

os.chmod("top/x.py", 0o640)
os.utime("top/x.py", (1.5, 2.25))
shutil.copytree("top", "copy", symlinks=True, ignore=shutil.ignore_patterns("*.txt"))
status = os.stat("copy/x.py")
print(stat.filemode(status.st_mode), status.st_mtime, status.st_mtime_ns, status[8])
print(shutil.move("copy/x.py", "copy/a"), sorted(map(str, Path("copy").rglob("*"))))
show(shutil.copy, "top/x.py", "top")
show(shutil.rmtree, "top/link")
shutil.rmtree("copy")
print(Path("top/a").copy_into(".").joinpath("b/z.py").read_text(), os.path.exists("copy"))

with tempfile.TemporaryDirectory(dir=".") as folder:
    with tempfile.NamedTemporaryFile("w", suffix=".txt", dir=folder) as file:
        file.write("named")
        file.flush()
        os.fsync(file.fileno())
        print(Path(file.name).read_text(), oct(os.fstat(file.fileno()).st_mode))
    print(os.listdir(folder))
    descriptor, path = tempfile.mkstemp(dir=folder)
    print(os.write(descriptor, b"abc"), os.lseek(descriptor, 1, 0), os.read(descriptor, 1))
    with os.fdopen(descriptor) as file:
        print(file.read(), file.fileno() == descriptor)
    show(os.close, descriptor)
print(os.path.exists(folder))

