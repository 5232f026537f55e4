import os

from os.path import join
import os.path
from os import path

print(path is os.path, path.join is join, join("a", "/b", "c"), path.normpath("a/../../b/."))
print(path.splitext("a.b/.c"), path.relpath("/a/b", "/a/c/d"), path.isdir("."), hasattr(os, "absent"))

import time

print("strftime" in dir(time), time.strftime("%F %T", time.gmtime(0)), time.strftime.__module__)
