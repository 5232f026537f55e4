# Raising, catching, finally and with.
from checks import show


def describe(function, *args):
    try:
        print("returned", function(*args))
    except BaseException as error:
        print(type(error).__name__, error.args if not isinstance(error, TypeError) else "")


def throw(value):
    raise value


class Coded(KeyError, ValueError):
    def __init__(self, code, *, detail=None):
        super().__init__("code", code)
        self.detail = detail


class Silent(Exception):
    def __init__(self, code):
        self.code = code

    def __str__(self):
        return "silent %d" % self.code


class Impostor(Exception):
    def __new__(cls):
        return 5


for value in (KeyError, KeyError(1, 2), Coded(3), Coded, Silent(4), SystemExit(2), Impostor, 1, int):
    describe(throw, value)
print(str(ValueError()), str(ValueError("a")), str(ValueError(1, "b")), repr(ValueError(1, "b")))
print(Silent(1), StopIteration(5).value, StopIteration().value, SystemExit(3).code, OSError(2, "").errno)
error = ValueError(1)
error.args = [2, 3]
error.note = "kept"
error.__traceback__ = None
print(error, error.note, error.__dict__, hasattr(error, "errno"), hasattr(error, "other"))
show(lambda: ValueError(a=1))


def catch(classes):
    try:
        raise Coded(1)
    except classes:
        return "caught"


for classes in (ValueError, LookupError, (OSError, KeyError), (), OSError, 1, (KeyError, int)):
    show(catch, classes)


def cause_of(cause):
    try:
        raise KeyError from cause
    except KeyError as error:
        return type(error.__cause__).__name__


for cause in (None, OSError, ValueError(1), 5):
    show(cause_of, cause)

print("raising again")


def again():
    raise


def again_after_inner():
    try:
        raise KeyError("outer")
    except KeyError:
        try:
            raise ValueError("inner")
        except ValueError:
            pass
        again()


def again_in_finally():
    try:
        raise KeyError("pending")
    finally:
        raise


def again_after_handler():
    try:
        raise KeyError
    except KeyError:
        pass
    raise


def again_in_generator():
    def resumed():
        try:
            raise KeyError("in the generator")
        except KeyError:
            yield
            raise

    generator = resumed()
    next(generator)
    show(again)
    next(generator)


show(again)
show(again_after_handler)
for function in (again_after_inner, again_in_finally, again_in_generator):
    describe(function)

print("finally")


def leave(how):
    for n in range(2):
        try:
            try:
                if how == "break":
                    break
                if how == "continue":
                    continue
                if how == "return":
                    return n
                if how == "raise":
                    raise KeyError(n)
            except ValueError:
                print("not reached")
            else:
                print("else", end=" ")
            finally:
                print("inner", end=" ")
        finally:
            print("outer", end=" ")
    return "end"


for how in ("break", "continue", "return", "raise", "fall"):
    describe(leave, how)

print("with")


class Manager:
    def __init__(self, name, result=None, failing=None):
        self.name, self.result, self.failing = name, result, failing

    def __enter__(self):
        if self.failing == "enter":
            raise OSError("enter")
        return self.name

    def __exit__(self, kind, value, traceback):
        print("exit", self.name, kind and kind.__name__, value and value.args)
        if self.failing == "exit":
            raise OSError("exit")
        return self.result


class Undecided:
    def __bool__(self):
        raise ValueError("truth")


def managed(inner, error):
    with Manager("outer") as a, inner as b:
        if error:
            raise error
        return a, b
    return "swallowed"


for options in ((), (True,), ([0],), (Undecided(),), (None, "enter"), (None, "exit")):
    for error in (None, KeyError(1)):
        describe(managed, Manager("inner", *options), error)


def failing_target():
    with Manager("target", True) as [a, b]:
        print("not reached")


def failing_assertion():
    assert 1 > 2, "message"


Manager.__exit__ = lambda self, kind, value, traceback: print(kind.__name__) or True
describe(failing_target)
describe(failing_assertion)
