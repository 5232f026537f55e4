"""Laying out usage and help. Programs override some methods that start with an underscore."""

from ._actions import ONE_OR_MORE, OPTIONAL, PARSER, REMAINDER, SUPPRESS, ZERO_OR_MORE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__name__ = "argparse"

_MIN_TEXT_WIDTH = 11
_SHAPES = {
    None: "{0}",
    OPTIONAL: "[{0}]",
    ZERO_OR_MORE: "[{0} ...]",
    ONE_OR_MORE: "{0} [{1} ...]",
    PARSER: "{0} ...",
    REMAINDER: "...",
    SUPPRESS: "",
}


def _terminal_width() -> int:
    import os

    columns = os.environ.get("COLUMNS", "")
    return int(columns) if columns.isdigit() and int(columns) else 80


def _flow(parts: list[str], margin: int, width: int) -> list[str]:
    lines: list[str] = []
    for part in parts:
        if lines and len(lines[-1]) + 1 + len(part) <= width:
            lines[-1] += " " + part
        else:
            lines.append(" " * margin + part)
    return lines


class HelpFormatter:
    def __init__(
        self,
        prog: str,
        indent_increment: int = 2,
        max_help_position: int = 24,
        width: int | None = None,
        color: bool = True,
    ) -> None:
        self._prog = prog
        self._indent_increment = indent_increment
        self._width = width = _terminal_width() - 2 if width is None else width
        self._max_help_position = min(max_help_position, max(width - 20, indent_increment * 2))
        self._action_max_length = 0
        self._current_indent = 0
        # The open sections, each with its heading and what will write its parts. They are written
        # last, when the widest argument is known.
        self._sections: list[tuple[Any, list[Callable[[], str]]]] = [(None, [])]

    def _add(self, write: Callable[..., str], *args: Any) -> None:
        indent = self._current_indent

        def write_in_place() -> str:
            self._current_indent = indent
            return write(*args)

        self._sections[-1][1].append(write_in_place)

    def start_section(self, heading: str | None) -> None:
        self._sections.append((heading, []))
        self._current_indent += self._indent_increment

    def end_section(self) -> None:
        self._current_indent -= self._indent_increment
        self._add(self._format_section, *self._sections.pop())

    def add_text(self, text: str | None) -> None:
        if text not in (None, SUPPRESS):
            self._add(self._format_text, text)

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        if usage != SUPPRESS:
            self._add(self._format_usage, usage, actions, groups, prefix)

    def add_argument(self, action: Any) -> None:
        if action.help == SUPPRESS:
            return
        widths = [len(self._format_action_invocation(action))]
        for command in getattr(action, "_get_subactions", list)():
            widths.append(len(self._format_action_invocation(command)) + self._indent_increment)
        self._action_max_length = max(self._action_max_length, max(widths) + self._current_indent)
        self._add(self._format_action, action)

    def add_arguments(self, actions: Any) -> None:
        for action in actions:
            self.add_argument(action)

    def format_help(self) -> str:
        text = self._format_section(*self._sections[0])
        while "\n\n\n" in text:
            text = text.replace("\n\n\n", "\n\n")
        return text and text.strip("\n") + "\n"

    def _format_section(self, heading: Any, parts: list[Callable[[], str]]) -> str:
        title = "" if heading in (None, SUPPRESS) else f"{' ' * self._current_indent}{heading}:\n"
        body = "".join([write() for write in parts])
        return body and f"\n{title}{body}\n"

    def _format_text(self, text: str) -> str:
        text = text % {"prog": self._prog} if "%(prog)" in text else text
        width = max(self._width - self._current_indent, _MIN_TEXT_WIDTH)
        return self._fill_text(text, width, " " * self._current_indent) + "\n\n"

    def _split_lines(self, text: str, width: int) -> list[str]:
        from textwrap import wrap

        return wrap(_squeeze(text), width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        from textwrap import fill

        return fill(_squeeze(text), width, initial_indent=indent, subsequent_indent=indent)

    # Usage

    def _format_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None) -> str:
        prefix = "usage: " if prefix is None else prefix
        if usage is not None:
            return f"{prefix}{usage % {'prog': self._prog}}\n\n"
        options, values = self._usage_parts(actions, groups)
        start, width = prefix + self._prog, self._width - self._current_indent
        lines = [" ".join([start, *options, *values])]
        if len(lines[0]) > width and (options or values):
            is_beside = len(start) <= 0.75 * width
            margin = len(start) + 1 if is_beside else len(prefix)
            lines = _flow(options + values, margin, width)
            if len(lines) > 1:
                lines = _flow(options, margin, width) + _flow(values, margin, width)
            lines = [start + lines[0][len(start) :], *lines[1:]] if is_beside else [start, *lines]
        return "\n".join(lines) + "\n\n"

    def _usage_parts(self, actions: Any, groups: Any) -> tuple[list[str], list[str]]:
        """The pieces that a line may break between: those of options, and those of positionals."""
        shown = [action for action in actions if action.help != SUPPRESS]
        options: list[str] = []
        values: list[str] = []
        while shown:
            action = shown[0]
            group = next((each for each in groups if action in each._group_actions), None)
            members = [each for each in shown if group and each in group._group_actions]
            parts = self._group_parts(members, group) if members else self._action_parts(action)
            is_option = all(each.option_strings for each in members or [action])
            (options if is_option else values).extend(filter(None, parts))
            shown = [each for each in shown[1:] if each not in members]
        return options, values

    def _bare_usage(self, action: Any) -> str:
        if not action.option_strings:
            return self._format_args(action, self._get_default_metavar_for_positional(action))
        if action.nargs == 0:
            return str(action.format_usage())
        values = self._format_args(action, self._get_default_metavar_for_optional(action))
        return f"{action.option_strings[0]} {values}"

    def _action_parts(self, action: Any) -> list[str]:
        text = self._bare_usage(action)
        return [f"[{text}]" if action.option_strings and not action.required else text]

    def _group_parts(self, members: list[Any], group: Any) -> list[str]:
        members = sorted(members, key=lambda action: not action.option_strings)
        texts = [self._bare_usage(action) for action in members]
        texts = [text[1:-1] if text[:1] + text[-1:] == "[]" else text for text in texts]
        start, end = ("[", "]") if not group.required else ("(", ")") if texts[1:] else ("", "")
        texts[0] = start + texts[0]
        return [text + " |" for text in texts[:-1]] + [texts[-1] + end]

    # Arguments

    def _get_default_metavar_for_optional(self, action: Any) -> Any:
        return action.dest.upper()

    def _get_default_metavar_for_positional(self, action: Any) -> Any:
        return action.dest

    def _metavars(self, action: Any, default: str) -> tuple[Any, ...]:
        if action.metavar is not None:
            return action.metavar if isinstance(action.metavar, tuple) else (action.metavar,)
        if action.choices is not None:
            return ("{" + ",".join(map(str, action.choices)) + "}",)
        return (default,)

    def _format_args(self, action: Any, default_metavar: str) -> str:
        names, nargs = self._metavars(action, default_metavar), action.nargs
        if isinstance(nargs, int):
            return " ".join(map(str, names if len(names) == nargs else names * nargs))
        shape = "[{0} [{1} ...]]" if nargs == ZERO_OR_MORE and len(names) == 2 else _SHAPES[nargs]
        return shape.format(*names, *names)

    def _format_action_invocation(self, action: Any) -> str:
        if not action.option_strings:
            default = self._get_default_metavar_for_positional(action)
            return " ".join(self._metavars(action, default))
        names = ", ".join(action.option_strings)
        if action.nargs == 0:
            return names
        return (
            f"{names} {self._format_args(action, self._get_default_metavar_for_optional(action))}"
        )

    def _format_action(self, action: Any) -> str:
        column = min(self._action_max_length + 2, self._max_help_position)
        label = " " * self._current_indent + self._format_action_invocation(action)
        text = self._expand_help(action) if action.help and action.help.strip() else ""
        width = max(self._width - column, _MIN_TEXT_WIDTH)
        lines = [" " * column + line for line in self._split_lines(text, width)] if text else []
        if action.help and len(label) + 2 <= column:
            lines[:1] = [label.ljust(column) + "".join(lines[:1])[column:]]
        else:
            lines.insert(0, label)
        self._current_indent += self._indent_increment
        commands = [
            self._format_action(each) for each in getattr(action, "_get_subactions", list)()
        ]
        self._current_indent -= self._indent_increment
        return "\n".join([*lines, "".join(commands)])

    def _get_help_string(self, action: Any) -> Any:
        return action.help

    def _expand_help(self, action: Any) -> str:
        fields = {
            name: getattr(value, "__name__", value)
            for name, value in vars(action).items()
            if value is not SUPPRESS
        }
        if action.choices is not None:
            fields["choices"] = ", ".join(map(str, action.choices))
        return str(self._get_help_string(action) % (fields | {"prog": self._prog}))


def _squeeze(text: str) -> str:
    """Makes each run of ASCII white space one space."""
    for space in "\t\n\v\f\r":
        text = text.replace(space, " ")
    return " ".join(filter(None, text.split(" ")))


class RawDescriptionHelpFormatter(HelpFormatter):
    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "".join(indent + line for line in text.splitlines(True))


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        return text.splitlines()


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    def _get_help_string(self, action: Any) -> Any:
        text = action.help or ""
        may_be_absent = action.option_strings or action.nargs in (OPTIONAL, ZERO_OR_MORE)
        has_default = may_be_absent and not action.required and action.default is not SUPPRESS
        return (
            text + " (default: %(default)s)" if has_default and "%(default)" not in text else text
        )


class MetavarTypeHelpFormatter(HelpFormatter):
    def _get_default_metavar_for_optional(self, action: Any) -> Any:
        return action.type.__name__

    _get_default_metavar_for_positional = _get_default_metavar_for_optional
