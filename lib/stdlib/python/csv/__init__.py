"""Reading and writing comma-separated values."""

from ._dialects import (
    QUOTE_ALL,
    QUOTE_MINIMAL,
    QUOTE_NONE,
    QUOTE_NONNUMERIC,
    QUOTE_NOTNULL,
    QUOTE_STRINGS,
    Dialect,
    Error,
    excel,
    excel_tab,
    get_dialect,
    list_dialects,
    register_dialect,
    unix_dialect,
    unregister_dialect,
)
from ._rows import field_size_limit, reader, writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

__all__ = [
    "QUOTE_ALL",
    "QUOTE_MINIMAL",
    "QUOTE_NONE",
    "QUOTE_NONNUMERIC",
    "QUOTE_NOTNULL",
    "QUOTE_STRINGS",
    "Dialect",
    "DictReader",
    "DictWriter",
    "Error",
    "Sniffer",
    "excel",
    "excel_tab",
    "field_size_limit",
    "get_dialect",
    "list_dialects",
    "reader",
    "register_dialect",
    "unix_dialect",
    "unregister_dialect",
    "writer",
]


def _reusable(names: Any) -> Any:
    return list(names) if hasattr(names, "__next__") else names


class DictReader:
    def __init__(
        self,
        f: Iterable[str],
        fieldnames: Any = None,
        restkey: Any = None,
        restval: Any = None,
        dialect: Any = "excel",
        *args: Any,
        **kwds: Any,
    ) -> None:
        self.reader = reader(f, dialect, *args, **kwds)
        self.dialect, self.restkey, self.restval = dialect, restkey, restval
        self._names = _reusable(fieldnames)
        self.line_num = 0

    __class_getitem__ = classmethod(type(list[int]))  # type: ignore[var-annotated]

    @property
    def fieldnames(self) -> Any:
        if self._names is None:
            self._names = next(self.reader, None)
            self.line_num = self.reader.line_num
        return self._names

    @fieldnames.setter
    def fieldnames(self, names: Any) -> None:
        self._names = names

    def __iter__(self) -> DictReader:
        return self

    def __next__(self) -> dict[Any, Any]:
        names = self.fieldnames
        while not (values := next(self.reader)):
            pass
        self.line_num = self.reader.line_num
        surplus = len(values) - len(names)
        if surplus < 0:
            values += [self.restval] * -surplus
        record = dict(zip(names, values))  # noqa: B905
        if surplus > 0:
            record[self.restkey] = values[-surplus:]
        return record


class DictWriter:
    def __init__(
        self,
        f: Any,
        fieldnames: Any,
        restval: Any = "",
        extrasaction: str = "raise",
        dialect: Any = "excel",
        *args: Any,
        **kwds: Any,
    ) -> None:
        self.extrasaction = extrasaction.lower()
        if self.extrasaction not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({self.extrasaction}) must be 'raise' or 'ignore'")
        self.fieldnames, self.restval = _reusable(fieldnames), restval
        self.writer = writer(f, dialect, *args, **kwds)

    __class_getitem__ = classmethod(type(list[int]))  # type: ignore[var-annotated]

    def _values(self, record: Mapping[Any, Any]) -> list[Any]:
        if self.extrasaction == "raise" and (
            unknown := set(record.keys()).difference(self.fieldnames)
        ):
            listed = ", ".join(repr(name) for name in record if name in unknown)
            raise ValueError(f"dict contains fields not in fieldnames: {listed}")
        return [record.get(name, self.restval) for name in self.fieldnames]

    def writeheader(self) -> Any:
        return self.writerow({name: name for name in self.fieldnames})

    def writerow(self, rowdict: Mapping[Any, Any]) -> Any:
        return self.writer.writerow(self._values(rowdict))

    def writerows(self, rowdicts: Iterable[Mapping[Any, Any]]) -> None:
        self.writer.writerows(self._values(record) for record in rowdicts)


class Sniffer:
    """Guesses the format of a file from a sample of it."""

    def __init__(self) -> None:
        self.preferred = [",", "\t", ";", " ", ":"]

    def sniff(self, sample: str, delimiters: Any = None) -> Any:
        from ._sniffing import guess_dialect

        return guess_dialect(sample, delimiters, self.preferred)

    def has_header(self, sample: str) -> bool:
        from ._sniffing import first_row_differs

        return first_row_differs(sample, self.sniff(sample))
