"""Values that refer to other values."""

from ._errors import (
    MAX_INTERPOLATION_DEPTH,
    InterpolationDepthError,
    InterpolationMissingOptionError,
    InterpolationSyntaxError,
    NoOptionError,
    NoSectionError,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__name__ = "configparser"


class Interpolation:
    """Leaves values as they are."""

    def before_get(self, parser: Any, section: Any, option: str, value: str, defaults: Any) -> str:
        return value

    def before_set(self, parser: Any, section: Any, option: str, value: str) -> str:
        return value

    before_read = before_write = before_set


class _Substitution(Interpolation):
    """A reference is a name between `_opening` and `_closing`. A doubled sign stands for itself."""

    _opening: str
    _closing: str

    def _pieces(self, text: str) -> Iterator[tuple[str, str | None]]:
        """Pairs of plain text and the name after it. Raises ValueError(complaint, position)."""
        sign, start = self._opening[0], 0
        while (at := text.find(sign, start)) >= 0:
            if text.startswith(sign, at + 1):
                yield text[start : at + 1], None
                start = at + 2
                continue
            if not text.startswith(self._opening, at):
                allowed = f"{sign!r} or {self._opening[1]!r}"
                raise ValueError(
                    f"{sign!r} must be followed by {allowed}, found: {text[at:]!r}", at
                )
            end = text.find(self._closing[0], at)
            if end <= at + 2 or not text.startswith(self._closing, end):
                raise ValueError(f"bad interpolation variable reference {text[at:]!r}", at)
            yield text[start:at], text[at + 2 : end]
            start = end + len(self._closing)
        yield text[start:], None

    def _follow(self, parser: Any, name: str, scope: Any) -> tuple[str, Any]:
        """The raw value of `name`, and the options that its own references are among."""
        return scope[parser.optionxform(name)], scope

    def before_set(self, parser: Any, section: Any, option: str, value: str) -> str:
        try:
            list(self._pieces(value))
        except ValueError as error:
            place = f"in {value!r} at position {error.args[1]}"
            raise ValueError(f"invalid interpolation syntax {place}") from None
        return value

    def before_get(self, parser: Any, section: Any, option: str, value: str, defaults: Any) -> str:
        def value_of(name: str, scope: Any, depth: int) -> str:
            try:
                text, scope = self._follow(parser, name, scope)
            except (KeyError, NoSectionError, NoOptionError):
                raise InterpolationMissingOptionError(option, section, value, name) from None
            return expand(text, scope, depth + 1) if text and self._opening[0] in text else text

        def expand(text: str, scope: Any, depth: int) -> str:
            if depth > MAX_INTERPOLATION_DEPTH:
                raise InterpolationDepthError(option, section, value)
            return "".join(
                plain + ((name and value_of(name, scope, depth)) or "")
                for plain, name in self._pieces(text)
            )

        try:
            return expand(value, defaults, 1)
        except ValueError as error:
            raise InterpolationSyntaxError(option, section, error.args[0]) from None


class BasicInterpolation(_Substitution):
    _opening, _closing = "%(", ")s"


class ExtendedInterpolation(_Substitution):
    _opening, _closing = "${", "}"

    def _follow(self, parser: Any, name: str, scope: Any) -> tuple[str, Any]:
        if name.count(":") > 1:
            raise ValueError(f"More than one ':' found: {name!r}")
        section, colon, option = name.rpartition(":")
        scope = dict(parser.items(section, raw=True)) if colon else scope
        return super()._follow(parser, option, scope)
