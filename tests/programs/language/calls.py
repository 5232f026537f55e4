# Binding arguments to parameters, through every form of call.
from checks import show


def plain(a, b):
    return a, b


def defaults(a, b=2, c=3):
    return a, b, c


def starred(a, *rest):
    return a, rest


def keyword_only(a, *, b, c=3):
    return a, b, c


def everything(a, b=2, *rest, c, d=4, **others):
    return a, b, rest, c, d, others


def anything(*rest, **others):
    return rest, others


CALLS = [
    ((), {}),
    ((1,), {}),
    ((1, 5), {}),
    ((1, 5, 6, 7), {}),
    ((1,), {"b": 5}),
    ((1,), {"a": 5}),
    ((), {"b": 5}),
    ((), {"c": 6, "b": 5, "a": 1}),
    ((1,), {"c": 6, "z": 0, "rest": 1, "others": 2}),
]


class Holder:
    def __repr__(self):
        return "holder"


for function in (plain, defaults, starred, keyword_only, everything, anything):
    print(function.__name__)
    Holder.method = function
    for args, keywords in CALLS:
        show(lambda: function(*args, **keywords))
        show(lambda: Holder().method(*args, **keywords))
    bound = Holder().method
    show(lambda: bound())
    show(lambda: bound(1))
    show(lambda: Holder().method(b=1))
    show(lambda: function(1, b=5))
    show(lambda: [function(1, c=n) for n in range(3)])
    show(lambda: list(map(bound, [8, 9])))

print("spreading")


class Mapping:
    def keys(self):
        return ["b", "a"]

    def __getitem__(self, key):
        return key * 2


class Name(str):
    pass


show(lambda: plain(**Mapping()))
show(lambda: plain(**{Name("a"): 1, "".join(["b", ""]): 2}))
show(lambda: anything(*"ab", 1, *range(2), *(), x=1, **{"y" * 30: 2}, **{}))
show(lambda: anything(*(n for n in range(3)), **{}))
show(lambda: anything(x=1, **{"x": 2}))
show(lambda: anything(**{"y" * 30: 1}, **{"y" * 30: 2}))
show(lambda: anything(**{1: 2}))
show(lambda: anything(**[1]))
show(lambda: anything(*5))
show(lambda: len(anything(*range(1000))[0]))
show(lambda: Holder().method(*range(12)))
show(lambda: max(*range(12), key=lambda n: -n))
show(lambda: max(1, 2, 3, 4, 5, 6, 7, 8))
show(lambda: "{}{}{}{}{}{}{}{}{}{}{}".format(*range(11)))
show(lambda: anything(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20))

print("many parameters")
names = ["p%d" % n for n in range(30)]
wide = eval("lambda %s=-1: (p0, p28, p29)" % ", ".join(names))
show(wide, *range(30))
show(wide, *range(29))
show(wide, *range(28))
show(wide, **{name: name for name in names})

print("defaults are made once, in order")


def note(value):
    print("evaluated", value)
    return value


def accumulate(item, into=note([]), *, step=note(1)):
    into.append(item * step)
    return into


accumulate(1)
print(accumulate(2, step=5), accumulate(3, []))
print(note(dict)(a=note(1), b=note(2)))

print("other callables")


class Callable:
    def __call__(self, a, b=0):
        return a, b


class Indirect:
    __call__ = Callable()


class Static:
    __call__ = staticmethod(plain)


for target in (Callable(), Indirect(), Static(), staticmethod(plain), Holder(), 5, None, "f"):
    print(callable(target))
    show(lambda: target(1, 2))
    show(lambda: target(1, b=2))
    show(lambda: list(map(target, [1], [2])))

print("built-in functions")
show(lambda: len())
show(lambda: len([], []))
show(lambda: len(obj=[]))
show(lambda: getattr(1))
show(lambda: getattr(1, "a", 2, 3))
show(lambda: list(enumerate("a", start=1)))
show(lambda: enumerate("a", begin=1))
show(lambda: enumerate("a", 1, start=1))
show(lambda: enumerate(start=1))
show(lambda: sorted(key=len))
show(lambda: sorted([], len))
print(len.__name__, [].append.__name__, hasattr(len, "missing"))

print("attributes of functions")
plain.note = 1
plain.__name__ = "renamed"
print(plain.note, plain.__name__, plain.__doc__, plain.__module__, plain.__globals__ is globals())
del plain.note
show(lambda: plain.note)
show(delattr, plain, "note")
show(setattr, plain, "__globals__", {})
print(repr(defaults).startswith("<function defaults at 0x"), (lambda: 0).__name__)
print(type(plain)((lambda: value).__code__, {"value": 7})())
show(type(plain), (lambda a: lambda: a)(1).__code__, {})
show(type(plain), 1, {})

print("bound methods")
holder = Holder()
anything.note = "seen"
print(holder.method.__self__, holder.method.__func__ is anything, holder.method.note)
print(holder.method == holder.method, holder.method != Holder().method, holder.method == 1)
print(len({holder.method, holder.method}), type(holder.method)(plain, 1)(2))
show(lambda: holder.method < holder.method)
