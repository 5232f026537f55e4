"""Looking at live objects. Signatures, frames and source code are loaded on first use."""

import sys
import types

from _types import inherited as _inherited

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CO_OPTIMIZED, CO_NEWLOCALS, CO_VARARGS, CO_VARKEYWORDS = 1, 2, 4, 8
CO_NESTED, CO_GENERATOR, CO_NOFREE, CO_COROUTINE = 16, 32, 64, 128
CO_ITERABLE_COROUTINE, CO_ASYNC_GENERATOR = 256, 512

# The names that each submodule provides.
_PARTS = {
    "_signature": "BoundArguments Parameter Signature _ParameterKind _empty formatannotation",
    "_callables": "ClosureVars FullArgSpec getcallargs getclosurevars getfullargspec signature",
    "_members": "Attribute classify_class_attrs getattr_static getclasstree getmembers_static",
    "_source": "findsource getblock getcomments getsource getsourcelines",
    "_frames": "ArgInfo FrameInfo Traceback formatargvalues getargvalues getframeinfo "
    "getinnerframes getlineno getouterframes stack trace",
}
_PART_OF = {name: part for part, names in _PARTS.items() for name in names.split()}
_ABSENT: Any = object()


def __getattr__(name: str) -> Any:
    if name == "get_annotations":
        module = "annotationlib"
    elif name in _PART_OF:
        module = f"{__name__}.{_PART_OF[name]}"
    else:
        raise AttributeError(f"module 'inspect' has no attribute {name!r}")
    value = globals()[name] = getattr(__import__(module, None, None, [name]), name)
    return value


def __dir__() -> list[str]:
    return list({*globals(), *__all__})


def _instance_test(type_name: str) -> Callable[[Any], bool]:
    def test(object: Any) -> bool:
        return isinstance(object, getattr(types, type_name))

    return test


iscode = _instance_test("CodeType")
isframe = _instance_test("FrameType")
isgenerator = _instance_test("GeneratorType")
isgetsetdescriptor = _instance_test("GetSetDescriptorType")
ismemberdescriptor = _instance_test("MemberDescriptorType")
ismodule = _instance_test("ModuleType")
istraceback = _instance_test("TracebackType")


def isclass(object: Any) -> bool:
    return isinstance(object, type)


def isfunction(object: Any) -> bool:
    return isinstance(object, types.FunctionType)


def _bound_to_c(object: Any) -> Any:
    """The type of the function in a bound method that is written in C, or else None.

    One type serves all bound methods here, where CPython has three.
    """
    if isinstance(object, types.MethodType):
        kind = type(object.__func__)
        if kind is types.BuiltinFunctionType or kind is types.WrapperDescriptorType:
            return kind
    return None


def ismethod(object: Any) -> bool:
    return isinstance(object, types.MethodType) and _bound_to_c(object) is None


def isbuiltin(object: Any) -> bool:
    return types.BuiltinFunctionType in (type(object), _bound_to_c(object))


def ismethodwrapper(object: Any) -> bool:
    return _bound_to_c(object) is types.WrapperDescriptorType


def _has(object: Any, name: str) -> bool:
    return _inherited(type(object), name, _ABSENT) is not _ABSENT


def _is_definition(object: Any) -> bool:
    return isinstance(object, (type, types.MethodType, types.FunctionType))


def isdatadescriptor(object: Any) -> bool:
    return not _is_definition(object) and (_has(object, "__set__") or _has(object, "__delete__"))


def ismethoddescriptor(object: Any) -> bool:
    if isinstance(object, types.WrapperDescriptorType):
        return True
    return not _is_definition(object) and _has(object, "__get__") and not isdatadescriptor(object)


def isroutine(object: Any) -> bool:
    functions = (types.FunctionType, types.BuiltinFunctionType, types.MethodType)
    return isinstance(object, functions) or ismethoddescriptor(object)


def ispackage(object: Any) -> bool:
    return ismodule(object) and hasattr(object, "__path__")


