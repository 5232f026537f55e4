# dialect: python
# A long top level is translated a section at a time on its first run, and whole on the next.
import random
import sys

SHAPES = [
    "a = (a * 31 + b + {n}) % 1009",
    "b, c = c, (a + {n}) % 17",
    "seen.append(sys._getframe().f_lineno)",
    "if a % 3 == {k}:\n    b += {n}\nelif c:\n    c -= 1",
    "for i in range({k}):\n    a += i\n    if a % 5 == 0:\n        break\nelse:\n    b += 1",
    "try:\n    c = {n} // (a % 3)\nexcept ZeroDivisionError as e:\n    seen.append(e.__traceback__.tb_lineno)\nfinally:\n    a += 1",
    "with Manager() as m:\n    a += m\n    if a % 2:\n        raise KeyError",
    "def f(x={n}):\n    return x + b\na += f()",
    "class K:\n    v = {n}\nb += K.v",
    "d = {{" + ", ".join(f"'k{i}': a + {i}" for i in range(60)) + "}}\nc = len(d) + d['k59']",
    "while b > 500:\n    b -= 97",
    "seen.append([x + {k} for x in (1, 2)][a % 2] if a else b)",
]


class Manager:
    def __enter__(self):
        return 2

    def __exit__(self, *details):
        return True


def program(seed, count):
    pick = random.Random(seed)
    return [
        pick.choice(SHAPES).format(n=pick.randrange(99), k=pick.randrange(3)) for _ in range(count)
    ]


def space():
    return {"a": 1, "b": 2, "c": 3, "seen": [], "sys": sys, "Manager": Manager}


def run(*codes):
    names = space()
    for code in codes:
        exec(code, names)
    return names["a"], names["b"], names["c"], names["seen"]


def one_by_one(statements):
    line = 0
    for statement in statements:
        yield compile("\n" * line + statement, "long", "exec")
        line += statement.count("\n") + 1


for seed in range(3):
    statements = program(seed, 120)
    code = compile("\n".join(statements), "long", "exec")
    first = run(code)
    print(first[:3], first == run(code) == run(code) == run(*one_by_one(statements)))

padding = "a += 1\n" * 300
try:
    run(padding + "seen.append(sys._getframe())\n" + padding + "a // 0\n" + padding)
except ZeroDivisionError as error:
    last = error.__traceback__.tb_next.tb_next
    print(last.tb_lineno, last.tb_frame.f_code.co_name, last.tb_frame.f_globals["a"])

names, own = space(), {}
exec("a = 0\n" + padding + "here = locals()\n" + padding + "same = here is locals()", names, own)
print(names["a"], own["a"], own["same"])

names = space()
names["code"] = compile(padding + "if b:\n    b -= 1\n    exec(code)\n" + padding, "long", "exec")
exec(names["code"], names)
print(names["a"])

lines = []


def tracer(frame, event, argument):
    lines.append(frame.f_lineno)
    return tracer


names = space() | {"tracer": tracer}
exec(
    padding
    + "sys._getframe().f_trace = tracer\nsys.settrace(tracer)\n"
    + padding
    + "sys.settrace(None)",
    names,
)
print(names["a"], lines == list(range(303, 604)))
