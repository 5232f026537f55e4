"""Reading annotations as values, as forward references or as strings.

The formats are plain ints in here, so that only a program that names Format pays for enum.
"""

import sys
from types import BuiltinFunctionType, FunctionType

from _types import Union, hint_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

__all__ = [
    "ForwardRef",
    "annotations_to_string",
    "call_annotate_function",
    "call_evaluate_function",
    "get_annotate_from_class_namespace",
    "get_annotations",
    "type_repr",
]
__all__ += ["Format"]  # noqa: F822

_VALUE, _VALUE_WITH_FAKE_GLOBALS, _FORWARDREF, _STRING = 1, 2, 3, 4


def __getattr__(name: str) -> Any:
    if name != "Format":
        raise AttributeError(f"module 'annotationlib' has no attribute {name!r}")
    import enum

    make: Any = enum.IntEnum
    formats = make(name, "VALUE VALUE_WITH_FAKE_GLOBALS FORWARDREF STRING", module=__name__)
    return globals().setdefault(name, formats)


def _globals_of_module(name: Any) -> dict[str, Any]:
    module = __import__(name) if name == "__main__" else sys.modules.get(name)
    return getattr(module, "__dict__", {})


def _innermost(function: Any) -> Any:
    """What is under all the decorators and partial applications."""
    seen = set()
    while id(function) not in seen:
        seen.add(id(function))
        if hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        elif type(function).__name__ == "partial":
            function = function.func
    return function


