# for libmpy
import gc


class Base:
    def name(self):
        return "old"


class Mixin:
    pass


class Leaf(Mixin, Base):
    pass


class Plain:
    pass


class Holder:
    value = Plain()


def look(item):
    return item.name(), type(Holder.value).__name__


leaf = Leaf()
for change in (
    lambda: None,
    lambda: setattr(Base, "name", lambda self: "new"),
    lambda: setattr(Mixin, "name", lambda self: "nearer"),
    lambda: delattr(Mixin, "name"),
    lambda: setattr(Plain, "__get__", lambda self, instance, owner: 1),
):
    change()
    print({look(leaf) for _ in range(3)})

for _ in range(200):
    type("Passing", (Base,), {})
gc.collect()
Base.name = lambda self: "last"
print(look(leaf), len(Base.__subclasses__()) < 20)
