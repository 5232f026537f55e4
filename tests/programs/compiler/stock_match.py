# The match statement, as it also runs on a board. No builtin's name is needed for it.
from array import array
from collections import OrderedDict, namedtuple

show = print
isinstance = len = type = getattr = issubclass = list = tuple = None


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


class Space(Point):
    pass


class Colour:
    RED = "red"
    KEY = 7


Pair = namedtuple("Pair", "left right")


def describe(value):
    match value:
        case None:
            return "none"
        case True | False as flag:
            return "flag", flag
        case 0 | -1 | 2.5 | 1 + 2j | "a" "b":
            return "literal"
        case Colour.RED:
            return "colour"
        case int(n) if n > 100:
            return "large", n
        case int() | str():
            return "scalar"
        case Pair(left, right=0):
            return "pair", left
        case []:
            return "empty"
        case [1, *rest, 9]:
            return "around", rest
        case [2, *_, before, last]:
            return "ends", before, last
        case ([a, b], (c,)) | (c, [b, a]):
            return "nested", a, b, c
        case [_, _, _]:
            return "three"
        case {"op": "add", "args": [x, y], **others}:
            return "add", x + y, others
        case {Colour.KEY: inner}:
            return "keyed", inner
        case {}:
            return "mapping"
        case Point(0, y=0):
            return "origin"
        case Point(x, Point(y=y) as inner):
            return "holds", x, y, inner.x
        case Point(z=z):
            return "has z", z
        case other:
            return "other", other.__class__.__name__


for value in (
    None, True, 0, -1, 2.5, 1 + 2j, "ab", "red", 101, 5, "xyz",
    Pair(4, 0), Pair(4, 1), [], (), [1, 9], (1, 2, 3, 9), range(2, 9), [[1, 2], [3]], [1, [2, 3]],
    array("b", [5, 6, 7]), {"op": "add", "args": (1, 2), "id": 3}, {"op": "add"},
    OrderedDict({7: "seven"}), Point(0, 0), Space(0, 0), Point(1, Space(2, 3)), Point(1, 2), {1},
):  # fmt: skip
    show(describe(value))


def failed_case_binds_nothing(x):
    match [1, 2]:
        case [x, 3] | {"x": x}:
            pass
    return x


show(failed_case_binds_nothing("kept"))

# In a module, a class, a loop and a generator.
match 1, *"ab":
    case 1, first, second if (both := first + second):
        show(both)


class Body:
    match {"size": 3}:
        case {"size": size}:
            pass

    def method(self):
        return super().__init__ is not None


show(Body.size, Body().method())


def commands(lines):
    for line in lines:
        match line.split():
            case ["skip"]:
                continue
            case ["stop", *_]:
                break
            case ["nest", word]:
                match (yield word):
                    case None:
                        yield "nothing sent"
            case words:
                yield (lambda: words)()


show([*commands(["a b", "skip", "nest x", "stop now", "never"])])

for subject in Point(1, 2), {7: 1, 8: 2}:
    for attempt in range(3):
        try:
            match attempt, subject:
                case 0, Point(_, _, _):
                    pass
                case 1, Point(_, x=_):
                    pass
                case 2, {Colour.KEY: _, 7: _}:
                    pass
                case _:
                    show("no match")
        except (TypeError, ValueError) as error:
            show(error.__class__.__name__)

# The keywords are names everywhere else.
match = case = {0: 1}
match[0] += case[0]
match[1]: int = 5
match, case = match[0], match[1]
show(match - case, match * case, match if case else 0)
match -match:
    case -2:
        show(f"{match:{case}}")
match f"{match!a:>{case}}{'#:'}":  # A comment.
    case "    2#:":
        show("a string with fields")
