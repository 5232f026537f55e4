"""Parameter, Signature and BoundArguments."""

from collections import OrderedDict
from enum import IntEnum
from keyword import iskeyword
from types import MappingProxyType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_KEPT: Any = object()


class _empty:
    __module__ = "inspect"


class _ParameterKind(IntEnum):
    __module__ = "inspect"
    POSITIONAL_ONLY = 0
    POSITIONAL_OR_KEYWORD = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4

    @property
    def description(self) -> str:
        words = self.name.lower().replace("_only", "-only").replace("var_", "variadic ")
        return words.replace("_", " ")

    def __str__(self) -> str:
        return self.name


POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = _ParameterKind
_STARS = {VAR_POSITIONAL: "*", VAR_KEYWORD: "**"}


def _without_typing(text: str) -> str:
    """typing.List[typing.Any] reads List[Any], but my.typing.List stays."""
    first, *rest = text.split("typing.")
    for piece in rest:
        is_inside_name = first[-1:].isalnum() or first[-1:] in ("_", ".")
        first += "typing." * is_inside_name + piece
    return first


def formatannotation(
    annotation: Any, base_module: str | None = None, *, quote_annotation_strings: bool = True
) -> str:
    if isinstance(annotation, str) and not quote_annotation_strings:
        return annotation
    module = getattr(annotation, "__module__", None)
    if module == "typing":
        return _without_typing(repr(annotation))
    if isinstance(annotation, type):
        prefix = "" if module in ("builtins", base_module) else f"{module}."
        return prefix + annotation.__qualname__
    return str(annotation.__forward_arg__) if module == "annotationlib" else repr(annotation)


def _check_name(name: Any, kind: Any) -> None:
    if not isinstance(name, str):
        raise TypeError(f"name must be a str, not a {type(name).__name__}")
    if not name.isidentifier() or (iskeyword(name) and kind is not POSITIONAL_ONLY):
        raise ValueError(f"{name!r} is not a valid parameter name")


class Parameter:
    __module__ = "inspect"
    __slots__ = ("_annotation", "_default", "_kind", "_name")
    empty = _empty
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = (
        _ParameterKind
    )
    name = property(lambda self: self._name)
    kind = property(lambda self: self._kind)
    default = property(lambda self: self._default)
    annotation = property(lambda self: self._annotation)

    def __init__(
        self, name: str, kind: Any, *, default: Any = _empty, annotation: Any = _empty
    ) -> None:
        if type(kind) is not _ParameterKind:
            if kind not in _ParameterKind:
                raise ValueError(f"value {kind!r} is not a valid Parameter.kind")
            kind = _ParameterKind(kind)
        if default is not _empty and kind in _STARS:
            raise ValueError(f"{kind.description} parameters cannot have default values")
        if name is _empty:  # type: ignore[comparison-overlap]
            raise ValueError("name is a required attribute for Parameter")
        _check_name(name, kind)
        self._name, self._kind, self._default, self._annotation = name, kind, default, annotation

    def replace(
        self, *, name: Any = _KEPT, kind: Any = _KEPT, annotation: Any = _KEPT, default: Any = _KEPT
    ) -> Parameter:
        return type(self)(
            self._name if name is _KEPT else name,
            self._kind if kind is _KEPT else kind,
            default=self._default if default is _KEPT else default,
            annotation=self._annotation if annotation is _KEPT else annotation,
        )

    __replace__ = replace

    def _text(self, quote: bool) -> str:
        text, equals = _STARS.get(self._kind, "") + self._name, "="
        if self._annotation is not _empty:
            text += ": " + formatannotation(self._annotation, quote_annotation_strings=quote)
            equals = " = "
        return text if self._default is _empty else f"{text}{equals}{self._default!r}"

    def __str__(self) -> str:
        return self._text(True)

    def __repr__(self) -> str:
        return f'<{type(self).__name__} "{self}">'

    def _identity(self) -> tuple[Any, ...]:
        return self._name, self._kind, self._default, self._annotation

    def __hash__(self) -> int:
        return hash(self._identity())

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Parameter):
            return self._identity() == other._identity()
        return NotImplemented


class BoundArguments:
    __module__ = "inspect"

    def __init__(self, signature: Signature, arguments: dict[str, Any]) -> None:
        self.arguments = arguments
        self._signature = signature

    @property
    def signature(self) -> Signature:
        return self._signature

    def _split(self) -> tuple[list[Any], dict[str, Any]]:
        """Arguments go by position up to the first parameter that has none."""
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        has_gap = False
        for name, parameter in self._signature._parameters.items():
            kind = parameter._kind
            if name not in self.arguments:
                has_gap = True
            elif kind is VAR_KEYWORD:
                kwargs.update(self.arguments[name])
            elif has_gap or kind is KEYWORD_ONLY:
                kwargs[name] = self.arguments[name]
            else:
                args += self.arguments[name] if kind is VAR_POSITIONAL else [self.arguments[name]]
        return args, kwargs

    @property
    def args(self) -> tuple[Any, ...]:
        return tuple(self._split()[0])

    @property
    def kwargs(self) -> dict[str, Any]:
        return self._split()[1]

    def apply_defaults(self) -> None:
        complete = {}
        for name, parameter in self._signature._parameters.items():
            if name in self.arguments:
                complete[name] = self.arguments[name]
            elif parameter._kind in _STARS:
                complete[name] = () if parameter._kind is VAR_POSITIONAL else {}
            elif parameter._default is not _empty:
                complete[name] = parameter._default
        self.arguments = complete

    def __eq__(self, other: object) -> Any:
        if isinstance(other, BoundArguments):
            return self._signature == other._signature and self.arguments == other.arguments
        return NotImplemented

    def __repr__(self) -> str:
        shown = ", ".join([f"{name}={value!r}" for name, value in self.arguments.items()])
        return f"<{type(self).__name__} ({shown})>"


