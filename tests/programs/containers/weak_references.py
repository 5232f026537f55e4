# References, proxies and finalizers. Each target is made in a call of its own and in numbers, as
# a stale word on a stack may keep any one of them alive.
import gc
import weakref

from checks import attempt, show


class Thing:
    def __init__(self, size=0):
        self.size = size

    def __len__(self):
        return self.size

    def __add__(self, other):
        return self.size + other


def most(flags):
    return sum(map(bool, flags)) >= 0.9 * len(flags)


kept = Thing(3)
plain = weakref.ref(kept)
print(plain() is kept, plain is weakref.ref(kept), plain == weakref.ref(kept, print))
print(hash(plain) == hash(kept), plain.__callback__, weakref.ref(int)() is int)
stand_in = weakref.proxy(kept)
stand_in.size += 1
print(len(stand_in), stand_in + 1, kept.size, callable(stand_in), weakref.proxy(most)([1]))
print(plain in weakref.getweakrefs(kept), weakref.getweakrefcount(Thing()))
show(hash, stand_in)
show(weakref.ref, 1)

told = []
references = [weakref.ref(Thing(), told.append) for _ in range(50)]
proxies = [weakref.proxy(Thing()) for _ in range(50)]
finalizers = [weakref.finalize(Thing(), told.append, None) for _ in range(50)]
for finalizer in finalizers:
    finalizer.atexit = False
gc.collect()
dead = [reference for reference in references if reference() is None]
print(len(dead) >= 45, sorted(map(id, dead)) == sorted(id(r) for r in told if r is not None))
print(most([attempt(len, proxy) == "ReferenceError" for proxy in proxies]))
print(told.count(None) == sum(not f.alive for f in finalizers) >= 45, plain() is kept)
show(hash, dead[0])
print(dead[0] == dead[0], dead[0] == dead[1], dead[0].__callback__)


class Child:
    def __init__(self):
        self.parent = weakref.ref(kept)
        self.own = weakref.ref(kept, print)

    def __del__(self):
        seen.append(self.parent() is kept and self.own() is kept)


# A reference that only a finaliser can reach still works.
seen = []
for _ in range(50):
    Child()
gc.collect()
print(len(seen) >= 45, all(seen))

once = weakref.finalize(kept, dict, a=1)
print(once.peek()[2:], once.alive, once(), once.alive, once(), once.detach())
