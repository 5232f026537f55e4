"""Percent-encoding, and query strings."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__name__ = "urllib.parse"

_UNRESERVED = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~")
_HEX_DIGITS = frozenset(b"0123456789abcdefABCDEF")


def quote_from_bytes(bs: bytes | bytearray, safe: str | bytes = "/") -> str:
    if not isinstance(bs, (bytes, bytearray)):
        raise TypeError("quote_from_bytes() expected bytes")
    extra = safe.encode() if isinstance(safe, str) else safe
    kept = _UNRESERVED.union([byte for byte in extra if byte < 0x80])
    return "".join([chr(byte) if byte in kept else f"%{byte:02X}" for byte in bs])


def quote(
    string: Any, safe: str | bytes = "/", encoding: str | None = None, errors: str | None = None
) -> str:
    if isinstance(string, str):
        from codecs import encode

        string = encode(string, encoding or "utf-8", errors or "strict")
    elif encoding is not None or errors is not None:
        option = "errors" if encoding is None else "encoding"
        raise TypeError(f"quote() doesn't support {option!r} for bytes")
    return quote_from_bytes(string, safe)


def quote_plus(
    string: Any, safe: Any = "", encoding: str | None = None, errors: str | None = None
) -> str:
    space = " " if isinstance(safe, str) else b" "
    return quote(string, safe + space, encoding, errors).replace(" ", "+")


def unquote_to_bytes(string: str | bytes) -> bytes:
    plain, *pieces = (string.encode() if isinstance(string, str) else bytes(string)).split(b"%")
    return plain + b"".join(map(_after_percent, pieces))


def _after_percent(piece: bytes) -> bytes:
    is_escape = len(piece) > 1 and _HEX_DIGITS.issuperset(piece[:2])
    return bytes([int(piece[:2], 16)]) + piece[2:] if is_escape else b"%" + piece


def unquote(
    string: str | bytes, encoding: str | None = "utf-8", errors: str | None = "replace"
) -> str:
    if isinstance(string, str) and "%" not in string:
        return string
    from codecs import decode
    from itertools import groupby

    def decoded(run: str | bytes) -> str:
        return decode(unquote_to_bytes(run), encoding or "utf-8", errors or "replace")

    if not isinstance(string, str):
        return decoded(string)
    # Characters beyond ASCII are text already, whatever the encoding of the escapes.
    runs = [(is_ascii, "".join(run)) for is_ascii, run in groupby(string, str.isascii)]
    return "".join([decoded(run) if is_ascii else run for is_ascii, run in runs])


def unquote_plus(string: str, encoding: str = "utf-8", errors: str = "replace") -> str:
    return unquote(string.replace("+", " "), encoding, errors)


def _pairs(query: Any, doseq: bool) -> Iterator[tuple[Any, Any]]:
    if not hasattr(query, "items") and len(query) and not isinstance(query[0], tuple):
        raise TypeError("not a valid non-string sequence or mapping object")
    for name, value in query.items() if hasattr(query, "items") else query:
        is_many = doseq and hasattr(value, "__iter__") and not isinstance(value, (str, bytes))
        yield from ((name, each) for each in (value if is_many else [value]))


def urlencode(
    query: Any,
    doseq: bool = False,
    safe: Any = "",
    encoding: str | None = None,
    errors: str | None = None,
    quote_via: Any = quote_plus,
) -> str:
    def quoted(value: object) -> Any:
        if isinstance(value, bytes):
            return quote_via(value, safe)
        return quote_via(str(value), safe, encoding, errors)

    return "&".join([f"{quoted(name)}={quoted(value)}" for name, value in _pairs(query, doseq)])


def _split_query(query: Any, separator: Any, most: int | None) -> list[Any]:
    if not (separator and isinstance(separator, (str, bytes))):
        raise ValueError("Separator must be of type string or bytes.")
    if isinstance(query, str) != isinstance(separator, str):
        separator = separator.encode() if isinstance(separator, str) else separator.decode()
    if query and most is not None and query.count(separator) >= most:
        raise ValueError("Max number of fields exceeded")
    return list(query.split(separator)) if query else []


def parse_qsl(
    qs: Any,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = "utf-8",
    errors: str = "replace",
    max_num_fields: int | None = None,
    separator: str | bytes = "&",
) -> list[tuple[Any, Any]]:
    def plain(text: Any) -> Any:
        if isinstance(text, str):
            return unquote_plus(text, encoding, errors)
        return unquote_to_bytes(text.replace(b"+", b" "))

    pairs = []
    for field in _split_query(qs, separator, max_num_fields):
        name, equals, value = field.partition("=" if isinstance(field, str) else b"=")
        if strict_parsing and not equals:
            raise ValueError(f"bad query field: {field!r}")
        if value or (field and keep_blank_values):
            pairs.append((plain(name), plain(value)))
    return pairs


def parse_qs(qs: Any, *args: Any, **kwargs: Any) -> dict[Any, list[Any]]:
    """Takes the options of parse_qsl()."""
    values: dict[Any, list[Any]] = {}
    for name, value in parse_qsl(qs, *args, **kwargs):
        values.setdefault(name, []).append(value)
    return values
