# Counter and defaultdict.
from collections import Counter, OrderedDict, defaultdict

from checks import evaluator

each = evaluator(globals())
a, b = Counter("abracadabra"), Counter(a=2, b=-1, z=3)


class Loud(Counter):
    def __setitem__(self, key, count):
        print("set", key, count)
        super().__setitem__(key, count)


class Ordered(Counter, OrderedDict):
    pass


def changed(counter, method, *args, **counts):
    counter = counter.copy()
    getattr(counter, method)(*args, **counts)
    return counter


each(
    "a, a['q'], 'q' in a, a.total(), Counter(), Counter(iterable=1), Counter({1: 'x', 2: 0})",
    "a.most_common(2), a.most_common(0), b.most_common(), Counter(range(30)).most_common(2)",
    "''.join(b.elements())",
    "a + b, a - b, b - a, a | b, a & b, +b, -b",
    "[changed(b, name, a) for name in ('__iadd__', '__isub__', '__ior__', '__iand__')]",
    "changed(b, 'update', 'zz', b=1), changed(b, 'subtract', 'aq', z=3)",
    "changed(b, '__delitem__', 'absent')",
    "Counter(a=1, b=0) == Counter(a=1), Counter(a=1) < a, a <= b, a > a, a >= a, a != b",
    "a + {}",
    "Counter.fromkeys('a')",
    "Counter([[]])",
    "Loud('aa'), Ordered('aab')",
)


class Echo(defaultdict):
    def __missing__(self, key):
        return key


lists = defaultdict(list, {"a": [1]}, b=[])
lists["c"].append(2)
each(
    "lists, lists.get('d'), len(lists), lists.copy().default_factory",
    "lists | {'a': 0}, {'z': 0} | defaultdict(int, y=1)",
    "defaultdict()[1]",
    "defaultdict(1)",
    "Echo(int)[5], Echo(int).copy()",
    "setattr(lists, 'default_factory', str), lists['e']",
)
