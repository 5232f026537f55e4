"""The mock classes. Each mock has a class to itself, as special methods are looked up there."""

import sys

from ._mock_call import DEFAULT, Call, CallList, call_text, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "unittest.mock"

_OPERATORS = "add sub mul matmul truediv floordiv mod lshift rshift and xor or pow"
_PLAIN = (
    "getitem setitem delitem enter next neg pos abs invert round trunc floor ceil divmod rdivmod"
)
_RESULTS: dict[str, Any] = {
    **dict.fromkeys(_PLAIN.split(), DEFAULT),
    **dict.fromkeys(
        (side + name for name in _OPERATORS.split() for side in ("", "r", "i")), DEFAULT
    ),
    **dict.fromkeys(("aenter", "anext", "aiter", "iter", "eq", "ne", "hash", "str"), DEFAULT),
    **dict.fromkeys(("lt", "gt", "le", "ge"), NotImplemented),
    **{"int": 1, "index": 1, "float": 1.0, "complex": 1j, "bool": True, "len": 0},
    **{"contains": False, "exit": False, "aexit": False, "fspath": DEFAULT},
}
# The special methods that a MagicMock has from the start, with what each returns.
_READY = {f"__{name}__": result for name, result in _RESULTS.items()}
_ON_REQUEST = "get set delete reversed missing repr dir format reduce reduce_ex getstate setstate"
_SPECIAL = {*_READY, *(f"__{name}__" for name in _ON_REQUEST.split())}
_REFUSED = {"__getattr__", "__setattr__", "__init__", "__new__", "__del__", "__prepare__"}
_AWAITED = ("__aenter__", "__aexit__", "__anext__")
_MISSPELLINGS = ("assert", "assret", "asert", "aseert", "assrt")
_RECORDS = ("called", "call_count", "call_args", "call_args_list", "mock_calls", "method_calls")
# What says which function this is comes from the spec, so that `inspect` sees through the mock.
_IDENTITY = ("__name__", "__qualname__", "__code__", "__defaults__", "__kwdefaults__")
_IDENTITY += ("__annotations__", "__func__", "__wrapped__")  # type: ignore[assignment]
_DELETED = object()


class InvalidSpecError(Exception):
    pass


def is_mock(value: object) -> bool:
    return issubclass(type(value), NonCallableMock)


def is_async(value: Any) -> bool:
    if not hasattr(value, "__code__"):
        return isinstance(value, AsyncMock)
    from inspect import iscoroutinefunction

    return iscoroutinefunction(value)


def signature_of(spec: Any, is_bound: bool) -> Any:
    if not callable(spec):
        return None
    from inspect import signature

    try:
        return signature(spec.__get__(spec) if is_bound else spec)
    except (TypeError, ValueError):
        return None


def _is_exception(value: object) -> bool:
    return issubclass(value if isinstance(value, type) else type(value), BaseException)


class _State:
    """What a mock knows, kept apart so that it takes up no attribute names."""

    def __init__(self, name: str | None, wraps: Any, is_unsafe: bool) -> None:
        self.name, self.wraps, self.is_unsafe = name, wraps, is_unsafe
        self.parent: Any = None
        self.step = ""  # From the parent: a name, or "()".
        self.children: dict[str, Any] = {}
        self.result: Any = DEFAULT
        self.side_effect: Any = None
        self.spec: Any = None
        self.allowed: list[str] | None = None
        self.is_closed = self.is_sealed = False
        self.make_child: Any = None  # These two are for create_autospec().
        self.signature: Any = None


