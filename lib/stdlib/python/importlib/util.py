"""Finding modules, and making them from files at any path."""

import os
import sys

from . import _absolute, import_module
from .machinery import ModuleSpec, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def resolve_name(name: str, package: str | None) -> str:
    if not name.startswith("."):
        return name
    if not package:
        raise ImportError(f"no package specified for {name!r} (required for relative module names)")
    return _absolute(name, package)


def spec_from_loader(
    name: str, loader: Any, *, origin: str | None = None, is_package: bool | None = None
) -> ModuleSpec:
    return ModuleSpec(name, loader, origin=origin, is_package=is_package)


def spec_from_file_location(
    name: str,
    location: Any,
    *,
    loader: Any = None,
    submodule_search_locations: list[str] | None = None,
) -> ModuleSpec | None:
    path = os.path.abspath(location)
    if loader is None and not path.endswith(".py"):
        return None
    spec = ModuleSpec(name, loader or SourceFileLoader(name, path), origin=path)
    spec.has_location = True
    if submodule_search_locations is not None or path.endswith("/__init__.py"):
        spec.submodule_search_locations = submodule_search_locations or [os.path.dirname(path)]
    return spec


def module_from_spec(spec: ModuleSpec) -> Any:
    module = spec.loader and spec.loader.create_module(spec)
    module = type(sys)(spec.name) if module is None else module
    vars(module).update(__spec__=spec, __loader__=spec.loader, __package__=spec.parent)
    if spec.has_location:
        module.__file__ = spec.origin
    if spec.submodule_search_locations is not None:
        module.__path__ = spec.submodule_search_locations
    return module


def _spec_among_files(name: str) -> ModuleSpec | None:
    parent, _, last = name.rpartition(".")
    for folder in getattr(import_module(parent), "__path__", ()) if parent else sys.path:
        for ending in ("/__init__.py", ".py"):
            if os.path.isfile(path := os.path.join(folder, last + ending)):
                return spec_from_file_location(name, path)
    return None


def find_spec(name: str, package: str | None = None) -> ModuleSpec | None:
    name = resolve_name(name, package)
    spec = getattr(sys.modules.get(name), "__spec__", None) or _spec_among_files(name)
    if spec is not None:
        return spec
    # Only importing it tells whether there is such a module in memory or in the library.
    try:
        module = import_module(name)
    except ImportError as error:
        if error.name != name:
            raise
        return None
    origin = getattr(module, "__file__", "built-in")
    return ModuleSpec(name, None, origin=origin, is_package=hasattr(module, "__path__"))
