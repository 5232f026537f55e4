# Viper's raw words, and their conversion at the boundary.
# needs x64
# no reference: MicroPython crashes on a division by zero
from array import array

import micropython


def failure(function, *args, **keywords):
    try:
        function(*args, **keywords)
    except Exception as error:
        return type(error).__name__
    return None


@micropython.viper
def divide(a: int, b: int):
    return a // b, a % b


for a in (7, -7, 6, 0):
    for b in (2, -2, 1, -1):
        assert divide(a, b) == divmod(a, b)
assert divide(-(2**63), -1) == (-(2**63), 0)
assert failure(divide, 1, 0) == "ZeroDivisionError"


@micropython.viper
def convert(signed: int, unsigned: uint, truth: bool):
    return signed, unsigned, truth, signed >> 60, unsigned >> 60


assert convert(-1, -1, []) == (-1, 2**64 - 1, False, -1, 15)
assert convert(2**64 + 2**63, True, "a") == (-(2**63), 1, True, -8, 0)
assert failure(convert, 1.5, 0, 0) == failure(convert, 0, b"", 0) == "TypeError"
assert failure(convert, 1, 2) == failure(convert, 1, 2, 3, 4) == "TypeError"
assert failure(convert, 1, 2, 3, extra=4) == "TypeError"


@micropython.viper
def widen(source: ptr8, target: ptr16, count: int) -> ptr:
    for i in range(count):
        target[i] = source[i] * 257
    return ptr(source)


@micropython.viper
def first_byte(address: ptr8) -> int:
    return address[0]


source, target = b"\x01\x02\xff", array("H", [0, 0, 0])
assert first_byte(widen(source, target, 3)) == 1
assert list(target) == [257, 514, 65535]
assert first_byte(memoryview(source)[2:]) == 255


@micropython.viper
def constants():
    return bool(2), bool(0), int(True), None


assert constants() == (True, False, 1, None)


def adder(amount):
    @micropython.viper
    def add(number: int = 0) -> int:
        return number + int(amount)

    return add


assert adder(5)(6) == 11


class Register:
    @micropython.viper
    def set(self, bits: int):
        self.bits = bits & 0xFF


register = Register()
register.set(0x1234)
assert register.bits == 0x34

with_no_allocation = bytearray(1)
micropython.heap_lock()
first = first_byte(with_no_allocation)
micropython.heap_unlock()
assert first == 0

try:
    exec("@micropython.viper\ndef f(x: int):\n    pass\n    return x\n")
except ViperTypeError as error:
    print(error)
