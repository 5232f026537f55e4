# for libmpy
# no native
class Base:
    def name(self):
        return "base"


alias = super


class Child(Base):
    def in_comprehension(self):
        return [super().name() for _ in range(2)]

    def self_in_cell(self):
        return super().name(), (lambda: self)() is self

    def in_nested(self):
        def nested(other):
            return super().name()

        return nested(self)

    def by_alias(self):
        __class__
        return alias().name()

    def own_class(self):
        return __class__.__name__

    def assigns(self):
        super().x = 1

    def deleted(self):
        del self
        __class__
        alias()

    def no_self(*args):
        super()

    as_lambda = lambda self: super().name()


def outside(self):
    super()


Child.outside = outside
for name in [name for name in Child.__dict__ if name[0] != "_"]:
    try:
        print(name, getattr(Child(), name)())
    except (RuntimeError, AttributeError) as error:
        print(name, type(error).__name__, str(error)[:35])


class Outer:
    def make(self):
        class Inner:
            seen = __class__

            def own(self):
                return __class__

        class Declares:
            global __class__
            __class__ = "global"

            def own(self):
                return __class__

        return Inner.seen.__name__, Inner().own().__name__, Declares().own().__name__


print(Outer().make(), __class__)
