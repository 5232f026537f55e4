# Members, aliases, data types, flags and the functional form.
# for libmpy
import enum
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto

from checks import evaluator, show_error


class Color(Enum):
    RED = 1
    CRIMSON = 1
    GREEN = auto()
    BLUE = [3]

    @property
    def title(self):
        return self.name.title()

    @classmethod
    def _missing_(cls, value):
        return cls.__members__.get(str(value).upper())


class Planet(Enum):
    EARTH = (6.0, 2.0)

    def __init__(self, mass, radius):
        self.density = mass / radius


class Coin(int, Enum):
    def __new__(cls, cents, label):
        member = int.__new__(cls, cents)
        member._value_, member.label = cents, label
        return member

    DIME = 10, "dime"


class Mode(StrEnum):
    READ = auto()
    name = auto()
    value = "v"


class Access(Flag):
    R = auto()
    W = auto()
    X = auto()
    RW = R | W


Level = IntEnum("Level", "LOW HIGH", start=5)
Bits = IntFlag("Bits", {"A": 1, "B": 4})
evaluator(globals())(
    "list(Color), Color.CRIMSON, list(Color.__members__), len(Color), Color, Level.__module__",
    "Color(2), Color([3]), Color('red'), Color['BLUE'], Color.RED.title, f'{Color.RED:>10}'",
    "1 in Color, 9 in Color, Color.RED in Color, Color.RED == 1, {Color.RED: 1}[Color.CRIMSON]",
    "Color.RED < Color.GREEN",
    "Color['PINK']",
    "hasattr(Color, 'name'), hasattr(Color, 'value'), isinstance(Color.RED, Enum)",
    "Planet.EARTH.density, Planet(6.0, 2.0), Coin(10).label, Coin.DIME + 1, str(Coin.DIME)",
    "Mode.READ, str(Mode.READ), f'{Mode.READ}', Mode.name, Mode.name.value, Mode.value.name",
    "Level.HIGH, str(Level.HIGH), f'{Level.LOW:03d}', Level.LOW < Level.HIGH, 'abcdefg'[Level.LOW]",
    "list(Access), Access.R | Access.X, ~Access.R, Access.R & Access.W, list(Access.RW), Access(3)",
    "Access.W in Access.RW, bool(Access(0)), str(Access(5)), len(Access(7))",
    "Access(8)",
    "Access.R | 1",
    "Bits.A | 8, 4 | Bits.A, ~Bits.A, Bits(2), str(Bits.B), Bits(-1)",
)
show_error(Color, 7)
show_error(setattr, Color, "RED", 5)
show_error(setattr, Color.RED, "value", 5)
show_error(enum.unique, Color)
show_error(enum.verify(enum.CONTINUOUS), Enum("Gap", {"A": 1, "C": 3}))
show_error(Enum, "Twice", [("A", 1), ("A", 2)])
try:

    class More(Color):
        PINK = 9

except TypeError as error:
    print(error)
