# dialect: python
# Random groups through random except* clauses, which handle, raise again or raise anew.
from seeded import below, pick, seed

seed(654)
KINDS = ["KeyError", "IndexError", "OSError", "TypeError", "SystemExit"]


def error(depth):
    if depth == 0 or below(3) == 0:
        return f"{pick(KINDS)}({below(100) + 1000})"
    members = ", ".join(error(depth - 1) for _ in range(1 + below(3)))
    return f"BaseExceptionGroup('g{below(100)}', [{members}])"


def statement(depth):
    lines = ["try:", " raise " + error(2)]
    for _ in range(1 + below(3)):
        classes = pick([*KINDS, "LookupError", "Exception", "(OSError, TypeError)"])
        lines += [f"except* {classes} as e:", " print(describe(e))"]
        ending = pick([["pass"], ["raise"], ["raise e"], ["raise " + error(1)], None])
        lines += [" " + line for line in ending or (statement(depth - 1) if depth else ["pass"])]
    return lines


def describe(raised):
    if not isinstance(raised, BaseExceptionGroup):
        return repr(raised)
    return type(raised).__name__, raised.message, [describe(each) for each in raised.exceptions]


for _ in range(400):
    try:
        exec("\n".join(statement(1)))
        print("handled")
    except BaseException as left:
        print("left", describe(left), describe(left.__context__))
