# What deque, OrderedDict and namedtuple have beyond MicroPython's, in both dialects.
from collections import OrderedDict, deque, namedtuple

from checks import evaluator
from seeded import below, seed

each = evaluator(globals())

# A deque that has wrapped around edits as a list does.
seed(3)
ring, model = deque(["a"]), ["a"]
for step in range(150):
    place = below(24) - 12
    ring.insert(place, step)
    model.insert(place, step)
    if step % 3 == 0:
        victim = model[below(len(model))]
        assert ring.index(victim) == model.index(victim)
        ring.remove(victim)
        model.remove(victim)
    ring.rotate(place)
    cut = -place % len(model)
    model = model[cut:] + model[:cut]
    assert list(ring) == model and list(reversed(ring)) == model[::-1]


class Logged(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, -value)


Point = namedtuple("Point", "x y", module="plane")
Loose = namedtuple("Loose", "a b c")
Loose.__new__.__defaults__ = (8, 9)
each(
    "deque('ab') + deque('c'), 2 * deque('ab', 3), deque('ab') * 0, deque('ab', 3) * 10**15",
    "deque('ab') + ['c']",
    "deque('abab').index('a', 1), deque('abab').index('b', -1, 9)",
    "deque('abab').index('b', 2, 3)",
    "deque('ab', 2).insert(0, 'c')",
    "Logged(a=1), Logged(a=1).copy(), Logged.fromkeys('b', value=2), Logged(a=1) | {'b': 2}",
    "Logged().setdefault('a', default=1), OrderedDict(a=1).pop(key='b', default=0)",
    "{'a': 1} | OrderedDict(b=2), {'a': 1} | Logged(b=2)",
    "Point.__module__, Point.__doc__, Point.__match_args__, Point(1, 2).__getnewargs__()",
    "Point(y=1, x=2).__replace__(x=0), Point._make(iterable='ab'), Loose(1), Loose(1, c=2)",
    "Loose(b=1)",
    "namedtuple('T', 'a def a _b 9', rename=True)._fields",
)
