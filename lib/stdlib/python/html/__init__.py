"""Escaping text for HTML, and reading its character references."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

__all__ = ["escape", "unescape"]

_MARKUP = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_QUOTES = {'"': "&quot;", "'": "&#x27;"}
# What HTML 5 added to, or changed in, the names that `entities` has.
_NEWER = {"apos": "'", "AMP": "&", "LT": "<", "GT": ">", "QUOT": '"', "COPY": "\xa9", "REG": "\xae"}
_NEWER |= {"lang": "\u27e8", "rang": "\u27e9"}
_LONGEST_NAME = 8


def escape(s: str, quote: bool = True) -> str:
    for character, reference in (_MARKUP | _QUOTES if quote else _MARKUP).items():
        s = s.replace(character, reference)
    return s


def _numbered(code: int) -> str:
    if code == 0 or code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        return "\ufffd"
    if 0x80 <= code <= 0x9F:  # Browsers read these as Windows does.
        from codecs import decode

        return decode(bytes([code]), "cp1252", "ignore") or chr(code)
    is_control = (code < 0x20 and chr(code) not in "\t\n\f\r") or code == 0x7F
    return "" if is_control or 0xFDD0 <= code <= 0xFDEF or code & 0xFFFE == 0xFFFE else chr(code)


def _after_number(text: str) -> str | None:
    is_hex = text.startswith(("x", "X"))
    rest = text[is_hex:].lstrip("0123456789abcdefABCDEF" if is_hex else "0123456789")
    digits = text[is_hex : len(text) - len(rest)]
    return _numbered(int(digits, 16 if is_hex else 10)) + rest.removeprefix(";") if digits else None


def _after_name(text: str) -> str | None:
    from .entities import entitydefs

    for size in range(min(len(text), _LONGEST_NAME), 1, -1):
        name, rest = text[:size], text[size:]
        character = _NEWER.get(name) or entitydefs.get(name)
        # The names of Latin-1 are from before the semicolon was required.
        if character and (rest.startswith(";") or (character <= "\xff" and name != "apos")):
            return character + rest.removeprefix(";")
    return None


def _resolved(pieces: list[str]) -> Iterator[str]:
    for piece in pieces:
        text = _after_number(piece[1:]) if piece.startswith("#") else _after_name(piece)
        yield "&" + piece if text is None else text


def unescape(s: str) -> str:
    plain, *pieces = s.split("&")
    return plain + "".join(_resolved(pieces))
