"""string.Template: substitution of `$name` and `${name}`."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NO_MAPPING: Any = {}


def _pattern_of(cls: type[Template]) -> Any:
    source = cls.__dict__.get("pattern")
    if source is None:
        mark, name = re.escape(cls.delimiter), cls.idpattern
        braced = rf"\{{(?P<braced>{cls.braceidpattern or name})\}}"
        source = f"{mark}(?:(?P<escaped>{mark})|(?P<named>{name})|{braced}|(?P<invalid>))"
    return re.compile(source, cls.flags | re.VERBOSE) if isinstance(source, str) else source


def _name_in(match: Any) -> Any:
    """The placeholder's name, or None for a doubled or stray delimiter."""
    name = match["named"] or match["braced"]
    if name is None and match["escaped"] is None and match["invalid"] is None:
        raise ValueError("Unrecognized named group in pattern", match.re)
    return name


class Template:
    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern: str | None = None
    flags: int = re.IGNORECASE
    pattern: Any = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.pattern = _pattern_of(cls)

    def __init__(self, template: str) -> None:
        self.template = template

    def substitute(self, mapping: Any = _NO_MAPPING, /, **kwds: Any) -> str:
        return self._fill(mapping, kwds, is_strict=True)

    def safe_substitute(self, mapping: Any = _NO_MAPPING, /, **kwds: Any) -> str:
        return self._fill(mapping, kwds, is_strict=False)

    def is_valid(self) -> bool:
        matches = self.pattern.finditer(self.template)
        return all(_name_in(match) or match["invalid"] is None for match in matches)

    def get_identifiers(self) -> list[str]:
        names = map(_name_in, self.pattern.finditer(self.template))
        return list(dict.fromkeys(name for name in names if name is not None))

    def _fill(self, mapping: Any, overrides: dict[str, Any], is_strict: bool) -> str:
        def replacement(match: Any) -> Any:
            name = _name_in(match)
            if name is not None:
                try:
                    return str(overrides[name] if name in overrides else mapping[name])
                except KeyError:
                    if is_strict:
                        raise
            elif match["escaped"] is not None:
                return self.delimiter
            elif is_strict:
                lines = self.template[: match.start("invalid")].splitlines(True) or [" "]
                place = f"line {len(lines)}, col {len(lines[-1])}"
                raise ValueError(f"Invalid placeholder in string: {place}")
            return match[0]

        text: str = self.pattern.sub(replacement, self.template)
        return text


Template.pattern = _pattern_of(Template)
