"""Paths as text. Nothing here touches a file."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

_URI_SAFE = b"/_.-~0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def _name_matches(name: str, pattern: str) -> bool:
    from fnmatch import fnmatchcase

    return name == pattern if pattern.isalnum() else fnmatchcase(name, pattern)


def _quote(text: str) -> str:
    return "".join(chr(byte) if byte in _URI_SAFE else f"%{byte:02X}" for byte in os.fsencode(text))


class PurePath:
    __module__ = "pathlib"
    __slots__ = ("_drive", "_names", "_root", "_text")
    parser: Any = os.path

    def __new__(cls, *args: Any, **keywords: Any) -> Self:
        return object.__new__(PurePosixPath if cls is PurePath else cls)  # type: ignore[return-value]

    def __init__(self, *segments: Any) -> None:
        parser = self.parser
        texts = [self._segment(segment) for segment in segments]
        drive, root, rest = parser.splitroot(
            texts[0] if len(texts) == 1 else parser.join("", *texts)
        )
        self._drive: str = drive
        self._root: str = parser.sep if drive and parser.is_share(drive) else root
        self._names = tuple([name for name in rest.split(parser.sep) if name and name != "."])
        self._text = self._spell(self.anchor, self._names) or "."

    def _segment(self, segment: Any) -> str:
        if isinstance(segment, PurePath):
            return segment._text if segment.parser is self.parser else segment.as_posix()
        text = segment.__fspath__() if hasattr(type(segment), "__fspath__") else segment
        if not isinstance(text, str):
            raise TypeError(
                "argument should be a str or an os.PathLike object where __fspath__ returns a str, "
                f"not {type(text).__name__!r}"
            )
        return str.__str__(text)

    def _spell(self, anchor: str, names: tuple[str, ...]) -> str:
        if not anchor and names and self.parser.altsep and self.parser.splitroot(names[0])[0]:
            names = (".", *names)  # Or the first would be read as a drive.
        return anchor + str(self.parser.sep).join(names)

    def _with_names(self, names: tuple[str, ...]) -> Self:
        return self.with_segments(self._spell(self.anchor, names))

    def with_segments(self, *segments: Any) -> Self:
        return type(self)(*segments)

    def _as_path(self, other: Any) -> PurePath:
        return other if isinstance(other, PurePath) else self.with_segments(other)

    # As text

    def __str__(self) -> str:
        return self._text

    def __fspath__(self) -> str:
        return str(self)

    def __bytes__(self) -> bytes:
        return os.fsencode(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.as_posix()!r})"

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self._text,)

    def as_posix(self) -> str:
        return str(self).replace(self.parser.sep, "/")

    def as_uri(self) -> str:
        if not self.is_absolute():
            raise ValueError("relative path can't be expressed as a file URI")
        text = self.as_posix()
        if self._drive[1:] == ":":
            return f"file:///{self._drive}{_quote(text[2:])}"
        return ("file:" if self._drive else "file://") + _quote(text)

    # Comparing

    def _key(self) -> Any:
        return self.parser.normcase(self._text).split(self.parser.sep)

    def _is_like(self, other: object) -> bool:
        return isinstance(other, PurePath) and other.parser is self.parser

    def __hash__(self) -> int:
        return hash(self.parser.normcase(self._text))

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, PurePath):
            return NotImplemented
        return self._is_like(other) and self._key() == other._key()

    def __lt__(self, other: Any) -> Any:
        return self._key() < other._key() if self._is_like(other) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._key() <= other._key() if self._is_like(other) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self._key() > other._key() if self._is_like(other) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return self._key() >= other._key() if self._is_like(other) else NotImplemented

    # Parts

    @property
    def drive(self) -> str:
        return self._drive

    @property
    def root(self) -> str:
        return self._root

    @property
    def anchor(self) -> str:
        return self._drive + self._root

    @property
    def parts(self) -> tuple[str, ...]:
        return (self.anchor, *self._names) if self.anchor else self._names

    @property
    def parent(self) -> Self:
        return self._with_names(self._names[:-1]) if self._names else self

    @property
    def parents(self) -> tuple[Self, ...]:
        return tuple(
            self._with_names(self._names[:end]) for end in reversed(range(len(self._names)))
        )

    @property
    def name(self) -> str:
        return self._names[-1] if self._names else ""

    @property
    def suffixes(self) -> list[str]:
        return ["." + suffix for suffix in self.name.lstrip(".").split(".")[1:]]

    @property
    def suffix(self) -> str:
        return "".join(self.suffixes[-1:])

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.suffix)

    def is_absolute(self) -> bool:
        return bool(self.parser.isabs(self._text))

    def is_reserved(self) -> bool:
        import warnings

        warnings.warn(
            "pathlib.PurePath.is_reserved() is deprecated", DeprecationWarning, stacklevel=2
        )
        return self.parser is not os.path and bool(self.parser.isreserved(self._text))

    # Deriving

    def joinpath(self, *segments: Any) -> Self:
        return self.with_segments(self, *segments)

    def __truediv__(self, other: Any) -> Any:
        is_path = isinstance(other, str) or hasattr(other, "__fspath__")
        return self.with_segments(self, other) if is_path else NotImplemented

    def __rtruediv__(self, other: Any) -> Any:
        is_path = isinstance(other, str) or hasattr(other, "__fspath__")
        return self.with_segments(other, self) if is_path else NotImplemented

    def with_name(self, name: str) -> Self:
        if name in ("", ".") or "/" in name or self.parser.sep in name:
            raise ValueError(f"Invalid name {name!r}")
        if not self._names:
            raise ValueError(f"{self!r} has an empty name")
        return self._with_names((*self._names[:-1], name))

    def with_stem(self, stem: str) -> Self:
        if self.suffix and not stem:
            raise ValueError(f"{self!r} has a non-empty suffix")
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix: str) -> Self:
        if not self._names:
            raise ValueError(f"{self!r} has an empty name")
        if suffix and not suffix.startswith("."):
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name(self.stem + suffix)

    def _shared_names(self, other: PurePath) -> int | None:
        """How many names the two start with in common. None if their anchors differ."""
        fold = self.parser.normcase
        if not self._is_like(other) or fold(self.anchor) != fold(other.anchor):
            return None
        return len(os.path.commonprefix([list(map(fold, p._names)) for p in (self, other)]))

    def is_relative_to(self, other: Any) -> bool:
        base = self._as_path(other)
        return self._shared_names(base) == len(base._names)

    def relative_to(self, other: Any, *, walk_up: bool = False) -> Self:
        base = self._as_path(other)
        shared = self._shared_names(base)
        if shared != len(base._names) and not walk_up:
            raise ValueError(f"{str(self)!r} is not in the subpath of {str(base)!r}")
        if shared is None:
            raise ValueError(f"{str(self)!r} and {str(base)!r} have different anchors")
        if ".." in base._names[shared:]:
            raise ValueError(f"'..' segment in {str(base)!r} cannot be walked")
        steps = ("..",) * (len(base._names) - shared) + self._names[shared:]
        return self.with_segments(self._spell("", steps))

    # Matching

    def _folded_parts(self, case_sensitive: bool | None) -> list[str]:
        keeps_case = self.parser is os.path if case_sensitive is None else case_sensitive
        return [part if keeps_case else part.lower() for part in self.parts]

    def _matches(self, pattern: PurePath, case_sensitive: bool | None, is_whole: bool) -> bool:
        parts, wanted = self._folded_parts(case_sensitive), pattern._folded_parts(case_sensitive)
        # The numbers of parts that the pattern so far can have matched.
        reached = {0} if is_whole or pattern.anchor else set(range(len(parts)))
        for index, piece in enumerate(wanted):
            is_anchor = index == 0 and bool(pattern.anchor)
            if piece == "**" and is_whole and reached:
                needs_one = 0 < index == len(wanted) - 1
                reached = set(range(min(reached) + needs_one, len(parts) + 1))
            else:
                reached = {
                    at + 1
                    for at in reached
                    if at < len(parts)
                    and is_anchor == (at == 0 and bool(self.anchor))
                    and _name_matches(parts[at], piece)
                }
        return len(parts) in reached

    def full_match(self, pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        return self._matches(self._as_path(pattern), case_sensitive, True)

    def match(self, path_pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        pattern = self._as_path(path_pattern)
        if not pattern.parts:
            raise ValueError("empty pattern")
        return self._matches(pattern, case_sensitive, False)


class PurePosixPath(PurePath):
    __module__ = "pathlib"
    __slots__ = ()


class _WindowsSyntax:
    """Loads it when a Windows path is first used."""

    def __get__(self, instance: object, owner: Any) -> Any:
        from . import _windows

        owner.parser = _windows
        return _windows


class PureWindowsPath(PurePath):
    __module__ = "pathlib"
    __slots__ = ()
    parser = _WindowsSyntax()
