# dialect: python
import sys


def chain(error):
    links = []
    while error:
        links.append((repr(error), repr(error.__cause__), error.__suppress_context__))
        error = error.__context__
    return links


def caught(action):
    try:
        action()
    except BaseException as error:
        return error


def in_handler():
    try:
        {}["key"]
    except KeyError:
        raise ValueError("second")


def from_a_builtin_in_a_callee():
    try:
        raise KeyError(1)
    finally:
        sorted([1], key=lambda item: {}[item + 1])


def with_cause(cause):
    try:
        raise KeyError(1)
    except KeyError:
        raise ValueError() from cause


def after_the_handler():
    try:
        raise KeyError(1)
    except KeyError:
        pass
    raise ValueError()


def raised_again_makes_no_ring():
    try:
        raise KeyError(1)
    except KeyError as first:
        try:
            raise ValueError(2)
        except ValueError:
            raise first


for action in (in_handler, from_a_builtin_in_a_callee, after_the_handler, raised_again_makes_no_ring):
    print(chain(caught(action)))
for cause in (None, OSError, OSError(1)):
    print(chain(caught(lambda: with_cause(cause))))


def handling():
    try:
        raise KeyError("inside")
    except KeyError:
        yield sys.exception()
        yield sys.exception()
    yield sys.exception()


generator = handling()
print(repr(next(generator)), sys.exception())
try:
    raise ValueError("outside")
except ValueError:
    print([repr(error) for error in generator], repr(sys.exception()))

traceback = caught(from_a_builtin_in_a_callee).__traceback__
while traceback:
    print(traceback.tb_lineno, traceback.tb_frame.f_globals is globals())
    traceback = traceback.tb_next


class Manager:
    def __enter__(self):
        pass

    def __exit__(self, kind, error, traceback):
        print(kind.__name__, traceback is error.__traceback__, sys.exc_info()[2] is traceback)
        return True


with Manager():
    raise KeyError()

error = ValueError()
error.add_note("first")
error.add_note("second")
print(error.__notes__, error.with_traceback(None) is error)
for name in ("__cause__", "__context__", "__traceback__"):
    print(type(caught(lambda: setattr(error, name, 1))).__name__)
