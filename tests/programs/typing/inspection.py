# Signatures, predicates and documentation, and the helpers of types.
# for libmpy
import annotationlib
import collections
import functools
import inspect
import types

from checks import evaluator


def everything(a, /, b: int = 1, *rest, c, d: str | None = None, **more) -> list[int]:
    """First line.

    Body,
      indented.
    """


def pending(value: Undefined): ...


@functools.wraps(everything)
def wrapper(*args, **kwargs): ...


def numbers():
    yield 1


async def fetch(): ...


class Base:
    def method(self, x):
        "Inherited."


class Thing(Base):
    def __init__(self, size: int = 3): ...
    def __call__(self, *, key): ...
    def method(self, x): ...

    @classmethod
    def make(cls, y): ...

    @property
    def costly(self):
        raise RuntimeError


def bound_with_defaults(*args, **kwargs):
    bound = inspect.signature(everything).bind(*args, **kwargs)
    bound.apply_defaults()
    return bound, bound.args, bound.kwargs


signature = inspect.signature
tests = "isfunction ismethod isbuiltin isclass ismodule isgeneratorfunction iscoroutinefunction"
for sample in everything, Thing().method, len, [].append, Thing, types, numbers, fetch:
    print([name for name in tests.split() if getattr(inspect, name)(sample)])
evaluator(globals())(
    "signature(everything), signature(wrapper) == signature(everything)",
    "signature(Thing), signature(Thing()), signature(Thing.make), signature(Thing().method)",
    "signature(functools.partial(everything, 0, b=2)), signature(Base)",
    "[(each.kind.name, each.default is each.empty) for each in signature(wrapper).parameters.values()]",
    "bound_with_defaults(1, 2, 3, c=4, a=5)",
    "bound_with_defaults(1)",
    "signature(3)",
    "signature(collections.namedtuple('Pair', 'a b', defaults=[1]))",
    "inspect.getfullargspec(Thing.__init__)",
    "inspect.getdoc(everything), inspect.getdoc(Thing().method), inspect.unwrap(wrapper) is everything",
    "[name for name, _ in inspect.getmembers(Thing, inspect.isfunction)]",
    "type(inspect.getattr_static(Thing(), 'costly')), len(inspect.getmro(Thing))",
    "annotationlib.get_annotations(pending)",
    "annotationlib.get_annotations(pending, format=annotationlib.Format.STRING)",
    "annotationlib.get_annotations(pending, format=3)['value'].evaluate(locals={'Undefined': 7})",
    "types.SimpleNamespace({'a': 1}, b=[2]), types.SimpleNamespace(a=1) == types.SimpleNamespace(a=1)",
    "types.new_class('Made', (list[int],), {}, lambda body: body.update(n=1)).__orig_bases__",
    "isinstance(numbers(), types.GeneratorType), types.MethodType(len, 'abc')()",
)
