"""The assert methods of TestCase."""

from ._expect import Raises, Warns, compiled
from .util import safe_repr, unequal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

_COMPARERS: dict[type, Any] = {
    dict: "assertDictEqual",
    frozenset: "assertSetEqual",
    list: "assertListEqual",
    set: "assertSetEqual",
    str: "assertMultiLineEqual",
    tuple: "assertTupleEqual",
}


def _tally(first: list[Any], second: list[Any]) -> list[list[Any]]:
    """Each distinct item, which need not be hashable, with how often each list has it."""
    rows: list[list[Any]] = []
    hashable: dict[Any, list[Any]] = {}
    for column, items in ((1, first), (2, second)):
        for item in items:
            fresh = [item, 0, 0]
            try:
                row = hashable.setdefault(item, fresh)
            except TypeError:
                row = next((row for row in rows if row[0] == item), fresh)
            if row is fresh:
                rows.append(row)
            row[column] += 1
    return rows


def _tolerance(places: int | None, delta: Any) -> str:
    if delta is not None and places is not None:
        raise TypeError("specify delta or places not both")
    if delta is not None:
        return f"within {safe_repr(delta)} delta"
    return f"within {7 if places is None else places!r} places"


def _is_close(difference: Any, places: int | None, delta: Any) -> Any:
    if delta is not None:
        return difference <= delta
    return round(difference, 7 if places is None else places) == 0


def _describe_owner(obj: Any) -> str:
    if isinstance(obj, type):
        return f"type object {obj.__name__!r}"
    if type(obj).__name__ == "module":
        return f"module {obj.__name__!r}"
    return f"{type(obj).__name__!r} object"


def _any_of(classes: Any, article: str) -> str:
    return (
        f"{article} any of {classes!r}" if isinstance(classes, tuple) else f"{article} {classes!r}"
    )


