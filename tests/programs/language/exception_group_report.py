# dialect: python
# no reference: CPython shows the lines of the source in a traceback
import io
import sys


def fail():
    try:
        raise KeyError("first")
    except KeyError:
        raise ValueError("two\nlines")


try:
    fail()
except ValueError as error:
    inner = ExceptionGroup("inner", [TypeError(2)])
    inner.add_note("a note")
    members = [error, inner]
try:
    raise ExceptionGroup("outer", members)
except ExceptionGroup as group:
    sys.print_exception(group)

sys.print_exception(ExceptionGroup("wide", [ValueError(n) for n in range(17)]))

# Each level holds the one below it many times, so the report has to leave most out.
group = ValueError()
for _ in range(40):
    group = ExceptionGroup("shared", [group] * 15)


class Lines(io.IOBase):
    count = 0

    def write(self, data):
        self.count += data.count("\n")
        return len(data)


lines = Lines()
sys.print_exception(group, lines)
print(100 < lines.count < 1000)
