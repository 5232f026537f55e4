"""Shallow and deep copies."""

from copyreg import dispatch_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    _Memo = dict[int, Any]

__all__ = ["Error", "copy", "deepcopy", "replace"]


class Error(Exception):
    pass


error = Error


def _same(value: Any) -> Any:
    return value


# A copy of one of these is the object itself.
_ATOMS = {bool, bytes, complex, float, int, property, range, str, type}
_ATOMS.update(map(type, (None, ..., NotImplemented, len, _same, _same.__code__)))
_METHOD: Any = type(_same.__get__(0))


def _is_atom(cls: type) -> bool:
    if cls in _ATOMS or issubclass(cls, type):
        return True
    return cls.__name__ in ("ref", "ReferenceType") and cls.__module__ in ("builtins", "weakref")


def _reduce(original: Any) -> Any:
    registered = dispatch_table.get(type(original))
    if registered is not None:
        return registered(original)
    for name, args in (("__reduce_ex__", (4,)), ("__reduce__", ())):
        method = getattr(original, name, None)
        if method is not None:
            return method(*args)
    raise Error(f"un(shallow)copyable object of type {type(original)}")


def _restore(made: Any, state: Any) -> None:
    if hasattr(made, "__setstate__"):
        made.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) and len(state) == 2 else (state, None)
    if attributes is not None:
        made.__dict__.update(attributes)
    for name, value in (slots or {}).items():
        setattr(made, name, value)


def _rebuild(original: Any, part: Any, memo: _Memo) -> Any:
    """Follows the object's own recipe, passing each part of it through `part`."""
    recipe = _reduce(original)
    if isinstance(recipe, str):
        return original  # The name of a global.
    if not 2 <= len(recipe) <= 5:
        raise TypeError("__reduce__ must return a string, or a tuple of two to five items")
    make, args, state, items, pairs = (*recipe, None, None, None)[:5]
    made = memo[id(original)] = make(*map(part, args))
    if state is not None:
        _restore(made, part(state))
    for item in () if items is None else items:
        made.append(part(item))
    for key, value in () if pairs is None else pairs:
        made[part(key)] = part(value)
    return made


def copy(x: Any) -> Any:
    cls = type(x)
    if cls in (list, dict, set, bytearray):
        return cls(x)
    if cls in (tuple, frozenset, slice, super, _METHOD) or _is_atom(cls):
        return x
    own = getattr(cls, "__copy__", None)
    return _rebuild(x, _same, {}) if own is None else own(x)


def _deep_list(original: list[Any], memo: _Memo) -> Any:
    made = memo[id(original)] = []
    made += [item if type(item) in _ATOMS else deepcopy(item, memo) for item in original]
    return made


def _deep_dict(original: dict[Any, Any], memo: _Memo) -> Any:
    made = memo[id(original)] = {}
    for key, value in original.items():
        made[deepcopy(key, memo)] = deepcopy(value, memo)
    return made


def _deep_tuple(original: tuple[Any, ...], memo: _Memo) -> Any:
    items = [deepcopy(item, memo) for item in original]
    if id(original) in memo:  # An item led back to it.
        return memo[id(original)]
    return original if all(item is original[i] for i, item in enumerate(items)) else tuple(items)


def _deep_method(original: Any, memo: _Memo) -> Any:
    function = getattr(original, "__func__", None)
    if not isinstance(function, type(_same)):
        return original  # That of a built-in type.
    return function.__get__(deepcopy(original.__self__, memo))


def _deep_slice(original: slice, memo: _Memo) -> Any:
    return slice(*deepcopy((original.start, original.stop, original.step), memo))


def _deep_object(original: Any, memo: _Memo) -> Any:
    if _is_atom(type(original)):
        return original
    own = getattr(original, "__deepcopy__", None)
    return _rebuild(original, lambda part: deepcopy(part, memo), memo) if own is None else own(memo)


_DEEP: dict[type, Any] = {
    dict: _deep_dict,
    list: _deep_list,
    slice: _deep_slice,
    tuple: _deep_tuple,
    _METHOD: _deep_method,
}


def deepcopy(x: Any, memo: _Memo | None = None) -> Any:
    if type(x) in _ATOMS:
        return x
    if memo is None:
        memo = {}
    elif id(x) in memo:
        return memo[id(x)]
    made = _DEEP.get(type(x), _deep_object)(x, memo)
    if made is not x:
        memo[id(x)] = made
        # The original must outlive the memo, or another object could take its id.
        memo.setdefault(id(memo), []).append(x)
    return made


def replace(obj: Any, /, **changes: Any) -> Any:
    method = getattr(type(obj), "__replace__", None)
    if method is None:
        raise TypeError(f"replace() does not support {type(obj).__name__} objects")
    return method(obj, **changes)
