"""What an argument does when it is met, and the namespace that it does it to."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "argparse"

SUPPRESS = "==SUPPRESS=="
OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, PARSER, REMAINDER = "?", "*", "+", "A...", "..."
# Where a subcommand leaves, in the namespace, the arguments that it did not know.
UNKNOWN = "_unrecognized_args"


def call_repr(holder: object, fields: Any) -> str:
    shown = [f"{name}={value!r}" for name, value in fields if name.isidentifier()]
    odd = {name: value for name, value in fields if not name.isidentifier()}
    return f"{type(holder).__name__}({', '.join(shown + [f'**{odd!r}'] * bool(odd))})"


def name_of(action: Any) -> Any:
    """What messages call an argument."""
    if action.option_strings:
        return "/".join(action.option_strings)
    if isinstance(action.metavar, tuple):
        return ", ".join(action.metavar)
    for name in (action.metavar, action.dest):
        if name not in (None, SUPPRESS):
            return name
    return "{" + ",".join(map(str, action.choices)) + "}" if action.choices else None


class ArgumentError(Exception):
    def __init__(self, argument: Action | None, message: str) -> None:
        super().__init__(argument, message)
        self.argument_name = None if argument is None else name_of(argument)
        self.message = message

    def __str__(self) -> str:
        prefix = "" if self.argument_name is None else f"argument {self.argument_name}: "
        return f"{prefix}{self.message}"


class ArgumentTypeError(Exception):
    pass


class Namespace:
    def __init__(self, **kwargs: Any) -> None:
        for name, value in kwargs.items():
            setattr(self, name, value)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Namespace) else NotImplemented

    def __contains__(self, key: str) -> bool:
        return key in vars(self)

    def __repr__(self) -> str:
        return call_repr(self, vars(self).items())


class FileType:
    def __init__(
        self, mode: str = "r", bufsize: int = -1, encoding: Any = None, errors: Any = None
    ) -> None:
        self._arguments: Any = mode, bufsize, encoding, errors

    def __call__(self, string: str) -> Any:
        mode, bufsize, encoding, errors = self._arguments
        if string == "-":
            if not set(mode) & set("rwax"):
                raise ValueError(f'argument "-" with mode {mode!r}')
            stream = sys.stdin if "r" in mode else sys.stdout
            return stream.buffer if "b" in mode else stream
        try:
            return open(string, mode, bufsize, encoding, **({"errors": errors} if errors else {}))
        except OSError as error:
            raise ArgumentTypeError(f"can't open '{string}': {error}") from None

    def __repr__(self) -> str:
        mode, bufsize, encoding, errors = self._arguments
        shown = [repr(mode)] + [repr(bufsize)] * (bufsize != -1)
        shown += [f"{k}={v!r}" for k, v in (("encoding", encoding), ("errors", errors)) if v]
        return f"{type(self).__name__}({', '.join(shown)})"


class Action:
    _shown = "option_strings dest nargs const default type choices required help metavar deprecated"

    def __init__(
        self,
        option_strings: list[str],
        dest: str,
        nargs: Any = None,
        const: Any = None,
        default: Any = None,
        type: Any = None,
        choices: Any = None,
        required: bool = False,
        help: str | None = None,
        metavar: Any = None,
        deprecated: bool = False,
    ) -> None:
        self.option_strings, self.dest, self.nargs = option_strings, dest, nargs
        self.const, self.default, self.type, self.choices = const, default, type, choices
        self.required, self.help, self.metavar = required, help, metavar
        self.deprecated = deprecated

    def __repr__(self) -> str:
        return call_repr(self, [(name, getattr(self, name)) for name in self._shown.split()])

    def format_usage(self) -> str:
        return self.option_strings[0]

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        raise NotImplementedError(".__call__() not defined")


class _StoreAction(Action):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.nargs == 0:
            raise ValueError("nargs for store actions must be != 0; use store_true or store_const")
        if self.const is not None and self.nargs != OPTIONAL:
            raise ValueError(f"nargs must be {OPTIONAL!r} to supply const")

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, values)


def _extend(namespace: Any, dest: str, values: Any) -> None:
    """Changes a copy, since the list that is there may be the default."""
    items = getattr(namespace, dest, None)
    if items is None or type(items) is list:
        items = list(items or ())
    else:
        from copy import copy

        items = copy(items)
    for value in values:
        items.append(value)
    setattr(namespace, dest, items)


class _AppendAction(_StoreAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        _extend(namespace, self.dest, [values])


class _ExtendAction(_AppendAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        _extend(namespace, self.dest, values)


class _Flag(Action):
    """An action that takes no values. It has a `const` and a `metavar` only if it says so."""

    _takes: tuple[str, ...] = ()
    _preset: dict[str, Any] = {}  # noqa: RUF012

    def __init__(self, option_strings: list[str], dest: str = SUPPRESS, **options: Any) -> None:
        for name in options:
            if name not in ("default", "required", "help", "deprecated", *self._takes):
                raise TypeError(f"this action got an unexpected keyword argument {name!r}")
        super().__init__(option_strings, dest, 0, **self._preset | options)


class _StoreConstAction(_Flag):
    _takes = ("const", "metavar")

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, self.const)


class _StoreTrueAction(_StoreConstAction):
    _takes: Any = ()
    _preset = {"const": True, "default": False}  # noqa: RUF012


class _StoreFalseAction(_StoreConstAction):
    _takes: Any = ()
    _preset = {"const": False, "default": True}  # noqa: RUF012


class _AppendConstAction(_Flag):
    _takes = ("const", "metavar")

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        _extend(namespace, self.dest, [self.const])


class _CountAction(_Flag):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, (getattr(namespace, self.dest, None) or 0) + 1)


class BooleanOptionalAction(_Flag):
    def __init__(self, option_strings: list[str], dest: str, **options: Any) -> None:
        both = []
        for option in option_strings:
            if option.startswith("--no-"):
                raise ValueError(f"invalid option name {option!r} for BooleanOptionalAction")
            both += [option, "--no-" + option[2:]] if option.startswith("--") else [option]
        super().__init__(both, dest, **options)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        if option_string in self.option_strings:
            setattr(namespace, self.dest, not option_string.startswith("--no-"))

    def format_usage(self) -> str:
        return " | ".join(self.option_strings)


class _HelpAction(_Flag):
    _preset = {"default": SUPPRESS}  # noqa: RUF012

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        parser.print_help()
        parser.exit()


class _VersionAction(_Flag):
    _preset = {"default": SUPPRESS, "help": "show program's version number and exit"}  # noqa: RUF012

    def __init__(self, option_strings: list[str], version: Any = None, **options: Any) -> None:
        super().__init__(option_strings, **options)
        self.version = version

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        formatter = parser._get_formatter()
        formatter.add_text(parser.version if self.version is None else self.version)
        parser._print_message(formatter.format_help(), sys.stdout)
        parser.exit()


class _SubParsersAction(Action):
    def __init__(
        self,
        option_strings: list[str],
        prog: str,
        parser_class: Any,
        dest: str = SUPPRESS,
        required: bool = False,
        help: str | None = None,
        metavar: Any = None,
    ) -> None:
        super().__init__(
            option_strings, dest, PARSER, None, None, None, {}, required, help, metavar
        )
        self._name_parser_map = self.choices
        self._choices_actions: list[Action] = []  # The rows of the commands in the help.
        self._prog = prog
        self._parser_class = parser_class
        self._deprecated: set[str] = set()

    def add_parser(self, name: str, *, deprecated: bool = False, **kwargs: Any) -> Any:
        aliases = list(kwargs.pop("aliases", ()))
        for each in [name, *aliases]:
            if each in self.choices:
                raise ValueError(f"conflicting subparser{'' if each is name else ' alias'}: {each}")
        if "help" in kwargs:
            label = f"{name} ({', '.join(aliases)})" if aliases else name
            self._choices_actions.append(Action([], name, help=kwargs.pop("help"), metavar=label))
        if kwargs.get("prog") is None:
            kwargs["prog"] = f"{self._prog} {name}"
        parser = self._parser_class(**kwargs)
        self.choices.update(dict.fromkeys([name, *aliases], parser))
        self._deprecated.update([name, *aliases] if deprecated else ())
        return parser

    def _get_subactions(self) -> list[Action]:
        return self._choices_actions

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        if self.dest != SUPPRESS:
            setattr(namespace, self.dest, values[0])
        if values[0] in self._deprecated:
            parser._warning(f"command {values[0]!r} is deprecated")
        # In a namespace of its own, the defaults of the command win over those of its parent.
        found, unknown = self.choices[values[0]].parse_known_args(values[1:], None)
        for name, value in vars(found).items():
            setattr(namespace, name, value)
        if unknown:
            setattr(namespace, UNKNOWN, getattr(namespace, UNKNOWN, []) + unknown)


ACTIONS = {
    None: _StoreAction,
    "append": _AppendAction,
    "append_const": _AppendConstAction,
    "count": _CountAction,
    "extend": _ExtendAction,
    "help": _HelpAction,
    "parsers": _SubParsersAction,
    "store": _StoreAction,
    "store_const": _StoreConstAction,
    "store_false": _StoreFalseAction,
    "store_true": _StoreTrueAction,
    "version": _VersionAction,
}
