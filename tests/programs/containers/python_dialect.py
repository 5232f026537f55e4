# Where the containers of the python dialect differ from a board's.
# dialect: python
import weakref
from collections import OrderedDict, deque, namedtuple

from checks import show

ring = deque(())
ring.extend("abcde")
del ring[1], ring[-2]
table = {}
table[1:2] = 3
print(ring, table, OrderedDict(), OrderedDict(a=1).keys())
for fields in ("a if", "_a", "a a", "1"):
    show(namedtuple, "T", fields)
for target in ([], {}, object(), (ring,)):
    show(weakref.ref, target)

# Those that are alive at the end run then, newest first.
for word in ("first made", "not at exit", "last made"):
    weakref.finalize(ring, print, word).atexit &= word != "not at exit"
