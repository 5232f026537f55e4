"""The syntax of INI files: turns lines into sections and options."""

from ._errors import (
    DuplicateOptionError,
    DuplicateSectionError,
    MissingSectionHeaderError,
    MultilineContinuationError,
    ParsingError,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class Reading:
    """One source being read. `sections` maps each option to its lines, or to None."""

    def __init__(self, parser: Any, source: object, unnamed: object) -> None:
        self.parser, self.source = parser, source
        self.sections: dict[Any, dict[str, list[str] | None]] = {}
        self.section: Any = unnamed
        self.option: str | None = None  # The one that a more deeply indented line would continue.
        self.indent = 0
        self.complaints = ParsingError(source)
        if unnamed is not None:
            self.sections[unnamed] = {}

    def read(self, lines: Iterable[str]) -> None:
        for number, line in enumerate(lines, 1):
            text = self.without_comment(line).strip()
            indent = len(line) - len(line.lstrip())
            if not text:
                self.skip(is_comment=bool(line.strip()))
            elif self.option is not None and indent > self.indent:
                value = self.sections[self.section][self.option]
                if value is None:
                    raise MultilineContinuationError(self.source, number, line)
                value.append(text)
            else:
                self.indent = indent
                self.start(text, number, line)

    def without_comment(self, line: str) -> str:
        if line.lstrip().startswith(self.parser._comment_prefixes):
            return ""
        for at in range(len(line)) if self.parser._inline_prefixes else ():
            if line.startswith(self.parser._inline_prefixes, at) and not line[at - 1 : at].strip():
                return line[:at]
        return line

    def skip(self, is_comment: bool) -> None:
        if not self.parser._empty_lines_in_values:
            self.option = None
        elif self.option is not None and not is_comment:
            value = self.sections[self.section][self.option]
            if value is not None:
                value.append("")

    def start(self, text: str, number: int, line: str) -> None:
        if header := self.parser.SECTCRE.match(text):
            self.start_section(header["header"], number)
        elif self.section is None:
            raise MissingSectionHeaderError(self.source, number, line)
        elif not self.start_option(text, number):
            self.complaints.append(number, line)

    def start_section(self, name: str, number: int) -> None:
        if self.parser._strict and name in self.sections and name != self.parser.default_section:
            raise DuplicateSectionError(name, self.source, number)
        self.sections.setdefault(name, {})
        self.section, self.option = name, None

    def start_option(self, text: str, number: int) -> bool:
        marks = [mark for mark in self.parser._delimiters if mark in text]
        name, mark, value = text.partition(min(marks, key=text.index)) if marks else (text, "", "")
        if not (name and (mark or self.parser._allow_no_value)):
            return False
        name, options = self.parser.optionxform(name.rstrip()), self.sections[self.section]
        if self.parser._strict and name in options:
            raise DuplicateOptionError(self.section, name, self.source, number)
        options[name] = [value.strip()] if mark else None
        self.option = name
        return True
