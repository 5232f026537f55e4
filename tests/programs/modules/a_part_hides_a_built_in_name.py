import os
import sys

os.mkdir("collections")
with open("collections/defaultdict.py", "w") as file:
    file.write("origin = 'the file'")
sys.path.insert(0, os.getcwd())

from collections import defaultdict

print(defaultdict.origin)
