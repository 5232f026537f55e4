"""Print the table of character_names.c: `python3.14 character_names.py > character_names.inc`.

The names come from the Unicode database of the Python that runs this.
"""

import os.path
import unicodedata

NAMES_IN_A_GROUP = 64
RANGES = [
    (0x0020, 0x04FF),  # Latin, IPA, combining marks, Greek, Cyrillic
    (0x0590, 0x06FF),  # Hebrew, Arabic
    (0x1E00, 0x1EFF),  # More Latin
    (0x2000, 0x27FF),  # Punctuation, currency, arrows, mathematics, box drawing, dingbats
    (0x2B00, 0x2B5F),  # More arrows and shapes
    (0x3000, 0x30FF),  # CJK punctuation, kana
    (0xFB00, 0xFB06),  # Latin ligatures
    (0xFE00, 0xFE0F),  # Variation selectors
    (0xFEFF, 0xFF5E),  # The byte order mark, full-width ASCII
    (0xFFFC, 0xFFFD),  # Replacement characters
    (0x1F300, 0x1F64F),  # Emoji
    (0x1F680, 0x1F6FF),
    (0x1F7E0, 0x1F7F0),
    (0x1F900, 0x1F9FF),
]
# Control characters have no names, only aliases.
ALIASES = (
    "NULL,NUL,ALERT,BEL,BACKSPACE,BS,CHARACTER TABULATION,HORIZONTAL TABULATION,TAB,HT,LINE FEED,"
    "NEW LINE,LF,NL,LINE TABULATION,VERTICAL TABULATION,VT,FORM FEED,FF,CARRIAGE RETURN,CR,ESCAPE,"
    "ESC,SP,DELETE,DEL,NEXT LINE,NEL,NBSP,SHY,ZWSP,ZWNJ,ZWJ,LRM,RLM,NNBSP,WJ,BYTE ORDER MARK,BOM,"
    "ZWNBSP,VS15,VS16"
)


def collect() -> list[tuple[str, int]]:
    codes = [code for first, last in RANGES for code in range(first, last + 1)]
    names = {unicodedata.name(chr(code), ""): code for code in codes}
    names |= {alias: ord(unicodedata.lookup(alias)) for alias in ALIASES.split(",")}
    return sorted((name, code) for name, code in names.items() if name)


def encode(group: list[tuple[str, int]]) -> str:
    text = previous = ""
    for name, code in group:
        shared = len(os.path.commonprefix([previous, name]))
        text += "~" * (shared // 26) + chr(ord("a") + shared % 26) + name[shared:]
        text += "".join(chr(ord("a") + code // 26**place % 26) for place in (3, 2, 1, 0))
        previous = name
    return text


def main() -> None:
    names = collect()
    print(f"/* Made by character_names.py from Unicode {unicodedata.unidata_version}. */")
    for start in range(0, len(names), NAMES_IN_A_GROUP):
        text = encode(names[start : start + NAMES_IN_A_GROUP])
        lines = [f'"{text[i : i + 95]}"' for i in range(0, len(text), 95)]
        print("(" + "\n".join(lines) + "),")


if __name__ == "__main__":
    main()
