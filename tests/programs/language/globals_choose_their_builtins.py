# `__builtins__` in the globals of exec() and eval() replaces the built-in names.
# dialect: python
import builtins

from checks import show, show_error

show_error(eval, "len('a')", {"__builtins__": {}})
show(eval, "[size(x) for x in ('a', 'bc')]", {"__builtins__": {"size": len}})
show(eval, "len('a')", {"__builtins__": builtins})
show(eval, "len('a')", {"__builtins__": None})
for source in "import math", "class C: pass", "assert 0, 'kept'":
    show_error(exec, source, {"__builtins__": {}})

names = {}
exec("def f(): return abs(-1)", names)
print(sorted(names), names["__builtins__"] is vars(builtins), __builtins__ is builtins)

code = compile("min", "<shared>", "eval")
for own in builtins, {"min": "first"}, {"min": "second"}, builtins:
    print(eval(code, {"__builtins__": own}))


def counter():
    count = 0

    def bump():
        nonlocal count
        count += 1

    exec(bump.__code__, {}, closure=bump.__closure__)
    show(exec, bump.__code__, {})
    return count


print(counter())
