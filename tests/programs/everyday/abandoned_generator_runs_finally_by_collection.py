# for libmpy
import gc

stopped = []


def scan():
    try:
        yield 1
        yield 2
    finally:
        stopped.append(True)


def first():
    for found in scan():
        return found


for attempt in range(50):
    first()
gc.collect()
# Leaves room for a conservative collector to keep a few.
print(len(stopped) >= 40)
