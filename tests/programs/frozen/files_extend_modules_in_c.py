# no reference: MicroPython lacks the members that are frozen here
# As the modules of micropython-lib do, a file takes all the members of the module that it hides.
import sys

sys.path.insert(0, "")
for name in ("collections", "random", "time"):
    with open(name + ".py", "w") as file:
        file.write(f"from u{name} import *\nown = True\n")

import utime

print(utime.strftime("%Y", utime.gmtime(0)), "time" in sys.modules)

import collections
import random
import time

print(time.own, time.asctime(time.gmtime(0)), sys.modules["time"] is time)
print(random.own, random.Random(1).randint(1, 100), random.randint(a=3, b=3))
print(collections.own, collections.Counter("aab"), collections.ChainMap({1: 2})[1])