def _by_name(parameters: Iterable[Parameter]) -> dict[str, Parameter]:
    """Checks that a `def` could have them in this order."""
    table: dict[str, Parameter] = OrderedDict()
    previous = None
    for each in parameters:
        if previous is not None and each.kind < previous.kind:
            raise ValueError(
                f"wrong parameter order: {previous.kind.description} parameter "
                f"before {each.kind.description} parameter"
            )
        if previous is not None and each.kind is previous.kind and each.kind in _STARS:
            raise ValueError(f"more than one {each.kind.description} parameter")
        is_required = each.default is _empty and each.kind < VAR_POSITIONAL
        if is_required and previous is not None and previous.default is not _empty:
            raise ValueError("non-default argument follows default argument")
        if each.name in table:
            raise ValueError(f"duplicate parameter name: {each.name!r}")
        table[each.name] = previous = each
    return table


def _bind_positional(parameters: list[Parameter], args: tuple[Any, ...], kwargs: Any) -> Any:
    bound: dict[str, Any] = {}
    for position, value in enumerate(args):
        if position == len(parameters) or parameters[position]._kind > VAR_POSITIONAL:
            raise TypeError("too many positional arguments")
        name, kind = parameters[position]._name, parameters[position]._kind
        if kind is VAR_POSITIONAL:
            bound[name] = args[position:]
            break
        if kind is POSITIONAL_OR_KEYWORD and name in kwargs:
            raise TypeError(f"multiple values for argument {name!r}")
        bound[name] = value
    return bound


def _bind_keywords(unbound: list[Parameter], kwargs: Any, bound: Any, is_partial: bool) -> None:
    for parameter in unbound:
        name, kind = parameter._name, parameter._kind
        if kind in _STARS:
            continue
        if name in kwargs and kind is not POSITIONAL_ONLY:
            bound[name] = kwargs.pop(name)
        elif parameter._default is _empty and not is_partial:
            is_plain = kind is POSITIONAL_OR_KEYWORD or (kind < KEYWORD_ONLY and name not in kwargs)
            sort = "" if is_plain else kind.description + " "
            raise TypeError(f"missing a required {sort}argument: {name!r}")
    if not kwargs:
        return
    if unbound and unbound[-1]._kind is VAR_KEYWORD:
        bound[unbound[-1]._name] = kwargs
        return
    misplaced = [p._name for p in unbound if p._kind is POSITIONAL_ONLY and p._name in kwargs]
    if misplaced:
        raise TypeError(
            "got some positional-only arguments passed as keyword arguments: "
            f"{', '.join(misplaced)!r}"
        )
    raise TypeError(f"got an unexpected keyword argument {next(iter(kwargs))!r}")


class Signature:
    __module__ = "inspect"
    __slots__ = ("_parameters", "_return_annotation")
    empty = _empty

    def __init__(
        self, parameters: Iterable[Parameter] | None = None, *, return_annotation: Any = _empty
    ) -> None:
        self._parameters = _by_name(parameters or ())
        self._return_annotation = return_annotation

    @property
    def parameters(self) -> Any:
        return MappingProxyType(self._parameters)

    @property
    def return_annotation(self) -> Any:
        return self._return_annotation

    @classmethod
    def from_callable(cls, obj: Any, **options: Any) -> Signature:
        from ._callables import Reader

        return Reader(cls, **options).read(obj)

    def replace(self, *, parameters: Any = _KEPT, return_annotation: Any = _KEPT) -> Signature:
        if return_annotation is _KEPT:
            return_annotation = self._return_annotation
        return type(self)(
            self._parameters.values() if parameters is _KEPT else parameters,
            return_annotation=return_annotation,
        )

    __replace__ = replace

    def _bind(self, args: tuple[Any, ...], kwargs: Any, is_partial: bool) -> BoundArguments:
        parameters = list(self._parameters.values())
        bound = _bind_positional(parameters, args, kwargs)
        _bind_keywords(parameters[len(bound) :], kwargs, bound, is_partial)
        return BoundArguments(self, bound)

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, False)

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, True)

    def _identity(self) -> tuple[Any, ...]:
        """The order of keyword-only parameters does not count."""
        ordered = sorted(
            self._parameters.values(),
            key=lambda each: (each.kind, each.name if each.kind is KEYWORD_ONLY else ""),
        )
        return (*ordered, self._return_annotation)

    def __hash__(self) -> int:
        return hash(self._identity())

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Signature):
            return self._identity() == other._identity()
        return NotImplemented

    def format(self, *, max_width: int | None = None, quote_annotation_strings: bool = True) -> str:
        groups: list[list[str]] = [[] for _ in _ParameterKind]
        for parameter in self._parameters.values():
            groups[parameter.kind].append(parameter._text(quote_annotation_strings))
        if groups[POSITIONAL_ONLY]:
            groups[POSITIONAL_ONLY].append("/")
        if groups[KEYWORD_ONLY] and not groups[VAR_POSITIONAL]:
            groups[VAR_POSITIONAL].append("*")
        items = [item for group in groups for item in group]
        text = f"({', '.join(items)})"
        if max_width is not None and len(text) > max_width:
            text = "(\n    " + ",\n    ".join(items) + "\n)"
        if self._return_annotation is _empty:
            return text
        result = formatannotation(
            self._return_annotation, quote_annotation_strings=quote_annotation_strings
        )
        return f"{text} -> {result}"

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"