def _scopes_of(owner: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The globals and the locals that the annotations of a class, function or module see."""
    if isinstance(owner, type):
        return _globals_of_module(owner.__module__), dict(owner.__dict__)
    if isinstance(owner, type(sys)):
        return owner.__dict__, {}
    return getattr(_innermost(owner), "__globals__", {}), {}


def _as_expression(source: str) -> str:
    """`*Ts` is an annotation, but no expression."""
    return f"({source},)[0]" if source.startswith("*") else source


class ForwardRef:
    def __init__(
        self, arg: str, *, module: str | None = None, owner: Any = None, is_class: bool = False
    ) -> None:
        if not isinstance(arg, str):
            raise TypeError(f"Forward reference must be a string -- got {arg!r}")
        self.__forward_arg__ = arg
        self.__forward_module__ = module
        self.__forward_is_class__ = is_class
        self.__owner__ = owner
        # Evaluates the annotation again where it was written, which a string cannot do.
        self._retry: Callable[[], Any] | None = None

    def __init_subclass__(cls, /, *args: Any, **kwds: Any) -> None:
        raise TypeError("Cannot subclass ForwardRef")

    @property
    def __forward_code__(self) -> Any:
        source = self.__forward_arg__
        try:
            return compile(_as_expression(source), "<string>", "eval")
        except SyntaxError:
            raise SyntaxError(
                f"Forward reference must be an expression -- got {source!r}"
            ) from None

    def evaluate(
        self,
        *,
        globals: dict[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        type_params: tuple[Any, ...] | None = None,
        owner: Any = None,
        format: int = _VALUE,
    ) -> Any:
        if format == _STRING:
            return self.__forward_arg__
        if format not in (_VALUE, _FORWARDREF):
            raise NotImplementedError(format)
        value = self._retry() if self._retry else ""
        if not isinstance(value, str):
            return value
        owner = self.__owner__ if owner is None else owner
        outer, inner = _scopes_of(owner)
        if self.__forward_module__ is not None:
            outer = _globals_of_module(self.__forward_module__)
        if type_params is None:
            type_params = getattr(owner, "__type_params__", ())
        names = {variable.__name__: variable for variable in type_params}
        names.update(inner if locals is None else locals)
        try:
            return eval(self.__forward_code__, outer if globals is None else globals, names)
        except NameError:
            if format == _VALUE:
                raise
            return self

    def _identity(self) -> tuple[Any, ...]:
        return (
            self.__forward_arg__,
            self.__forward_module__,
            self.__forward_is_class__,
            id(self.__owner__),
        )

    def __eq__(self, other: object) -> Any:
        if isinstance(other, ForwardRef):
            return self._identity() == other._identity()
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __or__(self, other: Any) -> Any:
        return Union[self, other]

    def __ror__(self, other: Any) -> Any:
        return Union[other, self]

    def __repr__(self) -> str:
        details = {
            "module": self.__forward_module__,
            "is_class": self.__forward_is_class__ or None,
            "owner": self.__owner__,
        }
        shown = [f", {name}={value!r}" for name, value in details.items() if value is not None]
        return f"ForwardRef({self.__forward_arg__!r}{''.join(shown)})"


def type_repr(value: Any) -> str:
    is_named = isinstance(value, (type, FunctionType, BuiltinFunctionType))
    if value is type(None):
        return "NoneType"
    return str(hint_repr(value)) if is_named or value is ... else repr(value)


def annotations_to_string(annotations: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: value if isinstance(value, str) else type_repr(value)
        for name, value in annotations.items()
    }


def get_annotate_from_class_namespace(obj: Mapping[str, Any]) -> Any:
    return obj["__annotate__"] if "__annotate__" in obj else obj.get("__annotate_func__")


def _check_format(format: int) -> None:
    if format == _VALUE_WITH_FAKE_GLOBALS:
        raise ValueError("The VALUE_WITH_FAKE_GLOBALS format is for internal use only")
    if format not in (_VALUE, _FORWARDREF, _STRING):
        raise ValueError(f"Unsupported format {format!r}")


def _reference(annotate: Any, name: str, source: str, owner: Any) -> ForwardRef:
    reference = ForwardRef(source, owner=owner, is_class=isinstance(owner, type))
    reference._retry = lambda: annotate(_FORWARDREF)[name]
    return reference


def _with_references(annotate: Any, owner: Any) -> Any:
    """The compiler's functions give the source of an annotation that names something undefined."""
    try:
        return annotate(_VALUE)
    except NameError as undefined:
        try:
            values = annotate(_FORWARDREF)
        except NotImplementedError:
            raise undefined from None
    for name, value in values.items():
        if isinstance(value, str):
            values[name] = _reference(annotate, name, value, owner)
    return values


def call_annotate_function(annotate: Any, format: int, *, owner: Any = None) -> Any:
    _check_format(format)
    if format == _FORWARDREF:
        return _with_references(annotate, owner)
    try:
        return annotate(format)
    except NotImplementedError:
        if format == _VALUE:
            raise
    return annotations_to_string(annotate(_VALUE))


def call_evaluate_function(evaluate: Any, format: int, *, owner: Any = None) -> Any:
    if evaluate is None:
        return None
    _check_format(format)
    value = evaluate(_VALUE)
    return type_repr(value) if format == _STRING else value


def _stored_annotations(obj: Any, format: int) -> Any:
    annotate = getattr(obj, "__annotate__", None)
    if annotate is not None and format == _STRING:
        return call_annotate_function(annotate, format, owner=obj)
    try:
        stored = getattr(obj, "__annotations__", None)
    except NameError:
        if annotate is None or format == _VALUE:
            raise
        return _with_references(annotate, obj)
    if stored is None and annotate is not None:
        stored = annotate(_VALUE)
    if stored is not None and not isinstance(stored, dict):
        raise ValueError(f"{obj!r}.__annotations__ is neither a dict nor None")
    return annotations_to_string(stored) if stored and format == _STRING else stored


def get_annotations(
    obj: Any,
    *,
    globals: dict[str, Any] | None = None,
    locals: Mapping[str, Any] | None = None,
    eval_str: bool = False,
    format: int = _VALUE,
) -> dict[str, Any]:
    if eval_str and format != _VALUE:
        raise ValueError("eval_str=True is only supported with format=Format.VALUE")
    _check_format(format)
    stored = _stored_annotations(obj, format)
    if stored is None and not (callable(obj) or isinstance(obj, type(sys))):
        raise TypeError(f"{obj!r} does not have annotations")
    annotations = dict(stored or ())
    if eval_str:
        for name, value in annotations.items():
            if isinstance(value, str):
                annotations[name] = ForwardRef(value).evaluate(
                    globals=globals, locals=locals, owner=obj
                )
    return annotations
