# no gcstress
import contextlib
import io


@contextlib.contextmanager
def step(name, fails=False):
    print("enter", name)
    try:
        yield name
    finally:
        print("leave", name)
        if fails:
            raise KeyError(name)


@step("decorator")
def twice():
    pass


twice(), twice()
try:
    with contextlib.ExitStack() as stack:
        stack.enter_context(step("outer", True))
        stack.callback(print, "callback")
        stack.enter_context(step("inner", True))
        raise ValueError("body")
except KeyError as error:
    while error:
        print(error.args)
        error = error.__context__

with contextlib.redirect_stdout(io.StringIO()) as caught, contextlib.suppress(FileNotFoundError):
    print("captured")
    open("absent")
print(caught.getvalue().upper(), isinstance(stack, contextlib.AbstractContextManager))
