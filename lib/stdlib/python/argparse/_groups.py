"""Declaring arguments: what a parser and its groups have in common."""

from ._actions import (
    ACTIONS,
    ONE_OR_MORE,
    OPTIONAL,
    PARSER,
    REMAINDER,
    SUPPRESS,
    ZERO_OR_MORE,
    ArgumentError,
    FileType,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "argparse"

# How many names a tuple given as `metavar` may have.
_METAVAR_COUNTS: dict[Any, Any] = {
    None: (1,),
    OPTIONAL: (1,),
    PARSER: (1,),
    ZERO_OR_MORE: (1, 2),
    ONE_OR_MORE: (2,),
}


def _check_nargs(action: Any) -> None:
    nargs = getattr(action, "nargs", None)
    if not (isinstance(nargs, int) or nargs in (*_METAVAR_COUNTS, REMAINDER, SUPPRESS)):
        raise ValueError("invalid nargs value")
    if nargs == 0 and not action.option_strings:
        raise ValueError("nargs for positionals must be != 0")
    is_checked = isinstance(action.metavar, tuple) and nargs not in (REMAINDER, SUPPRESS)
    if is_checked and len(action.metavar) not in _METAVAR_COUNTS.get(nargs, (nargs,)):
        raise ValueError("length of metavar tuple does not match nargs")


class _ActionsContainer:
    """A group has a list of its own actions. All else is shared with its parser."""

    def __init__(
        self, description: Any, prefix_chars: str, argument_default: Any, conflict_handler: str
    ) -> None:
        if conflict_handler not in ("error", "resolve"):
            raise ValueError(f"invalid conflict_resolution value: {conflict_handler!r}")
        self.description = description
        self.prefix_chars = prefix_chars
        self.argument_default = argument_default
        self.conflict_handler = conflict_handler
        self._registries: dict[str, dict[Any, Any]] = {"action": dict(ACTIONS), "type": {}}
        self._actions: list[Any] = []
        self._option_string_actions: dict[str, Any] = {}
        self._defaults: dict[str, Any] = {}
        self._action_groups: list[_ArgumentGroup] = []
        self._mutually_exclusive_groups: list[_MutuallyExclusiveGroup] = []

    def register(self, registry_name: str, value: Any, object: Any) -> None:
        self._registries.setdefault(registry_name, {})[value] = object

    def _registry_get(self, registry_name: str, value: Any, default: Any = None) -> Any:
        return self._registries[registry_name].get(value, default)

    def set_defaults(self, **kwargs: Any) -> None:
        self._defaults.update(kwargs)
        for action in self._actions:
            action.default = kwargs.get(action.dest, action.default)

    def get_default(self, dest: str) -> Any:
        found = [a.default for a in self._actions if a.dest == dest and a.default is not None]
        return found[0] if found else self._defaults.get(dest)

    def add_argument(self, *names: str, **options: Any) -> Any:
        if not names or (len(names) == 1 and names[0][0] not in self.prefix_chars):
            self._describe_positional(names, options)
        else:
            self._describe_option(names, options)
        if options["dest"] in self._defaults:
            options.setdefault("default", self._defaults[options["dest"]])
        elif self.argument_default is not None:
            options.setdefault("default", self.argument_default)
        action = self._make_action(options, None)
        convert = self._registry_get("type", action.type, action.type)
        if convert is not None and (convert is FileType or not callable(convert)):
            raise TypeError(
                f"{convert!r} is not callable, or is FileType and not an instance of it"
            )
        _check_nargs(action)
        return self._add_action(action)

    def _make_action(self, options: dict[str, Any], default_kind: str | None) -> Any:
        kind = options.pop("action", default_kind)
        make = self._registry_get("action", kind, kind)
        if not callable(make):
            raise ValueError(f"unknown action {make!r}")
        return make(**options)

    def _describe_positional(self, names: tuple[str, ...], options: dict[str, Any]) -> None:
        if names and "dest" in options:
            raise TypeError("dest supplied twice for positional argument, did you mean metavar?")
        if not names and "dest" not in options:
            raise TypeError("an argument needs a name")
        if "required" in options:
            raise TypeError("'required' is an invalid argument for positionals")
        if options.get("nargs") not in (OPTIONAL, ZERO_OR_MORE, REMAINDER, SUPPRESS):
            options["required"] = True
        options.update(option_strings=[], dest=names[0] if names else options["dest"])

    def _describe_option(self, names: tuple[str, ...], options: dict[str, Any]) -> None:
        prefixes = self.prefix_chars
        for name in names:
            if name[0] not in prefixes:
                problem = f"must start with a character {prefixes!r}"
                raise ValueError(f"invalid option string {name!r}: {problem}")
        options["option_strings"] = list(names)
        if options.get("dest") is None:
            long = [name for name in names if name[1:2] and name[1] in prefixes]
            options["dest"] = (long or names)[0].lstrip(prefixes).replace("-", "_")
            if not options["dest"]:
                raise TypeError(f"dest= is required for options like {names[-1]!r}")

    def add_argument_group(self, *args: Any, **kwargs: Any) -> _ArgumentGroup:
        self._action_groups.append(_ArgumentGroup(self, *args, **kwargs))
        return self._action_groups[-1]

    def add_mutually_exclusive_group(self, **kwargs: Any) -> _MutuallyExclusiveGroup:
        self._mutually_exclusive_groups.append(_MutuallyExclusiveGroup(self, **kwargs))
        return self._mutually_exclusive_groups[-1]

    def _add_action(self, action: Any) -> Any:
        taken = [name for name in action.option_strings if name in self._option_string_actions]
        if taken and self.conflict_handler == "error":
            noun = "strings" if len(taken) > 1 else "string"
            raise ArgumentError(action, f"conflicting option {noun}: {', '.join(taken)}")
        for name in taken:
            loser = self._option_string_actions[name]
            loser.option_strings.remove(name)
            if not loser.option_strings:
                loser.container._remove_action(loser)
        self._actions.append(action)
        self._option_string_actions.update(dict.fromkeys(action.option_strings, action))
        action.container = self
        return action

    def _remove_action(self, action: Any) -> None:
        self._actions.remove(action)

    def _inherit(self, parent: _ActionsContainer) -> None:
        homes: dict[int, Any] = {}  # For each of the parent's actions and groups, by its id.
        for group in parent._action_groups:
            same = [own for own in self._action_groups if own.title == group.title]
            homes[id(group)] = home = (same and same[0]) or self.add_argument_group(
                group.title, group.description, conflict_handler=group.conflict_handler
            )
            homes.update(dict.fromkeys(map(id, group._group_actions), home))
        for rivals in parent._mutually_exclusive_groups:
            owner = homes.get(id(rivals._container), self)
            home = owner.add_mutually_exclusive_group(required=rivals.required)
            homes.update(dict.fromkeys(map(id, rivals._group_actions), home))
        for action in parent._actions:
            homes.get(id(action), self)._add_action(action)
        self._defaults.update(parent._defaults)


class _ArgumentGroup(_ActionsContainer):
    def __init__(
        self, container: Any, title: str | None = None, description: Any = None, **settings: Any
    ) -> None:
        for name in ("prefix_chars", "argument_default", "conflict_handler"):
            settings.setdefault(name, getattr(container, name))
        super().__init__(description, **settings)
        self.title = title
        self._group_actions: list[Any] = []
        self._registries, self._defaults = container._registries, container._defaults
        self._actions = container._actions
        self._option_string_actions = container._option_string_actions
        self._mutually_exclusive_groups = container._mutually_exclusive_groups

    def _add_action(self, action: Any) -> Any:
        self._group_actions.append(super()._add_action(action))
        return action

    def _remove_action(self, action: Any) -> None:
        super()._remove_action(action)
        self._group_actions.remove(action)

    def add_argument_group(self, *args: Any, **kwargs: Any) -> _ArgumentGroup:
        raise ValueError("argument groups cannot be nested")


class _MutuallyExclusiveGroup(_ArgumentGroup):
    def __init__(self, container: Any, required: bool = False) -> None:
        super().__init__(container)
        self.required = required
        self._container = container

    def _add_action(self, action: Any) -> Any:
        if action.required:
            raise ValueError("mutually exclusive arguments must be optional")
        self._group_actions.append(self._container._add_action(action))
        return action

    def add_mutually_exclusive_group(self, **kwargs: Any) -> _MutuallyExclusiveGroup:
        raise ValueError("mutually exclusive groups cannot be nested")
