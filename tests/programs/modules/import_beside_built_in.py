# no reference: on a board the directory hides the built-in module, and CPython ignores it
import os
import sys

os.mkdir("heapq")
with open("heapq/extra.py", "w") as file:
    file.write("value = 7\n")
sys.path.insert(0, "")

import heapq.extra
from heapq import extra, heappop

print(extra.value, heapq.extra is extra, heappop([3]))
