# What doc/differences.md lists, and the additions that MicroPython makes to the language.
# no reference: it pins the blend of the two
import sys


def show(source):
    names = {"sys": sys}
    try:
        exec(source, names)
        print(names["result"])
    except Exception as error:
        print(type(error).__name__)


show("def f():\n local\n local = 1\nf()")
show("def f(): f()\nf()")
show("class C: __private = 1\nresult = C.__private")
show("result = []\n{result.append('key'): result.append('value')}")
show("async def f(): pass\nresult = type(f())")
show("class C: __slots__ = ()\nc = C()\nc.a = result = 'no slots'")
show("class C: pass\nresult = C, repr(C()).startswith('<C object at ')")
show("class E(Exception):\n def __init__(self): raise self\nE()")
show("result = repr(KeyError('a')), str(KeyError('a')), str(OSError(2)), type(OSError(2))")
show("result = TypeError(1).value")
show("sys.added = 1")
show("result = [len, [].append, super(int, 1), int.__add__]")
show("result = repr(n for n in ()).startswith(\"<generator object '<genexpr>' at \")")
show("type('Wide', tuple(type('B', (), {}) for _ in range(256)), {})")


def waiting():
    try:
        yield "first"
    except KeyError:
        yield "interrupted"


generator = waiting()
print(next(generator), generator.pend_throw(OSError), generator.pend_throw(KeyError), next(generator))
show("def f(): yield g.pend_throw(None)\ng = f()\nnext(g)")
show("@micropython.native\ndef f(a): return a\nresult = type(lambda: 0).__call__(f, 1)")
show("class C: pass\nc = C()\nc.__enter__ = c.__exit__ = lambda *_: 'own'\nwith c as result: pass")
show("result = bytes(1 << 50)")
