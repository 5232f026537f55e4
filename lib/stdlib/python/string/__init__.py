"""Classes of ASCII characters, and the Formatter and Template classes, which are loaded on use."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._formatter import Formatter
    from ._template import Template

__all__ = [
    "Formatter",
    "Template",
    "ascii_letters",
    "ascii_lowercase",
    "ascii_uppercase",
    "capwords",
    "digits",
    "hexdigits",
    "octdigits",
    "printable",
    "punctuation",
    "whitespace",
]

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
hexdigits = "0123456789abcdefABCDEF"
octdigits = "01234567"
punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
whitespace = " \t\n\r\v\f"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: str, sep: str | None = None) -> str:
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


def __getattr__(name: str) -> type:
    if name not in ("Formatter", "Template"):
        raise AttributeError(f"module 'string' has no attribute {name!r}")
    cls: type = getattr(__import__(f"string._{name.lower()}", None, None, [name]), name)
    cls.__module__ = __name__
    globals()[name] = cls
    return cls
