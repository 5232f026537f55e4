# Special methods of classes, and the ones that built-in types show.
from checks import attempt, show

OPERATORS = {
    "add": "+", "sub": "-", "mul": "*", "matmul": "@", "truediv": "/", "floordiv": "//",
    "mod": "%", "pow": "**", "lshift": "<<", "rshift": ">>", "and": "&", "or": "|", "xor": "^",
}  # fmt: skip
COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}


def answering(*names, base=object):
    members = {"__%s__" % name: lambda self, *other, name=name: name for name in names}
    return type("Answering", (base,), members)


def refusing(*names):
    return type("Refusing", (), {"__%s__" % name: lambda *_: NotImplemented for name in names})


for name, symbol in OPERATORS.items():
    exec("def plain(a, b): return a %s b\ndef in_place(a, b): a %s= b; return a" % (symbol, symbol))
    full = answering(name, "r" + name, "i" + name)
    pairs = [
        (full(), 1),
        (1.5, full()),
        (answering(name)(), 1),
        (refusing(name, "i" + name)(), full()),
        (full(), answering("r" + name, base=full)()),
        (full(), answering(base=full)()),
        (answering("r" + name)(),) * 2,
    ]
    print([attempt(function, *pair) for pair in pairs for function in (plain, in_place)])

for name, symbol in COMPARISONS.items():
    compare = eval("lambda a, b: a %s b" % symbol)
    jump = eval("lambda a, b: 1 if a %s b else 0" % symbol)
    full, shy = answering(*COMPARISONS), refusing(*COMPARISONS)()
    pairs = [(full(), 1), (1, full()), (full(), answering(base=full)()), (shy, full()), (shy, shy)]
    pairs += [(answering("eq")(), 1), (object(), object()), (None, 1)]
    print([attempt(function, *pair) for pair in pairs for function in (compare, jump)])

unary = answering("neg", "pos", "invert", "abs", "divmod", "rdivmod", "radd", "rmul")()
print(-unary, +unary, ~unary, abs(unary), divmod(unary, 1), divmod(1, unary), not unary)
print([1] + unary, "a" + unary, (1,) * unary, [1] * unary, -refusing("neg")())
show(lambda: -answering()())
show(lambda: ~"a")

print("results that are checked")


def returning(name, value):
    return type("Returning", (), {name: lambda self, *args: value})()


for name, function, values in (
    ("__len__", len, (3, True, -1, "a", 1 << 70)),
    ("__len__", bool, (0, 2)),
    ("__bool__", bool, (True, False, 1)),
    ("__hash__", hash, (7, True, "a")),
    ("__repr__", repr, ("r", 1)),
    ("__repr__", str, ("r",)),
    ("__str__", str, ("s", None)),
    ("__contains__", lambda value: 1 in value, ([], [0])),
    ("__iter__", list, (iter("ab"), 1)),
    ("__iter__", iter, (1, [])),
):
    for value in values:
        show(function, returning(name, value))
print(hash(returning("__hash__", 1 << 70)) == hash(1 << 70))
show(hash, answering("eq")())
show(hash, [])
print([].__hash__, answering("eq").__hash__)

print("missing methods")
for value in (answering()(), 5):
    for statement in ("len(v)", "v[0]", "v[0] = 1", "del v[0]", "1 in v", "iter(v)", "next(v)"):
        show(exec, statement, {"v": value})

print("containers")


class Recorder:
    def __getitem__(self, key):
        return key

    def __setitem__(self, key, value):
        print("set", key, value)

    def __delitem__(self, key):
        print("del", key)


class Indexed:
    def __init__(self, ending):
        self.ending = ending

    def __getitem__(self, index):
        if index == 3:
            raise self.ending
        return index * 2


class Countdown:
    def __init__(self, count):
        self.count = count

    def __iter__(self):
        return self

    def __next__(self):
        if self.count == 0:
            raise StopIteration("done")
        self.count -= 1
        return self.count


