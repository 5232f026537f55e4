# Random nests of try, with, loops, jumps and yields. Each prints the trace of where it has been.
# no native: machine code does not notice an unbound local
from seeded import below, seed

seed(2024)
trace = []


def pick(*choices):
    return choices[below(len(choices))]


class A(Exception):
    pass


class B(A):
    pass


class C(Exception):
    pass


def note(value):
    trace.append(value)
    return value


def flip():
    return below(2)


def fail(kind):
    if flip():
        raise kind(len(trace))
    return 1


def describe(error):
    if isinstance(error, (A, C)):
        return type(error).__name__ + str(error)
    return "NameError" if isinstance(error, NameError) else type(error).__name__


class Manager:
    def __init__(self, label, behaviour):
        self.label, self.behaviour = label, behaviour

    def __enter__(self):
        return note(self.label)

    def __exit__(self, kind, error, traceback):
        note("exit%d:%s" % (self.label, kind and describe(error)))
        if self.behaviour == "fail":
            fail(C)
        return self.behaviour == "swallow"


def inner(label):
    try:
        note((yield label))
        yield fail(B)
    except C:
        note("inner")
    return label


class Writer:
    """Writes the source of one function. Its blocks are lists of lines."""

    def __init__(self, is_generator):
        self.is_generator = is_generator
        self.labels = 0

    def label(self):
        self.labels += 1
        return self.labels

    def suite(self, header, depth, in_loop):
        lines = [header, " note(%d)" % self.label()]
        for _ in range(1 + below(2)):
            lines += [" " + line for line in self.statement(depth - 1, in_loop)]
        return lines

    def jump(self, in_loop):
        jumps = ["return x", "return %d" % self.label(), "raise", "raise %s(x)" % pick("A", "B", "C")]
        return pick("", "if flip(): ", "if flip(): ") + pick(*jumps + ["break", "continue"] * 2 * in_loop)

    def simple(self, in_loop):
        if self.is_generator and below(3) == 0:
            return pick("note((yield x))", "x += yield from inner(%d)" % self.label())
        if flip():
            return self.jump(in_loop)
        return pick("x += 1", "x, y = x + 2, x", "note(y)", "del y", "y = x + fail(%s)" % pick(*"ABC"))

    def loop(self, depth, in_loop):
        header = pick("for y in range(2):", "for y in [7, 8]:", "for y in iter((5, 6)):", "while flip():")
        lines = self.suite(header, depth, True)
        return lines + self.suite("else:", depth, in_loop) if below(3) == 0 else lines

    def attempt(self, depth, in_loop):
        lines = self.suite("try:", depth, in_loop)
        handlers = pick([], [], ["B", "(A, C)"], ["A as e"], ["C", ""], ["Exception as e"])
        for handler in handlers:
            lines += self.suite("except %s:" % handler, depth, in_loop)
        if handlers and below(3) == 0:
            lines += self.suite("else:", depth, in_loop)
        if not handlers or below(3) == 0:
            lines += self.suite("finally:", depth, in_loop)
        return lines

    def manage(self, depth, in_loop):
        manager = "Manager(%d, %r)" % (self.label(), pick("pass", "swallow", "fail"))
        return self.suite("with %s%s:" % (manager, pick("", " as y")), depth, in_loop)

    def branch(self, depth, in_loop):
        return self.suite("if flip():", depth, in_loop) + self.suite("else:", depth, in_loop)

    def statement(self, depth, in_loop):
        if depth <= 0 or below(5) == 0:
            return [self.simple(in_loop)]
        return pick(self.loop, self.attempt, self.attempt, self.manage, self.branch)(depth, in_loop)

    def function(self):
        lines = self.suite("def f(x, y):", 3 + below(3), False)
        return "\n".join(lines + [" yield x" if self.is_generator else " return x, y"])


def drive(generator):
    """Runs it to its end, since CPython would close an abandoned one."""
    note(next(generator))
    while True:
        action = below(8)
        if action == 0:
            note(generator.throw(pick(A, B, C)("t")))
        elif action == 1:
            note(generator.throw(GeneratorExit()))
        else:
            note(generator.send(action))


for number in range(300):
    is_generator = number % 3 == 0
    exec(Writer(is_generator).function())
    for _ in range(4):
        trace.clear()
        try:
            note(drive(f(0, 0)) if is_generator else f(0, 0))
        except StopIteration as stop:
            note(stop.value)
        except BaseException as error:
            note(describe(error))
        print(number, *trace)
