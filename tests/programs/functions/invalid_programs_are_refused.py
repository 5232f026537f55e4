# dialect: python
for source in [
    "f(a=1, b=2, a=3)",
    "f(x for x in y, 1)",
    "f((k)=1)",
    "f(None=1)",
    "class C(x for x in y): pass",
    "def f(*): pass",
    "def f(*, **k): pass",
    "def f(a, a): pass",
    "def f(): await x",
    "def f():\n yield\n async with x: pass",
    "def f(): [x async for x in y]",
    "async def f(): yield from x",
    "async def f():\n return 1\n if 0: yield",
    "def f(): [(yield) for x in y]",
    "if 0: return",
    "f() = 1",
    "del 1",
    "(*a), b = c",
    "a, b: int",
    "f(): int",
    "def f():\n x: (yield)",
    "def f():\n global x\n x: int",
    "def f(x): global x",
    "def f():\n global x\n x = 1\n global x",
    "def f():\n x\n global x",
    "def f():\n x = 1\n def g():\n  global x\n  nonlocal x",
    "nonlocal x",
    "[i := 0 for i in x]",
    "[i for i in (j := x)]",
    "[0 for i in x if (j := 1) for j in y]",
    "class C: [j := 0 for i in x]",
    "(a.b := 1)",
    "from a import b,",
    "x = 1\nfrom __future__ import annotations",
    "from __future__ import teleporting",
    "if x:\n\ta\n        b",
    "b'é'",
    "'text'\nfrom __future__ import division, annotations\nif x:\n\ta\n\tif y:\n\t    b\n\tc",
    "def f():\n    \\\n  a\n    b",
    "def f(): (await x for x in y)",
]:
    try:
        compile(source, "test", "exec")
        print("accepted")
    except SyntaxError as error:
        print(type(error).__name__, error.msg.split(" here. Maybe")[0])
try:
    compile("if x:\npass", "test", "exec")
except IndentationError as error:
    print(error.lineno)
