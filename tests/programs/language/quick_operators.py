# The interpreter's short paths at their edges. Each operator runs on two variables, with a constant
# on either side, and in place, and all must agree with the operands' own methods.
# no gcstress
from checks import outcome

NAN, INFINITY = float("nan"), float("inf")
INTEGERS = [0, 1, -1, 2, -2, 3, 7, -7, 8, 61, 62, 63, 64, True]
INTEGERS += [s * (1 << n) + d for n in (31, 32, 53, 62) for s in (1, -1) for d in (-1, 0, 1)]
FLOATS = [0.0, -0.0, 1.5, -2.0, 2.0**53, 1e-77, 1e77, 1e308, 5e-324, INFINITY, NAN]
NUMBERS = INTEGERS + FLOATS
METHODS = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod",
    "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift",
}  # fmt: skip


def digest(texts):
    total = 0
    for byte in " ".join(texts).encode():
        total = (total * 31 + byte) % 1000003
    return total


def spell(number):
    return "(%r)" % number


def define(source):
    names = {"nan": NAN, "inf": INFINITY}
    exec(source, names)
    return names["f"]


def by_methods(name, a, b):
    result = getattr(a, "__%s__" % name)(b)
    return getattr(b, "__r%s__" % name)(a) if result is NotImplemented else result


for symbol, name in METHODS.items():
    operands = INTEGERS if symbol in "& | ^ << >>" else NUMBERS
    registers = define("def f(a, b): return a %s b" % symbol)
    in_place = define("def f(a, b):\n a %s= b\n return a" % symbol)
    results = []
    for b in operands:
        if symbol == "<<" and b > 64:
            continue
        right = define("def f(a): return a %s %s" % (symbol, spell(b)))
        for a in operands:
            results.append(outcome(by_methods, name, a, b))
            got = outcome(registers, a, b), outcome(in_place, a, b), outcome(right, a)
            assert got == (results[-1],) * 3, (a, symbol, b, got)
        left = define("def f(a): return %s %s a" % (spell(b), symbol))
        for a in (0, 1, -1, 62):
            assert outcome(left, a) == outcome(registers, b, a), (b, symbol, a)
    print(symbol, digest(results))

JUMPS = """def f(a, b):
    results = [a OP RIGHT, False, True, False]
    if a OP RIGHT:
        results[1] = True
    if not a OP RIGHT:
        results[2] = False
    while a OP RIGHT:
        results[3] = True
        break
    return results
"""
for symbol in ("<", "<=", ">", ">=", "==", "!="):
    registers = define(JUMPS.replace("OP", symbol).replace("RIGHT", "b"))
    results = []
    for b in NUMBERS:
        constant = define(JUMPS.replace("OP", symbol).replace("RIGHT", spell(b)))
        for a in NUMBERS:
            got = registers(a, b) + constant(a, None)
            assert got == got[:1] * 8, (a, symbol, b, got)
            results.append(str(got[0]))
    print(symbol, digest(results), registers(NAN, NAN), registers("a", "".join(["a", ""])))
    print(registers({1}, {2}), outcome(registers, None, 1))

for unary in (lambda a: -a, lambda a: +a, lambda a: not a, lambda a: 1 if a else 0):
    print(digest([outcome(unary, a) for a in NUMBERS + [False, None, "", "a", [], [0], (), ...]]))
print(digest([outcome(lambda a: ~a, a) for a in NUMBERS if a is not True]))


def count(start, stop):
    seen = []
    for n in range(start, stop):
        seen.append(n - start)
    for n in range(start, stop, 2):
        seen.append(n - start)
    for n in range(stop, start, -2):
        seen.append(n - start)
    return seen


for edge in (0, 1 << 62, -(1 << 62)):
    print(count(edge - 2, edge + 2), count(edge - 3, edge - 1), count(edge, edge))


def store(container, index, value):
    container[index] = value
    return container


INDICES = (0, 2, 3, -1, -3, -4, True, (1 << 62) - 1, -(1 << 62), 1.0, None)
for container in ([1, 2, 3], (1, 2, 3), "abc", "aéc", b"ab\xff", bytearray(b"ab\xff"), {0: 1}):
    results = [outcome(lambda index: container[index], index) for index in INDICES]
    assert results == [outcome(define("def f(c): return c[%r]" % i), container) for i in INDICES]
    print(results)
    print([outcome(store, container, index, 9) for index in INDICES])
print([outcome(store, bytearray(1), 0, value) for value in (0, 255, True, "a")])
