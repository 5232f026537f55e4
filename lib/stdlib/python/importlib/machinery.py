"""Descriptions of modules, and loading one from a file of source."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SOURCE_SUFFIXES = [".py"]


class ModuleSpec:
    def __init__(
        self,
        name: str,
        loader: Any,
        *,
        origin: str | None = None,
        loader_state: Any = None,
        is_package: bool | None = None,
    ) -> None:
        self.name, self.loader, self.origin, self.loader_state = name, loader, origin, loader_state
        self.submodule_search_locations: list[str] | None = [] if is_package else None
        self.has_location = False
        self.cached = None

    @property
    def parent(self) -> str:
        is_package = self.submodule_search_locations is not None
        return self.name if is_package else self.name.rpartition(".")[0]

    def __repr__(self) -> str:
        origin = "" if self.origin is None else f", origin={self.origin!r}"
        return f"ModuleSpec(name={self.name!r}, loader={self.loader!r}{origin})"


class SourceFileLoader:
    def __init__(self, fullname: str, path: str) -> None:
        self.name, self.path = fullname, path

    def create_module(self, spec: ModuleSpec) -> None:
        """Asks for an ordinary module."""

    def exec_module(self, module: Any) -> None:
        with open(self.path, "rb") as file:
            source = file.read()
        exec(compile(source, self.path, "exec"), vars(module))
