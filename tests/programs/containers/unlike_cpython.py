# Where the containers follow MicroPython, or have limits of their own.
# no reference: it pins limits and choices of libmpy's own
import errno
from collections import deque

from checks import show

show(deque, ())
strict = deque([1], 1, 1)
show(strict.append, 2)
show(strict.__delitem__, 0)
show({}.__setitem__, slice(None), {})
show(errno.errorcode.clear)
show(errno.errorcode.copy().clear)
show(lambda: [0] * (1 << 61))
show(list, range(1 << 62))
