"""ArgumentParser."""

import sys

from ._actions import (
    OPTIONAL,
    PARSER,
    REMAINDER,
    SUPPRESS,
    UNKNOWN,
    ZERO_OR_MORE,
    ArgumentError,
    ArgumentTypeError,
    Namespace,
    call_repr,
)
from ._groups import _ActionsContainer
from ._help import HelpFormatter
from ._scan import Scan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, NoReturn

__name__ = "argparse"


class ArgumentParser(_ActionsContainer):
    def __init__(
        self,
        prog: str | None = None,
        usage: str | None = None,
        description: str | None = None,
        epilog: str | None = None,
        parents: Any = (),
        formatter_class: Any = HelpFormatter,
        prefix_chars: str = "-",
        fromfile_prefix_chars: str | None = None,
        argument_default: Any = None,
        conflict_handler: str = "error",
        add_help: bool = True,
        allow_abbrev: bool = True,
        exit_on_error: bool = True,
        *,
        suggest_on_error: bool = False,
        color: bool = True,
    ) -> None:
        super().__init__(description, prefix_chars, argument_default, conflict_handler)
        self.prog = "".join(sys.argv[:1]).rpartition("/")[2] if prog is None else prog
        self.usage, self.epilog, self.formatter_class = usage, epilog, formatter_class
        self.fromfile_prefix_chars = fromfile_prefix_chars
        self.add_help, self.allow_abbrev, self.exit_on_error = add_help, allow_abbrev, exit_on_error
        self.suggest_on_error, self.color = suggest_on_error, color
        self._positionals = self.add_argument_group("positional arguments")
        self._optionals = self.add_argument_group("options")
        self._subparsers: Any = None
        if add_help:
            dash = "-" if "-" in prefix_chars else prefix_chars[0]
            text = "show this help message and exit"
            self.add_argument(
                dash + "h", dash * 2 + "help", action="help", default=SUPPRESS, help=text
            )
        for parent in parents:
            if not isinstance(parent, ArgumentParser):
                raise TypeError("parents must be a list of ArgumentParser")
            self._inherit(parent)

    def __repr__(self) -> str:
        names = "prog", "usage", "description", "formatter_class", "conflict_handler", "add_help"
        return call_repr(self, [(name, getattr(self, name)) for name in names])

    def _add_action(self, action: Any) -> Any:
        return (self._optionals if action.option_strings else self._positionals)._add_action(action)

    def _get_positional_actions(self) -> list[Any]:
        return [action for action in self._actions if not action.option_strings]

    def add_subparsers(self, **options: Any) -> Any:
        if self._subparsers is not None:
            raise ValueError("cannot have multiple subparser arguments")
        self._subparsers = self._positionals
        if "title" in options or "description" in options:
            heading = options.pop("title", "subcommands"), options.pop("description", None)
            self._subparsers = self.add_argument_group(*heading)
        if options.get("prog") is None:
            formatter = self._get_formatter()
            before = self._get_positional_actions()
            formatter.add_usage(None, before, self._mutually_exclusive_groups, "")
            options["prog"] = formatter.format_help().strip()
        options = {"option_strings": [], "parser_class": type(self)} | options
        return self._subparsers._add_action(self._make_action(options, "parsers"))

    # Parsing

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._refuse_unknown(*self.parse_known_args(args, namespace))

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._refuse_unknown(*self.parse_known_intermixed_args(args, namespace))

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, Scan.run)

    def parse_known_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        for action in self._get_positional_actions():
            if action.nargs in (PARSER, REMAINDER):
                raise TypeError(f"parse_intermixed_args: positional arg with nargs={action.nargs}")
        return self._parse(args, namespace, Scan.run_intermixed)

    def _refuse_unknown(self, namespace: Any, unknown: list[str]) -> Any:
        if unknown:
            self._fail(ArgumentError(None, f"unrecognized arguments: {' '.join(unknown)}"))
        return namespace

    def _fail(self, error: ArgumentError) -> None:
        if not self.exit_on_error:
            raise error
        self.error(str(error))

    def _parse(self, args: Any, namespace: Any, run: Any) -> Any:
        namespace = Namespace() if namespace is None else namespace
        defaults = [(action.dest, action.default) for action in self._actions]
        for dest, default in defaults + list(self._defaults.items()):
            if dest != SUPPRESS and default is not SUPPRESS and not hasattr(namespace, dest):
                setattr(namespace, dest, default)
        try:
            scan = Scan(self, list(self._expand(sys.argv[1:] if args is None else args)), namespace)
            run(scan)
            scan.finish()
        except ArgumentError as error:
            return self._fail(error)
        if hasattr(namespace, UNKNOWN):
            scan.unknown += getattr(namespace, UNKNOWN)
            delattr(namespace, UNKNOWN)
        return namespace, scan.unknown

    def _expand(self, words: Any) -> Iterator[str]:
        for word in words:
            if not (word and word[0] in (self.fromfile_prefix_chars or "")):
                yield word
                continue
            try:
                with open(word[1:]) as file:
                    lines = file.read().splitlines()
            except OSError as error:
                raise ArgumentError(None, str(error)) from None
            for line in lines:
                yield from self._expand(self.convert_arg_line_to_args(line))

    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        return [arg_line]

    def _get_values(self, action: Any, words: list[str]) -> Any:
        nargs = action.nargs
        if nargs == SUPPRESS:
            return SUPPRESS
        if not words and nargs == OPTIONAL:
            value = action.const if action.option_strings else action.default
            is_text = isinstance(value, str) and value is not SUPPRESS
            return self._get_value(action, value) if is_text else value
        if not words and nargs == ZERO_OR_MORE and not action.option_strings:
            return [] if action.default is None else action.default
        values = [self._get_value(action, word) for word in words]
        for value in values[: {REMAINDER: 0, PARSER: 1}.get(nargs)]:
            self._check_value(action, value)
        return values[0] if nargs in (None, OPTIONAL) else values

    def _get_value(self, action: Any, word: str) -> Any:
        convert = self._registry_get("type", action.type, action.type)
        try:
            return word if convert is None else convert(word)
        except ArgumentTypeError as error:
            raise ArgumentError(action, str(error)) from None
        except (TypeError, ValueError):
            name = getattr(action.type, "__name__", None) or repr(action.type)
            raise ArgumentError(action, f"invalid {name} value: {word!r}") from None

    def _check_value(self, action: Any, value: Any) -> None:
        choices = list(action.choices) if isinstance(action.choices, str) else action.choices
        if choices is not None and value not in choices:
            listed = ", ".join(repr(str(choice)) for choice in choices)
            raise ArgumentError(action, f"invalid choice: {str(value)!r} (choose from {listed})")

    # Messages

    def _get_formatter(self) -> Any:
        return self.formatter_class(prog=self.prog)

    def _formatter_with_usage(self) -> Any:
        formatter = self._get_formatter()
        formatter.add_usage(self.usage, self._actions, self._mutually_exclusive_groups)
        return formatter

    def format_usage(self) -> str:
        return str(self._formatter_with_usage().format_help())

    def format_help(self) -> str:
        formatter = self._formatter_with_usage()
        formatter.add_text(self.description)
        for group in self._action_groups:
            formatter.start_section(group.title)
            formatter.add_text(group.description)
            formatter.add_arguments(group._group_actions)
            formatter.end_section()
        formatter.add_text(self.epilog)
        return str(formatter.format_help())

    def _print_message(self, message: str | None, file: Any = None) -> None:
        file = file or sys.stderr
        if message and file is not None:
            file.write(message)

    def _warning(self, message: str) -> None:
        self._print_message(f"{self.prog}: warning: {message}\n", sys.stderr)

    def print_usage(self, file: Any = None) -> None:
        self._print_message(self.format_usage(), sys.stdout if file is None else file)

    def print_help(self, file: Any = None) -> None:
        self._print_message(self.format_help(), sys.stdout if file is None else file)

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        self._print_message(message, sys.stderr)
        sys.exit(status)

    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.prog}: error: {message}\n")
