# set, frozenset and their subclasses.
from checks import show

for kind in (set, frozenset):
    numbers = kind([3, 1, 2, 1.0, True])
    print(numbers, kind(), len(numbers), 2.0 in numbers, "2" in numbers, kind(numbers) == numbers)
    print(numbers | {4}, numbers & {1, 9}, numbers - {1}, numbers ^ {1, 4}, numbers.copy())
    print(numbers.union(), numbers.union([4], [5]), numbers.intersection([1, 2, 2], [2]))
    print(numbers.difference([1], [2]), numbers.symmetric_difference([4, 4, 3]))
    print(numbers.isdisjoint([0]), numbers.isdisjoint([1]), numbers.issubset(range(4)))
    print(numbers.issuperset([1, 7]), numbers > {1}, numbers <= {1}, numbers != {1, 2, 4}, numbers == 1)
    show(lambda: numbers | [1])
    show(lambda: numbers + numbers)
    show(lambda: [] in numbers)
    show(kind, [[]])
    show(kind.copy, [])
    show(lambda: hasattr(numbers, "add"))
    alias = numbers
    numbers |= {7}
    print(alias is numbers)

    class Child(kind):
        pass

    print(Child(), Child([1]), Child([1]) | {2}, Child([1]) == {1})

nested = {frozenset([1, 2]), frozenset()}
print({2, 1} in nested, set() in nested, {1} in nested, frozenset([2.0, 1]) in nested)
nested.remove({1, 2})
print(nested)
show(nested.add, {1})
show(nested.remove, 5)
show(set.add, frozenset(), 1)

numbers = {1, 2, 3}
numbers &= numbers
numbers |= numbers
numbers.update([4], [5])
numbers.intersection_update(range(2, 9), range(6))
numbers.difference_update([2], [9])
numbers.symmetric_difference_update([3, 6])
numbers.discard(0)
print(numbers)
numbers ^= numbers
show(numbers.pop)

numbers = set(range(2000))
print(sum(numbers.pop() for _ in range(2000)), numbers)
numbers.__init__("a")
iterator = iter(numbers)
print(list(iterator), next(iterator, "ended"))
iterator = iter(numbers)
show(lambda: [numbers.add(item * 2) for item in numbers])
show(next, iterator)
numbers.clear()
print(numbers)
