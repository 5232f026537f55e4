# The built-in functions and types that work on iterables.
# dialect: python
from checks import show


class Sequence:
    def __len__(self):
        return 2

    def __getitem__(self, index):
        return "ab"[index]


print(all([]), all([1, 0]), any([]), any(iter([0, "a"])), len(Sequence()))
print(list(enumerate("ab", start=True)), list(enumerate("abc", (1 << 62) - 1)))
print(list(zip()), list(zip("ab", range(9), Sequence())), list(zip(*[iter(range(12))] * 5)))
for function in (zip, lambda *iterables, strict: map(max, *iterables, strict=strict)):
    for second in ("c", "cd", "cde"):
        show(list, function("ab", second, strict=True))
print(list(map(max, *["ab", "ca"] * 3)), list(map(next, [iter("a"), iter(""), iter("b")])))
print(list(filter(None, [0, 1, "", "a"])), list(filter(next, [iter([0]), iter([]), iter([1])])))
print(list(reversed(Sequence())), list(reversed((1, 2))), list(reversed("aé")))
print(list(iter([0, 1, 2, 3].pop, 1)), list(iter(iter("ab").__next__, None)))
print(next(iter("a")), next(iter(""), "default"))
for function, args in (
    (enumerate, ("a", "b")),
    (zip, (1,)),
    (map, (len,)),
    (reversed, ({1},)),
    (iter, (1, 2)),
    (next, (iter(""),)),
    (sorted, ([], None)),
    (sum, (["a"], "")),
    (sum, (["a"],)),
    (min, ([],)),
    (max, (1, "a")),
):
    show(function, *args)

items = [1, 2, 3]
backwards = reversed(items)
del items[1:]
print(list(backwards))


class Numbered(enumerate):
    pass


print(list(Numbered("ab")), isinstance(Numbered(""), enumerate))

for best in (min, max):
    print(best(2, 1, 3), best(1, 1.0), best([2, -1, 3]), best([2, 2.5, 1]), best(0.5, 1.5), best("bca"))
    print(best([(1, "b"), (1, "a"), (1,)]), best(-2, 1, 2, key=abs), best([], default=None))
    show(best, 1, 2, default=0)
    show(best, [1], other=0)

print(sum([]), sum([1, True], 5), sum([(1 << 62) - 1] * 9), sum([[1], [2]], start=[]))
print(sum([0.1] * 10), sum([1, 1e100, 1, -1e100]), sum([1, 0.5, 1 << 70]), sum([1e308] * 2), sum([], -0.0))
