import io
import sys

from checks import show


class Noisy:
    def __str__(self):
        print("<inside>", end="")
        return "noisy"


class Recorder:
    def write(self, text):
        sys.__stdout__.write("[%s]" % text)

    def flush(self):
        sys.__stdout__.write("flushed\n")


class Shouting(io.StringIO):
    def write(self, text):
        return super().write(text.upper())


print("before", Noisy(), "after", 1.5, None, sep="|", end="!\n", flush=True)
print("x" * 200, *range(60), sep=None, end=None, file=None)
print("a", 1, [2], file=Recorder(), flush=True)
loud = Shouting()
print("quiet", 1, file=loud)
print(loud.getvalue())
show(print, 1, sep=2)
show(print, 1, colour=2)

sys.stdout = captured = io.StringIO()
print("captured", 2)
sys.stdout = None
print("dropped")
sys.stdout = sys.__stdout__
print(repr(captured.getvalue()), sys.stdout.write("é\n"), sys.stdout.fileno())

sys.stdin = io.StringIO("first\n\nlast")
print(repr(input("prompt> ")), repr(input()), repr(input(3)))
show(input)
