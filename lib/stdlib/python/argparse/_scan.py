"""One pass over a command line, which hands each word to the argument that it belongs to."""

from ._actions import (
    ONE_OR_MORE,
    OPTIONAL,
    PARSER,
    REMAINDER,
    SUPPRESS,
    ZERO_OR_MORE,
    ArgumentError,
    name_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # An option that a word may stand for: its action (None if unknown), its full spelling, and
    # the text attached to it (or None), with whether an "=" came before that.
    Reading = tuple[Any, str, str | None, bool]

_MANY = 1 << 30
_BOUNDS: dict[Any, tuple[int, int]] = {
    None: (1, 1),
    OPTIONAL: (0, 1),
    ZERO_OR_MORE: (0, _MANY),
    ONE_OR_MORE: (1, _MANY),
    PARSER: (1, _MANY),
    REMAINDER: (0, _MANY),
    SUPPRESS: (0, 0),
}
_EXPECTED = {None: "one argument", ONE_OR_MORE: "at least one argument", 1: "1 argument"}


def _bounds(action: Any) -> tuple[int, int]:
    return _BOUNDS.get(action.nargs) or (action.nargs, action.nargs)


def _is_negative_number(word: str) -> bool:
    return word.startswith("-") and word[1:].removeprefix(".")[:1].isdigit()


def _abbreviated(parser: Any, word: str) -> list[Reading]:
    stem, equals, attached = word.partition("=")
    is_long = word[1] in parser.prefix_chars
    readings: list[Reading] = []
    for option, action in parser._option_string_actions.items():
        if not is_long and option == word[:2]:
            readings.append((action, option, word[2:], False))
        elif parser.allow_abbrev and option.startswith(stem):
            readings.append((action, option, attached if equals else None, True))
    return readings


def _readings(parser: Any, word: str) -> list[Reading]:
    """Empty for a word that is a value."""
    known = parser._option_string_actions
    if not word or word[0] not in parser.prefix_chars:
        return []
    for option, attached in ((word, None), word.partition("=")[::2]):
        if option in known:
            return [(known[option], option, attached, True)]
    readings = _abbreviated(parser, word) if len(word) > 1 else []
    if readings or len(word) == 1 or " " in word:
        return readings
    if _is_negative_number(word) and not any(map(_is_negative_number, known)):
        return []
    return [(None, word, None, False)]


class Scan:
    def __init__(self, parser: Any, words: list[str], namespace: Any) -> None:
        self.parser = parser
        self.namespace = namespace
        # The first "--" is taken out, and all that follows it is a value.
        self.divider = words.index("--") if "--" in words else _MANY
        self.words = words[: self.divider] + words[self.divider + 1 :]
        self.readings = [_readings(parser, word) for word in words[: self.divider]]
        self.readings += [[]] * (len(self.words) - len(self.readings))
        self.at = 0
        self.waiting = [action for action in parser._actions if not action.option_strings]
        self.unknown: list[str] = []
        self.seen: list[Any] = []
        self.given: list[Any] = []  # Those of `seen` that did not fall back on their defaults.
        self.warned: list[str] = []

    def run(self) -> None:
        while self.at < len(self.words):
            if self.readings[self.at]:
                self.take_option()
            elif not self.take_positionals():
                self.skip_values()
        self.take_positionals()
        if self.divider == len(self.words) and not any(not a.option_strings for a in self.seen):
            self.unknown.append("--")

    def run_intermixed(self) -> None:
        """Takes all the options first, so that they cannot split a list of values."""
        values = []
        while self.at < len(self.words):
            if self.readings[self.at]:
                self.take_option()
            else:
                values.append(self.words[self.at])
                self.at += 1
        self.words, self.readings, self.at, self.divider = values, [[]] * len(values), 0, _MANY
        self.take_positionals()
        self.unknown += values[self.at :]

    def values_end(self, start: int) -> int:
        while start < len(self.words) and not self.readings[start]:
            start += 1
        return start

    def with_divider(self, start: int, end: int) -> list[str]:
        words = self.words[start:end]
        if start <= self.divider < end or self.divider == end == len(self.words):
            words.insert(self.divider - start, "--")
            self.divider = _MANY
        return words

    def skip_values(self) -> None:
        end = self.values_end(self.at)
        if self.divider == self.at and self.seen and not self.seen[-1].option_strings:
            self.divider = _MANY  # It went with the positional before it.
        self.unknown += self.with_divider(self.at, end)
        self.at = end

    def share_out(self, actions: list[Any], start: int) -> list[int] | None:
        """Where the words of each action end, if there are enough. Earlier ones take the most."""
        if not actions:
            return []
        least, most = _bounds(actions[0])
        available = self.values_end(start) - start
        if actions[0].nargs in (REMAINDER, PARSER) and available >= least:
            available = len(self.words) - start
        for count in range(min(most, available), least - 1, -1):
            rest = self.share_out(actions[1:], start + count)
            if rest is not None:
                return [start + count, *rest]
        return None

    def take_positionals(self) -> bool:
        start = self.at
        ends: list[int] = []
        for count in range(len(self.waiting), 0, -1):
            ends = self.share_out(self.waiting[:count], start) or []
            if ends:
                break
        # One that would get nothing waits, as its words may come after the next option.
        while ends and ends[-1] < len(self.words) and ends[-1] == [start, *ends][-2]:
            ends.pop()
        for end in ends:
            action = self.waiting.pop(0)
            # These two pass their words on, so a "--" among them stays.
            is_first = action.nargs == REMAINDER and self.at == start
            if action.nargs in (REMAINDER, PARSER) and (self.divider != self.at or is_first):
                words = self.with_divider(self.at, end)
            else:
                words = self.words[self.at : end]
            self.at = end
            self.apply(action, words, None)
        return self.at != start

    def take_option(self) -> None:
        word, readings = self.words[self.at], self.readings[self.at]
        if len(readings) > 1:
            choices = ", ".join(reading[1] for reading in readings)
            raise ArgumentError(None, f"ambiguous option: {word} could match {choices}")
        self.at += 1
        if readings[0][0] is None:
            self.unknown.append(word)
            return
        for action, words, option in self.unbundle(*readings[0]):
            self.apply(action, words, option)

    def unbundle(self, action: Any, option: str, attached: Any, has_equals: bool) -> list[Any]:
        """The uses of options in one word, of which "-xyz" can hold three."""
        uses: list[Any] = []
        prefixes = self.parser.prefix_chars
        while attached is not None and action.nargs == 0:
            if has_equals or not attached or option[1] in prefixes or attached[0] in prefixes:
                raise ArgumentError(action, f"ignored explicit argument {attached!r}")
            uses.append((action, [], option))
            option = option[0] + attached[0]
            if option not in self.parser._option_string_actions:
                self.unknown.append(option[0] + attached)
                return uses
            action, has_equals = self.parser._option_string_actions[option], attached[1:2] == "="
            attached = attached[2:] if has_equals else attached[1:] or None
        words = self.following_words(action) if attached is None else [attached]
        if len(words) < _bounds(action)[0]:
            expected = _EXPECTED.get(action.nargs, f"{action.nargs} arguments")
            raise ArgumentError(action, f"expected {expected}")
        return [*uses, (action, words, option)]

    def following_words(self, action: Any) -> list[str]:
        start = self.at
        end = len(self.words) if action.nargs in (REMAINDER, PARSER) else self.values_end(start)
        self.at = max(start, min(end, start + _bounds(action)[1], self.divider))
        return self.words[start : self.at]

    def apply(self, action: Any, words: list[str], option: str | None) -> None:
        values = self.parser._get_values(action, words)
        self.seen.append(action)
        if option or words:
            self.check_rivals(action)
            self.given.append(action)
            name = option or action.dest
            if getattr(action, "deprecated", False) and name not in self.warned:
                self.warned.append(name)
                self.parser._warning(f"{'option' if option else 'argument'} {name!r} is deprecated")
        if values is not SUPPRESS:
            action(self.parser, self.namespace, values, option)

    def check_rivals(self, action: Any) -> None:
        for group in self.parser._mutually_exclusive_groups:
            for rival in group._group_actions if action in group._group_actions else ():
                if rival is not action and rival in self.given:
                    raise ArgumentError(action, f"not allowed with argument {name_of(rival)}")

    def finish(self) -> None:
        absent = [action for action in self.parser._actions if action not in self.seen]
        for action in absent:
            # A default that is a string is converted only now, as doing so may open a file.
            is_text = isinstance(action.default, str) and not action.required
            if is_text and getattr(self.namespace, action.dest, None) is action.default:
                setattr(self.namespace, action.dest, self.parser._get_value(action, action.default))
        names = ", ".join(name_of(action) for action in absent if action.required)
        if names:
            raise ArgumentError(None, f"the following arguments are required: {names}")
        for group in self.parser._mutually_exclusive_groups:
            if group.required and not any(action in self.given for action in group._group_actions):
                names = " ".join(name_of(a) for a in group._group_actions if a.help != SUPPRESS)
                raise ArgumentError(None, f"one of the arguments {names} is required")
