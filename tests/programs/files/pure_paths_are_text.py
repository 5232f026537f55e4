# dialect: python
# needs re
import os
from pathlib import PurePath, PureWindowsPath

from checks import show

for text in ("", "/", "//a", "a/./b//c.tar.gz/", "../.profile", "name."):
    path = PurePath(text)
    print(repr(path), path.parts, path.parent, path.stem, path.suffixes, path.is_absolute())
for text in ("c:a", "C:/a/b.txt", "//server/share", "/a", "./c:x"):
    path = PureWindowsPath(text)
    print(repr(path), path.parts, path / "d:e", path / "/f", path.is_absolute())

path = PurePath("/srv/www/index.html")
show(path.with_suffix, "txt")
show(path.with_name, "a/b")
show(path.relative_to, "/usr")
show(lambda: path.relative_to("/srv/data/x", walk_up=True))
show(PurePath, b"bytes")
for pattern in ("*.html", "www/*", "/*/*", "**/*.html", "/srv/**", "/**/www/**/index.*", "*.HTML"):
    print(pattern, path.match(pattern), path.full_match(pattern))
print(sorted(map(PurePath, ("a-b", "a/b", "a"))), PureWindowsPath("A") == PureWindowsPath("a"))
print(isinstance(path, os.PathLike), isinstance("", os.PathLike), os.fspath("x" / path))

