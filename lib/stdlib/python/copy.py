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


def _same(value: Any, memo: _Memo) -> Any:
    return value


# A copy of one of these is the object itself.
_ATOMS = {bool, bytes, complex, float, int, property, range, str, type}
_ATOMS.update(map(type, (None, ..., NotImplemented, len, _same, _same.__code__)))
_METHOD: Any = type(_same.__get__(0))
_CONTAINERS = {bytearray, dict, list, set}
_UNCHANGING = {frozenset, slice, super, tuple, _METHOD}


def _is_atom(cls: type) -> bool:
    if cls in _ATOMS or issubclass(cls, type):
        return True
    return cls.__name__ in ("ref", "ReferenceType") and cls.__module__ in ("builtins", "weakref")


def _reduce(original: Any) -> Any:
    registered = dispatch_table.get(type(original))
    if registered is not None:
        return registered(original)
    if (method := getattr(original, "__reduce_ex__", None)) is not None:
        return method(4)
    if (method := getattr(original, "__reduce__", None)) is not None:
        return method()
    raise Error(f"un(shallow)copyable object of type {type(original)}")


def _restore(made: Any, state: Any) -> None:
    if hasattr(made, "__setstate__"):
        made.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) and len(state) == 2 else (state, None)
    if attributes is not None:
        made.__dict__.update(attributes)
    for name, value in slots.items() if slots else ():
        setattr(made, name, value)


def _rebuild(original: Any, part: Any, memo: _Memo) -> Any:
    """Follows the object's own recipe, passing each part of it through `part(value, memo)`."""
    recipe = _reduce(original)
    if isinstance(recipe, str):
        return original  # The name of a global.
    if not 2 <= len(recipe) <= 5:
        raise TypeError("__reduce__ must return a string, or a tuple of two to five items")
    make, args, state, items, pairs = tuple(recipe) + (None,) * (5 - len(recipe))
    made = memo[id(original)] = make(*[part(arg, memo) for arg in args])
    if state is not None:
        _restore(made, part(state, memo))
    for item in () if items is None else items:
        made.append(part(item, memo))
    for key, value in () if pairs is None else pairs:
        made[part(key, memo)] = part(value, memo)
    return made


def copy(x: Any) -> Any:
    cls = type(x)
    if cls in _CONTAINERS:
        return x.copy()
    if cls in _UNCHANGING or _is_atom(cls):
        return x
    own = getattr(cls, "__copy__", None)
    return _rebuild(x, _same, {}) if own is None else own(x)


def _deep_list(original: list[Any], memo: _Memo) -> Any:
    made = memo[id(original)] = []
    for item in original:
        made.append(item if type(item) in _ATOMS else deepcopy(item, memo))
    return made


def _deep_dict(original: dict[Any, Any], memo: _Memo) -> Any:
    made = memo[id(original)] = {}
    for key, value in original.items():
        copied = value if type(value) in _ATOMS else deepcopy(value, memo)
        made[key if type(key) in _ATOMS else deepcopy(key, memo)] = copied
    return made


def _deep_tuple(original: tuple[Any, ...], memo: _Memo) -> Any:
    items, has_changed = [], False
    for item in original:
        copied = item if type(item) in _ATOMS else deepcopy(item, memo)
        has_changed |= copied is not item
        items.append(copied)
    if id(original) in memo:  # An item led back to it.
        return memo[id(original)]
    return tuple(items) if has_changed else original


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
    return _rebuild(original, deepcopy, memo) if own is None else own(memo)


_DEEP: dict[type, Any] = {
    dict: _deep_dict,
    list: _deep_list,
    slice: _deep_slice,
    tuple: _deep_tuple,
    _METHOD: _deep_method,
}


def deepcopy(x: Any, memo: _Memo | None = None) -> Any:
    cls = type(x)
    if cls in _ATOMS:
        return x
    identity = id(x)
    if memo is None:
        memo = {}
    elif identity in memo:
        return memo[identity]
    made = _DEEP.get(cls, _deep_object)(x, memo)
    if made is not x:
        memo[identity] = made
        # The original must outlive the memo, or another object could take its id.
        if (kept := memo.get(id(memo))) is None:
            memo[id(memo)] = [x]
        else:
            kept.append(x)
    return made


def replace(obj: Any, /, **changes: Any) -> Any:
    method = getattr(type(obj), "__replace__", None)
    if method is None:
        raise TypeError(f"replace() does not support {type(obj).__name__} objects")
    return method(obj, **changes)
