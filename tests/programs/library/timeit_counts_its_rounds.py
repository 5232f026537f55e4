import timeit

from checks import show

ticks = []
print(timeit.timeit(lambda: ticks.append(0), timer=ticks.__len__, number=7))

print(timeit.Timer("add(0)\nadd(0)", "add = ticks.append", ticks.__len__, globals()).repeat(2, 3))
print(timeit.Timer(lambda: ticks.append(0), timer=lambda: len(ticks) / 64).autorange())
show(timeit.Timer, "return")
show(timeit.Timer, None)
