# The text of tracebacks and of the core's messages, which are worded as MicroPython's are.
import sys


def report(function, *args):
    try:
        function(*args)
    except Exception as error:
        sys.print_exception(error)


def inner():
    raise KeyError("key", 2)


def through_finally():
    try:
        inner()
    finally:
        pass


def raising_again():
    try:
        inner()
    except KeyError:
        raise


def generator():
    yield inner()


def delegating():
    yield from generator()


def repeating(count):
    return repeating(count - 1) if count else 1 // count


def forgetting():
    try:
        inner()
    except KeyError as error:
        error.__traceback__ = None
        raise error


report(through_finally)
report(raising_again)
report(list, delegating())
report(sorted, [1], lambda: 0)
report(repeating, 10)
report(forgetting)
report(exec, "\nclass Body:\n    [missing for _ in 'a']")
report(compile, "\n\nf(", "unfinished.py", "exec")
report(open, "absent")
sys.print_exception(OSError(2, "detail"))
sys.print_exception(OSError(-5))
sys.print_exception(ValueError())


def keywords(a, b, *, c):
    pass


for source in (
    "keywords()",
    "keywords(b=1)",
    "keywords(1, 2)",
    "keywords(1, a=1)",
    "keywords(1, d=1)",
    "len()",
    "getattr(1)",
    "dir(1, 2)",
    "(1).missing",
    "int.missing",
    "int.added = 1",
    "1()",
    "1 + ''",
    "-''",
    "{[]: 1}",
    "a, b = [1]",
    "a, b = [1, 2, 3]",
    "import absent",
    "from sys import absent",
):
    try:
        exec(source)
    except Exception as error:
        print("%s: %s" % (type(error).__name__, error))

# no reference: MicroPython's wording, for errors that it does not all detect
