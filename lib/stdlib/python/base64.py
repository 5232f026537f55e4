"""Binary data as text: the encodings of RFC 4648, and Ascii85, base85 and Z85."""

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer
    from typing import BinaryIO

__all__ = [
    "a85decode",
    "a85encode",
    "b16decode",
    "b16encode",
    "b32decode",
    "b32encode",
    "b32hexdecode",
    "b32hexencode",
    "b64decode",
    "b64encode",
    "b85decode",
    "b85encode",
    "decode",
    "decodebytes",
    "encode",
    "encodebytes",
    "standard_b64decode",
    "standard_b64encode",
    "urlsafe_b64decode",
    "urlsafe_b64encode",
    "z85decode",
    "z85encode",
]

MAXLINESIZE = 76
MAXBINSIZE = MAXLINESIZE // 4 * 3

_DECIMAL = b"0123456789"
_UPPER = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_BASE32 = _UPPER + b"234567"
_BASE32_HEX = _DECIMAL + _UPPER[:22]
_ASCII85 = bytes(range(33, 118))
_BASE85 = _DECIMAL + _UPPER + _UPPER.lower() + b"!#$%&()*+-;<=>?@^_`{|}~"
_Z85 = _DECIMAL + _UPPER.lower() + _UPPER + b".-:+=^!/*?&<>()[]{}@%$#"


def _binary(data: Buffer) -> bytes:
    return data if isinstance(data, bytes) else bytes(memoryview(data))


def _text(text: Buffer | str) -> bytes:
    """What is to be decoded may also be a str of ASCII."""
    if not isinstance(text, str):
        return _binary(text)
    if not text.isascii():
        raise ValueError("string argument should contain only ASCII characters")
    return text.encode()


def _swap(text: bytes, old: bytes, new: bytes) -> bytes:
    return text.translate(bytes.maketrans(old, new))


