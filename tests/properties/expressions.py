# Random expressions whose variables change as they are evaluated: a test of the translation to
# registers, of fused instructions, and of floats that pass from one operator to the next.
from seeded import below, pick, seed

seed(99)
CONSTANTS = ["0", "1", "2", "-3", "0.0", "0.5", "-2.5", "1e70", "1e-70", "4611686018427387903"]
VALUES = [0, 1, -7, 1 << 53, (1 << 62) - 1, 1 << 70, True, 0.0, -0.0, 0.1, 3.0, 1e300, 1e-300]
VALUES += [float("inf"), float("nan")]


class Symbol:
    """Records the order of its operands."""

    def __init__(self, text):
        self.text = text

    def __repr__(self):
        return self.text


for name, sign in (("add", "+"), ("sub", "-"), ("mul", "*"), ("truediv", "/")):
    setattr(Symbol, "__%s__" % name, lambda a, b, sign=sign: Symbol("(%r%s%r)" % (a, sign, b)))
    setattr(Symbol, "__r%s__" % name, lambda b, a, sign=sign: Symbol("(%r%s%r)" % (a, sign, b)))
VALUES.append(Symbol("s"))

FORMS = ["(@ + @)", "(@ - @)", "(@ * @)", "(@ / @)"] * 4 + [
    "($ := @)",
    "($ := @)",
    "(-@)",
    "(not @)",
    "(@ or @)",
    "(@ and @)",
    "(@ < @ <= @)",
    "(@ if @ > @ else @)",
    "(@ if @ < @ != @ else @)",
    "(@ if not @ <= @ == @ >= @ else @)",
    "(@ if (@ < @ if @ else @ == @) else @)",
    "(@ if not @ != @ else @)",
    "(@, @)[0]",
    "[@, @][-1]",
    "first(@, @)",
]
STATEMENTS = ["$ = @", "$ += @", "$ *= @", "$ /= @", "$, $ = @, @", "$ = $ = @", "if @: $ = @"]


def first(a, b):
    return a


def expand(form, depth):
    return "".join(
        pick("abc") if mark == "$" else expression(depth) if mark == "@" else mark for mark in form
    )


def expression(depth):
    if depth == 0 or below(5) == 0:
        return pick(CONSTANTS) if below(3) == 0 else pick("abc")
    return expand(pick(FORMS), depth - 1)


SOURCE = """def f(a, b, c):
    try:
        %s
        %s
    except (ArithmeticError, TypeError) as error:
        return type(error).__name__, a, b, c
    return a, b, c
"""
for number in range(500):
    exec(SOURCE % (expand(pick(STATEMENTS), 3), expand(pick(STATEMENTS), 2)))
    for _ in range(5):
        print(number, f(pick(VALUES), pick(VALUES), pick(VALUES)))
