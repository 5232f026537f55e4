# dialect: python
def describe(error, *names):
    print(repr(error), "|", error, "|", [getattr(error, name) for name in names])


for arguments in [(), (2,), (2, "gone"), (13, "no", "a"), (17, "there", "a", None, "b"), ("x", "y")]:
    describe(OSError(*arguments), "args", "errno", "strerror", "filename", "filename2")
describe(KeyError("a"))
describe(KeyError("a", "b"))
describe(StopIteration(1, 2), "value")
describe(SystemExit(1, 2), "code")
describe(ImportError("text", name="a", path="b"), "msg", "name", "path")
describe(AttributeError("text", name="a", obj=1), "name", "obj")
describe(NameError("text"), "name")
describe(SyntaxError("bad", ("dir/a.py", 3, 4, "x y")), "msg", "filename", "lineno", "text")
describe(UnicodeDecodeError("ascii", b"a\xe9", 1, 2, "why"), "encoding", "start", "reason")
describe(UnicodeEncodeError("ascii", "a\u20ac\u20ac", 1, 2, "why"), "object", "end")
describe(UnicodeEncodeError("ascii", "a\u20ac\u20ac", 1, 3, "why"))
print(hasattr(ValueError(1), "value"), IOError is OSError)
for kind in (BrokenPipeError, TabError, RecursionError, UserWarning, ModuleNotFoundError):
    print([ancestor.__name__ for ancestor in kind.__mro__])
