import copy
import copyreg

from checks import show


class Node:
    def __init__(self, name):
        print("init")
        self.name, self.links = name, [self]


class Row(list):
    pass


class Metres(float):
    pass


class Cached:
    def __getstate__(self):
        return "small"

    def __setstate__(self, state):
        self.restored = state


node = Node("a")
shallow, deep = copy.copy(node), copy.deepcopy(node)
print(shallow.links is node.links, deep.links[0] is deep, deep is node, deep.name)
row = Row([[1]])
row.tag = {"k": row[0]}
twin = copy.deepcopy(row)
print(type(twin).__name__, twin, twin[0] is row[0], twin.tag["k"] is twin[0])
print(type(copy.copy(Metres(2.5))).__name__, copy.deepcopy([Metres(2.5), {1}, bytearray(b"x")]))
print(copy.copy(Cached()).restored)
constant = (1, ("a", None))
print(copy.deepcopy(constant) is constant)
show(copy.copy, (n for n in ()))
copyreg.pickle(Node, lambda node: (str, (node.name,)))
print(copy.copy(node))