def isabstract(object: Any) -> bool:
    if not isinstance(object, type) or not hasattr(type(object), "_abc_decide"):
        return False
    if "__abstractmethods__" in object.__dict__:
        return bool(object.__abstractmethods__)  # type: ignore[attr-defined]
    import _abc  # The class is still being made.

    return any(_abc.abstract_names(object, vars(ancestor)) for ancestor in object.__mro__)


def _is_partial(object: Any) -> bool:
    if not hasattr(object, "keywords"):
        return False
    import functools

    return isinstance(object, (functools.partial, functools.partialmethod))


def _function_under(object: Any) -> Any:
    """What a bound method or a partial application ends up calling."""
    while True:
        if isinstance(object, types.MethodType):
            object = object.__func__
        elif _is_partial(object):
            object = object.func
        elif isfunction(object) and hasattr(object, "__partialmethod__"):
            object = object.__partialmethod__
        else:
            return object


def _has_flag(object: Any, flag: int) -> bool:
    code = getattr(_function_under(object), "__code__", None)
    return iscode(code) and bool(code.co_flags & flag)  # type: ignore[union-attr]


def isgeneratorfunction(obj: Any) -> bool:
    return _has_flag(obj, CO_GENERATOR)


def isasyncgenfunction(obj: Any) -> bool:
    return _has_flag(obj, CO_ASYNC_GENERATOR)


def iscoroutinefunction(obj: Any) -> bool:
    mark = getattr(_function_under(obj), "_is_coroutine_marker", None)
    return mark is markcoroutinefunction or _has_flag(obj, CO_COROUTINE)


def markcoroutinefunction(func: Any) -> Any:
    function = getattr(func, "__func__", func)
    function._is_coroutine_marker = markcoroutinefunction
    return function


def _flags_of_running(object: Any) -> int:
    """In the default dialect `async def` makes a generator, so the type does not tell its kind."""
    if isgenerator(object):
        code = getattr(object, "gi_code", None)
        return 0 if code is None else int(code.co_flags)
    if isinstance(object, types.CoroutineType):
        return CO_COROUTINE
    return CO_ASYNC_GENERATOR if isinstance(object, types.AsyncGeneratorType) else 0


def iscoroutine(object: Any) -> bool:
    return bool(_flags_of_running(object) & CO_COROUTINE)


def isasyncgen(object: Any) -> bool:
    return bool(_flags_of_running(object) & CO_ASYNC_GENERATOR)


def isawaitable(object: Any) -> bool:
    if isgenerator(object):
        return bool(_flags_of_running(object) & (CO_COROUTINE | CO_ITERABLE_COROUTINE))
    return _inherited(type(object), "__await__", None) is not None


def _state_reader(attribute: str, title: str) -> Callable[[Any], str]:
    def state(resumable: Any) -> str:
        if getattr(resumable, attribute + "running"):
            return title + "RUNNING"
        if getattr(resumable, attribute + "suspended"):
            return title + "SUSPENDED"
        return title + ("CLOSED" if getattr(resumable, attribute + "frame") is None else "CREATED")

    for name in ("CREATED", "RUNNING", "SUSPENDED", "CLOSED"):
        globals()[title + name] = title + name
    return state


def _locals_reader(attribute: str, description: str) -> Callable[[Any], Any]:
    def variables(resumable: Any) -> Any:
        frame = getattr(resumable, attribute, _ABSENT)
        if frame is _ABSENT:
            raise TypeError(f"{resumable!r} is not a Python {description}")
        return {} if frame is None else frame.f_locals

    return variables


getasyncgenstate = _state_reader("ag_", "AGEN_")
getcoroutinestate = _state_reader("cr_", "CORO_")
getgeneratorstate = _state_reader("gi_", "GEN_")
getasyncgenlocals = _locals_reader("ag_frame", "async generator")
getcoroutinelocals = _locals_reader("cr_frame", "coroutine")
getgeneratorlocals = _locals_reader("gi_frame", "generator")


def _members_by(read: Any, object: Any, predicate: Any) -> list[tuple[str, Any]]:
    names = set(dir(object))
    if isinstance(object, type):
        for base in object.__bases__:
            hidden = vars(base).items()
            names.update(key for key, v in hidden if isinstance(v, types.DynamicClassAttribute))
    found = []
    for name in sorted(names):
        try:
            value = read(object, name)
        except AttributeError:
            value = _inherited(object, name, _ABSENT) if isinstance(object, type) else _ABSENT
        if value is not _ABSENT and (predicate is None or predicate(value)):
            found.append((name, value))
    return found


