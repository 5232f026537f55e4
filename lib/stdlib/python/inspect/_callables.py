"""Working out the signature of a function, method, class, partial or callable instance."""

import types
from collections import namedtuple

from _types import inherited
from annotationlib import get_annotations

from . import CO_VARARGS, CO_VARKEYWORDS, _is_partial, iscode, isfunction, unwrap
from ._signature import (
    KEYWORD_ONLY,
    POSITIONAL_ONLY,
    POSITIONAL_OR_KEYWORD,
    VAR_KEYWORD,
    VAR_POSITIONAL,
    Parameter,
    Signature,
    _empty,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FullArgSpec = namedtuple(
    "FullArgSpec", "args varargs varkw defaults kwonlyargs kwonlydefaults annotations"
)


def _kinds_and_names(code: Any) -> list[tuple[Any, str]]:
    kinds = [POSITIONAL_ONLY] * code.co_posonlyargcount
    kinds += [POSITIONAL_OR_KEYWORD] * (code.co_argcount - len(kinds))
    kinds += [KEYWORD_ONLY] * code.co_kwonlyargcount
    kinds += [VAR_POSITIONAL] * bool(code.co_flags & CO_VARARGS)
    kinds += [VAR_KEYWORD] * bool(code.co_flags & CO_VARKEYWORDS)
    return sorted(zip(kinds, code.co_varnames, strict=False), key=lambda pair: pair[0])


def _without_first(signature: Signature) -> Signature:
    """What is left once `self` is bound."""
    parameters = list(signature.parameters.values())
    if not parameters or parameters[0].kind > VAR_POSITIONAL:
        raise ValueError("invalid method signature")
    is_variadic = parameters[0].kind is VAR_POSITIONAL
    return signature if is_variadic else signature.replace(parameters=parameters[1:])


def _after_partial(signature: Signature, partial: Any, leading: tuple[Any, ...] = ()) -> Signature:
    import functools

    try:
        given = signature.bind_partial(*leading, *partial.args, **partial.keywords).arguments
    except TypeError as error:
        raise ValueError(f"partial object {partial!r} has incorrect arguments") from error
    remaining = []
    is_past_keyword = False  # Once one is given by name, no later one can go by position.
    for name, each in signature.parameters.items():
        if each.kind is VAR_POSITIONAL and is_past_keyword:
            continue
        if name in partial.keywords and each.kind in (POSITIONAL_OR_KEYWORD, KEYWORD_ONLY):
            each = each.replace(default=partial.keywords[name])
            is_past_keyword = True
        elif name in given and each.kind < VAR_POSITIONAL:
            if given[name] is not getattr(functools, "Placeholder", _empty):
                continue
            each = each.replace(kind=POSITIONAL_ONLY, default=_empty)
        if is_past_keyword and each.kind is POSITIONAL_OR_KEYWORD:
            each = each.replace(kind=KEYWORD_ONLY)
        remaining.append(each)
    return signature.replace(parameters=remaining)


def _imitates_function(target: Any) -> bool:
    has_defaults = hasattr(target, "__defaults__") and hasattr(target, "__kwdefaults__")
    return has_defaults and iscode(getattr(target, "__code__", None))


def _is_built_in(function: Any) -> bool:
    return isinstance(function, (types.BuiltinFunctionType, types.WrapperDescriptorType))


class Reader:
    """Reads signatures as instances of `make`, with the options of signature()."""

    def __init__(
        self,
        make: type[Signature],
        *,
        follow_wrapped: bool = True,
        globals: Any = None,
        locals: Any = None,
        eval_str: bool = False,
        annotation_format: int = 1,
        keeps_self: bool = False,
    ) -> None:
        self.make, self.follows_wrapped, self.keeps_self = make, follow_wrapped, keeps_self
        self.annotation_options: dict[str, Any] = {
            "globals": globals,
            "locals": locals,
            "eval_str": eval_str,
            "format": annotation_format,
        }

    def read(self, target: Any) -> Signature:
        if not callable(target):
            raise TypeError(f"{target!r} is not a callable object")
        if self.follows_wrapped:
            target = unwrap(target, stop=_speaks_for_itself)
        if isinstance(target, types.MethodType):
            return self.of_method(target.__func__)
        declared = getattr(target, "__signature__", None)
        if declared is not None:
            if not isinstance(declared, Signature):
                raise TypeError(f"unexpected object {declared!r} in __signature__ attribute")
            return declared
        if isinstance(target, type):
            return self.of_class(target)
        if _is_partial(target):
            return _after_partial(self.read(target.func), target)
        if _is_partial(getattr(target, "__partialmethod__", None)):
            return self.of_partial_method(target.__partialmethod__)
        if isfunction(target) or _imitates_function(target):
            return self.of_function(target)
        return self.of_member(type(target), "__call__", target)

    def of_function(self, function: Any) -> Signature:
        code = function.__code__
        hints = get_annotations(function, **self.annotation_options)
        positional = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
        defaults.update(function.__kwdefaults__ or ())
        parameters = [
            Parameter(
                name, kind, default=defaults.get(name, _empty), annotation=hints.get(name, _empty)
            )
            for kind, name in _kinds_and_names(code)
        ]
        return self.make(parameters, return_annotation=hints.get("return", _empty))

    def of_method(self, function: Any) -> Signature:
        whole = self.read(function)
        return whole if self.keeps_self else _without_first(whole)

    def of_member(self, owner: type, name: str, instance: Any) -> Signature:
        """The special method of `owner`, as it is called for `instance`."""
        member = inherited(owner, name, None)
        if member is None or _is_built_in(member):
            raise ValueError(f"no signature found for builtin {instance!r}")
        bind = inherited(type(member), "__get__", None)
        return self.read(member if bind is None else bind(member, instance, owner))

    def of_partial_method(self, partial: Any) -> Signature:
        whole = self.read(partial.func)
        rest = _after_partial(whole, partial, (None,))
        first = next(iter(whole.parameters.values()))
        if first.kind is VAR_POSITIONAL:
            return rest
        return rest.replace(parameters=[first, *rest.parameters.values()])

    def of_named_tuple(self, cls: Any) -> Signature:
        """Its __new__ is in C."""
        owner = next(each for each in cls.__mro__ if "_fields" in each.__dict__)
        hints = get_annotations(owner, **self.annotation_options)
        return self.make(
            Parameter(
                name,
                POSITIONAL_OR_KEYWORD,
                default=cls._field_defaults.get(name, _empty),
                annotation=hints.get(name, _empty),
            )
            for name in cls._fields
        )

    def of_class(self, cls: Any) -> Signature:
        if not _is_built_in(inherited(type(cls), "__call__", None)):
            return self.of_member(type(cls), "__call__", cls)
        if issubclass(cls, tuple) and hasattr(cls, "_fields") and not isfunction(cls.__new__):
            return self.of_named_tuple(cls)
        own = [name for name in ("__new__", "__init__") if not _is_built_in(getattr(cls, name))]
        for ancestor in cls.__mro__:
            if "__new__" in own and "__new__" in ancestor.__dict__:
                return self.of_method(cls.__new__)
            if "__init__" in own and "__init__" in ancestor.__dict__:
                return self.of_member(cls, "__init__", cls)
        if cls.__new__ != object.__new__ or cls.__init__ != object.__init__:
            raise ValueError(f"no signature found for builtin type {cls!r}")
        return self.make()


def _speaks_for_itself(wrapper: Any) -> bool:
    return hasattr(wrapper, "__signature__") or isinstance(wrapper, types.MethodType)


def signature(obj: Any, **options: Any) -> Signature:
    return Reader(Signature, **options).read(obj)


def getfullargspec(func: Any) -> FullArgSpec:
    try:
        found = Reader(Signature, follow_wrapped=False, keeps_self=True).read(func)
    except ValueError as error:
        raise TypeError("unsupported callable") from error
    every = found.parameters.values()
    positional = [each for each in every if each.kind < VAR_POSITIONAL]
    keywords = [each for each in every if each.kind is KEYWORD_ONLY]
    names = {each.kind: each.name for each in every}
    hints = {"return": found.return_annotation, **{each.name: each.annotation for each in every}}
    return FullArgSpec(
        [each.name for each in positional],
        names.get(VAR_POSITIONAL),
        names.get(VAR_KEYWORD),
        tuple([each.default for each in positional if each.default is not _empty]) or None,
        [each.name for each in keywords],
        {each.name: each.default for each in keywords if each.default is not _empty} or None,
        {name: hint for name, hint in hints.items() if hint is not _empty},
    )


def getcallargs(func: Any, /, *positional: Any, **named: Any) -> dict[str, Any]:
    if isinstance(func, types.MethodType):
        func, positional = func.__func__, (func.__self__, *positional)
    found = signature(func, follow_wrapped=False)
    try:
        bound = found.bind(*positional, **named)
    except TypeError as error:
        raise TypeError(f"{func.__name__}() {error}") from None
    bound.apply_defaults()
    return bound.arguments


ClosureVars = namedtuple("ClosureVars", "nonlocals globals builtins unbound")


def getclosurevars(func: Any) -> ClosureVars:
    function = getattr(func, "__func__", func)
    if not isinstance(function, types.FunctionType):
        raise TypeError(f"{func!r} is not a Python function")
    code, cells = function.__code__, function.__closure__ or ()
    nonlocals = {name: cells[i].cell_contents for i, name in enumerate(code.co_freevars)}
    found = ClosureVars(nonlocals, {}, {}, set())
    builtins = function.__builtins__
    for name in code.co_names:
        if name in function.__globals__:
            found.globals[name] = function.__globals__[name]
        elif name in builtins:
            found.builtins[name] = builtins[name]
        else:
            found.unbound.add(name)
    return found
