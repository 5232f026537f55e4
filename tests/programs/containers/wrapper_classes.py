# ChainMap, the User classes and the weak containers.
import gc
import weakref
from collections import ChainMap, UserDict, UserList, UserString, defaultdict

from checks import evaluator

each = evaluator(globals())


class Folded(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.lower(), value)

    def __missing__(self, key):
        return "no " + key


class Stack(UserList):
    pass


class Word(UserString):
    pass


def typed(value):
    return type(value).__name__, value


scope = ChainMap({"a": 1}, {"b": 2, "a": 0}).new_child(c=3)
each(
    "scope, list(scope.items()), len(scope), scope.parents, scope.get('z'), 'b' in scope",
    "scope.__delitem__('a')",
    "scope | {'b': 9}, {'z': 0, 'a': 7} | scope, scope.pop('a', None), scope.popitem()",
    "ChainMap({}, defaultdict(int))['new'], ChainMap.fromkeys('a'), bool(ChainMap({}, {}))",
    "Folded({'A': 1}, B=2), Folded()['x'], Folded().get('x'), typed(Folded(A=1) | {'C': 3})",
    "typed(Folded(A=1).copy()), Folded.fromkeys('Q', 0) == {'q': 0}",
    "typed(Stack('abc')[1:]), typed([0] + Stack([1]) * 2), Stack([1]) < [2], Stack('ab').pop()",
    "hash(Stack())",
    "typed(Word(' ab ').strip().upper()), Word('a,b').split(','), Word('abc').find(Word('c'))",
    "typed('<' + Word(12) * 2), int(Word(12)), Word('a') == 'a', {'a': 1}[Word('a')]",
)


class Thing:
    def method(self):
        return "called"


kept = [Thing() for _ in range(3)]
members = weakref.WeakSet(kept)
by_key = weakref.WeakKeyDictionary(zip(kept, range(3)))
by_value = weakref.WeakValueDictionary(enumerate(kept))
methods = [weakref.WeakMethod(kept[0].method)]


def add_passing(number):
    thing = Thing()
    members.add(thing)
    by_key[thing] = by_value[number] = Thing() if number % 2 else thing
    by_key[thing] = number
    methods.append(weakref.WeakMethod(thing.method))


for number in range(3, 43):
    add_passing(number)
gc.collect()
# A stale word on a stack may keep a few alive.
print([3 <= len(container) <= 7 for container in (members, by_key, by_value)])
print(methods[0]()(), sum(method() is None for method in methods) >= 36)
each(
    "[by_key[thing] for thing in kept], by_value[1] is kept[1], 1 in members, 1 in by_key",
    "members >= weakref.WeakSet(kept), len(members & kept[:2]), by_value.get(99, 'gone')",
    "by_value.setdefault('new', kept[0]) is by_value.pop('new'), set(kept) <= set(by_key.copy())",
    "by_value[99]",
    "members.add(1)",
)
