# An instruction that has specialised itself still does the right thing when it meets something else.
import builtins
import math

from checks import attempt


def show(site, cases):
    print(site.__name__, [attempt(site, *case) for case in cases for _ in range(2)][::2])
    print(site.__name__, [attempt(site, *case) for case in reversed(cases)])


class Sized(list):
    def __len__(self):
        return 7

    def append(self, item):
        return "own append"


def length(value):
    return len(value)


values = ([1], "é2", "ab" * 40, (1, 2, 3), {1: 2}, {1, 2}, b"abcd", Sized(), 5, None, range(9))
show(length, [(value,) for value in values])
original, builtins.len = len, lambda value: "replaced"
print(length([1]))
builtins.len = original
print(length([1]))


def call(function, value):
    return function(value)


show(call, [(f, v) for f in (len, abs, math.sqrt, str, length, divmod) for v in ([4], 4)])


def call_method(owner, first):
    return owner.append(first)


def call_with_two(owner, first, second):
    return owner.get(first, second)


class Holder:
    def __init__(self, function):
        self.append = self.get = function


target = []
show(call_method, [(o, 1) for o in (target, Sized(), bytearray(), list, Holder(target.append))])
show(call_method, [(Holder(f), -1) for f in (abs, list.append, len, None)])
show(call_with_two, [({1: 2}, 1, 3), (dict, {1: 2}, 1), (Holder(dict.get), {}, 1), ({}, 1, 3)])
holder = Holder(abs)
print(target, call_method(holder, -2), call_method(holder, -2))
Holder.append = property(lambda self: str)
print(repr(call_method(holder, -2)))


def field(record):
    return record["name"]


shrunk = {"a": 1, "b": 2, "name": 3}
records = [{"name": 1}, {"a": 0, "name": 2}, {"a": 0}, {}, shrunk, {"na" + "me"[:]: 4}, [1], "name"]
show(field, [(record,) for record in records])
print(field(shrunk), field(shrunk), shrunk.pop("name"), attempt(field, shrunk))


class Account:
    def __init__(self, opening=5, bonus=6):
        self.log = [opening, bonus]

    def note(self, entry, times=1):
        self.log += [entry] * times
        return self.log

    def __setitem__(self, key, value):
        self.log.append((key, 1 // value))
        return "ignored"

    def __delitem__(self, key):
        self.log.append("no " + key)

    balance = property(None, lambda self, value: self.note(1 // value), lambda self: self.note("gone"))


def store(account, value):
    account.balance = value
    account["key"] = value
    del account.balance, account["key"]
    return value, account.log[2:]


show(store, [(Account(), 1), (Account(), 0), (Holder, 1)])
Account.balance = property(None, lambda self, value, extra="new": self.note(extra), lambda self: 0)
print(store(Account(), 1))
Account.__setattr__ = lambda self, name, value: object.__setattr__(self, "log", [0, 0, name])
print(store(Account(), 1))
del Account.__setattr__


def by_position(function, count):
    if count == 0:
        return function()
    return function(1) if count == 1 else function(1, 2) if count == 2 else function(1, 2, 3)


def variadic(first, *rest, **keywords):
    return first, rest, keywords


class Spread:
    def everything(*arguments):
        return arguments[1:]

    def __call__(self, first, second="second"):
        return first, second


for function in (lambda a=7, b=8: (a, b), Account().note, variadic, Spread().everything, Spread()):
    show(by_position, [(function, count) for count in range(4)])
print([attempt(lambda: by_position(Account, count).log) for count in (0, 0, 1, 2, 3)])


def pass_on(arguments, keywords):
    return variadic(*arguments, **keywords)


gapped = {"a": 1, "b": 2, "c": 3}
del gapped["b"]
many = {"k%d" % i: i for i in range(20)}
mappings = ({}, {"first": 1}, {"made" + str(1): 2}, {1: 2}, gapped, many, None)
show(pass_on, [(arguments, keywords) for arguments in ((), (1, 2), [3]) for keywords in mappings])


class Number:
    def __add__(self, other):
        return "added" if other == 1 else 1 // other if other == 0 else NotImplemented

    def __radd__(self, other):
        return "reflected"

    def __mul__(self, other):
        return NotImplemented


class Special(Number):
    def __radd__(self, other):
        return "subclass first"


def add(left, right):
    return left + right


def add_in_place(left, right):
    left += right
    return left


def with_constants(value, _):
    return value + 1, 1 + value, attempt(lambda: value + 2), attempt(lambda: value * 2)


class Reflects(int):
    def __radd__(self, other):
        return "int subclass"


for _ in range(2):
    for site in (add, add_in_place, with_constants):
        show(site, [(Number(), right) for right in (1, 0, 2, Number(), Special(), Reflects(3), [])])
    Number.__iadd__ = lambda self, other: "in place" if other == 1 else NotImplemented


def truth(value):
    return "yes" if value else "no"


show(truth, [(value,) for value in values + ("", (), {}, set(), 0, 0.0, Number())])
Number.__len__ = lambda self: 0
print(truth(Number()))
Number.__bool__ = lambda self: True
print(truth(Number()))


def between(low, value, high):
    inside = "in" if low <= value < high else "out"
    if not low < value <= high != low:
        inside += " not"
    while low < value < high:
        return inside, low <= value < high, low == value, value is high
    return inside, low > value, low != value, value in (low, high, "b", 2)


words = ("", "a", "ab", "b", "é", "a" + str(1))
show(between, [("a", word, "b") for word in words])
show(between, [(1, value, 3) for value in (0, 1, 2, 2.5, 3, 4, True, None)])
show(between, [(1.0, value, 3.0) for value in (0.5, 1.0, 2.0, 1e300, math.nan)])
