"""The encodings of binascii that mail and news use: uuencode and quoted-printable."""

from binascii import Error, a2b_base64, b2a_base64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer

__all__ = ["Incomplete", "a2b_qp", "a2b_uu", "b2a_qp", "b2a_uu"]

# uuencode is base64 with the characters from the space on as its digits.
_BASE64_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_UU_DIGITS = bytes(range(32, 96))
_UU_LINE_BYTES = 45
_QP_LINE_WIDTH = 76
_HEX_DIGITS = b"0123456789ABCDEFabcdef"


class Incomplete(Exception):
    pass


def _encoded_bytes(text: Buffer | str) -> bytes:
    if not isinstance(text, str):
        return bytes(memoryview(text))
    if not text.isascii():
        raise ValueError("string argument should contain only ASCII characters")
    return text.encode()


def b2a_uu(data: Buffer, /, *, backtick: bool = False) -> bytes:
    data = bytes(memoryview(data))
    if len(data) > _UU_LINE_BYTES:
        raise Error("At most 45 bytes at once")
    digits = b2a_base64(data + bytes(-len(data) % 3), newline=False)
    line = bytes([32 + len(data)]) + digits.translate(bytes.maketrans(_BASE64_DIGITS, _UU_DIGITS))
    return (line.replace(b" ", b"`") if backtick else line) + b"\n"


def a2b_uu(string: Buffer | str, /) -> bytes:
    line = _encoded_bytes(string) or b"\0"
    size = (line[0] - 32) % 64
    used = (size * 8 + 5) // 6
    # Mailers drop the spaces at the end of a line, which stand for zeros.
    body = line[1:].translate(bytes.maketrans(b"`\r\n", b"   "))
    digits = body[:used]
    if digits.translate(None, _UU_DIGITS):
        raise Error("Illegal char")
    if body[used:].strip(b" "):
        raise Error("Trailing garbage")
    digits = digits.ljust(used + -used % 4)
    return a2b_base64(digits.translate(bytes.maketrans(_UU_DIGITS, _BASE64_DIGITS)))[:size]


def a2b_qp(data: Buffer | str, header: bool = False) -> bytes:
    text = _encoded_bytes(data)
    if header:
        text = text.replace(b"_", b" ")
    result = bytearray()
    start = 0
    while (sign := text.find(b"=", start)) >= 0:
        result += text[start:sign]
        code = text[sign + 1 : sign + 3]
        if code[:1] in (b"", b"\r", b"\n"):  # A soft line break.
            start = text.find(b"\n", sign) + 1 or len(text)
        elif len(code) == 2 and not code.translate(None, _HEX_DIGITS):
            result.append(int(code, 16))
            start = sign + 3
        else:
            result += b"="
            start = sign + 1 + code.startswith(b"=")
    return bytes(result + text[start:])


def _quote_line(line: bytes, literal: bytes, header: bool) -> list[bytes]:
    """The spelling of each byte. White space may not end a line, and a dot may not be one."""
    words = [bytes([byte]) if byte in literal else b"=%02X" % byte for byte in line]
    if line[-1:] in (b" ", b"\t") or (line[:1] == b"." and line[1:2] in b"\0\r\n"):
        place = -1 if line[-1:] in b" \t" else 0
        words[place] = b"=%02X" % line[place]
    return [b"_" if word == b" " else word for word in words] if header else words


def _fold(words: list[bytes], newline: bytes) -> bytes:
    """Adds soft line breaks. The last byte of a line may take the place of one."""
    result = bytearray()
    width = 0
    for count, word in enumerate(words, 1):
        width += len(word)
        needs_no_break = count == len(words) and len(word) == 1
        if width >= _QP_LINE_WIDTH and not needs_no_break:
            result += b"=" + newline
            width = len(word)
        result += word
    return bytes(result)


def b2a_qp(
    data: Buffer, quotetabs: bool = False, istext: bool = True, header: bool = False
) -> bytes:
    data = bytes(memoryview(data))
    newline = b"\r\n" if data[: data.find(b"\n") + 1].endswith(b"\r\n") else b"\n"
    literal = bytes(range(33, 127)).translate(None, b"=_" if header else b"=")
    literal += (b"" if quotetabs else b" \t") + (b"\r" if istext else b"")
    lines = data.replace(b"\r\n", b"\n").split(b"\n") if istext else [data]
    return newline.join(_fold(_quote_line(line, literal, header), newline) for line in lines)
