"""Reading and writing INI files."""

import re
from collections.abc import MutableMapping
from functools import partial

from ._errors import (
    MAX_INTERPOLATION_DEPTH,
    DuplicateOptionError,
    DuplicateSectionError,
    Error,
    InterpolationDepthError,
    InterpolationError,
    InterpolationMissingOptionError,
    InterpolationSyntaxError,
    MissingSectionHeaderError,
    MultilineContinuationError,
    NoOptionError,
    NoSectionError,
    ParsingError,
)
from ._interpolation import BasicInterpolation, ExtendedInterpolation, Interpolation
from ._reading import Reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

__all__ = [
    "DEFAULTSECT",
    "MAX_INTERPOLATION_DEPTH",
    "UNNAMED_SECTION",
    "BasicInterpolation",
    "ConfigParser",
    "DuplicateOptionError",
    "DuplicateSectionError",
    "Error",
    "ExtendedInterpolation",
    "Interpolation",
    "InterpolationDepthError",
    "InterpolationError",
    "InterpolationMissingOptionError",
    "InterpolationSyntaxError",
    "MissingSectionHeaderError",
    "MultilineContinuationError",
    "NoOptionError",
    "NoSectionError",
    "ParsingError",
    "RawConfigParser",
    "SectionProxy",
]

DEFAULTSECT = "DEFAULT"
_OMITTED: Any = object()


class _Unnamed:
    def __repr__(self) -> str:
        return "<UNNAMED_SECTION>"


UNNAMED_SECTION = _Unnamed()


