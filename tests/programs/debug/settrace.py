# dialect: python
import sys


def events_of(function, install=sys.settrace):
    log = []

    def trace(frame, event, argument):
        shown = argument[0].__name__ if event == "exception" else argument
        if not event.startswith("c_"):
            line = frame.f_lineno - frame.f_code.co_firstlineno
            log.append(f"{frame.f_code.co_name}:{event}+{line}" + (f"={shown}" if shown else ""))
        return trace

    install(trace)
    try:
        function()
    except LookupError:
        log.append("raised")
    finally:
        install(None)
    print(*[each for each in log if not each.startswith("events_of")])


def leaf(x):
    return x + 1


def loops():
    total = 0
    for i in range(2):
        total += leaf(i)
    for x in [1, 2]:
        if x == 1:
            total = -total
    return total


def fails():
    return {}[1]


def catches():
    try:
        fails()
    except KeyError:
        return "caught"


def counts():
    yield 1
    yield 2


def drives():
    return sum(counts())


for each in (loops, fails, catches, drives):
    events_of(each)
events_of(loops, sys.setprofile)


def sees_locals(frame, event, argument):
    print(event, frame.f_locals, frame.f_back.f_code.co_name)
    return sees_locals


def binds(a):
    if a:
        never_read = "x"  # noqa: F841
    del a
    return 0


sys.settrace(sees_locals)
print(sys.gettrace() is sees_locals)
binds(1)
sys.settrace(None)
print(sys.gettrace(), sys.getprofile())


def only_calls(frame, event, argument):
    print("only", event)


sys.settrace(only_calls)
leaf(1)
sys.settrace(None)


def broken(frame, event, argument):
    raise ValueError("in the trace function")


sys.settrace(broken)
try:
    leaf(1)
except ValueError as error:
    print(error, sys.gettrace())


def attaches():
    def trace(frame, event, argument):
        print("attached", event, frame.f_lineno - frame.f_code.co_firstlineno)
        frame.f_trace_lines = False

    sys._getframe().f_trace = trace
    sys.settrace(lambda *_: None)
    first = 1
    return first


attaches()
sys.settrace(None)


def identity():
    frame = sys._getframe()
    return frame is sys._getframe() is (lambda: sys._getframe(1))(), frame


same, ended = identity()
print(same, ended is not identity()[1], ended.f_code.co_name)
