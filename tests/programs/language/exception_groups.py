# dialect: python
# Making and dividing exception groups.
from checks import show, show_error

show(lambda: [kind.__name__ for kind in ExceptionGroup.__mro__ + ExceptionGroup.__bases__])
show(lambda: type(BaseExceptionGroup("a", [ValueError()])).__name__)
show(lambda: isinstance(BaseExceptionGroup("a", [SystemExit()]), Exception))
for arguments in (
    ("a",), (1, [ValueError()]), ("a", {ValueError()}), ("a", []), ("a", [ValueError]),
    ("a", [KeyboardInterrupt()]),
):  # fmt: skip
    show_error(ExceptionGroup, *arguments)

members = [ValueError(1), ExceptionGroup("inner", [TypeError(2), ValueError(3)]), OSError(4)]
group = ExceptionGroup("outer", members)
print(group, group.message, group.exceptions[1], repr(group), sep="\n")
members.clear()
group.args = ()
print(len(group.exceptions))
show(setattr, group, "message", "")

show(group.split, ValueError)
show(group.split, (TypeError, OSError))
show(group.subgroup, lambda error: error.args == (3,))
show(group.subgroup, KeyError)
print(group.subgroup(Exception) is group, group.split(ExceptionGroup) == (group, None))
for condition in int, "a", (ValueError, 1), [ValueError]:
    show(group.split, condition)

try:
    raise group from KeyError("cause")
except Exception:
    group.add_note("note")
match, rest = group.split(TypeError)
match.add_note("only here")
print(match.__traceback__ is group.__traceback__, repr(rest.__cause__), rest.__notes__)


class Coded(ValueError, ExceptionGroup):
    def __new__(cls, message, members, code):
        self = ExceptionGroup.__new__(cls, message, members)
        self.code = code
        return self

    def derive(self, members):
        return Coded(self.message, members, self.code) if self.code else None


part = Coded("coded", [KeyError(), TypeError()], 7).subgroup(KeyError)
print(type(part).__name__, part.code, part)
show_error(Coded("coded", [KeyError(), TypeError()], 0).subgroup, KeyError)
show_error(Coded, "coded", [SystemExit()], 1)
