# dialect: python
# What each except* clause gets, and what the statement raises afterwards.
import sys


def sample():
    inner = ExceptionGroup("inner", [TypeError(2), ValueError(3)])
    return ExceptionGroup("outer", [ValueError(1), inner, OSError(4)])


def run(error, on_value, on_type):
    try:
        try:
            if error:
                raise error
        except* ValueError as values:
            print(" values", repr(values), sys.exception() is values, values.__context__)
            on_value(values)
        except* TypeError, KeyError:
            print(" types", repr(sys.exception()))
            on_type(None)
        else:
            print(" else")
        finally:
            print(" finally")
    except BaseException as left:
        print("left", repr(left), repr(left.__context__))
    else:
        print("handled", sys.exception())


def ignore(group):
    pass


def fail(group):
    raise RuntimeError("new")


for error in None, ValueError(1), OSError(2), ExceptionGroup("all", [ValueError(), KeyError()]):
    run(error, ignore, ignore)
run(sample(), ignore, ignore)
run(sample(), fail, ignore)
run(sample(), fail, fail)
run(ValueError(1), fail, ignore)

for error in sample(), ValueError(1):
    try:
        try:
            raise error
        except* ValueError:
            raise
        except* TypeError:
            pass
    except ExceptionGroup as left:
        print("again", repr(left))

try:
    try:
        raise sample()
    except* ValueError as values:
        raise values
except ExceptionGroup as left:
    print("explicit", repr(left), "values" in globals())


def nested():
    try:
        raise sample()
    except* ValueError as values:
        for member in values.exceptions:
            match member:
                case ExceptionGroup(exceptions=[first]):
                    yield first
                    break
            try:
                raise member
            except* ValueError as again:
                yield again
    except* Exception as others:
        yield others


print(*map(repr, nested()), sep="\n")

for classes in ExceptionGroup, (KeyError, BaseExceptionGroup), 1:
    try:
        try:
            raise ValueError
        except* classes:
            pass
    except TypeError as error:
        print(error, repr(error.__context__))

for clauses in (
    "except* A: return", "except* A: break", "except* A: continue", "except*: pass",
    "except* A: pass\n  except B: pass", "except A: pass\n  except* B: pass",
    "except* A: lambda: (yield)",
):  # fmt: skip
    try:
        compile(f"def f():\n for _ in ():\n  try: pass\n  {clauses}", "clauses", "exec")
        print("compiles:", clauses)
    except SyntaxError:
        pass
