# What OrderedDict adds to dict.
from collections import OrderedDict

from checks import show

table = OrderedDict(a=1, b=2, c=3)
table.move_to_end("a")
table.move_to_end("c", last=False)
print(table, table.copy(), table | {"d": 4}, {"d": 4} | table, isinstance(table, dict))
print(table == dict(a=1, b=2, c=3), table == OrderedDict(a=1, b=2, c=3), table == table.copy())
print(table.popitem(last=False), table.popitem())
table.move_to_end("b")
table[1:2] = table
print(table)
show(table.move_to_end, "z")
show(OrderedDict.move_to_end, {1: 2}, 1)
show(OrderedDict().popitem)
