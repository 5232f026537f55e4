"""Giving values to type variables, as Stack[int] and dict[str, T][int] do."""

from _types import GenericAlias

from ._aliases import as_tuple, stands_for_parameters
from ._forms import _UnpackGenericAlias, is_unpacked_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def _is_variadic(variable: Any) -> bool:
    return hasattr(type(variable), "_is_variadic")


def _unpacked_items(hint: Any) -> Any:
    """The arguments of *tuple[...], or None for any other hint."""
    if isinstance(hint, _UnpackGenericAlias):
        hint = hint.__args__[0]
    elif not (isinstance(hint, GenericAlias) and hint.__unpacked__):
        return None
    return hint.__args__ if getattr(hint, "__origin__", None) is tuple else None


def _is_endless(hint: Any) -> bool:
    """Is it *tuple[X, ...]?"""
    items = _unpacked_items(hint)
    return bool(items) and items[-1] is ...


def _spread(args: Iterable[Any]) -> list[Any]:
    """*tuple[int, str] counts as two arguments."""
    spread: list[Any] = []
    for arg in args:
        items = _unpacked_items(arg)
        spread += [arg] if items is None or _is_endless(arg) else items
    return spread


def _raise_wrong_count(owner: Any, variables: tuple[Any, ...], count: int) -> None:
    optional = [each for each in variables if _is_variadic(each) or each.has_default()]
    is_too_many = count > len(variables)
    expected = f"{'at least ' * bool(optional)}{len(variables) - len(optional)}"
    raise TypeError(
        f"Too {'many' if is_too_many else 'few'} arguments for {owner}; "
        f"actual {count}, expected {len(variables) if is_too_many else expected}"
    )


def _group_variadic(owner: Any, variables: tuple[Any, ...], at: int, args: list[Any]) -> list[Any]:
    """One value for each variable, where the one `at` takes a tuple of what the others leave."""
    before, after = at, len(variables) - at - 1
    endless = [position for position, arg in enumerate(args) if _is_endless(arg)]
    if len(endless) > 1:
        raise TypeError("More than one unpacked arbitrary-length tuple argument")
    if endless:  # It also supplies the variables that nothing else is left for.
        position = endless[0]
        item = _unpacked_items(args[position])[0]
        left = [item] * (before - position)
        right = [item] * (after - (len(args) - position - 1))
        args = [*args[:position], *left, args[position], *right, *args[position + 1 :]]
    if len(args) < before + after:
        if after:
            _raise_wrong_count(owner, variables, len(args))
        return args
    middle = tuple(args[before : len(args) - after])
    if not middle and variables[at].has_default():
        middle = tuple(_spread([variables[at].__default__]))
    return [*args[:before], middle, *args[len(args) - after :]]


def values_for(owner: Any, variables: tuple[Any, ...], args: list[Any]) -> list[Any]:
    """One value for each variable. That of a TypeVarTuple is a tuple, as a ParamSpec's may be."""
    given = len(args)
    variadic = [position for position, each in enumerate(variables) if _is_variadic(each)]
    if len(variadic) > 1:
        raise TypeError(f"More than one TypeVarTuple parameter in {owner}")
    if variadic:
        args = _group_variadic(owner, variables, variadic[0], args)
    elif len(variables) == 1 and stands_for_parameters(variables[0]):
        is_whole = args and (stands_for_parameters(args[0]) or isinstance(args[0], (list, tuple)))
        args = args if is_whole else [args]
    for variable in variables[len(args) :]:
        if _is_variadic(variable):
            args.append(tuple(_spread([variable.__default__])) if variable.has_default() else ())
        elif variable.has_default():
            args.append(variable.__default__)
        else:
            _raise_wrong_count(owner, variables, given)
    if len(args) > len(variables):
        _raise_wrong_count(owner, variables, given)
    return [tuple(arg) if isinstance(arg, list) else arg for arg in args]


def flattened(variables: Iterable[Any], values: Iterable[Any]) -> tuple[Any, ...]:
    """The values as they would be written in a subscript."""
    flat: list[Any] = []
    for variable, value in zip(variables, values, strict=True):
        flat += value if _is_variadic(variable) else [value]
    return tuple(flat)


def _replaced(args: Iterable[Any], values: dict[Any, Any]) -> list[Any]:
    result: list[Any] = []
    for arg in args:
        if isinstance(arg, type):
            result.append(arg)
        elif isinstance(arg, (list, tuple)):
            result.append(type(arg)(_replaced(arg, values)))
        elif is_unpacked_variable(arg):
            result += values[arg.__args__[0]]
        elif hasattr(arg, "__typing_subst__"):
            result.append(arg.__typing_subst__(values[arg]))
        elif inner := getattr(arg, "__parameters__", ()):
            result.append(arg[flattened(inner, [values[each] for each in inner])])
        else:
            result.append(arg)
    return result


def _substitute(alias: Any, key: Any) -> tuple[Any, ...]:
    """The arguments of alias[key]."""
    variables = alias.__parameters__
    values = values_for(alias, variables, _spread(as_tuple(key)))
    return tuple(_replaced(alias.__args__, dict(zip(variables, values, strict=True))))