class NonCallableMock:
    _mock: _State
    call_count: int
    call_args: Any
    call_args_list: CallList
    mock_calls: CallList

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(type(cls.__name__, (cls,), {"__module__": cls.__module__}))

    def __init__(
        self,
        /,
        spec: Any = None,
        wraps: Any = None,
        name: str | None = None,
        spec_set: Any = None,
        unsafe: bool = False,
        **kwargs: Any,
    ) -> None:
        vars(self)["_mock"] = _State(name, wraps, unsafe)
        self._forget_calls()
        self.mock_add_spec(spec if spec_set is None else spec_set, spec_set is not None)
        self.configure_mock(**kwargs)

    def _forget_calls(self) -> None:
        vars(self).update(called=False, call_count=0, call_args=None, call_args_list=CallList())
        vars(self).update(mock_calls=CallList(), method_calls=CallList())

    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        if is_mock(spec):
            raise InvalidSpecError(f"Cannot spec a Mock object. [object={spec!r}]")
        is_names = spec is None or type(spec) in (list, tuple)
        state = self._mock
        state.spec, state.allowed = (None, spec) if is_names else (spec, dir(spec))
        state.is_closed = spec_set

    def configure_mock(self, /, **kwargs: Any) -> None:
        for path in sorted(kwargs, key=lambda path: path.count(".")):
            *steps, last = path.split(".")
            owner = self
            for step in steps:
                owner = getattr(owner, step)
            setattr(owner, last, kwargs[path])

    def attach_mock(self, mock: Any, attribute: str) -> None:
        mock._mock.name = mock._mock.parent = None
        setattr(self, attribute, mock)

    def reset_mock(self, *, return_value: bool = False, side_effect: bool = False) -> None:
        pending, seen = [self], set()
        while pending:
            mock = pending.pop()
            if is_mock(mock) and id(mock) not in seen:
                seen.add(id(mock))
                mock._forget_calls()
                state = mock._mock
                state.result = DEFAULT if return_value else state.result
                state.side_effect = None if side_effect else state.side_effect
                pending += [state.result, *state.children.values()]

    # Children

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        cls = type(self).__mro__[1]
        if issubclass(cls, (NonCallableMagicMock, PropertyMock)):
            return MagicMock(**kwargs)
        return (cls if callable(self) else Mock)(**kwargs)

    def _new_child(self, step: str, wraps: Any = None) -> Any:
        state = self._mock
        if state.is_sealed:
            raise AttributeError(joined(self._path(), step))
        specified = None if state.spec is None else getattr(state.spec, step, None)
        if state.make_child and step != "()" and step not in _SPECIAL:
            child = state.make_child(step)
        elif step in _AWAITED or is_async(specified):
            child = AsyncMock(wraps=wraps)
        elif isinstance(self, AsyncMock) and (step in _SPECIAL or specified is not None):
            child = MagicMock(wraps=wraps)
        else:
            child = self._get_child_mock(wraps=wraps)
        self._adopt(child, step)
        return child

    def _adopt(self, value: Any, step: str) -> None:
        """A mock without a name or a parent becomes a child, unless it is an ancestor."""
        is_free = is_mock(value) and not (value._mock.name or value._mock.parent is not None)
        if is_free and not any(mock is value for mock, _ in self._lineage()):
            value._mock.parent, value._mock.step = self, step

    def _lineage(self) -> list[tuple[Any, str]]:
        """This mock and its ancestors, each with the path from it to this one."""
        line = [(self, "")]
        while (state := line[-1][0]._mock).parent is not None:
            line.append((state.parent, joined(state.step, line[-1][1])))
        return line

    def _path(self) -> str:
        top, path = self._lineage()[-1]
        return joined(top._mock.name or "mock", path)

    @property
    def return_value(self) -> Any:
        if self._mock.result is DEFAULT and self._mock.wraps is None:
            self._mock.result = self._new_child("()")
        return self._mock.result

    @property
    def side_effect(self) -> Any:
        return self._mock.side_effect

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        spec = self._mock.spec
        return type(self) if spec is None else spec if isinstance(spec, type) else type(spec)

    def __getattr__(self, name: str) -> Any:
        if name == "_mock":
            raise AttributeError(name)
        state = self._mock
        is_special = name.startswith("__") and name.endswith("__")
        if state.allowed is not None and (name not in state.allowed or name in _SPECIAL):
            raise AttributeError(f"Mock object has no attribute {name!r}")
        if name in _IDENTITY and state.spec is not None:
            return getattr(state.spec, name)
        if state.children.get(name) is _DELETED or (is_special and state.allowed is None):
            raise AttributeError(name)
        is_misspelt = name.startswith(_MISSPELLINGS) or hasattr(NonCallableMock, "assert_" + name)
        if is_misspelt and not state.is_unsafe and state.allowed is None:
            advice = f"Use a spec for the mock if {name!r} is meant to be an attribute."
            raise AttributeError(f"{name!r} is not a valid assertion. {advice}")
        if name not in state.children:
            wraps = None if state.wraps is None else getattr(state.wraps, name)
            state.children[name] = self._new_child(name, wraps)
        return state.children[name]

    def __setattr__(self, name: str, value: Any) -> None:
        state = self._mock
        is_allowed = state.allowed is None or name in state.allowed or name in vars(self)
        if name == "return_value":
            state.result = value
            self._adopt(value, "()")
        elif name == "side_effect":
            is_plain = callable(value) or _is_exception(value) or not hasattr(value, "__iter__")
            state.side_effect = value if is_plain else iter(value)
        elif name == "__class__":
            state.spec = value
        elif name in _REFUSED:
            raise AttributeError(f"Attempting to set unsupported magic method {name!r}.")
        elif not is_allowed and (state.is_closed or name in _SPECIAL):
            raise AttributeError(f"Mock object has no attribute {name!r}")
        elif state.is_sealed and not is_mock(value) and not hasattr(self, name):
            raise AttributeError(f"Cannot set {self._path()}.{name}")
        else:
            self._store(name, value)

    def _store(self, name: str, value: Any) -> None:
        if name not in _RECORDS:
            self._adopt(value, name)
            self._mock.children[name] = value
        if name not in _SPECIAL:
            object.__setattr__(self, name, value)
        elif is_mock(value) or not callable(value):
            setattr(type(self), name, value)
        else:
            setattr(type(self), name, lambda *args, **kwargs: value(*args, **kwargs))

    def __delattr__(self, name: str) -> None:
        if self._mock.children.get(name) is _DELETED:
            raise AttributeError(name)
        if name in _SPECIAL and name in type(self).__dict__:
            delattr(type(self), name)
        vars(self).pop(name, None)
        self._mock.children[name] = _DELETED

    def __dir__(self) -> list[str]:
        if not sys.modules["unittest.mock"].FILTER_DIR:
            return sorted({*dir(type(self)), *vars(self)})
        children = self._mock.children
        names = {name for name in [*dir(type(self)), *vars(self)] if not name.startswith("_")}
        names.update(children, self._mock.allowed or ())
        return sorted(name for name in names if children.get(name) is not _DELETED)

    def __repr__(self) -> str:
        state, path = self._mock, self._path()
        text = "" if path == "mock" else f" name={path!r}"
        if state.spec is not None:
            text += f" spec{'_set' if state.is_closed else ''}={self.__class__.__name__!r}"
        return f"<{type(self).__name__}{text} id='{id(self)}'>"

    # Assertions

    def _short_name(self) -> str:
        return self._mock.name or self._mock.step.strip("()") or "mock"

    def _signature_at(self, path: str) -> Any:
        """That of the descendant at `path`, if it has been made and has one."""
        state = self._mock
        for step in filter(None, path.replace("()", ".()").split(".")):
            child = state.result if step == "()" else state.children.get(step)
            if not is_mock(child):
                return None
            state = child._mock  # type: ignore[union-attr]
        return state.signature or signature_of(state.spec, False)

    def _bound(self, record: Any) -> Any:
        """With a signature, it does not matter which arguments were passed by name."""
        path = record[0] if len(record) == 3 else ""
        signature = self._signature_at(path)
        if signature is None:
            return record
        bound = signature.bind(*record[-2], **record[-1])
        return Call((path, bound.args, bound.kwargs))

    def _canonical(self, record: Any) -> Any:
        try:
            return self._bound(record)
        except TypeError:
            return record

    def _misfit(self, records: Any) -> TypeError | None:
        """Why one of the expected calls could never have been made."""
        try:
            for record in records:
                self._bound(record)
        except TypeError as error:
            return error
        return None

    def _check_count(self, is_right: bool, wanted: str) -> None:
        if not is_right:
            calls = f"\nCalls: {self.mock_calls!r}." if self.mock_calls else ""
            count = f" Called {self.call_count} times." if "once" in wanted or calls else ""
            raise AssertionError(f"Expected {self._short_name()!r} to {wanted}.{count}{calls}")

    def _check_last(self, noun: str, actual: Any, args: Any, kwargs: Any) -> None:
        if actual is None or self._canonical(actual) != self._canonical(Call((args, kwargs))):
            name = self._short_name()
            found = "not called." if actual is None else call_text(name, *actual)
            wanted = call_text(name, args, kwargs)
            raise AssertionError(
                f"expected {noun} not found.\nExpected: {wanted}\n  Actual: {found}"
            ) from self._misfit([(args, kwargs)])

    def _check_any(self, noun: str, records: Any, args: Any, kwargs: Any) -> None:
        wanted = self._canonical(Call((args, kwargs)))
        if not any(self._canonical(each) == wanted for each in records):
            text = call_text(self._short_name(), args, kwargs)
            raise AssertionError(f"{text} {noun} not found") from self._misfit([wanted])

    def _check_run(self, noun: str, records: Any, calls: Any, any_order: bool) -> None:
        left, wanted = CallList(map(self._canonical, records)), list(map(self._canonical, calls))
        is_found = any_order or wanted in left
        for each in wanted if any_order else ():
            index = next((i for i, record in enumerate(left) if record == each), None)
            is_found = is_found and index is not None and left.pop(index) is not None
        if not is_found:
            expected = CallList(calls)
            raise AssertionError(
                f"{noun} not found.\nExpected: {expected!r}\n  Actual: {records!r}"
            ) from self._misfit(wanted)

    def assert_called(self) -> None:
        self._check_count(self.call_count > 0, "have been called")

    def assert_called_once(self) -> None:
        self._check_count(self.call_count == 1, "have been called once")

    def assert_not_called(self) -> None:
        self._check_count(self.call_count == 0, "not have been called")

    def assert_called_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._check_last("call", self.call_args, args, kwargs)

    def assert_called_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._check_count(self.call_count == 1, "be called once")
        self.assert_called_with(*args, **kwargs)

    def assert_any_call(self, /, *args: Any, **kwargs: Any) -> None:
        self._check_any("call", self.call_args_list, args, kwargs)

    def assert_has_calls(self, calls: Any, any_order: bool = False) -> None:
        self._check_run("Calls", self.mock_calls, calls, any_order)


