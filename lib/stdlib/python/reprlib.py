"""A repr() with limits on the size of its result."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = ["Repr", "recursive_repr", "repr"]

_full_repr = repr


def recursive_repr(fillvalue: str = "...") -> Callable[[Any], Any]:
    def decorate(method: Any) -> Any:
        in_progress = set()

        def guarded(self: object) -> Any:
            if id(self) in in_progress:
                return fillvalue
            in_progress.add(id(self))
            try:
                return method(self)
            finally:
                in_progress.remove(id(self))

        from functools import update_wrapper

        return update_wrapper(guarded, method, updated=())

    return decorate


def _in_order(items: Iterable[Any]) -> list[Any]:
    try:
        return sorted(items)
    except Exception:
        return list(items)


class Repr:
    def __init__(
        self,
        *,
        maxlevel: int = 6,
        maxtuple: int = 6,
        maxlist: int = 6,
        maxarray: int = 5,
        maxdict: int = 4,
        maxset: int = 6,
        maxfrozenset: int = 6,
        maxdeque: int = 6,
        maxstring: int = 30,
        maxlong: int = 40,
        maxother: int = 30,
        fillvalue: str = "...",
        indent: int | str | None = None,
    ) -> None:
        self.maxlevel, self.maxtuple, self.maxlist = maxlevel, maxtuple, maxlist
        self.maxarray, self.maxdict, self.maxset = maxarray, maxdict, maxset
        self.maxfrozenset, self.maxdeque, self.maxstring = maxfrozenset, maxdeque, maxstring
        self.maxlong, self.maxother = maxlong, maxother
        self.fillvalue, self.indent = fillvalue, indent

    def repr(self, x: object) -> str:
        return self.repr1(x, self.maxlevel)

    def repr1(self, x: object, level: int) -> str:
        kind = type(x)
        name = "repr_" + "_".join(kind.__name__.split())
        # The methods here are for the standard types, and not for a namesake.
        if hasattr(Repr, name) and kind.__module__ not in ("builtins", "array", "collections"):
            name = "repr_instance"
        text: str = getattr(self, name, self.repr_instance)(x, level)
        return text

    def _indentation(self) -> str:
        if isinstance(self.indent, int) and self.indent < 0:
            raise ValueError(f"Repr.indent cannot be negative int (was {self.indent!r})")
        if not isinstance(self.indent, (int, str)):
            raise TypeError(f"Repr.indent must be a str, int or None, not {type(self.indent)}")
        return " " * self.indent if isinstance(self.indent, int) else self.indent

    def _items(self, items: Any, level: int, limit: int, show: Any = None) -> str:
        """What goes between the brackets."""
        if level <= 0 and len(items):
            return self.fillvalue
        show = show or self.repr1
        texts = [show(item, level - 1) for _, item in zip(range(limit), items)]  # noqa: B905
        if len(items) > limit:
            texts.append(self.fillvalue)
        if self.indent is None or not texts:
            return ", ".join(texts)
        margin = "\n" + self._indentation() * (self.maxlevel - level)
        return "".join(f"{margin}{self._indentation()}{text}," for text in texts) + margin

    def _ends(self, text: str, limit: int) -> tuple[str, str]:
        kept = max(limit - 3, 0)
        return text[: kept // 2], text[len(text) - (kept - kept // 2) :]

    def _clipped(self, text: str, limit: int) -> str:
        return text if len(text) <= limit else self.fillvalue.join(self._ends(text, limit))

    def repr_tuple(self, x: tuple[Any, ...], level: int) -> str:
        is_single = len(x) == 1 and level > 0 and self.indent is None
        return f"({self._items(x, level, self.maxtuple)}{',' if is_single else ''})"

    def repr_list(self, x: list[Any], level: int) -> str:
        return f"[{self._items(x, level, self.maxlist)}]"

    def repr_array(self, x: Any, level: int) -> str:
        items = f", [{self._items(x, level, self.maxarray)}]" if x else ""
        return f"array({x.typecode!r}{items})"

    def repr_set(self, x: set[Any], level: int) -> str:
        return f"{{{self._items(_in_order(x), level, self.maxset)}}}" if x else "set()"

    def repr_frozenset(self, x: frozenset[Any], level: int) -> str:
        items = f"{{{self._items(_in_order(x), level, self.maxfrozenset)}}}" if x else ""
        return f"frozenset({items})"

    def repr_deque(self, x: Any, level: int) -> str:
        return f"deque([{self._items(x, level, self.maxdeque)}])"

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        def pair(key: object, inner: int) -> str:
            return f"{self.repr1(key, inner)}: {self.repr1(x[key], inner)}"

        return f"{{{self._items(_in_order(x), level, self.maxdict, pair)}}}"

    def repr_str(self, x: str, level: int) -> str:
        limit = self.maxstring
        text = _full_repr(x[:limit])
        if len(text) <= limit:
            return text
        return self.fillvalue.join(self._ends(_full_repr("".join(self._ends(x, limit))), limit))

    def repr_int(self, x: int, level: int) -> str:
        return self._clipped(_full_repr(x), self.maxlong)

    def repr_instance(self, x: object, level: int) -> str:
        try:
            return self._clipped(_full_repr(x), self.maxother)
        except Exception:
            return f"<{type(x).__name__} instance at {id(x):#x}>"


aRepr = Repr()
repr = aRepr.repr
