"""The module's own.

Second paragraph.
"""
# for libmpy


def plain():
    "One line."


def indented():
    """  First.

        Deeper.
    Margin.
    """


def closed_further_left():
    """First.

        Deeper than the quotes.
    """


def tabs():
    "a\tb\n\tc\n\t\td"


def empty():
    ""


def not_first():
    pass
    "no"


def not_text():
    b"no"


async def coroutine():
    "one " "two"


class Documented:
    """Of the class.
    More."""

    def method(self):
        "Of the method."


class Child(Documented):
    pass


print(repr(__doc__))
for function in plain, indented, closed_further_left, tabs, empty, not_first, not_text, coroutine, lambda: "no":
    print(repr(function.__doc__))
print(repr(Documented.__doc__), Child.__doc__, Child().__doc__, Documented().method.__doc__)
plain.__doc__ = 5
print(plain.__doc__, plain.__dict__)
del plain.__doc__
print(plain.__doc__)
for level in 0, 1, 2:
    names = {}
    exec(compile("def f():\n 'kept'\nclass C:\n 'kept'", "x", "exec", optimize=level), names)
    print(names["f"].__doc__, names["C"].__doc__)
