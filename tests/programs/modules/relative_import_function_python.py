# Without a list of names, a relative __import__ gives the first module that it names.
# dialect: python
import os
import sys

os.mkdir("outer")
os.mkdir("outer/inner")
for path in "outer/__init__.py", "outer/inner/__init__.py", "outer/inner/leaf.py":
    with open(path, "w") as file:
        file.write("def load(name): return __import__(name, globals(), None, (), 1)\n")
sys.path.insert(0, "")

import outer.inner.leaf

print(outer.load("inner").__name__, outer.inner.load("leaf").__name__)
print(outer.load("inner.leaf").__name__, outer.inner.leaf.load("").__name__)
