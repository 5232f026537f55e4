# The objects of typing: aliases, variables, generic classes, protocols and records.
# for libmpy
from typing import *

from checks import evaluator

T = TypeVar("T")
P = ParamSpec("P")
Ts = TypeVarTuple("Ts")
D = TypeVar("D", default=str)
UserId = NewType("UserId", int)
type Pairs[K] = list[tuple[K, K]]


class Stack(Generic[T, D]):
    top: Optional["Stack"]
    items: Annotated[list[T], "contents"]


class Cache[K: str, *V]:
    pass


@runtime_checkable
class Named(Protocol):
    name: str

    def greet(self): ...


class Person:
    def __init__(self):
        self.name = "Ada"

    def greet(self): ...


class Entry(NamedTuple):
    key: str
    rest: Entry | None = None

    def shout(self):
        return self.key.upper()


class Movie(TypedDict, total=False):
    title: Required[str]
    sequel: Movie


class Rated(Movie):
    stars: ReadOnly[int]
    remake: NotRequired[Rated]


@overload
def double(value: int) -> int: ...
@overload
def double(value: str) -> str: ...
def double(value: "int | str", *rest: list["Person"]) -> None:
    return value * 2


evaluator(globals())(
    "List[int], Dict[str, Any], Tuple[int, ...], Callable[[int], str], Type[Person], Iterable[T]",
    "Optional[int], Union[int, str, None], Union[int], Optional['X'], List[int] | None, T | None",
    "Literal[1, 1, True], Literal[1, 2] == Literal[2, 1], ClassVar[int], Annotated[int, 1]",
    "get_origin(List[int]), get_origin(int | str) is Union, get_origin(int), get_args(Callable[[int], T])",
    "dict[T, list[T]][int], Dict[str, T][int], (T | None)[int], tuple[T, *Ts][int, str, bytes]",
    "Callable[P, T][[int], str], Callable[Concatenate[int, P], T][[str], None]",
    "list[T][int, str]",
    "List[int, str]",
    "List[int]()",
    "isinstance([], List), issubclass(dict, Mapping), isinstance(len, Callable)",
    "isinstance([], List[int])",
    "Stack[int], Stack[int]().__orig_class__, Stack.__parameters__, len(Stack.__mro__)",
    "Cache[str, int, int], Cache.__type_params__[0].__bound__, Pairs[int], Pairs.__value__",
    "UserId(5), UserId, cast(int, 'unchanged'), len(get_overloads(double)), double(2)",
    "isinstance(Person(), Named), isinstance(3, Named), isinstance(3, SupportsInt)",
    "sorted(get_protocol_members(Named)), is_protocol(Named), is_protocol(Person)",
    "issubclass(Person, Named)",
    "Named()",
    "Entry('a', Entry('b')), Entry('a').shout(), Entry._field_defaults, get_type_hints(Entry)",
    "Rated(title='x'), sorted(Rated.__required_keys__), sorted(Rated.__optional_keys__)",
    "Rated.__readonly_keys__, get_type_hints(Rated)['remake'] is Rated, is_typeddict(Rated)",
    "isinstance({}, Movie)",
    "get_type_hints(Stack), get_type_hints(Stack, include_extras=True)['items']",
    "get_type_hints(double)",
)
