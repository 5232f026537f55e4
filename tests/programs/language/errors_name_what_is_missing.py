# Errors carry the name at fault, and a traceback suggests the one that was meant.
# dialect: python
import sys
import traceback
import types

from checks import raises, show


def last_line(error):
    return traceback.format_exception(error)[-1].strip()


def misspell(length):
    return lenght  # noqa: F821


items = []
error = raises(AttributeError, lambda: items.apend)
print(error.name, error.obj is items, last_line(error))
print(last_line(raises(AttributeError, lambda: items.x)))
error = raises(NameError, misspell, 1)
print(error.name, last_line(error))
print(raises(ImportError, exec, "from math import absent").name)

error = raises(SyntaxError, compile, "a = 1\nb = = 2\n", "<source>", "exec")
print(error.lineno, repr(error.text), traceback.format_exception(error)[-3].strip())
print(BlockingIOError(11, "full", 3).characters_written)
error.__setstate__({"extra": 1})
print(error.extra)

inner = types.TracebackType(None, sys._getframe(), 0, 7)
outer = types.TracebackType(inner, sys._getframe(), 2, 5)
print([(frame.f_code.co_name, line) for frame, line in traceback.walk_tb(outer)], outer.tb_lasti)
print(KeyError().with_traceback(outer).__traceback__ is outer, type(outer) is types.TracebackType)
show(types.TracebackType, None, "frame", 0, 0)