class RawConfigParser(MutableMapping):  # type: ignore[type-arg]
    SECTCRE = re.compile(r"\[(?P<header>.+)\]")
    BOOLEAN_STATES = dict.fromkeys(["1", "yes", "true", "on"], True)
    BOOLEAN_STATES |= dict.fromkeys(["0", "no", "false", "off"], False)
    _usual_interpolation = Interpolation

    def __init__(
        self,
        defaults: Any = None,
        dict_type: Any = dict,
        allow_no_value: bool = False,
        *,
        delimiters: Iterable[str] = ("=", ":"),
        comment_prefixes: Iterable[str] | None = ("#", ";"),
        inline_comment_prefixes: Iterable[str] | None = None,
        strict: bool = True,
        empty_lines_in_values: bool = True,
        default_section: str = DEFAULTSECT,
        interpolation: Any = _OMITTED,
        converters: Any = (),
        allow_unnamed_section: bool = False,
    ) -> None:
        self._new_dict, self._sections, self._defaults = dict_type, dict_type(), dict_type()
        self._allow_no_value, self._strict = allow_no_value, strict
        self._delimiters = tuple(delimiters)
        self._comment_prefixes = tuple(comment_prefixes or ())
        self._inline_prefixes = tuple(inline_comment_prefixes or ())
        self._empty_lines_in_values = empty_lines_in_values
        self._unnamed = UNNAMED_SECTION if allow_unnamed_section else None
        self.default_section = default_section
        if interpolation is _OMITTED:
            interpolation = self._usual_interpolation()
        self._interpolation = interpolation or Interpolation()
        if not isinstance(self._interpolation, Interpolation):
            raise TypeError("interpolation= must be None or an instance of Interpolation")
        self.converters = dict(converters)
        for name, value in (defaults or {}).items():
            self._defaults[self.optionxform(str(name))] = self._default_from(value)

    def _default_from(self, value: object) -> object:
        return value

    def optionxform(self, optionstr: str) -> str:
        return optionstr.lower()

    # Sections

    def _own_options(self, section: Any) -> Any:
        if section == self.default_section:
            return self._defaults
        if section not in self._sections:
            raise NoSectionError(section)
        return self._sections[section]

    def _section_made(self, section: Any) -> Any:
        if section not in self:
            self._sections[section] = self._new_dict()
        return self._own_options(section)

    def defaults(self) -> Any:
        return self._defaults

    def sections(self) -> list[Any]:
        return list(self._sections)

    def has_section(self, section: Any) -> bool:
        return section in self._sections

    def add_section(self, section: Any) -> None:
        if section == self.default_section:
            raise ValueError(f"Invalid section name: {section!r}")
        if section in self._sections:
            raise DuplicateSectionError(section)
        self._section_made(section)

    def remove_section(self, section: Any) -> bool:
        return self._sections.pop(section, None) is not None

    def __contains__(self, key: object) -> bool:
        return key == self.default_section or key in self._sections

    def __getitem__(self, key: Any) -> SectionProxy:
        if key not in self:
            raise KeyError(key)
        return SectionProxy(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(value, SectionProxy) and value.parser is self and value.name == key:
            return
        if key in self:
            self._own_options(key).clear()
        self.read_dict({key: value})

    def __delitem__(self, key: Any) -> None:
        if key == self.default_section:
            raise ValueError("Cannot remove the default section.")
        del self._sections[key]

    def __iter__(self) -> Iterator[Any]:
        return iter([self.default_section, *self._sections])

    def __len__(self) -> int:
        return 1 + len(self._sections)

    def popitem(self) -> tuple[Any, SectionProxy]:
        for name in self.sections():
            return name, self.pop(name)
        raise KeyError

    # Options

    def options(self, section: Any) -> list[str]:
        if section not in self._sections:
            raise NoSectionError(section)
        return list({**self._sections[section], **self._defaults})

    def has_option(self, section: Any, option: str) -> bool:
        section = section or self.default_section
        return section in self and self.optionxform(option) in self._visible(section, None)

    def _visible(self, section: Any, overrides: Any) -> Any:
        from collections import ChainMap

        given = {
            self.optionxform(k): v if v is None else str(v) for k, v in (overrides or {}).items()
        }
        return ChainMap(given, self._own_options(section), self._defaults)

    def get(  # type: ignore[override]
        self,
        section: Any,
        option: str,
        *,
        raw: bool = False,
        vars: Any = None,
        fallback: Any = _OMITTED,
    ) -> Any:
        option = self.optionxform(option)
        visible = (
            {} if section not in self and fallback is not _OMITTED else self._visible(section, vars)
        )
        if option not in visible:
            if fallback is _OMITTED:
                raise NoOptionError(option, section)
            return fallback
        value = visible[option]
        if raw or value is None:
            return value
        return self._interpolation.before_get(self, section, option, value, visible)

    def _converted(
        self, convert: Any, section: Any, option: str, *, fallback: Any = _OMITTED, **options: Any
    ) -> Any:
        try:
            text = self.get(section, option, **options)
        except (NoSectionError, NoOptionError):
            if fallback is _OMITTED:
                raise
            return fallback
        return convert(text)

    def _boolean(self, text: str) -> bool:
        if text.lower() not in self.BOOLEAN_STATES:
            raise ValueError(f"Not a boolean: {text}")
        return self.BOOLEAN_STATES[text.lower()]

    def getint(self, section: Any, option: str, **options: Any) -> Any:
        return self._converted(int, section, option, **options)

    def getfloat(self, section: Any, option: str, **options: Any) -> Any:
        return self._converted(float, section, option, **options)

    def getboolean(self, section: Any, option: str, **options: Any) -> Any:
        return self._converted(self._boolean, section, option, **options)

    def __getattr__(self, name: str) -> Any:
        """A converter called "list" gives the method getlist()."""
        if name.startswith("get") and name[3:] in self.converters:
            return partial(self._converted, self.converters[name[3:]])
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def items(self, section: Any = _OMITTED, raw: bool = False, vars: Any = None) -> Any:
        if section is _OMITTED:
            return super().items()
        names = {**self._defaults, **self._own_options(section)}
        return [(name, self.get(section, name, raw=raw, vars=vars)) for name in names]

    def set(self, section: Any, option: str, value: Any = None) -> None:
        if value:
            value = self._interpolation.before_set(self, section, option, value)
        self._own_options(section or self.default_section)[self.optionxform(option)] = value

    def remove_option(self, section: Any, option: str) -> bool:
        options = self._own_options(section or self.default_section)
        return options.pop(self.optionxform(option), _OMITTED) is not _OMITTED

    def _require_text(self, option: object, value: object) -> None:
        if not isinstance(option, str):
            raise TypeError("option keys must be strings")
        if not (isinstance(value, str) or (value is None and self._allow_no_value)):
            raise TypeError("option values must be strings")

    # Files

    def read(self, filenames: Any, encoding: str | None = None) -> list[Any]:
        """Skips the files that cannot be opened, and lists the others."""
        is_single = isinstance(filenames, (str, bytes)) or hasattr(filenames, "__fspath__")
        found = []
        for path in [filenames] if is_single else filenames:
            name = path.__fspath__() if hasattr(path, "__fspath__") else path
            try:
                with open(name, encoding=encoding) as file:
                    self.read_file(file, name)
            except OSError:
                continue
            found.append(name)
        return found

    def read_string(self, string: str, source: str = "<string>") -> None:
        from io import StringIO

        self.read_file(StringIO(string), source)

    def read_file(self, f: Iterable[str], source: object = None) -> None:
        reading = Reading(self, source or getattr(f, "name", "<???>"), self._unnamed)
        reading.read(f)
        for section, options in reading.sections.items():
            stored = self._section_made(section)
            for name, lines in options.items():
                text: Any = None if lines is None else "\n".join(lines).rstrip()
                stored[name] = self._interpolation.before_read(self, section, name, text)
        if reading.complaints.errors:
            raise reading.complaints

    def read_dict(self, dictionary: Any, source: str = "<dict>") -> None:
        for section, options in dictionary.items():
            section, seen = section if section is UNNAMED_SECTION else str(section), set()
            self._section_made(section)
            for key, value in options.items():
                name = self.optionxform(str(key))
                if self._strict and name in seen:
                    raise DuplicateOptionError(section, name, source)
                seen.add(name)
                self.set(section, name, None if value is None else str(value))

    def write(self, fp: Any, space_around_delimiters: bool = True) -> None:
        mark = f" {self._delimiters[0]} " if space_around_delimiters else self._delimiters[0]
        for section in sorted(self, key=lambda name: name is not UNNAMED_SECTION):
            options = self._own_options(section)
            if not options and section in (self.default_section, UNNAMED_SECTION):
                continue
            lines = [] if section is UNNAMED_SECTION else [f"[{section}]"]
            for name, value in options.items():
                value = self._interpolation.before_write(self, section, name, value)
                is_bare = value is None and self._allow_no_value
                lines.append(name if is_bare else name + mark + str(value).replace("\n", "\n\t"))
            fp.write("\n".join(lines) + "\n\n")


class ConfigParser(RawConfigParser):
    _usual_interpolation = BasicInterpolation

    def _default_from(self, value: object) -> object:
        return None if value is None else str(value)

    def add_section(self, section: Any) -> None:
        if not isinstance(section, (str, _Unnamed)):
            raise TypeError("section names must be strings")
        super().add_section(section)

    def set(self, section: Any, option: str, value: Any = None) -> None:
        self._require_text(option, value)
        super().set(section, option, value)


class SectionProxy(MutableMapping):  # type: ignore[type-arg]
    def __init__(self, parser: RawConfigParser, name: Any) -> None:
        self._parser, self._name = parser, name

    @property
    def parser(self) -> RawConfigParser:
        return self._parser

    @property
    def name(self) -> Any:
        return self._name

    def __repr__(self) -> str:
        return f"<Section: {self.name}>"

    def __contains__(self, key: Any) -> bool:
        return self.parser.has_option(self.name, key)

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return self.parser.get(self.name, key)

    def __setitem__(self, key: str, value: Any) -> None:
        self.parser._require_text(key, value)
        self.parser.set(self.name, key, value)

    def __delitem__(self, key: str) -> None:
        if not self.parser.remove_option(self.name, key):
            raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        is_default = self.name == self.parser.default_section
        return iter(list(self.parser.defaults()) if is_default else self.parser.options(self.name))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _ask(self, getter: Any, option: str, fallback: Any = None, **options: Any) -> Any:
        return getter(self.name, option, fallback=fallback, **options)

    def get(self, option: str, fallback: Any = None, **options: Any) -> Any:
        return self._ask(self.parser.get, option, fallback, **options)

    def __getattr__(self, name: str) -> Any:
        """It has each of the parser's getint(), getfloat() and so on."""
        if name.startswith("get") and hasattr(self.parser, name):
            return partial(self._ask, getattr(self.parser, name))
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
