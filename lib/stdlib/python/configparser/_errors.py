"""The exceptions of configparser."""

__name__ = "configparser"

MAX_INTERPOLATION_DEPTH = 10


def _place(source: object, lineno: int | None) -> str:
    line = "" if lineno is None else f" [line {lineno:2d}]"
    return f"While reading from {source!r}{line}: "


class Error(Exception):
    def __init__(self, msg: str = "") -> None:
        super().__init__(msg)
        self.message = msg

    def __str__(self) -> str:
        return self.message

    __repr__ = __str__


class NoSectionError(Error):
    def __init__(self, section: object) -> None:
        super().__init__(f"No section: {section!r}")
        self.section, self.args = section, (section,)


class NoOptionError(Error):
    def __init__(self, option: str, section: object) -> None:
        super().__init__(f"No option {option!r} in section: {section!r}")
        self.option, self.section = self.args = option, section


class DuplicateSectionError(Error):
    def __init__(self, section: object, source: object = None, lineno: int | None = None) -> None:
        start = "Section" if source is None else _place(source, lineno) + "section"
        super().__init__(f"{start} {section!r} already exists")
        self.section, self.source, self.lineno = self.args = section, source, lineno


class DuplicateOptionError(Error):
    def __init__(
        self, section: object, option: str, source: object = None, lineno: int | None = None
    ) -> None:
        start = "Option" if source is None else _place(source, lineno) + "option"
        super().__init__(f"{start} {option!r} in section {section!r} already exists")
        self.args = section, option, source, lineno
        self.section, self.option, self.source, self.lineno = section, option, source, lineno


class InterpolationError(Error):
    def __init__(self, option: str, section: object, msg: str) -> None:
        super().__init__(msg)
        self.option, self.section, self.args = option, section, (option, section, msg)


class InterpolationSyntaxError(InterpolationError):
    pass


class InterpolationMissingOptionError(InterpolationError):
    def __init__(self, option: str, section: object, rawval: str, reference: str) -> None:
        text = (
            f"Bad value substitution: option {option!r} in section {section!r} contains an "
            f"interpolation key {reference!r} which is not a valid option name. "
            f"Raw value: {rawval!r}"
        )
        super().__init__(option, section, text)
        self.reference, self.args = reference, (option, section, rawval, reference)


class InterpolationDepthError(InterpolationError):
    def __init__(self, option: str, section: object, rawval: str) -> None:
        text = (
            f"Recursion limit exceeded in value substitution: option {option!r} in section "
            f"{section!r} contains an interpolation key which cannot be substituted in "
            f"{MAX_INTERPOLATION_DEPTH} steps. Raw value: {rawval!r}"
        )
        super().__init__(option, section, text)
        self.args = option, section, rawval


class ParsingError(Error):
    def __init__(self, source: object) -> None:
        super().__init__(f"Source contains parsing errors: {source!r}")
        self.source, self.args = source, (source,)
        self.errors: list[tuple[int, str]] = []

    def append(self, lineno: int, line: str) -> None:
        self.errors.append((lineno, line))
        self.message += f"\n\t[line {lineno:2d}]: {line!r}"


class _LineError(ParsingError):
    _summary = ""

    def __init__(self, filename: object, lineno: int, line: str) -> None:
        super().__init__(filename)
        self.message = f"{self._summary}\nfile: {filename!r}, line: {lineno}\n{line!r}"
        self.lineno, self.line, self.args = lineno, line, (filename, lineno, line)


class MissingSectionHeaderError(_LineError):
    _summary = "File contains no section headers."


class MultilineContinuationError(_LineError):
    _summary = "Key without value continued with an indented line."
