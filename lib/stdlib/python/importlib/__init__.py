"""Importing by name."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["import_module", "invalidate_caches", "reload"]


def _absolute(name: str, package: str) -> str:
    relative = name.lstrip(".")
    parts, levels_up = package.split("."), len(name) - len(relative) - 1
    if levels_up >= len(parts):
        raise ImportError("attempted relative import beyond top-level package")
    return ".".join(filter(None, [*parts[: len(parts) - levels_up], relative]))


def import_module(name: str, package: str | None = None) -> Any:
    if not name:
        raise ValueError("Empty module name")
    if name.startswith("."):
        if not package:
            task = f"perform a relative import for {name!r}"
            raise TypeError(f"the 'package' argument is required to {task}")
        name = _absolute(name, package)
    module = __import__(name, None, None, ["__name__"])
    return sys.modules.get(name, module)


def invalidate_caches() -> None:
    """There are none: every import looks at the files afresh."""


def reload(module: Any) -> Any:
    from .util import _spec_among_files

    if not isinstance(module, type(sys)):
        raise TypeError("reload() argument must be a module")
    name = module.__name__
    if spec := _spec_among_files(name):
        if sys.modules.get(name) is not module:
            raise ImportError(f"module {name} not in sys.modules")
        if spec.loader:
            spec.loader.exec_module(module)
    return module
