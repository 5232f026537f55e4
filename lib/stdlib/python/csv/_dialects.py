"""Dialects: as classes, as checked settings, and by name."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE, QUOTE_STRINGS, QUOTE_NOTNULL = range(6)

_DEFAULTS: dict[str, Any] = {
    "delimiter": ",",
    "doublequote": True,
    "escapechar": None,
    "lineterminator": "\r\n",
    "quotechar": '"',
    "quoting": QUOTE_MINIMAL,
    "skipinitialspace": False,
    "strict": False,
}
_CHARACTERS = ("delimiter", "escapechar", "quotechar")


class Error(Exception):
    __module__ = "csv"


def _check_types(values: dict[str, Any]) -> None:
    for name in _CHARACTERS:
        value, is_optional = values[name], name != "delimiter"
        if (value is None and is_optional) or (isinstance(value, str) and len(value) == 1):
            continue
        given = (
            f"a string of length {len(value)}" if isinstance(value, str) else type(value).__name__
        )
        wanted = "a unicode character or None" if is_optional else "a unicode character"
        raise TypeError(f'"{name}" must be {wanted}, not {given}')
    if not isinstance(ending := values["lineterminator"], str):
        raise TypeError(f'"lineterminator" must be a string, not {type(ending).__name__}')
    if type(values["quoting"]) is not int:
        raise TypeError('"quoting" must be an integer')
    if not QUOTE_MINIMAL <= values["quoting"] <= QUOTE_NOTNULL:
        raise TypeError('bad "quoting" value')
    if values["quotechar"] is None and values["quoting"] != QUOTE_NONE:
        raise TypeError("quotechar must be set if quoting enabled")


def _check_unambiguous(values: dict[str, Any]) -> None:
    used: dict[str, str] = {}
    for name in _CHARACTERS:
        if (character := values[name]) is None:
            continue
        is_skipped = character == " " and name != "delimiter" and values["skipinitialspace"]
        if character in "\r\n" or is_skipped:
            raise ValueError(f"bad {name} value")
        if character in values["lineterminator"]:
            raise ValueError(f"bad {name} or lineterminator value")
        if used.setdefault(character, name) != name:
            raise ValueError(f"bad {used[character]} or {name} value")


class Settings:
    """A dialect that has been checked, and cannot be changed."""

    def __init__(self, dialect: Any, changes: dict[str, Any]) -> None:
        if isinstance(dialect, str):
            dialect = get_dialect(dialect)
        for name in changes:
            if name not in _DEFAULTS:
                raise TypeError(f"this function got an unexpected keyword argument {name!r}")
        values = {name: getattr(dialect, name, default) for name, default in _DEFAULTS.items()}
        values.update(changes)
        if values["quotechar"] is None and not (
            "quoting" in changes or hasattr(dialect, "quoting")
        ):
            values["quoting"] = QUOTE_NONE
        _check_types(values)
        _check_unambiguous(values)
        for name, value in values.items():
            object.__setattr__(self, name, bool(value) if type(_DEFAULTS[name]) is bool else value)

    def __setattr__(self, name: str, value: Any = None) -> None:
        raise AttributeError(f"attribute {name!r} of a dialect is not writable")

    __delattr__ = __setattr__

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle 'Dialect' instances")


class Dialect:
    __module__ = "csv"
    delimiter: Any = None
    doublequote: Any = None
    escapechar: Any = None
    lineterminator: Any = None
    quotechar: Any = None
    quoting: Any = None
    skipinitialspace: Any = None

    def __init__(self) -> None:
        try:
            Settings(self, {})
        except TypeError as problem:
            raise Error(*problem.args) from None


class excel(Dialect):
    __module__ = "csv"
    delimiter, quotechar, lineterminator = ",", '"', "\r\n"
    doublequote, skipinitialspace, quoting = True, False, QUOTE_MINIMAL


class excel_tab(excel):
    __module__ = "csv"
    delimiter = "\t"


class unix_dialect(excel):
    __module__ = "csv"
    lineterminator, quoting = "\n", QUOTE_ALL


_registered = {
    "excel": Settings(excel, {}),
    "excel-tab": Settings(excel_tab, {}),
    "unix": Settings(unix_dialect, {}),
}


def settings_for(dialect: Any, changes: dict[str, Any]) -> Any:
    dialect = changes.pop("dialect", dialect)
    if not changes and (dialect is None or isinstance(dialect, str)):
        return _plain if dialect is None else get_dialect(dialect)
    return Settings(dialect, changes)


def register_dialect(name: str, dialect: Any = None, /, **fmtparams: Any) -> None:
    if not isinstance(name, str):
        raise TypeError("dialect name must be a string")
    _registered[name] = settings_for(dialect, fmtparams)


def get_dialect(name: str) -> Settings:
    if name not in _registered:
        raise Error("unknown dialect")
    return _registered[name]


def unregister_dialect(name: str) -> None:
    get_dialect(name)
    del _registered[name]


def list_dialects() -> list[str]:
    return list(_registered)


_plain = _registered["excel"]