class Assertions:
    failureException: type[BaseException] = AssertionError
    longMessage = True
    maxDiff: int | None = 80 * 8
    _diffThreshold = 1 << 16  # Longer texts are not compared line by line.
    _comparers = _COMPARERS

    def fail(self, msg: object = None) -> NoReturn:
        raise self.failureException(msg)

    def _formatMessage(self, msg: Any, standardMsg: str) -> Any:
        if not self.longMessage:
            return msg or standardMsg
        return standardMsg if msg is None else f"{standardMsg} : {msg}"

    def _reject(self, msg: Any, reason: str, diff: str = "") -> NoReturn:
        if self.maxDiff is not None and len(diff) > self.maxDiff:
            diff = f"\nDiff is {len(diff)} characters long. Set self.maxDiff to None to see it."
        raise self.failureException(self._formatMessage(msg, reason + diff))

    def _relation(self, holds: Any, first: Any, words: str, second: Any, msg: Any) -> None:
        if not holds:
            self._reject(msg, f"{safe_repr(first)} {words} {safe_repr(second)}")

    # Truth, identity and order

    def assertTrue(self, expr: Any, msg: Any = None) -> None:
        if not expr:
            self._reject(msg, f"{safe_repr(expr)} is not true")

    def assertFalse(self, expr: Any, msg: Any = None) -> None:
        if expr:
            self._reject(msg, f"{safe_repr(expr)} is not false")

    def assertIs(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        self._relation(expr1 is expr2, expr1, "is not", expr2, msg)

    def assertIsNot(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        if expr1 is expr2:
            self._reject(msg, f"unexpectedly identical: {safe_repr(expr1)}")

    def assertIsNone(self, obj: Any, msg: Any = None) -> None:
        self._relation(obj is None, obj, "is not", None, msg)

    def assertIsNotNone(self, obj: Any, msg: Any = None) -> None:
        if obj is None:
            self._reject(msg, "unexpectedly None")

    def assertIn(self, member: Any, container: Any, msg: Any = None) -> None:
        self._relation(member in container, member, "not found in", container, msg)

    def assertNotIn(self, member: Any, container: Any, msg: Any = None) -> None:
        self._relation(member not in container, member, "unexpectedly found in", container, msg)

    def assertLess(self, a: Any, b: Any, msg: Any = None) -> None:
        self._relation(a < b, a, "not less than", b, msg)

    def assertLessEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        self._relation(a <= b, a, "not less than or equal to", b, msg)

    def assertGreater(self, a: Any, b: Any, msg: Any = None) -> None:
        self._relation(a > b, a, "not greater than", b, msg)

    def assertGreaterEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        self._relation(a >= b, a, "not greater than or equal to", b, msg)

    # Types and attributes

    def assertIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        if not isinstance(obj, cls):
            self._reject(msg, f"{safe_repr(obj)} is not {_any_of(cls, 'an instance of')}")

    def assertNotIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        for each in cls if isinstance(cls, tuple) else [cls]:
            self._relation(not isinstance(obj, each), obj, "is an instance of", each, msg)

    def assertIsSubclass(self, cls: Any, superclass: Any, msg: Any = None) -> None:
        if not isinstance(cls, type):
            self._reject(msg, f"{cls!r} is not a class")
        if not issubclass(cls, superclass):
            self._reject(msg, f"{cls!r} is not {_any_of(superclass, 'a subclass of')}")

    def assertNotIsSubclass(self, cls: Any, superclass: Any, msg: Any = None) -> None:
        if not isinstance(cls, type):
            self._reject(msg, f"{cls!r} is not a class")
        for each in superclass if isinstance(superclass, tuple) else [superclass]:
            self._relation(not issubclass(cls, each), cls, "is a subclass of", each, msg)

    def assertHasAttr(self, obj: Any, name: str, msg: Any = None) -> None:
        if not hasattr(obj, name):
            self._reject(msg, f"{_describe_owner(obj)} has no attribute {name!r}")

    def assertNotHasAttr(self, obj: Any, name: str, msg: Any = None) -> None:
        if hasattr(obj, name):
            self._reject(msg, f"{_describe_owner(obj)} has unexpected attribute {name!r}")

    # Equality

    def addTypeEqualityFunc(self, typeobj: type, function: Callable[..., Any]) -> None:
        self._comparers = self._comparers | {typeobj: function}

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        comparer = self._comparers.get(type(first)) if type(first) is type(second) else None
        if isinstance(comparer, str):
            getattr(self, comparer)(first, second, msg=msg)
        elif comparer is not None:
            comparer(first, second, msg=msg)
        elif not first == second:  # noqa: SIM201
            self._reject(msg, unequal(first, second))

    def assertNotEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        self._relation(first != second, first, "==", second, msg)

    def assertAlmostEqual(
        self, first: Any, second: Any, places: int | None = None, msg: Any = None, delta: Any = None
    ) -> None:
        if first == second:
            return
        within, difference = _tolerance(places, delta), abs(first - second)
        if not _is_close(difference, places, delta):
            pair = f"{safe_repr(first)} != {safe_repr(second)}"
            self._reject(msg, f"{pair} {within} ({safe_repr(difference)} difference)")

    def assertNotAlmostEqual(
        self, first: Any, second: Any, places: int | None = None, msg: Any = None, delta: Any = None
    ) -> None:
        within, difference = _tolerance(places, delta), abs(first - second)
        if first == second or _is_close(difference, places, delta):
            detail = "" if delta is None else f" ({safe_repr(difference)} difference)"
            self._reject(msg, f"{safe_repr(first)} == {safe_repr(second)} {within}{detail}")

    def assertSequenceEqual(
        self, seq1: Any, seq2: Any, msg: Any = None, seq_type: type | None = None
    ) -> None:
        for side, sequence in (("First", seq1), ("Second", seq2)):
            if seq_type is not None and not isinstance(sequence, seq_type):
                self.fail(f"{side} sequence is not a {seq_type.__name__}: {safe_repr(sequence)}")
            try:
                len(sequence)
            except (TypeError, NotImplementedError):
                self._reject(msg, f"{side} sequence has no length.    Non-sequence?")
        if seq1 == seq2:
            return
        from . import _diff, _explain

        reason = _explain.sequences(seq1, seq2, seq_type)
        if reason is not None:
            self._reject(msg, reason, _diff.compare_values(seq1, seq2))

    def assertListEqual(self, list1: Any, list2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(list1, list2, msg, seq_type=list)

    def assertTupleEqual(self, tuple1: Any, tuple2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(tuple1, tuple2, msg, seq_type=tuple)

    def assertSetEqual(self, set1: Any, set2: Any, msg: Any = None) -> None:
        lines = []
        for side, other, one, rest in (
            ("first", "second", set1, set2),
            ("second", "first", set2, set1),
        ):
            try:
                extra = one.difference(rest)
            except TypeError as error:
                self.fail(f"invalid type when attempting set difference: {error}")
            except AttributeError as error:
                self.fail(f"{side} argument does not support set difference: {error}")
            if extra:
                lines += [f"Items in the {side} set but not the {other}:", *map(repr, extra)]
        if lines:
            self._reject(msg, "\n".join(lines))

    def assertDictEqual(self, d1: Any, d2: Any, msg: Any = None) -> None:
        self.assertIsInstance(d1, dict, "First argument is not a dictionary")
        self.assertIsInstance(d2, dict, "Second argument is not a dictionary")
        if d1 != d2:
            from ._diff import compare_values

            self._reject(msg, unequal(d1, d2), compare_values(d1, d2))

    def assertMultiLineEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        self.assertIsInstance(first, str, "First argument is not a string")
        self.assertIsInstance(second, str, "Second argument is not a string")
        if first != second:
            from ._explain import texts

            is_short = max(len(first), len(second)) <= self._diffThreshold
            self._reject(msg, unequal(first, second), texts(first, second) if is_short else "")

    def assertCountEqual(
        self, first: Iterable[Any], second: Iterable[Any], msg: Any = None
    ) -> None:
        lines = [
            f"First has {left}, Second has {right}:  {item!r}"
            for item, left, right in _tally(list(first), list(second))
            if left != right
        ]
        if lines:
            self._reject(msg, "Element counts were not equal:\n", "\n".join(lines))

    # Text

    def assertRegex(self, text: Any, expected_regex: Any, msg: Any = None) -> None:
        if isinstance(expected_regex, (str, bytes)) and not expected_regex:
            self.fail("expected_regex must not be empty.")
        regex = compiled(expected_regex)
        if not regex.search(text):
            self._reject(msg, f"Regex didn't match: {regex.pattern!r} not found in {text!r}")

    def assertNotRegex(self, text: Any, unexpected_regex: Any, msg: Any = None) -> None:
        regex = compiled(unexpected_regex)
        found = regex.search(text)
        if found:
            self._reject(msg, f"Regex matched: {found[0]!r} matches {regex.pattern!r} in {text!r}")

    def _affix(self, text: Any, end: str, affix: Any, is_wanted: bool, msg: Any) -> None:
        """`end` is "start" or "end"."""
        choices = affix if isinstance(affix, tuple) else (affix,)
        for each in choices:
            kinds = (str,) if isinstance(each, str) else (bytes, bytearray)
            if not isinstance(text, kinds):
                self._reject(msg, f"Expected {kinds[0].__name__}, not {type(text).__name__}")
        found = [each for each in choices if getattr(text, end + "swith")(each)]
        shown = safe_repr(text, short=True)
        if is_wanted and not found:
            what = "any of " if isinstance(affix, tuple) else ""
            self._reject(msg, f"{shown} doesn't {end} with {what}{safe_repr(affix)}")
        if found and not is_wanted:
            self._reject(msg, f"{shown} {end}s with {safe_repr(found[0])}")

    def assertStartsWith(self, s: Any, prefix: Any, msg: Any = None) -> None:
        self._affix(s, "start", prefix, True, msg)

    def assertNotStartsWith(self, s: Any, prefix: Any, msg: Any = None) -> None:
        self._affix(s, "start", prefix, False, msg)

    def assertEndsWith(self, s: Any, suffix: Any, msg: Any = None) -> None:
        self._affix(s, "end", suffix, True, msg)

    def assertNotEndsWith(self, s: Any, suffix: Any, msg: Any = None) -> None:
        self._affix(s, "end", suffix, False, msg)

    # Exceptions, warnings and logs

    def assertRaises(self, expected_exception: Any, *args: Any, **kwargs: Any) -> Any:
        return Raises(self, expected_exception).apply("assertRaises", args, kwargs)

    def assertRaisesRegex(
        self, expected_exception: Any, expected_regex: Any, *args: Any, **kwargs: Any
    ) -> Any:
        expectation = Raises(self, expected_exception, expected_regex)
        return expectation.apply("assertRaisesRegex", args, kwargs)

    def assertWarns(self, expected_warning: Any, *args: Any, **kwargs: Any) -> Any:
        return Warns(self, expected_warning).apply("assertWarns", args, kwargs)

    def assertWarnsRegex(
        self, expected_warning: Any, expected_regex: Any, *args: Any, **kwargs: Any
    ) -> Any:
        return Warns(self, expected_warning, expected_regex).apply("assertWarnsRegex", args, kwargs)

    def assertLogs(self, logger: Any = None, level: Any = None) -> Any:
        from ._logs import Logs

        return Logs(self, logger, level, is_wanted=True)

    def assertNoLogs(self, logger: Any = None, level: Any = None) -> Any:
        from ._logs import Logs

        return Logs(self, logger, level, is_wanted=False)
