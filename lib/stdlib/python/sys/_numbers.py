"""What sys tells of numbers and characters. It is the same on every host."""

from collections import namedtuple

__all__ = ["float_info", "float_repr_style", "hash_info", "int_info", "maxunicode"]


def _record(name: str, **fields: object) -> object:
    return namedtuple(name, fields)(**fields)


float_info = _record(
    "float_info",
    max=(2 - 2.0**-52) * 2.0**1023,
    max_exp=1024,
    max_10_exp=308,
    min=2.0**-1022,
    min_exp=-1021,
    min_10_exp=-307,
    dig=15,
    mant_dig=53,
    epsilon=2.0**-52,
    radix=2,
    rounds=1,
)
float_repr_style = "short"
hash_info = _record(
    "hash_info",
    width=64,
    modulus=2**61 - 1,
    inf=hash(float("inf")),
    nan=0,
    imag=hash(1j),
    algorithm="xxh3",
    hash_bits=32,
    seed_bits=0,
    cutoff=0,
)
int_info = _record(
    "int_info",
    bits_per_digit=64,
    sizeof_digit=8,
    default_max_str_digits=4300,
    str_digits_check_threshold=640,
)
maxunicode = 0x10FFFF