def getmembers(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    return _members_by(getattr, object, predicate)


def getmro(cls: type) -> tuple[type, ...]:
    return cls.__mro__


def unwrap(func: Any, *, stop: Callable[[Any], Any] | None = None) -> Any:
    passed = {id(func): func}
    while hasattr(func, "__wrapped__") and not isinstance(func, type):
        if stop is not None and stop(func):
            break
        func = func.__wrapped__
        if id(func) in passed or len(passed) >= 1000:
            raise ValueError(f"wrapper loop when unwrapping {next(iter(passed.values()))!r}")
        passed[id(func)] = func
    return func


def indentsize(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())


def cleandoc(doc: str) -> str:
    first, *rest = doc.expandtabs().split("\n")
    margin = min((len(line) - len(text) for line in rest if (text := line.lstrip(" "))), default=0)
    return "\n".join([first.lstrip(" "), *(line[margin:] for line in rest)]).strip("\n")


def _defining_class(function: Any) -> Any:
    """The class that the qualified name of a function leads to, if any."""
    place = getmodule(function)
    for name in getattr(function, "__qualname__", "").split(".")[:-1]:
        place = getattr(place, name, None)
    return place if isinstance(place, type) else None


def _inherited_doc(target: Any) -> Any:
    if isinstance(target, type):
        overridden = list(target.__mro__[1:-1])
    else:
        function = target.fget if isinstance(target, property) else target
        owner = getattr(target, "__self__", None) or _defining_class(function)
        ancestors = (owner if isinstance(owner, type) else type(owner)).__mro__
        name = getattr(function, "__name__", "")
        overridden = [getattr(each, name) for each in ancestors if hasattr(each, name)]
    docs = [getattr(each, "__doc__", None) for each in overridden]
    return next((doc for doc in docs if doc is not None), None)


def getdoc(object: Any) -> str | None:
    doc = getattr(object, "__doc__", None)
    if doc is None:
        doc = _inherited_doc(object)
    return cleandoc(doc) if isinstance(doc, str) else None


def _code_of(object: Any) -> Any:
    """The code of a function, method, frame or traceback, or else the object itself."""
    for step in ("__func__", "__code__", "tb_frame", "f_code"):
        object = getattr(object, step, object)
    return object


def getmodule(object: Any) -> Any:
    if ismodule(object):
        return object
    frame = getattr(object, "tb_frame", object)
    name = frame.f_globals.get("__name__") if isframe(frame) else getattr(object, "__module__", "")
    if name in ("__main__", "builtins"):
        return __import__(name)
    if iscode(object):
        files = {getattr(each, "__file__", None): each for each in sys.modules.values()}
        return files.get(object.co_filename)
    return sys.modules.get(name)


def getfile(object: Any) -> str:
    if ismodule(object) or isinstance(object, type):
        path = getattr(getmodule(object), "__file__", None)
        if not path:
            raise TypeError(f"{object!r} is a built-in {'module' if ismodule(object) else 'class'}")
        return str(path)
    code = _code_of(object)
    if not iscode(code):
        raise TypeError(
            "module, class, method, function, traceback, frame, or code object was expected, "
            f"got {type(object).__name__}"
        )
    return str(code.co_filename)


def getsourcefile(object: Any) -> str | None:
    path = getfile(object)
    return None if path.startswith("<") or path.endswith(".mpy") else path


def getabsfile(object: Any) -> str:
    from os.path import abspath

    return str(abspath(getfile(object)))


def getmodulename(path: str) -> str | None:
    name, _, suffix = path.rpartition("/")[2].rpartition(".")
    return name if suffix in ("py", "mpy") else None


def currentframe() -> Any:
    return sys._getframe(1)


__all__ = [
    name
    for name in (*globals(), *_PART_OF, "get_annotations")
    if name[0] != "_" and name not in ("sys", "types", "TYPE_CHECKING")
]
