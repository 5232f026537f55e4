"""Helpers for test programs. They run on libmpy in both dialects, on CPython and on MicroPython."""


def kind_of(error):
    """The name of an exception's type, or of its base where the dialects have other subclasses."""
    is_the_programs_own = getattr(type(error), "__module__", None) == "__main__"
    for kind in (UnicodeError, OSError, ValueError, NameError, ImportError):
        if isinstance(error, kind) and not is_the_programs_own:
            return kind.__name__
    return type(error).__name__


def attempt(function, *args, **keywords):
    """What a call returns, or the kind of exception that it raises."""
    try:
        return function(*args, **keywords)
    except Exception as error:
        return kind_of(error)


def outcome(function, *args, **keywords):
    """The ascii() of what a call returns, or the kind of exception that it raises."""
    return attempt(lambda: ascii(function(*args, **keywords)))


def show(function, *args, **keywords):
    """Prints the repr() of what a call returns, or the kind of exception that it raises."""
    print(attempt(lambda: repr(function(*args, **keywords))))


def show_each(*actions):
    """Prints the outcome of calling each action."""
    for action in actions:
        print(outcome(action))


def show_error(function, *args, **keywords):
    """Prints the exact type and the message of the exception that a call must raise."""
    error = raises(BaseException, function, *args, **keywords)
    print(type(error).__name__ + ":", error)


def show_in_full(function, *args, **keywords):
    """Prints the repr of the result, or the exact type and the message of the exception."""
    try:
        print(repr(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__ + ":", error)


def evaluator(names):
    """A function that prints each expression that it is given, with its value among `names`."""

    def evaluate(*sources):
        for source in sources:
            try:
                print(source, "=", repr(eval(source, names)))
            except Exception as error:
                print(source, "raises", kind_of(error))

    return evaluate


def raises(kind, function, *args, **keywords):
    """The exception of type `kind` that a call must raise."""
    try:
        function(*args, **keywords)
    except kind as error:
        return error
    raise AssertionError("no " + kind.__name__)
