# dialect: python
# Syntax that MicroPython's tests refuse, calls of any length, and f-strings in full.
def note(value):
    print("evaluating", value)
    return value


def collect(*positional, **keywords):
    return len(positional), positional[-2:], len(keywords), list(keywords)[-2:]


print(collect(k=note(1), *note([2, 3]), j=4, *[5]))
print({note("key"): note("value")}, {note(k): note(v) for k, v in ["kv"]})
() = []
(), [] = (), ""
((), ((), ((),))) = [], [[], [[]]]
del ()

numbers = ", ".join(map(str, range(300)))
keywords = ", ".join(f"k{i}={i}" for i in range(300))
print(eval(f"collect({numbers}, {keywords})"))
print(eval(f"collect({numbers}, *'ab', **{{'z': 0}}, {keywords}, **{{'y': 0}})"))
print(eval(f"collect({numbers[:400]}0, *'ab')"))
print(len(eval("f'" + "{numbers[0]}" * 300 + "'")))


class Keyed:
    def keys(self):
        return "ab"

    def __getitem__(self, key):
        return key * 2


print({"a": 0, **Keyed(), "c": 1})

stack, x, width = [1, 2, 3], 12.5, 8
print(f"{stack} {stack.pop()} {stack!r:>10} {stack.pop()} {stack}")
print(f"{x:=8} {x,} {*stack, x} {x!=1} {x = :.2f} {x=!s:{'*'}^{width}} {(lambda: 1)()}")
print(f"{"a" + f"{"b":{">"}{2:{"d"}}}"}", f"{'\n'.join("ab")!r}", rf"\{x}\N{x}", f"\N{EM DASH}{x}")
print(f"{x:\x7b<6}", f"{ {1: 2}[1] }", f"{{{x}}}", "{" f"" "}", f"{
    x  # comment
    = }")

for source in (
    "f(**k, *a)", "f(k=1, a)", "() = [1]", "(1,) = [1]", "{**[(1, 2)]}", "1__0", "1_", "0_7", "1_.0",
    "1e_1", "0x_f_f", "1_0.0_1e1_0", "1.real", "a[b := 1:2]", "{b := 1: 2}", "f'}'", "f'{}'",
    "f'{ }'", "f'{x!}'", "f'{x! r}'", "f'{x!z}'", "f'{x!rr}'", "f'{x:'", "f'{x'", "f'{*x}'",
    "f'{x x}'", "f'{lambda: 1}'", "f'{x#}'", "f'{x)}'", "f'' b''", "t'' ''", "'\\N'", "'\\N{}'",
    "'\\N{NO SUCH NAME}'", "try: pass\nexcept A, B as c: pass", f"f({keywords}, k0=1)",
):  # fmt: skip
    try:
        exec(source)
        print("runs:", source)
    except (SyntaxError, TypeError, ValueError) as error:
        print(type(error).__name__, source[:24])

for declaration in b"# -*- coding: Latin-1 -*-", b"#!python\n# coding=iso-8859-1", b"\n\n# coding: latin1":
    try:
        exec(declaration + b"\nprint(ascii('caf\xe9'))")
    except SyntaxError:
        print("not UTF-8")
exec("# coding: latin-1\nprint(ascii('café'))")
