"""The reader and the writer. They leave the work on characters to the methods of str."""

from ._dialects import (
    QUOTE_ALL,
    QUOTE_MINIMAL,
    QUOTE_NONE,
    QUOTE_NONNUMERIC,
    QUOTE_NOTNULL,
    QUOTE_STRINGS,
    Error,
    settings_for,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

_field_limit = 128 * 1024
_LINE_ENDS = ("\r", "\n")


def field_size_limit(new_limit: Any = ...) -> int:
    global _field_limit
    old_limit = _field_limit
    if new_limit is not ...:
        if type(new_limit) is not int:
            raise TypeError("limit must be an integer")
        _field_limit = new_limit
    return old_limit


def _check_size(size: int) -> None:
    if size > _field_limit:
        raise Error(f"field larger than field limit ({_field_limit})")


def _tokens(line: str, marks: list[str]) -> list[str]:
    """The marks in `line` and the runs of text between them, last first."""
    tokens = [line]
    for mark in marks:
        if mark in line:
            pieces = []
            for token in tokens:
                for piece in token.split(mark):
                    pieces += [piece, mark] if piece else [mark]
                pieces.pop()
            tokens = pieces
    return tokens[::-1] if line else []


class Reader:
    def __init__(self, lines: Iterable[str], dialect: Any) -> None:
        self.dialect = dialect
        self.line_num = 0
        self._lines = iter(lines)
        self._quote = None if dialect.quoting == QUOTE_NONE else dialect.quotechar
        # A line with none of these needs only to be split.
        self._rare_marks = [mark for mark in (dialect.escapechar, *_LINE_ENDS) if mark]
        self._marks = [*self._rare_marks, dialect.delimiter, *(self._quote or "")]
        self._splits = not dialect.skipinitialspace
        self._converts = dialect.quoting in (QUOTE_NONNUMERIC, QUOTE_STRINGS, QUOTE_NOTNULL)
        self._ahead: list[str] = []  # The rest of the line, as _tokens() gives it.

    def __iter__(self) -> Reader:
        return self

    def __next__(self) -> list[Any]:
        line = self._counted(next(self._lines))
        if not (text := line.rstrip("\r\n")):
            return []
        for mark in self._rare_marks:
            if mark in text:
                return self._parse(line)
        if not self._splits or len(text) > _field_limit:
            return self._parse(line)
        if self._quote and self._quote in text:
            return self._split_quoted(text) or self._parse(line)
        fields = text.split(self.dialect.delimiter)
        return [self._value_of_bare(field) for field in fields] if self._converts else fields

    def _split_quoted(self, text: str) -> list[str] | None:
        """The fast path for a line whose quotes are all in their proper places. Otherwise None."""
        quote, delimiter = self.dialect.quotechar, self.dialect.delimiter
        parts = text.split(quote)
        if self._converts or not self.dialect.doublequote or len(parts) % 2 == 0:
            return None
        fields = parts[0].split(delimiter)
        opening = 1
        for closing in range(2, len(parts), 2):
            if not (after := parts[closing]) and closing + 1 < len(parts):
                continue  # A doubled quote.
            if fields[-1] or (after and after[0] != delimiter):
                return None
            fields[-1] = (
                parts[opening] if opening + 1 == closing else quote.join(parts[opening:closing:2])
            )
            if after:
                fields += after[1:].split(delimiter)
            opening = closing + 1
        return fields

    def _counted(self, line: Any) -> str:
        if not isinstance(line, str):
            raise Error(
                f"iterator should return strings, not {type(line).__name__} "
                "(the file should be opened in text mode)"
            )
        self.line_num += 1
        return line

    def _value_of_bare(self, field: str) -> Any:
        """What a field without quotes stands for."""
        if not field:
            return None if self.dialect.quoting in (QUOTE_STRINGS, QUOTE_NOTNULL) else field
        return float(field) if self.dialect.quoting in (QUOTE_NONNUMERIC, QUOTE_STRINGS) else field

    def _read_on(self) -> bool:
        """Takes the next line of a field that is not finished. False if there is none."""
        for line in self._lines:
            self._ahead[:] = _tokens(self._counted(line), self._marks)
            return True
        if self.dialect.strict:
            raise Error("unexpected end of data")
        return False

    def _parse(self, line: str) -> list[Any]:
        ahead, delimiter = self._ahead, self.dialect.delimiter
        ahead[:] = _tokens(line, self._marks)
        fields = [self._field()]
        while ahead and ahead[-1] == delimiter:
            ahead.pop()
            fields.append(self._field())
        if "".join(ahead).strip("\r\n"):
            raise Error(
                "new-line character seen in unquoted field - "
                "do you need to open the file with newline=''?"
            )
        return fields

    def _field(self) -> Any:
        ahead = self._ahead
        while not self._splits and ahead and ahead[-1].startswith(" "):
            if rest := ahead.pop().lstrip(" "):
                ahead.append(rest)
        if ahead and ahead[-1] == self._quote:
            ahead.pop()
            field = self._quoted_text()
            _check_size(len(field))
            return field
        field = self._bare_text()
        _check_size(len(field))
        return self._value_of_bare(field) if self._converts else field

    def _bare_text(self) -> str:
        """Up to a delimiter or the end of the line."""
        ahead, dialect = self._ahead, self.dialect
        parts: list[str] = []
        while ahead and ahead[-1] != dialect.delimiter and ahead[-1] not in _LINE_ENDS:
            if (token := ahead.pop()) == dialect.escapechar:
                token = ahead.pop() if ahead else "\n"
                if token in _LINE_ENDS and not ahead:
                    self._read_on()
            parts.append(token)
        return "".join(parts)

    def _quoted_text(self) -> str:
        """From after an opening quote to the end of the field."""
        ahead, dialect, size = self._ahead, self.dialect, 0
        parts: list[str] = []
        while True:
            while not ahead:
                _check_size(size)
                if not self._read_on():
                    return "".join(parts)
            if (token := ahead.pop()) == dialect.escapechar:
                token = ahead.pop() if ahead else "\n"
            elif token == self._quote:
                if not (dialect.doublequote and ahead and ahead[-1] == token):
                    return "".join(parts) + self._text_after_quote()
                ahead.pop()
            parts.append(token)
            size += len(token)

    def _text_after_quote(self) -> str:
        ahead, dialect = self._ahead, self.dialect
        if not ahead or ahead[-1] == dialect.delimiter or ahead[-1] in _LINE_ENDS:
            return ""
        if not dialect.doublequote:
            return self._bare_text()
        if dialect.strict:
            raise Error(f"'{dialect.delimiter}' expected after '{self._quote}'")
        return ahead.pop() + self._bare_text()


def _is_number(value: object) -> bool:
    names = ("__float__", "__int__", "__index__")
    return isinstance(value, (int, float, complex)) or any(hasattr(type(value), n) for n in names)


_ALWAYS_QUOTES: dict[int, Callable[[Any], bool]] = {
    QUOTE_MINIMAL: lambda value: False,
    QUOTE_ALL: lambda value: True,
    QUOTE_NONNUMERIC: lambda value: isinstance(value, str) or not _is_number(value),
    QUOTE_NONE: lambda value: False,
    QUOTE_STRINGS: lambda value: isinstance(value, str),
    QUOTE_NOTNULL: lambda value: value is not None,
}


class Writer:
    def __init__(self, file: Any, dialect: Any) -> None:
        self.dialect = dialect
        self._write: Any = getattr(file, "write", None)
        if not callable(self._write):
            raise TypeError('argument 1 must have a "write" method')
        # The escape character is first, so that those which are added are not escaped again.
        marks = (dialect.escapechar, dialect.quotechar, *_LINE_ENDS, *dialect.lineterminator)
        self._rare_marks = [mark for mark in dict.fromkeys(marks) if mark]
        self._marks = [*self._rare_marks, dialect.delimiter]
        self._skips_empty = dialect.delimiter == " " and dialect.skipinitialspace

    def _encode(self, value: Any, text: str, is_alone: bool) -> str:
        dialect = self.dialect
        quote, never_quotes = dialect.quotechar, dialect.quoting == QUOTE_NONE
        is_quoted = _ALWAYS_QUOTES[dialect.quoting](value)
        if not text and not is_quoted and (is_alone or self._skips_empty):
            if never_quotes or (
                value is None and dialect.quoting in (QUOTE_STRINGS, QUOTE_NOTNULL)
            ):
                raise Error(
                    f"{'single empty field record' if is_alone else 'empty field'} must be quoted"
                )
            is_quoted = True
        for mark in self._marks:
            if mark not in text:
                continue
            if (
                never_quotes
                or mark == dialect.escapechar
                or (mark == quote and not dialect.doublequote)
            ):
                if dialect.escapechar is None:
                    raise Error("need to escape, but no escapechar set")
                text = text.replace(mark, dialect.escapechar + mark)
            else:
                is_quoted = True
                text = text.replace(mark, mark + mark) if mark == quote else text
        return f"{quote}{text}{quote}" if is_quoted else text

    def _encode_all(self, values: list[Any], texts: list[str]) -> None:
        """Changes `texts` in place. Most fields have no mark, or only the delimiter."""
        dialect = self.dialect
        delimiter, quote = dialect.delimiter, dialect.quotechar
        is_simple = dialect.quoting == QUOTE_MINIMAL and not self._has_rare_mark("".join(texts))
        for place, text in enumerate(texts):
            if not (is_simple and text):
                texts[place] = self._encode(values[place], text, len(texts) == 1)
            elif delimiter in text:
                texts[place] = quote + text + quote

    def _has_rare_mark(self, text: str) -> bool:
        for mark in self._rare_marks:  # noqa: SIM110
            if mark in text:
                return True
        return False

    def _is_plain(self, line: str, count: int) -> bool:
        """Whether so many fields, simply joined as `line`, need no quote or escape."""
        if self.dialect.quoting != QUOTE_MINIMAL or self._skips_empty or not line:
            return False
        return line.count(self.dialect.delimiter) == count - 1 and not self._has_rare_mark(line)

    def writerow(self, row: Iterable[Any], /) -> Any:
        try:
            items = iter(row)
        except TypeError:
            raise Error(f"iterable expected, not {type(row).__name__}") from None
        values = list(items)
        texts = [v if isinstance(v, str) else "" if v is None else str(v) for v in values]
        line = self.dialect.delimiter.join(texts)
        if not self._is_plain(line, len(texts)):
            self._encode_all(values, texts)
            line = self.dialect.delimiter.join(texts)
        return self._write(line + self.dialect.lineterminator)

    def writerows(self, rows: Iterable[Iterable[Any]], /) -> None:
        for row in rows:
            self.writerow(row)


def reader(csvfile: Iterable[str], dialect: Any = None, /, **fmtparams: Any) -> Reader:
    return Reader(csvfile, settings_for(dialect, fmtparams))


def writer(csvfile: Any, dialect: Any = None, /, **fmtparams: Any) -> Writer:
    return Writer(csvfile, settings_for(dialect, fmtparams))