class Mock(NonCallableMock):
    def __init__(
        self,
        /,
        spec: Any = None,
        side_effect: Any = None,
        return_value: Any = DEFAULT,
        wraps: Any = None,
        name: str | None = None,
        spec_set: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(spec, wraps, name, spec_set, kwargs.pop("unsafe", False))
        self._mock.result = return_value
        self.configure_mock(side_effect=side_effect, **kwargs)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self._record(args, kwargs)
        return self._outcome(self._effect(args, kwargs), args, kwargs)

    def _record(self, args: Any, kwargs: Any) -> None:
        if self._mock.signature is not None:
            self._mock.signature.bind(*args, **kwargs)
        record = Call((args, kwargs))
        vars(self).update(called=True, call_count=self.call_count + 1, call_args=record)
        self.call_args_list.append(record)
        for mock, path in self._lineage():
            mock.mock_calls.append(Call((path, args, kwargs)))
            if path and "(" not in path and not _SPECIAL.intersection(path.split(".")):
                mock.method_calls.append(mock.mock_calls[-1])

    def _effect(self, args: Any, kwargs: Any) -> Any:
        effect = self._mock.side_effect
        if effect is None:
            return DEFAULT
        if callable(effect) and not _is_exception(effect):
            return effect(*args, **kwargs)
        outcome = effect if _is_exception(effect) else next(effect)
        if _is_exception(outcome):
            raise outcome
        return outcome

    def _outcome(self, effect: Any, args: Any, kwargs: Any) -> Any:
        if effect is not DEFAULT:
            return effect
        result = self.return_value
        return self._mock.wraps(*args, **kwargs) if result is DEFAULT else result


async def _each(items: Any) -> Any:
    for item in items:
        yield item


def _prepare_special(mock: Any, name: str, method: Any) -> None:
    def given(otherwise: Any) -> Any:
        return otherwise if method._mock.result is DEFAULT else method._mock.result

    method._mock.result = _READY[name]
    method._mock.side_effect = {
        "__aiter__": lambda: _each(given(())),
        "__eq__": lambda other: given(mock is other or NotImplemented),
        "__fspath__": lambda: given(f"{type(mock).__name__}/{mock._path()}/{id(mock)}"),
        "__hash__": lambda: given(object.__hash__(mock)),
        "__iter__": lambda: iter(given(())),
        "__ne__": lambda other: given(mock is not other and NotImplemented),
        "__str__": lambda: given(repr(mock)),
    }.get(name)


class _PendingSpecial:
    """Stands in a mock's class for a special method, and makes it when it is first used."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, mock: Any, owner: Any = None) -> Any:
        if mock is None:
            return self
        was_sealed, mock._mock.is_sealed = mock._mock.is_sealed, False
        method = mock._new_child(self.name)
        mock._mock.is_sealed = was_sealed
        _prepare_special(mock, self.name, method)
        mock._store(self.name, method)
        return method


_PENDING = {name: _PendingSpecial(name) for name in _READY}


class _Magic(NonCallableMock):
    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        super().mock_add_spec(spec, spec_set)
        cls, allowed = type(self), self._mock.allowed
        present = set(cls.__dict__)
        for name, pending in _PENDING.items():
            if allowed is not None and name not in allowed:
                if name in present:
                    delattr(cls, name)
            elif name not in present:
                setattr(cls, name, pending)


class NonCallableMagicMock(_Magic):
    pass


class MagicMock(_Magic, Mock):
    pass


class PropertyMock(Mock):
    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self()

    def __set__(self, instance: Any, value: Any) -> None:
        self(value)


class AsyncMock(_Magic, Mock):
    await_count: int
    await_args_list: CallList

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        from inspect import markcoroutinefunction

        super().__init__(*args, **kwargs)
        # Marking the mock itself would mark the function that is its spec.
        vars(self).update(vars(markcoroutinefunction(lambda: None)))

    def _forget_calls(self) -> None:
        super()._forget_calls()
        vars(self).update(await_count=0, await_args=None, await_args_list=CallList())

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self._record(args, kwargs)
        return self._awaited(args, kwargs)

    async def _awaited(self, args: Any, kwargs: Any) -> Any:
        self.await_args_list.append(Call((args, kwargs)))
        vars(self).update(await_count=self.await_count + 1, await_args=self.await_args_list[-1])
        try:
            effect = self._effect(args, kwargs)
        except StopIteration:
            raise StopAsyncIteration from None
        effect = await effect if is_async(self._mock.side_effect) else effect
        is_wrapped = effect is DEFAULT and self._mock.result is DEFAULT
        outcome = self._outcome(effect, args, kwargs)
        return await outcome if is_wrapped and is_async(self._mock.wraps) else outcome

    def _check_awaits(self, is_right: bool, wanted: str) -> None:
        if not is_right:
            count = f"Awaited {self.await_count} times."
            raise AssertionError(f"Expected {self._short_name()} to {wanted}. {count}")

    def assert_awaited(self) -> None:
        self._check_awaits(self.await_count > 0, "have been awaited")

    def assert_awaited_once(self) -> None:
        self._check_awaits(self.await_count == 1, "have been awaited once")

    def assert_not_awaited(self) -> None:
        self._check_awaits(self.await_count == 0, "not have been awaited")

    def assert_awaited_with(self, /, *args: Any, **kwargs: Any) -> None:
        if self.await_args is None:
            wanted = call_text(self._short_name(), args, kwargs)
            raise AssertionError(f"Expected await: {wanted}\nNot awaited")
        self._check_last("await", self.await_args, args, kwargs)

    def assert_awaited_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self.assert_awaited_once()
        self.assert_awaited_with(*args, **kwargs)

    def assert_any_await(self, /, *args: Any, **kwargs: Any) -> None:
        self._check_any("await", self.await_args_list, args, kwargs)

    def assert_has_awaits(self, calls: Any, any_order: bool = False) -> None:
        self._check_run("Awaits", self.await_args_list, calls, any_order)


def seal(mock: Any) -> None:
    state = mock._mock
    state.is_sealed = True
    for child in [state.result, *state.children.values()]:
        if is_mock(child) and child._mock.parent is mock:
            seal(child)
