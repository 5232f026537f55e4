"""Turning records into text."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "logging"

BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"


def _after_number(spec: str) -> str:
    return spec[1:] if spec.startswith("*") else spec.lstrip("0123456789")


class PercentStyle:
    mark = "%"
    default_format = "%(message)s"
    basic_format = BASIC_FORMAT
    time_fields: tuple[str, ...] = ("%(asctime)",)

    def __init__(self, fmt: str | None, *, defaults: Any = None) -> None:
        self._fmt = fmt or self.default_format
        self._defaults = defaults

    def usesTime(self) -> bool:
        for field in self.time_fields:  # noqa: SIM110
            if field in self._fmt:
                return True
        return False

    def validate(self) -> None:
        if not self._is_valid():
            raise ValueError(f"Invalid format '{self._fmt}' for '{self.mark}' style")

    def _is_valid(self) -> bool:
        for field in self._fmt.split("%(")[1:]:
            name, _, spec = field.partition(")")
            width, _, precision = spec.lstrip("#0+ -").partition(".")
            rest = _after_number(width)
            if not rest and precision[:1] in tuple("*0123456789"):
                rest = _after_number(precision)
            if ("_" + name).isidentifier() and name and rest[:1].lower() in tuple("diouxefgcrsa%"):
                return True
        return False

    def format(self, record: Any) -> str:
        try:
            return self._fill(self._defaults | vars(record) if self._defaults else vars(record))
        except KeyError as error:
            raise ValueError(f"Formatting field not found in record: {error}") from None

    def _fill(self, fields: dict[str, Any]) -> str:
        return self._fmt % fields


class StrFormatStyle(PercentStyle):
    mark = "{"
    default_format = "{message}"
    basic_format = "{levelname}:{name}:{message}"
    time_fields = ("{asctime",)

    def _is_valid(self) -> bool:
        from string import Formatter

        fields = [parts[1:] for parts in Formatter().parse(self._fmt) if parts[1]]
        return bool(fields) and all(
            str(name).partition(".")[0].partition("[")[0].replace("_", "a").isalnum()
            and conversion in (None, "a", "r", "s")
            for name, _, conversion in fields
        )

    def _fill(self, fields: dict[str, Any]) -> str:
        return self._fmt.format(**fields)


class StringTemplateStyle(PercentStyle):
    mark = "$"
    default_format = "${message}"
    basic_format = "${levelname}:${name}:${message}"
    time_fields = ("$asctime", "${asctime}")

    def _template(self) -> Any:
        from string import Template

        return Template(self._fmt)

    def _is_valid(self) -> bool:
        return bool(self._template().is_valid() and self._template().get_identifiers())

    def _fill(self, fields: dict[str, Any]) -> str:
        return str(self._template().substitute(fields))


STYLES = {style.mark: style for style in (PercentStyle, StrFormatStyle, StringTemplateStyle)}


def _local_time(seconds: float) -> Any:
    try:
        return time.localtime(seconds)
    except OSError:
        return time.gmtime(seconds)  # Without the clock there is no time zone.


class Formatter:
    converter: Any = staticmethod(_local_time)
    default_time_format = "%Y-%m-%d %H:%M:%S"
    default_msec_format = "%s,%03d"

    def __init__(
        self,
        fmt: str | None = None,
        datefmt: str | None = None,
        style: str = "%",
        validate: bool = True,
        *,
        defaults: Any = None,
    ) -> None:
        if style not in STYLES:
            raise ValueError(f"Style must be one of: {','.join(STYLES)}")
        self._style = STYLES[style](fmt, defaults=defaults)
        if validate:
            self._style.validate()
        self._fmt = self._style._fmt
        self.datefmt = datefmt

    def usesTime(self) -> bool:
        return self._style.usesTime()

    def formatTime(self, record: Any, datefmt: str | None = None) -> str:
        text = time.strftime(datefmt or self.default_time_format, self.converter(record.created))
        if datefmt or not self.default_msec_format:
            return text
        return self.default_msec_format % (text, record.msecs)

    def formatException(self, ei: Any) -> str:
        from traceback import format_exception

        return "".join(format_exception(*ei)).removesuffix("\n")

    def formatStack(self, stack_info: str) -> str:
        return stack_info

    def formatMessage(self, record: Any) -> str:
        return self._style.format(record)

    def format(self, record: Any) -> str:
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info and not record.exc_text:
            record.exc_text = self.formatException(record.exc_info)
        for more in (record.exc_text, record.stack_info and self.formatStack(record.stack_info)):
            if more:
                text = text.removesuffix("\n") + "\n" + more
        return text


PLAIN = Formatter(validate=False)


class BufferingFormatter:
    def __init__(self, linefmt: Formatter | None = None) -> None:
        self.linefmt = linefmt or PLAIN

    def formatHeader(self, records: list[Any]) -> str:
        return ""

    def formatFooter(self, records: list[Any]) -> str:
        return ""

    def format(self, records: list[Any]) -> str:
        if not records:
            return ""
        body = "".join([self.linefmt.format(record) for record in records])
        return self.formatHeader(records) + body + self.formatFooter(records)
