# no reference: register code is libmpy's own
# no native
import sys


class Point:
    def __init__(self):
        self.x = 1


def total(points):
    result = 0
    for point in points:
        result += abs(point.x) * 2
    return result


print(sys._disassemble(total))
total([Point()])
print(sys._disassemble(total))
