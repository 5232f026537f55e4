# eval, exec and compile, and the name spaces that they use.
from checks import show

value = "global"
print(eval("value"), eval("value", {"value": 1}), eval("value", {"value": 1}, {"value": 2}))
print(eval("value", None, {}), eval(b"1 + 1"), eval(bytearray(b"3")), eval("  4\n"), exec("pass"))
outer, inner = {}, {}
exec("a = 1\nglobal b\nb = 2\ndef f(): return b\nc = f()\ndel a", outer, inner)
print(sorted(inner), outer["b"], inner["c"])
exec("made = value * 2")
print(made, locals() is globals(), "made" in dir(), eval("dir()", {}, {"b": 1, "a": 2}))
show(exec, "def f(): return a\na = 1\nf()", {}, {})
show(exec, "del missing", {})
show(exec, "class Homeless: pass", {})
show(eval, "missing")
show(eval, "a = 1")
show(exec, "if")
show(exec, "if 1:\n  a\n b")
show(eval, 5)
show(eval, "1", [])
show(compile, "1", "name", "other")
try:
    compile("a = 1\nb = = 2\n", "broken.py", "exec")
except SyntaxError as error:
    print(error.filename, error.lineno)

print("one code object in many name spaces")
code = compile("[len(text) for _ in (1, 2)] + [len(text)]", "name", "eval")
for names in ({"text": "a"}, {"text": "abc", "len": str.upper}, {"text": "ab"}, {}):
    show(eval, code, names)
code = compile("len", "name", "eval")
for names in (globals(), {"len": 1}, globals(), {"len": 2}):
    print(eval(code, globals(), names) is len)
code = compile("total = total + 1", "name", "exec")
spaces = [{"total": 0}, {"total": 10}]
for names in spaces * 3:
    exec(code, names)
print([names["total"] for names in spaces])
exec(compile("6 * 7", "name", "single"))
exec(compile("None", "name", "single"))
show(eval, (lambda a: lambda: a)(1).__code__)


class Body:
    value = value + " in a class"
    seen = eval("value")
    names = [name for name in locals() if name[0] != "_"]
    try:
        exec("raise KeyError", {}, {})
    except KeyError:
        after = "still the class"

    def method(self):
        return value


print(Body.seen, Body.names, Body.after, Body().method())

print("a function sees its own globals, not its caller's names")
library = {"value": "library"}
exec("def look(): return eval('value')", library)
print(library["look"]())


def look():
    return eval("value")


class Caller:
    value = "class"
    print(look())


print(look.__code__.co_name, code.co_filename, hasattr(code, "other"))
show(eval, (lambda a=1: a).__code__)
