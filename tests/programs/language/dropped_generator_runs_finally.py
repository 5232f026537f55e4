# for libmpy
import gc

closed = []


def guarded(name):
    try:
        yield
    finally:
        closed.append(name)


def start_and_drop():
    for name in range(20):
        next(guarded(name))
    guarded("never started")


start_and_drop()
gc.collect()  # A stray word on the C stack may keep a few alive.
print(len(closed) >= 10, "never started" in closed)
