"""The tree of variables that a client expands. It runs in the script's VM, as values.py does."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from _script import set_local
    from values import (
        EVALUATION,
        GLANCE,
        SHORT_TEXT,
        Previewer,
        Problem,
        Unreadable,
        attributes_of,
        count_items,
        is_sequence,
        is_special,
        items_between,
        may_have_attributes,
        within,
    )

LONGEST_PAGE = 1000


class References:
    """The numbers by which the client knows frames and nodes. None is used twice."""

    def __init__(self) -> None:
        self.last = 0
        self.objects: dict[int, Any] = {}

    def add(self, item: object) -> int:
        self.last += 1
        self.objects[self.last] = item
        return self.last

    def find(self, number: int, kind: type) -> "Any":
        item = self.objects.get(number)
        if not isinstance(item, kind):
            raise Problem(f"{number} is not a valid reference at this stop")
        return item


references = References()


class Node:
    """A value that can be expanded. Its children are its attributes, and then its items."""

    def __init__(self, value: "Any", frame: "FrameType | None", expression: str) -> None:
        self.value = value
        self.frame = frame  # In which new values are evaluated.
        self.expression = expression  # That gives the value, or empty.
        self.keys: dict[str, object] = {}  # Of the items that the client has seen, by their names.

    def named(self) -> list[tuple[str, object]]:
        return attributes_of(self.value) if may_have_attributes(self.value) else []

    def expression_for(self, name: str) -> str:
        return self.expression and f"{self.expression}.{name}"

    def assign_named(self, name: str, value: object) -> None:
        setattr(self.value, name, value)

    def assign(self, name: str, value: object) -> None:
        if name in self.keys:
            self.value[self.keys[name]] = value
        elif name.isdigit() and is_sequence(self.value):
            self.value[int(name)] = value
        else:
            self.assign_named(name, value)

    def children(self, kind: str, start: int, count: int) -> list[dict[str, object]]:
        """`kind` is "named", "indexed" or empty. A `count` of 0 asks for all."""
        named = [] if kind == "indexed" else self.named()
        total = len(named) + (0 if kind == "named" else count_items(self.value))
        wanted = min(start + count, total) if count else total
        stop = min(wanted, start + LONGEST_PAGE)
        previewer = Previewer(SHORT_TEXT, GLANCE)
        page = [
            self.child(name, value, self.expression_for(name), previewer)
            for name, value in named[start:stop]
        ]
        page += self.items(max(start - len(named), 0), stop - len(named), previewer)
        if stop < wanted:
            rest = references.add(Rest(self, lambda: self.children(kind, stop, wanted - stop)))
            page.append(
                {"name": "...", "value": f"{wanted - stop} more", "variablesReference": rest}
            )
        return page

    def items(self, start: int, stop: int, previewer: "Previewer") -> list[dict[str, object]]:
        if start >= stop:
            return []
        is_dict = issubclass(type(self.value), dict)
        page = []
        for key, value in within(EVALUATION, items_between, self.value, start, stop):
            name = self.name_for(key, previewer) if is_dict else str(key)
            is_literal = type(key) in (int, str) and (is_dict or is_sequence(self.value))
            expression = f"{self.expression}[{key!r}]" if self.expression and is_literal else ""
            page.append(self.child(name, value, expression, previewer))
        return page

    def name_for(self, key: object, previewer: "Previewer") -> str:
        """The client tells children apart by name, and two keys can look the same."""
        name = previewer.text_of(key)
        if self.keys.get(name, key) is not key:
            name += f" at {id(key):#x}"
        self.keys[name] = key
        return name

    def child(
        self, name: str, value: object, expression: str, previewer: "Previewer"
    ) -> dict[str, object]:
        fields = describe_value(value, self.frame, expression, previewer)
        fields["name"] = name
        if expression:
            fields["evaluateName"] = expression
        return fields


class Rest(Node):
    """What did not fit in a page."""

    def __init__(self, whole: Node, page: "Callable[[], list[dict[str, object]]]") -> None:
        super().__init__(whole.value, whole.frame, whole.expression)
        self.whole = whole
        self.page = page

    def children(self, kind: str, start: int, count: int) -> list[dict[str, object]]:
        return [] if kind == "indexed" else self.page()

    def assign(self, name: str, value: object) -> None:
        self.whole.assign(name, value)


class Scope(Node):
    def __init__(self, frame: "FrameType", is_local: bool) -> None:
        super().__init__(None, frame, "")
        self.owner = frame
        self.is_local = is_local

    def named(self) -> list[tuple[str, object]]:
        names = self.owner.f_locals if self.is_local else self.owner.f_globals
        return [pair for pair in names.items() if type(pair[0]) is str and not is_special(pair[0])]

    def expression_for(self, name: str) -> str:
        return name

    def assign_named(self, name: str, value: object) -> None:
        if self.is_local:
            set_local(self.owner, name, value)
        else:
            self.owner.f_globals[name] = value


def describe_value(
    value: object, frame: "FrameType | None", expression: str, previewer: "Previewer"
) -> dict[str, object]:
    fields: dict[str, object] = {"value": previewer.text_of(value), "variablesReference": 0}
    if type(value) is Unreadable:
        return fields
    fields["type"] = type(value).__name__
    if count := count_items(value):
        fields["indexedVariables"] = count
    if count or may_have_attributes(value):
        fields["variablesReference"] = references.add(Node(value, frame, expression))
    return fields
