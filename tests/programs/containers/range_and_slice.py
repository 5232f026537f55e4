# range and slice as values.
from checks import show

MAX = (1 << 63) - 1
for numbers in (range(5), range(9, -9, -4), range(3, 3), range(MAX - 4, MAX, 3)):
    print(numbers, len(numbers), bool(numbers), numbers.start, numbers.stop, numbers.step)
    print(list(numbers), list(reversed(numbers)), list(numbers[::-1]), list(numbers[1::2]))
    for item in (1, 1.0, True, -7, 2, MAX - 1, 1 << 80, "1"):
        print(item in numbers, numbers.count(item), end=" ")
        show(numbers.index, item)
    show(lambda: numbers[-1])
    show(lambda: numbers[5])
    show(lambda: numbers.absent)

print(range(0) == range(4, 2), range(1, 2) == range(1, 9, 50), range(3) != range(4), range(1) == [0])
print(len({range(0, 5, 2), range(0, 6, 2), range(0, 7, 2)}))
wide = range(-MAX, MAX)
print(bool(wide), wide[0], wide[-1], 5 in wide, wide.index(5), len(range(-MAX, MAX, MAX)))
show(len, wide)
show(lambda: range(1) < range(2))
show(range)
show(range, 1.0)
show(range, 0, 1, 0)

print(slice(1), slice(1, "b"), slice(1, 2, 3).start, slice(1, 2, 3).stop, slice(1, 2, 3).step)
print(slice(1, 2) == slice(1, 2), slice(1, 2) < slice(1, 3), slice(1) == 1)
print(hash(slice(1, 2)) == hash(slice(1, 2)), slice(None, None, -1).indices(4))
show(slice(1).indices, -1)
show(lambda: slice(1).absent)
