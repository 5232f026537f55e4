# no reference: MicroPython has no virtual board
import virtualboard

import _thread
import select
import time

seen = []


def second_core():
    for _ in range(3):
        time.sleep(700)
        seen.append(("second", time.ticks_ms()))


_thread.start_new_thread(second_core, ())
for _ in range(3):
    time.sleep(1000)
    seen.append(("first", time.ticks_ms()))
print(seen)

_thread.start_new_thread(second_core, ())
select.poll().poll(50)
print(time.ticks_ms())
