"""re.Scanner: a tokeniser made from a list of patterns."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["Scanner"]


class Scanner:
    """Splits text by (pattern, action) rules, of which the first that matches wins.

    An action is called with the scanner and the token, or else is itself the result. A result of
    None is dropped.
    """

    def __init__(self, lexicon: Iterable[tuple[Any, Any]], flags: int = 0) -> None:
        self.lexicon = list(lexicon)
        self._rules = [(re.compile(pattern, flags), action) for pattern, action in self.lexicon]

    def _rule_at(self, string: Any, position: int) -> tuple[re.Match[Any], Any] | None:
        for pattern, action in self._rules:
            if match := pattern.match(string, position):
                return (match, action) if match.end() > position else None
        return None

    def scan(self, string: Any) -> tuple[list[Any], Any]:
        """Return the results, and the rest of the string from where no rule matched."""
        results = []
        position = 0
        while found := self._rule_at(string, position):
            self.match, action = found
            result = action(self, self.match.group()) if callable(action) else action
            if result is not None:
                results.append(result)
            position = self.match.end()
        return results, string[position:]
