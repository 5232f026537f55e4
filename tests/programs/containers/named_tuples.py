# collections.namedtuple.
from collections import namedtuple

from checks import show

Point = namedtuple("Point", "x, y z", defaults=[0])
point = Point(1, z=3, y="b")
print(point, point.y, point == (1, "b", 3), Point(1, 2), Point._fields, Point._field_defaults)
print(point._asdict(), point._replace(x=None), Point._make("abc"), {point: 1}[1, "b", 3])
show(Point, 1)
show(Point, 1, 2, 3, 4)
show(Point, 1, 2, x=3)
show(Point, 1, 2, w=3)
show(Point._make, "ab")
show(point._replace, w=1)
show(setattr, point, "x", 1)
show(Point.__new__, list, 1, 2, 3)
show(namedtuple, "T", "a a")
show(namedtuple, "T", "_fields")
show(namedtuple, "T", "a", defaults=[1, 2])
print(namedtuple("Empty", [])())


class Square(namedtuple("Base", ["side", "area"])):
    def __new__(cls, side):
        return super().__new__(cls, side, side * side)


print(Square(3), Square(3).area)
