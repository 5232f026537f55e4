# no reference: MicroPython lacks the subclasses, and CPython shows them
# no gcstress
import os


def unbound():
    del value


def recurse():
    recurse()


def missing_module():
    import absent


def from_a_number():
    raise OSError(110)


for action, kind in [
    (unbound, UnboundLocalError),
    (recurse, RecursionError),
    (missing_module, ModuleNotFoundError),
    (lambda: os.stat("absent"), FileNotFoundError),
    (from_a_number, TimeoutError),
]:
    try:
        action()
    except kind as error:
        print(type(error).__name__, error.__class__.__name__, repr(error).split("(")[0])
        print(isinstance(error, kind), isinstance(error, PermissionError))
print(repr(FileNotFoundError(2)))