def _spell(data: bytes, alphabet: bytes, group: int, digits: int) -> bytearray:
    """Writes each `group` bytes as a number of so many `digits`. The last is filled with zeros."""
    base = len(alphabet)
    weights = [base**power for power in reversed(range(digits))]
    result = bytearray()
    for start in range(0, len(data), group):
        number = int.from_bytes(data[start : start + group].ljust(group, b"\0"), "big")
        result.extend([alphabet[number // weight % base] for weight in weights])
    return result


def b64encode(s: Buffer, altchars: Buffer | None = None) -> bytes:
    text = binascii.b2a_base64(s, newline=False)
    return text if altchars is None else _swap(text, b"+/", _binary(altchars))


def b64decode(
    s: Buffer | str, altchars: Buffer | str | None = None, validate: bool = False
) -> bytes:
    text = _text(s) if altchars is None else _swap(_text(s), _text(altchars), b"+/")
    return binascii.a2b_base64(text, strict_mode=validate)


def standard_b64encode(s: Buffer) -> bytes:
    return b64encode(s)


def standard_b64decode(s: Buffer | str) -> bytes:
    return b64decode(s)


def urlsafe_b64encode(s: Buffer) -> bytes:
    return b64encode(s, b"-_")


def urlsafe_b64decode(s: Buffer | str) -> bytes:
    return b64decode(s, b"-_")


def _to_base32(data: bytes, alphabet: bytes) -> bytes:
    text = _spell(data, alphabet, 5, 8)
    return bytes(text[: (len(data) * 8 + 4) // 5].ljust(len(text), b"="))


def _from_base32(text: bytes, alphabet: bytes) -> bytes:
    digits = text.rstrip(b"=")
    if len(text) % 8 == 0 and digits.translate(None, alphabet):
        raise binascii.Error("Non-base32 digit found")
    size, spare_bits = divmod(len(digits) * 5, 8)
    if len(text) - len(digits) != -len(digits) % 8 or spare_bits >= 5:
        raise binascii.Error("Incorrect padding")
    # With the digits that int() knows, the whole text is one number.
    number = int(_swap(digits, alphabet, _BASE32_HEX) or b"0", 32)
    return (number >> spare_bits).to_bytes(size, "big")


def b32encode(s: Buffer) -> bytes:
    return _to_base32(_binary(s), _BASE32)


def b32decode(s: Buffer | str, casefold: bool = False, map01: Buffer | str | None = None) -> bytes:
    text = _text(s) if map01 is None else _swap(_text(s), b"01", b"O" + _text(map01))
    return _from_base32(text.upper() if casefold else text, _BASE32)


def b32hexencode(s: Buffer) -> bytes:
    return _to_base32(_binary(s), _BASE32_HEX)


def b32hexdecode(s: Buffer | str, casefold: bool = False) -> bytes:
    return _from_base32(_text(s).upper() if casefold else _text(s), _BASE32_HEX)


def b16encode(s: Buffer) -> bytes:
    return binascii.hexlify(s).upper()


def b16decode(s: Buffer | str, casefold: bool = False) -> bytes:
    text = _text(s).upper() if casefold else _text(s)
    if text.translate(None, _BASE32_HEX[:16]):
        raise binascii.Error("Non-base16 digit found")
    return binascii.unhexlify(text)


def _to_base85(data: bytes, alphabet: bytes, pad: bool) -> bytes:
    text = _spell(data, alphabet, 4, 5)
    return bytes(text if pad else text[: len(text) - -len(data) % 4])


def _from_base85(text: bytes, alphabet: bytes, name: str) -> bytes:
    strangers = text.translate(None, alphabet)
    if strangers:
        raise ValueError(f"bad {name} character at position {text.index(strangers[0])}")
    # A short last group is filled with the highest digit, so that cutting it rounds down.
    missing = -len(text) % 5
    digits = _swap(text, alphabet, bytes(range(85))) + bytes([84] * missing)
    result = bytearray()
    for start in range(0, len(digits), 5):
        number = 0
        for digit in digits[start : start + 5]:
            number = number * 85 + digit
        if number >> 32:
            raise ValueError(f"{name} overflow in hunk starting at byte {start}")
        result += number.to_bytes(4, "big")
    return bytes(result[: len(result) - missing])


def _pieces(text: bytes, size: int) -> list[bytes]:
    return [text[start : start + size] for start in range(0, len(text), size)]


def a85encode(
    b: Buffer, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False, adobe: bool = False
) -> bytes:
    short_forms = {b"!!!!!": b"z", b"+<VdL": b"y"} if foldspaces else {b"!!!!!": b"z"}
    groups = _pieces(_to_base85(_binary(b), _ASCII85, pad), 5)
    text = b"".join([short_forms.get(group, group) for group in groups])
    opening, closing = (b"<~", b"~>") if adobe else (b"", b"")
    if not wrapcol:
        return opening + text + closing
    width = max(wrapcol, len(closing), 1)
    lines = _pieces(opening + text, width) or [b""]
    return b"\n".join(lines) + b"\n" * (len(lines[-1]) + len(closing) > width) + closing


def _expand(text: bytes, letter: bytes, group: bytes) -> bytes:
    """Puts a whole group in place of the letter that is short for it."""
    runs = text.split(letter)
    if any(len(run.replace(b"y", b"")) % 5 for run in runs[:-1]):
        raise ValueError(f"{letter.decode()} inside Ascii85 5-tuple")
    return group.join(runs)


def a85decode(
    b: Buffer | str,
    *,
    foldspaces: bool = False,
    adobe: bool = False,
    ignorechars: bytes = b" \t\n\r\v",
) -> bytes:
    text = _text(b)
    if adobe and not text.endswith(b"~>"):
        raise ValueError("Ascii85 encoded byte sequences must end with b'~>'")
    if adobe:
        text = text[:-2].removeprefix(b"<~")
    text = _expand(text.translate(None, ignorechars), b"z", b"!!!!!")
    if foldspaces:
        text = _expand(text, b"y", b"+<VdL")
    return _from_base85(text, _ASCII85, "Ascii85")


def b85encode(b: Buffer, pad: bool = False) -> bytes:
    return _to_base85(_binary(b), _BASE85, pad)


def b85decode(b: Buffer | str) -> bytes:
    return _from_base85(_text(b), _BASE85, "base85")


def z85encode(s: Buffer) -> bytes:
    return _to_base85(_binary(s), _Z85, False)


def z85decode(s: Buffer | str) -> bytes:
    return _from_base85(_text(s), _Z85, "z85")


def _single_bytes(data: Buffer) -> bytes:
    view = memoryview(data)
    if view.itemsize != 1:
        raise TypeError(f"expected single byte elements, not {view.format!r}")
    if view.ndim != 1:
        raise TypeError(f"expected 1-D data, not {view.ndim}-D data")
    return bytes(view)


def encodebytes(s: Buffer) -> bytes:
    """Base64 in lines, as MIME has it."""
    return b"".join([binascii.b2a_base64(line) for line in _pieces(_single_bytes(s), MAXBINSIZE)])


def decodebytes(s: Buffer) -> bytes:
    return binascii.a2b_base64(_single_bytes(s))


def encode(input: BinaryIO, output: BinaryIO) -> None:
    waiting = b""
    while piece := input.read(64 * MAXBINSIZE):
        waiting += piece
        whole = len(waiting) - len(waiting) % MAXBINSIZE
        output.write(encodebytes(waiting[:whole]))
        waiting = waiting[whole:]
    output.write(encodebytes(waiting))


def decode(input: BinaryIO, output: BinaryIO) -> None:
    for line in input:
        output.write(binascii.a2b_base64(line))
