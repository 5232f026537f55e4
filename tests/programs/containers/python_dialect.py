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