recorder = Recorder()
print(recorder[1:2], recorder[::3], recorder[1, 2:], recorder[...])
recorder[1] += 1
recorder[:2] = "ab"
del recorder[1], recorder[1:]
for ending in (IndexError, StopIteration, KeyError):
    show(list, Indexed(ending))
    show(lambda: (4 in Indexed(ending), 5 in Indexed(ending)))
print([n for n in Countdown(3)], 1 in Countdown(3), next(Countdown(1)), next(Countdown(0), "end"))
for source in ([1], (1,), "aé", b"a", bytearray(1), {1: 2}, {1}, range(1), range(1 << 62, 5 + (1 << 62), 3)):
    iterator = iter(source)
    print([item for item in source], [item for item in iterator], next(iterator, "end"))
table = {1: 2}
print([[item for item in view] for view in (table.keys(), table.values(), table.items())])
show(lambda: [table.update({key + 1: 0}) for key in table])
show(lambda items: [items.add(item + 1) for item in items], {1})

print("methods of built-in types")
items = [3, 1]
print(items.__len__(), items.__contains__(1), items.__getitem__(0), items.__add__([2]))
print(items.__setitem__(0, 5), items.__delitem__(1), items.__iadd__([6]), items.__repr__())
print(items.__init__("ab"), items.__iter__().__iter__().__next__(), items.__eq__(1), list.__new__(list))
print((5).__rsub__(7), (5).__neg__(), (5).__lt__(6), (0).__bool__(), (5).__hash__(), (5).__add__(""))
print("a".__str__(), (5).__str__(), len.__call__("ab"), int.__call__("4"), object.__ne__(1, 2))
print(list.__len__ == list.__len__, list.__len__ != tuple.__len__, list.__len__.__name__)
print(len({int.__add__, int.__add__}), hasattr(5, "__len__"), hasattr([], "__sub__"))
show(iter(()).__next__)
show(list.__len__, ())
show(list.__len__)
show(list.__init__)
show(items.__getitem__)
show(lambda: list.__len__ < list.__len__)
show(len, type("Borrowing", (), {"__len__": list.__len__})())

print("subclasses of built-in types")
for base, argument in (
    (list, [1, 2]), (tuple, [1, 2]), (dict, {1: 2}), (set, [1]), (frozenset, [1]), (str, "ab"),
    (bytes, b"ab"), (bytearray, b"ab"), (int, 7), (float, 1.5), (complex, 2j),
):  # fmt: skip
    value = type("Sub", (base,), {"tag": lambda self: self.extra})(argument)
    value.extra = base.__name__
    print(value.tag(), value.__dict__, value == base(argument), bool(value), attempt(len, value))
    print(attempt(list, value), attempt(lambda: 1 in value), attempt(lambda: value[1]))
    print(attempt(hash, value) == attempt(hash, base(argument)), attempt(lambda: value + value))


class Stack(list):
    def __init__(self, *items):
        super().__init__(items)

    def __getitem__(self, key):
        return "item", super().__getitem__(key)

    def __iter__(self):
        return reversed(self.copy())

    def append(self, item):
        super().append(item * 2)


class Lazy(dict):
    def __init__(self):
        pass


stack = Stack(1, 2)
stack.append(3)
stack[0] = 0
first, *others = stack
print(stack, stack[0], stack[1:], [item for item in stack], first, others, (lambda *a: a)(*stack))
lazy = Lazy()
lazy[1] = 2
del lazy[1]
print(lazy, len(lazy), Stack.__new__(Stack))


class Unbound:
    __len__ = staticmethod(lambda: 2)
    __getitem__ = classmethod(lambda cls, key: (cls.__name__, key))


unbound = Unbound()
stack.insert(0, stack)
print(len(unbound), unbound[1], unbound == unbound, len({unbound, unbound, Unbound()}), stack)
print(id(unbound) == id(unbound) != id(stack), {n % 2 for n in range(4)}, max((1, 2), (1, 3)))
