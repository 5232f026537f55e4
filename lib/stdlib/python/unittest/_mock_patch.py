"""Replacing objects for the length of a test, and making mocks in the shape of real objects."""

import builtins
import io
from functools import update_wrapper
from importlib import import_module
from types import MethodType

from ._mock_call import DEFAULT
from ._mock_object import (
    AsyncMock,
    InvalidSpecError,
    MagicMock,
    NonCallableMagicMock,
    NonCallableMock,
    is_async,
    is_mock,
    signature_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "unittest.mock"

_ABSENT = object()
_FUNCTION = type(is_mock)
# Deleting one of these does not bring back what it was.
_FUNCTION_PARTS = ("__annotations__", "__defaults__", "__doc__", "__kwdefaults__", "__module__")
_started: list[Any] = []


def _is_callable(spec: Any, as_instance: bool) -> bool:
    if as_instance and isinstance(spec, type):
        return any("__call__" in base.__dict__ for base in spec.__mro__)
    return "__call__" in spec if type(spec) in (list, tuple) else callable(spec)


def _specified_child(owner: Any, name: str, spec_set: bool) -> Any:
    member = getattr(owner, name, _ABSENT)
    if member is None:
        return NonCallableMagicMock()
    if member is _ABSENT or hasattr(type(member), "__set__"):
        return MagicMock()  # Nothing says what a descriptor would give.
    child = _autospec(member, spec_set, False, {})
    if isinstance(owner, type) and isinstance(member, _FUNCTION):
        declared = next(b.__dict__[name] for b in owner.__mro__ if name in b.__dict__)
        child._mock.signature = signature_of(member, isinstance(declared, _FUNCTION))
    return child


def _autospec(spec: Any, spec_set: bool, instance: bool, options: dict[str, Any]) -> Any:
    if is_mock(spec):
        raise InvalidSpecError(f"Cannot autospec a Mock object. [object={spec!r}]")
    spec = type(spec) if type(spec) in (list, tuple) else spec
    can_call = _is_callable(spec, instance)
    cls = AsyncMock if is_async(spec) else MagicMock if can_call else NonCallableMagicMock
    mock: Any = cls(name=options.pop("name", None), **{"spec_set" if spec_set else "spec": spec})
    mock._mock.make_child = lambda name: _specified_child(spec, name, spec_set)
    if can_call:
        is_bound = instance and isinstance(spec, type)
        mock._mock.signature = signature_of(spec.__call__ if is_bound else spec, is_bound)
    if isinstance(spec, type) and not instance:
        mock.return_value = _autospec(spec, spec_set, True, {})
    if "return_value" in options:
        mock._mock.result = options.pop("return_value")  # It does not become a child.
    mock.configure_mock(**options)
    return mock


def create_autospec(
    spec: Any,
    spec_set: bool = False,
    instance: bool = False,
    *,
    unsafe: bool = False,
    **kwargs: Any,
) -> Any:
    if not unsafe:
        _refuse_misspellings(kwargs)
    if instance and is_async(spec):
        raise RuntimeError(
            "Instance can not be True when create_autospec is mocking an async function"
        )
    mock = _autospec(spec, spec_set, instance, kwargs)
    if issubclass(type(spec), _FUNCTION):
        # In a class it has to bind, as the function would.
        type(mock).__get__ = lambda self, of, cls=None: self if of is None else MethodType(self, of)
        vars(mock).update(mock=mock, __signature__=mock._mock.signature)
    return mock


def _refuse_misspellings(options: dict[str, Any]) -> None:
    for name in options.keys() & {"auto_spec", "autospect", "set_spec"}:
        raise RuntimeError(f"{name!r} might be a typo; use unsafe=True if this is intended")


def mock_open(mock: Any = None, read_data: Any = "") -> Any:
    mock = MagicMock(name="open") if mock is None else mock
    handle = mock.return_value = MagicMock()
    handle.__enter__.return_value = handle
    handle.write.return_value = None

    def next_line(data: Any) -> Any:
        fixed = handle.readline._mock.result
        return next(data) if fixed is DEFAULT else fixed

    def rewind(*args: Any, **kwargs: Any) -> Any:
        data: Any = (
            io.BytesIO(read_data) if isinstance(read_data, bytes) else io.StringIO(read_data)
        )
        for name in ("read", "readline", "readlines"):
            getattr(handle, name)._mock.wraps = getattr(data, name)
        handle.__iter__.side_effect = lambda: iter(data)
        handle.__next__.side_effect = lambda: next_line(data)
        return DEFAULT

    rewind()
    mock.side_effect = rewind
    return mock


def _resolve(path: Any) -> Any:
    if type(path) is not str:
        return path
    first, *rest = path.split(".")
    found = import_module(first)
    for count, name in enumerate(rest, 1):
        is_module = not hasattr(found, name) and hasattr(found, "__path__")
        found = (
            import_module(".".join([first, *rest[:count]])) if is_module else getattr(found, name)
        )
    return found


class _Patch:
    """Something that can be applied by `with`, by start() and stop(), or as a decorator."""

    def __init__(self) -> None:
        self._undo: list[Any] = []  # A decorated function may recurse.

    def _apply(self) -> tuple[Any, Any]:
        """The value for `as`, and a function that undoes the change."""
        raise NotImplementedError

    def _pass_on(self, value: Any, args: list[Any], kwargs: dict[str, Any]) -> None:
        """Adds to the arguments of a decorated function."""

    def __enter__(self) -> Any:
        value, undo = self._apply()
        self._undo.append(undo)
        return value

    def __exit__(self, *details: object) -> None:
        if self._undo:
            self._undo.pop()()

    def start(self) -> Any:
        value = self.__enter__()
        _started.append(self)
        return value

    def stop(self) -> None:
        if self in _started:
            _started.remove(self)
            self.__exit__()

    def __call__(self, target: Any) -> Any:
        if isinstance(target, type):
            for name in dir(target):
                if name.startswith(patch.TEST_PREFIX) and callable(getattr(target, name)):
                    setattr(target, name, self(getattr(target, name)))
            return target
        # Stacked decorators share a wrapper, so that the lowest gives the first argument.
        is_patched = getattr(target, "_patched_by", None) is target
        function, patches = target._patching if is_patched else (target, [])
        return _patched(function, [*patches, self], target)


def _enter_all(stack: Any, patches: list[_Patch], args: Any, kwargs: dict[str, Any]) -> list[Any]:
    extended = list(args)
    for each in patches:
        each._pass_on(stack.enter_context(each), extended, kwargs)
    return extended


def _patched(function: Any, patches: list[_Patch], model: Any) -> Any:
    from contextlib import ExitStack

    def run(*args: Any, **kwargs: Any) -> Any:
        with ExitStack() as stack:
            return function(*_enter_all(stack, patches, args, kwargs), **kwargs)

    async def run_async(*args: Any, **kwargs: Any) -> Any:
        with ExitStack() as stack:
            return await function(*_enter_all(stack, patches, args, kwargs), **kwargs)

    wrapper: Any = update_wrapper(run_async if is_async(function) else run, model)
    wrapper._patched_by, wrapper._patching = wrapper, (function, patches)
    return wrapper


class _AttributePatch(_Patch):
    def __init__(
        self,
        target: Any,
        attribute: str,
        new: Any = DEFAULT,
        spec: Any = None,
        create: bool = False,
        spec_set: Any = None,
        autospec: Any = None,
        new_callable: Any = None,
        *,
        unsafe: bool = False,
        **options: Any,
    ) -> None:
        super().__init__()
        if not unsafe:
            _refuse_misspellings(options)
        if new_callable is not None and (new is not DEFAULT or autospec is not None):
            raise ValueError("Cannot use 'new' or 'autospec' together with 'new_callable'")
        self.target, self.attribute, self.new, self.create = target, attribute, new, create
        self.spec, self.spec_set, self.autospec = (
            None if each is False else each for each in (spec, spec_set, autospec)
        )
        self.new_callable, self.options = new_callable, options

    def _pass_on(self, value: Any, args: list[Any], kwargs: dict[str, Any]) -> None:
        if self.new is DEFAULT:
            args.append(value)

    def _replacement(self, original: Any) -> Any:
        given = [s for s in (self.autospec, self.spec, self.spec_set) if s is not None]
        if self.new is not DEFAULT:
            if self.options or self.autospec:
                raise TypeError("Can't pass options for a mock that is not being created")
            return self.new
        if self.autospec is not None and self.spec is not None:
            raise TypeError("Can't specify spec and autospec")
        if len(given) > 1 and self.spec_set is not True:
            raise TypeError("Can't provide explicit spec_set *and* spec or autospec")
        spec = (original if given[0] is True else given[0]) if given else None
        if spec is _ABSENT:
            raise TypeError("Can't take a spec from an attribute that is being created")
        options: Any = {"name": self.attribute} | self.options
        if self.autospec is not None:
            return create_autospec(spec, bool(self.spec_set), unsafe=True, **options)
        shape: Any = {"spec" if self.spec_set is None else "spec_set": spec} if given else {}
        make = self.new_callable or _mock_class(original if spec is None else spec, bool(given))
        if not (isinstance(make, type) and issubclass(make, NonCallableMock)):
            return make(**shape, **self.options)
        mock: Any = make(**shape, **options)
        if given and isinstance(original, type) and "return_value" not in options:
            mock.return_value = (make if _is_callable(spec, True) else NonCallableMagicMock)(
                **shape
            )
        return mock

    def _apply(self) -> tuple[Any, Any]:
        owner, name = _resolve(self.target), self.attribute
        own = getattr(owner, "__dict__", {}).get(name, _ABSENT)
        original = getattr(owner, name, _ABSENT)
        is_builtin = isinstance(owner, type(builtins)) and hasattr(builtins, name)
        if original is _ABSENT and not (self.create or is_builtin):
            raise AttributeError(f"{owner!r} does not have the attribute {name!r}")

        def undo() -> None:
            if own is _ABSENT and name in _FUNCTION_PARTS and original is not _ABSENT:
                setattr(owner, name, original)
            elif own is _ABSENT:
                delattr(owner, name)
            if own is not _ABSENT or (original is not _ABSENT and not hasattr(owner, name)):
                setattr(owner, name, original if own is _ABSENT else own)

        value = self._replacement(original)
        is_static = self.autospec is not None and isinstance(own, staticmethod)
        setattr(owner, name, staticmethod(value) if is_static else value)
        return value, undo


def _mock_class(model: Any, is_spec: bool) -> Any:
    if is_async(model):
        return AsyncMock
    return NonCallableMagicMock if is_spec and not _is_callable(model, False) else MagicMock


class _MultiplePatch(_Patch):
    def __init__(
        self,
        target: Any,
        spec: Any = None,
        create: bool = False,
        spec_set: Any = None,
        autospec: Any = None,
        new_callable: Any = None,
        **values: Any,
    ) -> None:
        super().__init__()
        if not values:
            raise ValueError("Must supply at least one keyword argument with patch.multiple")
        options = spec, create, spec_set, autospec, new_callable
        self._parts = [_AttributePatch(target, name, new, *options) for name, new in values.items()]

    def _apply(self) -> tuple[Any, Any]:
        from contextlib import ExitStack

        with ExitStack() as stack:
            made = [(part, stack.enter_context(part)) for part in self._parts]
            mocks = {part.attribute: value for part, value in made if part.new is DEFAULT}
            return mocks, stack.pop_all().close

    def _pass_on(self, value: Any, args: list[Any], kwargs: dict[str, Any]) -> None:
        kwargs.update(value)


def _fill(mapping: Any, values: dict[Any, Any], clear: bool) -> None:
    for key in list(mapping) if clear else ():
        del mapping[key]
    for key, value in values.items():
        mapping[key] = value


class _DictPatch(_Patch):
    def __init__(self, in_dict: Any, values: Any = (), clear: bool = False, **kwargs: Any) -> None:
        super().__init__()
        self.in_dict, self.values, self.clear = in_dict, dict(values, **kwargs), clear

    def _apply(self) -> tuple[Any, Any]:
        mapping = _resolve(self.in_dict)
        saved = {key: mapping[key] for key in mapping}
        _fill(mapping, self.values, self.clear)
        return mapping, lambda: _fill(mapping, saved, True)


class _Patcher:
    TEST_PREFIX = "test"
    multiple = _MultiplePatch

    def __call__(self, target: Any, *args: Any, **kwargs: Any) -> _AttributePatch:
        if not isinstance(target, str) or "." not in target:
            raise TypeError(f"Need a valid target to patch. You supplied: {target!r}")
        owner, _, attribute = target.rpartition(".")
        return _AttributePatch(owner, attribute, *args, **kwargs)

    def stopall(self) -> None:
        while _started:
            _started[-1].stop()

    def object(self, target: Any, *args: Any, **kwargs: Any) -> _AttributePatch:
        if type(target) is str:
            raise TypeError(f"{target!r} must be the actual object to be patched, not a str")
        return _AttributePatch(target, *args, **kwargs)

    dict = _DictPatch


patch = _Patcher()
