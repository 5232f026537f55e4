"""get_type_hints(): annotations with their forward references evaluated."""

from types import FunctionType, MethodType

from _types import GenericAlias, Union
from annotationlib import ForwardRef, _scopes_of, get_annotations  # type: ignore[attr-defined]

from ._aliases import _GenericAlias, converted, get_args, is_callable_alias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["ForwardRef"]

_VALUE, _STRING = 1, 4
_EXTRAS = ("Annotated", "NotRequired", "ReadOnly", "Required")


def _rebuilt(hint: Any, change: Callable[[Any], Any]) -> Any:
    """`hint` with `change` applied to each of its arguments."""
    if not isinstance(hint, (_GenericAlias, GenericAlias, Union)):
        return hint
    args = tuple(map(change, hint.__args__))
    if all(new is old for new, old in zip(args, hint.__args__, strict=True)):
        return hint
    if isinstance(hint, Union):
        return Union[args]
    if isinstance(hint, _GenericAlias):
        return hint.copy_with(args)
    if is_callable_alias(hint):
        takes = list(args[:-1]) if isinstance(get_args(hint)[0], list) else args[0]
        return hint.__origin__[takes, args[-1]]
    alias = GenericAlias(hint.__origin__, args)
    return next(iter(alias)) if hint.__unpacked__ else alias


class _Evaluation:
    """Replaces the forward references in hints. `scope` has the keywords of their evaluate()."""

    def __init__(self, **scope: Any) -> None:
        self.scope = scope
        self.underway: set[str] = set()  # A recursive alias stays a reference inside itself.

    def __call__(self, hint: Any) -> Any:
        if isinstance(hint, ForwardRef):
            return hint if hint.__forward_arg__ in self.underway else self.follow(hint)
        if not isinstance(hint, GenericAlias):
            return _rebuilt(hint, self)
        # list["Node"] holds the string itself.
        resolved = _rebuilt(hint, lambda arg: self(converted(arg) if isinstance(arg, str) else arg))
        if not hint.__unpacked__:
            return resolved
        from ._forms import Unpack

        return Unpack[GenericAlias(resolved.__origin__, resolved.__args__)]

    def follow(self, reference: Any) -> Any:
        scope = self.scope
        if reference.__forward_module__ is not None:
            scope = {**scope, "globals": None}
        value = reference.evaluate(**scope)
        if value is reference:
            return value
        self.underway.add(reference.__forward_arg__)
        value = self(converted(value))
        self.underway.discard(reference.__forward_arg__)
        return value


def _without_extras(hint: Any) -> Any:
    if isinstance(hint, _GenericAlias) and hint.__name__ in _EXTRAS:
        return _without_extras(hint.__args__[0])
    return _rebuilt(hint, _without_extras)


def evaluate_forward_ref(
    forward_ref: Any,
    *,
    owner: Any = None,
    globals: Any = None,
    locals: Any = None,
    type_params: Any = None,
    format: int | None = None,
) -> Any:
    if format == _STRING:
        return forward_ref.__forward_arg__
    scope = {"owner": owner, "globals": globals, "locals": locals, "type_params": type_params}
    return _Evaluation(**scope, format=format or _VALUE)(forward_ref)


def _own_hints(owner: Any, globalns: Any, localns: Any, format: Any) -> dict[str, Any]:
    hints: dict[str, Any] = get_annotations(owner, format=format)
    if format == _STRING or not hints:
        return hints
    outer, inner = _scopes_of(owner)
    if isinstance(owner, type) and globalns is None and localns is None:
        # In `date: "date" = None`, the module's name wins over the attribute.
        inner = {name: value for name, value in inner.items() if name not in outer}
    evaluate = _Evaluation(
        owner=owner,
        globals=outer if globalns is None else globalns,
        locals=inner if localns is None else localns,
        format=format,
    )
    return {name: evaluate(converted(hint)) for name, hint in hints.items()}


def get_type_hints(
    obj: Any,
    globalns: Any = None,
    localns: Any = None,
    include_extras: bool = False,
    *,
    format: int | None = None,
) -> dict[str, Any]:
    hints: dict[str, Any] = {}
    if not getattr(obj, "__no_type_check__", False):
        for owner in reversed(obj.__mro__) if isinstance(obj, type) else [obj]:
            hints.update(_own_hints(owner, globalns, localns, format or _VALUE))
    return hints if include_extras else {name: _without_extras(h) for name, h in hints.items()}


def _is_defined_in(cls: type, member: Any) -> bool:
    is_nested = getattr(member, "__qualname__", "") == f"{cls.__qualname__}.{member.__name__}"
    return is_nested and getattr(member, "__module__", None) == cls.__module__


def no_type_check(arg: Any) -> Any:
    if isinstance(arg, type):
        for name in list(vars(arg)):
            member = getattr(arg, name, None)
            member = member.__func__ if isinstance(member, MethodType) else member
            if isinstance(member, (type, FunctionType)) and _is_defined_in(arg, member):
                no_type_check(member)
    try:
        arg.__no_type_check__ = True
    except (AttributeError, TypeError):
        pass  # It is built in, and so has no annotations.
    return arg


def no_type_check_decorator(decorator: Any) -> Any:
    import functools

    @functools.wraps(decorator)
    def unchecked(*args: Any, **kwds: Any) -> Any:
        return no_type_check(decorator(*args, **kwds))

    return unchecked
