"""Utilities for the `with` statement."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

    from ._abstract import AbstractAsyncContextManager, AbstractContextManager

__all__ = [
    "AbstractAsyncContextManager",
    "AbstractContextManager",
    "AsyncContextDecorator",
    "AsyncExitStack",
    "ContextDecorator",
    "ExitStack",
    "aclosing",
    "asynccontextmanager",
    "chdir",
    "closing",
    "contextmanager",
    "nullcontext",
    "redirect_stderr",
    "redirect_stdout",
    "suppress",
]


def __getattr__(name: str) -> Any:
    if name not in ("AbstractContextManager", "AbstractAsyncContextManager"):
        raise AttributeError(f"module 'contextlib' has no attribute {name!r}")
    from . import _abstract

    return getattr(_abstract, name)


class _Generic:
    __slots__ = ()

    def __class_getitem__(cls, parameters: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, parameters)


def _like(function: Any, wrapper: Any) -> Any:
    from functools import update_wrapper

    return update_wrapper(wrapper, function)


class ContextDecorator:
    def _recreate_cm(self) -> Any:
        return self

    def __call__(self, func: Callable[..., Any]) -> Any:
        def managed(*args: Any, **kwargs: Any) -> Any:
            with self._recreate_cm():
                return func(*args, **kwargs)

        return _like(func, managed)


class AsyncContextDecorator:
    def _recreate_cm(self) -> Any:
        return self

    def __call__(self, func: Callable[..., Any]) -> Any:
        async def managed(*args: Any, **kwargs: Any) -> Any:
            async with self._recreate_cm():
                return await func(*args, **kwargs)

        return _like(func, managed)


# Managers made from generators


class _FromGenerator(_Generic):
    def __init__(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.gen = function(*args, **kwargs)
        self._recipe: Any = function, args, kwargs
        self.__doc__ = getattr(function, "__doc__", None)

    def _recreate_cm(self) -> Any:
        """A generator serves once, so each call of a decorated function needs a new one."""
        return type(self)(*self._recipe)


def _passed_through(thrown: BaseException, raised: BaseException, traceback: Any) -> bool:
    """Did a generator just let `thrown` out again? If so, it is left as it was before."""
    is_stop = isinstance(thrown, (StopIteration, StopAsyncIteration))
    was_wrapped = is_stop and isinstance(raised, RuntimeError) and raised.__cause__ is thrown
    if raised is thrown or was_wrapped:
        thrown.__traceback__ = traceback
        return True
    return False


class _GeneratorContextManager(_FromGenerator, ContextDecorator):
    def __enter__(self) -> Any:
        self._recipe = None
        for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        thrown = kind() if kind is not None and error is None else error
        try:
            next(self.gen) if thrown is None else self.gen.throw(thrown)
        except BaseException as raised:
            if thrown is not None and _passed_through(thrown, raised, traceback):
                return False
            if isinstance(raised, StopIteration):
                return thrown is not None
            raise
        self.gen.close()
        raise RuntimeError("generator didn't stop" + ("" if thrown is None else " after throw()"))


class _AsyncGeneratorContextManager(_FromGenerator, AsyncContextDecorator):
    async def __aenter__(self) -> Any:
        self._recipe = None
        async for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        thrown = kind() if kind is not None and error is None else error
        try:
            await (self.gen.__anext__() if thrown is None else self.gen.athrow(thrown))
        except BaseException as raised:
            if thrown is not None and _passed_through(thrown, raised, traceback):
                return False
            if isinstance(raised, StopAsyncIteration):
                return thrown is not None
            raise
        await self.gen.aclose()
        raise RuntimeError("generator didn't stop" + ("" if thrown is None else " after athrow()"))


def contextmanager(func: Callable[..., Any]) -> Any:
    return _like(func, lambda *args, **kwargs: _GeneratorContextManager(func, args, kwargs))


def asynccontextmanager(func: Callable[..., Any]) -> Any:
    return _like(func, lambda *args, **kwargs: _AsyncGeneratorContextManager(func, args, kwargs))


# Small managers


class closing(_Generic):
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __enter__(self) -> Any:
        return self.thing

    def __exit__(self, *exc_info: object) -> None:
        self.thing.close()


class aclosing(_Generic):
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    async def __aenter__(self) -> Any:
        return self.thing

    async def __aexit__(self, *exc_info: object) -> None:
        await self.thing.aclose()


class nullcontext(_Generic):
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *exc_info: object) -> None:
        pass

    async def __aenter__(self) -> Any:
        return self.enter_result

    async def __aexit__(self, *exc_info: object) -> None:
        pass


class suppress(_Generic):
    def __init__(self, *exceptions: type[BaseException]) -> None:
        self._classes = exceptions

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            return False
        if issubclass(kind, self._classes) or isinstance(error, self._classes):
            return True
        if not isinstance(error, BaseExceptionGroup):
            return False
        others = error.split(self._classes)[1]
        if others is not None:
            raise others
        return True


class _Redirect(_Generic):
    _name: str

    def __init__(self, new_target: Any) -> None:
        self._target = new_target
        self._replaced: list[Any] = []  # It can be entered again while it is in force.

    def __enter__(self) -> Any:
        self._replaced.append(getattr(sys, self._name))
        setattr(sys, self._name, self._target)
        return self._target

    def __exit__(self, *exc_info: object) -> None:
        setattr(sys, self._name, self._replaced.pop())


class redirect_stdout(_Redirect):
    _name = "stdout"


class redirect_stderr(_Redirect):
    _name = "stderr"


class chdir(_Generic):
    def __init__(self, path: Any) -> None:
        self.path = path
        self._origins: list[str] = []

    def __enter__(self) -> None:
        import os

        origin = os.getcwd()
        os.chdir(self.path)
        self._origins.append(origin)

    def __exit__(self, *exc_info: object) -> None:
        import os

        os.chdir(self._origins.pop())


# Stacks of managers


class _Unwinding:
    """The exception in flight while a stack's exits run, as if its `with`s were nested.

    Each exit runs inside `with` this object, which takes over whatever the exit raises.
    """

    def __init__(self, details: tuple[Any, ...]) -> None:
        self.details = details
        self._original = details[1]
        self._handled = sys.exception()

    def suppress(self) -> None:
        self.details = None, None, None

    def __enter__(self) -> None:
        pass

    def __exit__(self, *details: Any) -> bool:
        if details[1] is not None:
            self._chain(details[1], self.details[1])
            self.details = details
        return True

    def _chain(self, error: BaseException, previous: BaseException | None) -> None:
        """Python gave `error` the context of the whole statement, not that of the exit before."""
        while error is not previous and error.__context__ not in (None, previous):
            if error.__context__ is self._handled:
                error.__context__ = previous
                return
            error = error.__context__  # type: ignore[assignment]

    def finish(self) -> bool:
        error = self.details[1]
        if error is None or error is self._original:
            return error is not self._original
        context = error.__context__
        try:
            raise error
        finally:
            error.__context__ = context


def _protocol(manager: object, enter: str, leave: str, what: str) -> tuple[Any, Any]:
    kind = type(manager)
    if not (hasattr(kind, enter) and hasattr(kind, leave)):
        name = f"{kind.__module__}.{kind.__qualname__}"
        raise TypeError(f"'{name}' object does not support the {what} manager protocol")
    return getattr(kind, enter), getattr(kind, leave)


class _Stack(_Generic):
    def __init__(self) -> None:
        # Each is a function of an exception's details, and whether its result is to be awaited.
        self._exits: list[tuple[Callable[..., Any], bool]] = []

    def _push_method(self, manager: Any, method: Any, is_async: bool) -> None:
        self._exits.append((lambda *details: method(manager, *details), is_async))

    def _push(self, target: Any, name: str, is_async: bool) -> Any:
        if hasattr(type(target), name):
            self._push_method(target, getattr(type(target), name), is_async)
        else:
            self._exits.append((target, is_async))
        return target

    def pop_all(self) -> Self:
        heir = type(self)()
        heir._exits, self._exits = self._exits, []
        return heir

    def push(self, exit: Any) -> Any:
        return self._push(exit, "__exit__", False)

    def enter_context(self, cm: Any) -> Any:
        enter, leave = _protocol(cm, "__enter__", "__exit__", "context")
        value = enter(cm)
        self._push_method(cm, leave, False)
        return value

    def callback(self, callback: Callable[..., Any], /, *args: Any, **kwds: Any) -> Any:
        def call(*details: object) -> None:
            callback(*args, **kwds)

        self._exits.append((call, False))
        return callback


class ExitStack(_Stack):
    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: Any) -> bool:
        unwinding = _Unwinding(details)
        while self._exits:
            with unwinding:
                if self._exits.pop()[0](*unwinding.details):
                    unwinding.suppress()
        return unwinding.finish()

    def close(self) -> None:
        self.__exit__(None, None, None)


class AsyncExitStack(_Stack):
    async def __aenter__(self) -> Self:
        return self

    def push_async_exit(self, exit: Any) -> Any:
        return self._push(exit, "__aexit__", True)

    async def enter_async_context(self, cm: Any) -> Any:
        enter, leave = _protocol(cm, "__aenter__", "__aexit__", "asynchronous context")
        value = await enter(cm)
        self._push_method(cm, leave, True)
        return value

    def push_async_callback(self, callback: Callable[..., Any], /, *args: Any, **kwds: Any) -> Any:
        async def call(*details: object) -> None:
            await callback(*args, **kwds)

        self._exits.append((call, True))
        return callback

    async def __aexit__(self, *details: Any) -> bool:
        unwinding = _Unwinding(details)
        while self._exits:
            leave, is_async = self._exits.pop()
            with unwinding:
                verdict = leave(*unwinding.details)
                if await verdict if is_async else verdict:
                    unwinding.suppress()
        return unwinding.finish()

    async def aclose(self) -> None:
        await self.__aexit__(None, None, None)
