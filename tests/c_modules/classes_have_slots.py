import gc
import io

import c_classes as c
from checks import show, show_error


def show_each(*actions):
    for action in actions:
        show(action)


v = c.Vector(3)
print(v, repr(v), type(v), v(5) is v, list(v), v.total(), c.total(v), v.WIDTH, c.Vector.WIDTH)
v[0] = -7
print(v[0], len(v), list(-v), list(v * 2), list(3 * v), 6 in v, 0 in v)
print(bool(v), bool(c.Vector(0)), v == c.Vector(3), v != c.Vector(2), v == 3, v != "a")
show_each(lambda: v[3], lambda: v + v, lambda: v * 1.5, lambda: ~v, lambda: v(), c.Vector)
show_each(lambda: c.total(3.5), lambda: v.absent, lambda: setattr(v, "absent", 1))
show_each(lambda: c.Vector.total("abc"), lambda: type(iter(v))())
show_each(lambda: abs(v), lambda: [1] * v, lambda: 2.5 + v)
try:
    del v[0]
except TypeError:
    print("no deleting")
view = memoryview(v)
view[2] = 300
print(list(v), bytes(v))

print("attributes")
w = c.Vector(1, label=c.Vector(2, label=["deep", 1.5]))
gc.collect()
print(w.label, w.label is w.label, w.label.label)
stack = w.label = [1, 2]
stack.append(3)
print(w.pop_label(), stack)
del w.label
print(w.label)
del w
gc.collect()
print("finalised only on request:", v.__del__())

print("subclasses")


class Plain(c.Vector):
    pass


class Named(c.Vector):
    def __init__(self, name):
        super().__init__(len(name))
        self.name = name

    def mean(self):
        return self.total() / len(self)


named = Named("four")
named(1)
print(Plain(2), named.mean(), c.total(named), named.name, isinstance(named, c.Vector))
v.label = Named("kept")
gc.collect()
print(v.label.name)

print("exceptions")
show_error(c.Vector, -1)
print(issubclass(c.VectorError, ValueError), repr(c.VectorError(1, 2)), c.VectorError(3).args)

print("streams")
inner = io.BytesIO(b"first line\nsecond\nthird\n" + b"x" * 700)
pipe = c.open_pipe(inner)
room = bytearray(6)
print(pipe, pipe.read(4), pipe.readline(), pipe.readinto(room, 5), room, pipe.readline(1))
print([len(line) for line in pipe], pipe.read())
inner.seek(0)
print(len(pipe.read()), pipe.write("abcdefg"), pipe.write(b"12345", 1, 2), inner.getvalue()[-10:])
print(c.rewind_and_close(inner))
show(pipe.read)
show_error(c.open_pipe, 5)


class Faulty(io.IOBase):
    def __init__(self):
        self.answers = [None, -5]

    def readinto(self, room):
        return self.answers.pop(0)

    def write(self, data):
        raise KeyError("not an error number")


pipe = c.open_pipe(Faulty())
print(pipe.read(1))
try:
    pipe.read(1)
except OSError as error:
    print(error.errno)
show(pipe.write, b"a")
