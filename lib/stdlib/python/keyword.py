"""The reserved words of Python, and those that are reserved only in some places."""

__all__ = ["iskeyword", "issoftkeyword", "kwlist", "softkwlist"]

kwlist = (  # noqa: SIM905
    "False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield"
).split()
softkwlist = ["_", "case", "match", "type"]

# Copies, so that changing the lists changes no answer.
_HARD = frozenset(kwlist)
_SOFT = frozenset(softkwlist)


def iskeyword(s: object, /) -> bool:
    return s in _HARD


def issoftkeyword(s: object, /) -> bool:
    return s in _SOFT
