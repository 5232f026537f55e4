# dialect: python
# Keys that are equal but not identical are mostly compared without a call.
import heapq
from collections import namedtuple

Point = namedtuple("Point", "x y")


class Never(Point):
    __hash__ = Point.__hash__

    def __eq__(self, other):
        return False

    def __lt__(self, other):
        return self.x > other.x


def keys():
    words = ["".join(letter * size) for letter in "aé" for size in range(2, 18)]
    words += [word + "\0" for word in words]
    nested = [Point(words[0], 2**64 + len(words))]
    for _ in range(6):
        nested.append(Point((nested[-1], 1.5), words[20]))
    return [*words, *nested, tuple(words), (tuple(nested),) * 9]


table = {key: place for place, key in enumerate(keys())}
print([table[key] for key in keys()] == list(range(len(table))), set(keys()) == set(table))
print(Point(1, 2) in {(1, 2)}, Never(1, 2) in {Never(1, 2)}, (Never(1, 2),) in {(Never(1, 2),)})
# These hash alike, and differ.
print(Point(-1, 0) in {Point(-2, 0)}, ((-1,),) in {((-2,),)}, 2**122 in {2**183})
for kind in (Point, Never):
    points = [kind(x, str(x)) for x in (3, 1, 2)]
    heapq.heapify(points)
    print(points[0].x, [point.x for point in sorted(points)], max(points).x)
