"""Reading TOML 1.0."""

from ._scalars import Scanner, TOMLDecodeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Table = dict[str, Any]

__all__ = ["TOMLDecodeError", "load", "loads"]

# How a table or an array came to be, which decides what may be added to it. One that was written
# as a value has no origin, and is complete.
_IMPLIED, _HEADED, _DOTTED, _REPEATED = range(4)


class _Parser(Scanner):
    def __init__(self, text: str, parse_float: Any) -> None:
        super().__init__(text, parse_float)
        self.origins: dict[int, int] = {}  # By id(), which is safe as the document keeps them all.

    def document(self) -> Table:
        root: Table = {}
        table = root
        self.skip_lines()
        while self.at < self.size:
            if self.accept("["):
                table = self.header(root)
            else:
                self.assignment(table)
            self.skip_comment()
            if self.at < self.size and not self.accept("\n"):
                self.fail("Expected newline or end of document after a statement")
            self.skip_lines()
        return root

    def child(self, table: Table, name: str, origin: int) -> tuple[Any, int | None]:
        """What `table` has under `name`, made with `origin` if it is new, and its origin."""
        if name not in table:
            table[name] = [] if origin == _REPEATED else {}
            self.origins[id(table[name])] = origin
        child = table[name]
        return child, self.origins.get(id(child)) if isinstance(child, (dict, list)) else None

    def header(self, table: Table) -> Any:
        is_repeated = self.accept("[")
        key = self.key()
        for name in key[:-1]:
            child, origin = self.child(table, name, _IMPLIED)
            if origin is None:
                self.fail("Cannot overwrite a value")
            table = child[-1] if origin == _REPEATED else child
        opened = self.next_in_array(table, key) if is_repeated else self.declared(table, key)
        if not self.accept("]]" if is_repeated else "]"):
            closing = "']]' at the end of an array" if is_repeated else "']' at the end of a table"
            self.fail(f"Expected {closing} declaration")
        return opened

    def next_in_array(self, table: Table, key: tuple[str, ...]) -> Any:
        array, origin = self.child(table, key[-1], _REPEATED)
        if origin != _REPEATED:
            self.fail("Cannot overwrite a value")
        array.append({})
        return array[-1]

    def declared(self, table: Table, key: tuple[str, ...]) -> Any:
        child, origin = self.child(table, key[-1], _IMPLIED)
        if origin != _IMPLIED:
            self.fail(f"Cannot declare {key} twice")
        self.origins[id(child)] = _HEADED
        return child

    def assignment(self, table: Table) -> None:
        *path, last = self.key()
        if not self.accept("="):
            self.fail("Expected '=' after a key in a key/value pair")
        self.skip_space()
        value = self.value()
        for name in path:
            table, origin = self.child(table, name, _DOTTED)
            if origin not in (_DOTTED, _IMPLIED):
                self.fail("Cannot overwrite a value")
            self.origins[id(table)] = _DOTTED
        if last in table:
            self.fail("Cannot overwrite a value")
        table[last] = value

    def value(self) -> Any:
        if self.accept("["):
            return self.array()
        return self.inline_table() if self.accept("{") else self.scalar()

    def array(self) -> list[Any]:
        items = []
        self.skip_lines()
        while not self.accept("]"):
            items.append(self.value())
            self.skip_lines()
            if not (self.accept(",") or self.text.startswith("]", self.at)):
                self.fail("Unclosed array")
            self.skip_lines()
        return items

    def inline_table(self) -> Table:
        table: Table = {}
        self.skip_space()
        while not self.accept("}"):
            if table and not self.accept(","):
                self.fail("Unclosed inline table")
            self.assignment(table)
            self.skip_space()
        return table


def loads(s: str, /, *, parse_float: Any = float) -> Table:
    if not isinstance(s, str):
        raise TypeError(f"Expected str object, not {type(s).__qualname__!r}")
    return _Parser(s, parse_float).document()


def load(fp: Any, /, *, parse_float: Any = float) -> Table:
    data = fp.read()
    if isinstance(data, str):
        raise TypeError("File must be opened in binary mode, e.g. use `open('foo.toml', 'rb')`")
    return loads(data.decode(), parse_float=parse_float)
