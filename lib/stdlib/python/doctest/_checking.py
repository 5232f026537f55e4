"""The option flags, and comparing what an example printed with what it should have."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._examples import Example

OPTIONFLAGS_BY_NAME: dict[str, int] = {}


def register_optionflag(name: str) -> int:
    if name not in OPTIONFLAGS_BY_NAME:
        OPTIONFLAGS_BY_NAME[name] = 1 << len(OPTIONFLAGS_BY_NAME)
    return OPTIONFLAGS_BY_NAME[name]


DONT_ACCEPT_TRUE_FOR_1 = register_optionflag("DONT_ACCEPT_TRUE_FOR_1")
DONT_ACCEPT_BLANKLINE = register_optionflag("DONT_ACCEPT_BLANKLINE")
NORMALIZE_WHITESPACE = register_optionflag("NORMALIZE_WHITESPACE")
ELLIPSIS = register_optionflag("ELLIPSIS")
SKIP = register_optionflag("SKIP")
IGNORE_EXCEPTION_DETAIL = register_optionflag("IGNORE_EXCEPTION_DETAIL")
REPORT_ONLY_FIRST_FAILURE = register_optionflag("REPORT_ONLY_FIRST_FAILURE")
FAIL_FAST = register_optionflag("FAIL_FAST")

_BLANK = "<BLANKLINE>"


def indented(text: str) -> str:
    return "".join([line if line == "\n" else "    " + line for line in text.splitlines(True)])


def _fits_around_ellipses(pattern: str, text: str) -> bool:
    first, *middle = pattern.split("...")
    if not middle or not text.startswith(first):
        return False
    last, position = middle.pop(), len(first)
    for piece in middle:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text[position:].endswith(last)


def _with_blanks_emptied(text: str, blank: str) -> str:
    return "\n".join(["" if line.rstrip() == blank else line for line in text.split("\n")])


def _titled(title: str, text: str) -> str:
    return f"{title}:\n{indented(text)}" if text else f"{title} nothing\n"


class OutputChecker:
    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        if not optionflags & DONT_ACCEPT_TRUE_FOR_1:
            got = want if (want, got) in (("1\n", "True\n"), ("0\n", "False\n")) else got
        if want == got:
            return True
        if not optionflags & DONT_ACCEPT_BLANKLINE:
            want, got = _with_blanks_emptied(want, _BLANK), _with_blanks_emptied(got, "")
        if optionflags & NORMALIZE_WHITESPACE:
            want, got = " ".join(want.split()), " ".join(got.split())
        return want == got or bool(optionflags & ELLIPSIS and _fits_around_ellipses(want, got))

    def output_difference(self, example: Example, got: str, optionflags: int) -> str:
        if not optionflags & DONT_ACCEPT_BLANKLINE:
            got = "".join(
                [line if line.strip() else _BLANK + "\n" for line in got.splitlines(True)]
            )
        return _titled("Expected", example.want) + _titled("Got", got)
