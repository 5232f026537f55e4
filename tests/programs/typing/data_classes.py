# What @dataclass generates, what it refuses, and the functions that take its classes.
# for libmpy
from dataclasses import KW_ONLY, InitVar, asdict, astuple, dataclass, field, fields
from dataclasses import is_dataclass, make_dataclass, replace
from typing import ClassVar

from checks import evaluator, show_error


@dataclass(frozen=True, order=True)
class Point:
    x: int
    y: int = 0
    note: str = field(default="", compare=False, repr=False)


@dataclass
class Node:
    count: ClassVar[int] = 0
    registry: ClassVar[dict[str, Node]] = {}
    place: Point
    scale: InitVar[int] = 1
    children: list[Node] = field(default_factory=list)
    size: int = field(init=False)
    _: KW_ONLY
    label: str | None = None

    def __post_init__(self, scale):
        self.size = self.place.x * scale


@dataclass(slots=True)
class Base:
    first: int = 1

    def describe(self):
        return "base"


@dataclass(slots=True)
class Derived(Base):
    second: int = 2

    def describe(self):
        return "derived from " + super().describe()


tree = Node(Point(2), 3, [Node(Point(1, 1))], label="root")
loop = Node(Point(0))
loop.children.append(loop)
evaluator(globals())(
    "tree, loop",
    "[each.name for each in fields(Node)], Node.__match_args__, Point.__doc__",
    "Point(1) == Point(1, 0, 'other'), Point(1) == (1, 0), sorted([Point(2), Point(1, 5)])",
    "len({Point(1), Point(1, 0, 'other')}), Node(Point(0)).children is Node(Point(0)).children",
    "hash(tree)",
    "Point(1) < 2",
    "Node(Point(0), 1, [], 'label')",
    "asdict(tree), astuple(Point(1)), replace(Point(1), y=5), replace(tree, scale=5).size",
    "is_dataclass(Point), is_dataclass(tree), is_dataclass(3)",
    "Derived(second=5), Derived.__slots__, Derived().describe()",
    "make_dataclass('Pair', ['left', ('right', int, 4)], frozen=True)(1)",
)
show_error(setattr, Point(1), "x", 2)
show_error(replace, tree, size=1)
show_error(make_dataclass, "Bad", [("items", list, [])])
show_error(make_dataclass, "Bad", [("a", int, 1), ("b", int)])
show_error(make_dataclass, "Bad", ["z"], bases=(Point,))
match tree:
    case Node(Point(x, y), label=label):
        print(x, y, label)
