"""Event loop policies, which CPython deprecates. Setting one forgets the default loop."""

from . import runners
from ._dialect import IS_BOARD
from .events import loops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class DefaultEventLoopPolicy:
    def get_event_loop(self) -> Any:
        return runners.get_event_loop()

    def set_event_loop(self, loop: Any) -> None:
        runners.set_event_loop(loop)

    def new_event_loop(self) -> Any:
        return runners.new_event_loop()


_policy = DefaultEventLoopPolicy()


def get_event_loop_policy() -> Any:
    return _policy


def set_event_loop_policy(policy: Any) -> None:
    global _policy
    if policy is not None and type(policy) is not DefaultEventLoopPolicy:
        raise NotImplementedError("only the default policy is supported; pass run() a loop_factory")
    _policy = policy or DefaultEventLoopPolicy()
    if not IS_BOARD:
        loops.default = None
