# __slots__ governs weak references and __class__ assignment.
# dialect: python
import weakref

from checks import show


def slotted(*names):
    return type("Slotted", (), {"__slots__": names})


show(weakref.ref, slotted("a")())
kept = slotted("a", "__weakref__")()
print(weakref.ref(kept)() is kept)
show(slotted, "__dict__", "__dict__")

pair = slotted("x", "y")()
pair.x, pair.y = 1, 2
pair.__class__ = slotted("y", "x")
print(pair.x, pair.y)
show(setattr, pair, "__class__", slotted("x", "z"))
show(object.__new__, slotted(), 1)
show(type, "a\0b", (), {})
