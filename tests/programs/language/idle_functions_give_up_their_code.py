# heap: 900K
# no gcstress
# The register code of all these functions would take twice the heap.
import _thread

from checks import attempt

BODY = "    total += len(box.items) * N + max(box.items)\n" * 24
functions = []
for number in range(100):
    names = {"N": number}
    exec("def f(box, total=0):\n" + BODY + "    return total", names)
    functions.append(names["f"])


class Box:
    @property
    def items(self):
        return self._items

    @items.setter
    def items(self, value):
        self._items = value


def sweep(box):
    return sum([f(box) for f in functions]) + sum([f(total=1, box=box) for f in functions])


def fill(box, n):
    box.items = [n, 2]


def suspended(box):
    try:
        yield sweep(box)
        yield 1 // 0
    finally:
        print("left")


def waiting(gate, done):
    with gate:
        print("woken", functions[3](box))
    done.release()


box = Box()
gate, done = _thread.allocate_lock(), _thread.allocate_lock()
gate.acquire()
done.acquire()
_thread.start_new_thread(waiting, (gate, done))
generator = suspended(box)
for n in range(4):
    fill(box, n)
    print(next(generator) if n == 0 else sweep(box))
print(attempt(next, generator), attempt(functions[0], None))
gate.release()
done.acquire()
