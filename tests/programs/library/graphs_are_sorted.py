from graphlib import CycleError, TopologicalSorter

from checks import raises, show

sorter = TopologicalSorter({"link": ["a.o", "b.o"], "a.o": ["a.c"], "b.o": ["b.c", "a.c"]})
show(sorter.get_ready)
sorter.prepare()
show(sorter.done, "link")
while sorter.is_active():
    print(ready := sorter.get_ready())
    sorter.done(*ready)
show(sorter.add, "late")
print(raises(CycleError, TopologicalSorter({1: [2], 2: [3], 3: [1], 4: [1]}).prepare).args)
print(list(TopologicalSorter({n: [n + 1] for n in range(50)}).static_order())[:3])
