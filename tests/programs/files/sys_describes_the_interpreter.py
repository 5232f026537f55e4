# dialect: python
# no gcstress
import atexit
import gc
import sys
import time

from checks import show

print(sys.version_info[:2], len(sys.version_info), hex(sys.hexversion >> 16), sys.version[:4])
print(sys.modules["time"] is time, vars(sys.modules[__name__]) is globals())
print("sys" in sys.builtin_module_names, {"os", "pathlib"} <= sys.stdlib_module_names)
print(sys.getdefaultencoding(), sys.flags.optimize, sys.getrecursionlimit())
print(sys.getsizeof(list(range(1000))) >= 8000 > sys.getsizeof(range(1000)))
gc.set_threshold(50, 5)
print(gc.get_threshold()[:2])


def depth(n):
    return n and 1 + depth(n - 1)


show(sys.setrecursionlimit, 0)
sys.setrecursionlimit(200_000)
print(depth(150_000))

sys.displayhook = lambda value: print("shown", value)
exec(compile("6 * 7", "<input>", "single"))
sys.breakpointhook = print
breakpoint("stopped", "here", sep="-")
try:
    exit(3)
except SystemExit as stop:
    print(stop.code)

atexit.register(print, "registered first")
atexit.register(sys.stdout.write, "dropped")
atexit.register(print, "registered", "last", sep="-")
atexit.unregister(sys.stdout.write)
