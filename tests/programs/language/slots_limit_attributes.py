# dialect: python
from checks import show, show_error


class Point:
    __slots__ = ("x", "y", "__hidden")

    def __init__(self, x):
        self.x = x
        self.__hidden = -x


class Deeper(Point):
    __slots__ = "z"


class Open(Point):
    pass


class Pair(tuple):
    __slots__ = ()


for kind in (Point, Deeper, Open) * 40:
    point = kind(1)
    point.y = point.x + 1
    assert (point.x, point.y, point._Point__hidden) == (1, 2, -1)
    del point.y
    assert not hasattr(point, "y")
show_error(setattr, Point(1), "other", 1)
show_error(getattr, Deeper(1), "z")
show(setattr, Pair(), "other", 1)
point = Open(1)
point.other = 2
print(vars(point), hasattr(Point(1), "__dict__"), Point.x, Point.x.__get__(point))
show(Point.x.__get__, 1)
show(type, "C", (Point, type("D", (), {"__slots__": ["a"]})), {})
show(type, "C", (), {"__slots__": ["a"], "a": 1})
show(type, "C", (), {"__slots__": ["not a name"]})
