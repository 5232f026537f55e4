"""The functions that a manifest.py calls, as MicroPython's manual gives them.

manifest.c runs this in its sandbox. It imports nothing, since a build may lack the frozen modules.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    # manifest.c defines these.
    def read_source(path: str) -> bytes: ...
    def read_directory(path: str) -> bytes: ...
    def directory_id(path: str) -> bytes | None: ...
    def add_file(path: str, name: str, level: int, appendix: str | None) -> None: ...


# The folders of micropython-lib that require() searches unasked. unix-ffi is not among them.
STANDARD_LIBRARIES = ("micropython", "python-stdlib", "python-ecosys")
FUNCTIONS = (
    "add_library c_module freeze freeze_as_mpy freeze_as_str freeze_mpy include metadata module "
    "package require"
)


class ManifestError(Exception):
    pass


def joined(*parts: str) -> str:
    return "/".join(part for part in parts if part not in ("", ".")) or "."


def parent_of(path: str) -> str:
    parent, slash, _ = path.rpartition("/")
    return parent or slash or "."


def identity(path: str) -> tuple[bytes | None, str]:
    """The same for a file however the path of its directory is spelled."""
    return directory_id(parent_of(path)), path.rpartition("/")[2]


def files_under(top: str, inner: str = "", around: tuple[bytes, ...] = ()) -> "Iterator[str]":
    """The files below `inner`, which is a directory of `top`, as paths from `top`."""
    directory = joined(top, inner)
    here = directory_id(directory) or b""
    if here in around:
        raise ManifestError(f"{directory}: this link leads back to a directory around it")
    for name in read_directory(directory).decode().split("/"):
        if name and directory_id(joined(directory, name)):
            yield from files_under(top, joined(inner, name), (*around, here))
        elif name:
            yield joined(inner, name)


class Library:
    """A tree in which each directory with a manifest.py is a package."""

    def __init__(self, name: str, path: str) -> None:
        self.name = name
        self.path = path
        self.packages: dict[str, str] | None = None

    def find(self, package: str) -> str | None:
        if self.packages is None:
            self.packages = {}
            for path in files_under(self.path) if directory_id(self.path) else ():
                if path.endswith("/manifest.py"):
                    self.packages.setdefault(path.split("/")[-2], joined(self.path, path))
        return self.packages.get(package)


class Project:
    """What all the manifests of one run share."""

    def __init__(self, variables: dict[str, str]) -> None:
        if "MPY_DIR" in variables:
            variables.setdefault("MPY_LIB_DIR", joined(variables["MPY_DIR"], "lib/micropython-lib"))
        top = variables.get("MPY_LIB_DIR")
        self.variables = variables
        self.libraries = [Library(name, joined(top, name)) for name in STANDARD_LIBRARIES if top]
        self.included: set[tuple[bytes | None, str]] = set()
        self.paths: dict[str, str] = {}

    def include(self, path: str, options: dict[str, object], appendix: str = "") -> None:
        if directory_id(path):
            path = joined(path, "manifest.py")
        if identity(path) in self.included:
            return
        self.included.add(identity(path))
        manifest = Manifest(self, parent_of(path), appendix)
        names = {name: getattr(manifest, name) for name in FUNCTIONS.split()}
        names.update(options=Options(options), __file__=path)
        exec(compile(read_source(path), path, "exec"), names)

    def add(self, base: str, name: str, opt: int | None, appendix: str | None) -> None:
        name = joined(*name.replace("\\", "/").split("/"))
        path = joined(base, name)
        module = name.rpartition(".")[0]
        if module not in self.paths:
            add_file(path, name, -1 if opt is None else opt, appendix)
            self.paths[module] = path
        elif identity(self.paths[module]) != identity(path):
            raise ManifestError(f"{self.paths[module]} and {path} are the same module")


class Options:
    """The further keywords of the include() or require() that led to a manifest."""

    def __init__(self, given: dict[str, object]) -> None:
        self._values = given

    def defaults(self, **values: object) -> None:
        self._values = values | self._values

    def __getattr__(self, name: str) -> object:
        return self._values.get(name)


class Manifest:
    """One manifest. Its public methods are the FUNCTIONS."""

    def __init__(self, project: Project, directory: str, appendix: str) -> None:
        self._project = project
        self._directory = directory
        self._appendix = appendix  # It is compiled as the end of each module.

    def _resolve(self, path: str) -> str:
        is_relative = not path.startswith(("$(", "/", "\\")) and path[1:2] != ":"
        for name, value in self._project.variables.items():
            path = path.replace(f"$({name})", value)
        if "$(" in path:
            name = path.partition("$(")[2].partition(")")[0]
            raise ManifestError(f"$({name}) has no value: give -D {name}=DIRECTORY")
        path = path.replace("\\", "/")
        return joined(self._directory, path) if is_relative else path

    def metadata(
        self, description: object = None, version: str | None = None, *more: object, **named: object
    ) -> None:
        """Each module gets the version, as it does from mip. The rest is for package indexes."""
        self._appendix = f"\n\n__version__ = {version!r}\n" if version else ""

    def c_module(self, module_path: str) -> None:
        """It is for a build of the firmware."""

    def add_library(self, library: str, library_path: str, prepend: bool = False) -> None:
        libraries = self._project.libraries
        added = Library(library, self._resolve(library_path))
        libraries.insert(0 if prepend else len(libraries), added)

    def include(self, manifest_path: "str | Iterable[str]", **options: object) -> None:
        for path in [manifest_path] if isinstance(manifest_path, str) else manifest_path:
            self._project.include(self._resolve(path), options, self._appendix)

    def require(self, name: str, library: str | None = None, **options: object) -> None:
        libraries = [each for each in self._project.libraries if library in (None, each.name)]
        for each in libraries:
            if path := each.find(name):
                return self._project.include(path, options)
        if libraries:
            searched = ", ".join(each.path for each in libraries)
            raise ManifestError(f"no package '{name}' is in {searched}")
        if library:
            raise ManifestError(f"no library '{library}' has been added")
        raise ManifestError("require() needs micropython-lib: give -D MPY_LIB_DIR=DIRECTORY")

    def module(self, module_path: str, base_path: str = ".", opt: int | None = None) -> None:
        self._project.add(self._resolve(base_path), module_path, opt, self._appendix)

    def package(
        self,
        package_path: str,
        files: "Iterable[str] | None" = None,
        base_path: str = ".",
        opt: int | None = None,
    ) -> None:
        if files is None:
            self._freeze(base_path, [package_path], opt, (".py",))
        else:
            self._freeze(base_path, [joined(package_path, name) for name in files], opt, (".py",))

    def _freeze(
        self,
        path: str,
        script: "str | Iterable[str] | None",
        opt: int | None,
        suffixes: tuple[str, ...],
        compiles: bool = True,
    ) -> None:
        base = self._resolve(path)
        for each in [script or ""] if script is None or isinstance(script, str) else script:
            if directory_id(joined(base, each)) or not each.endswith(suffixes):
                names = [name for name in files_under(base, each) if name.endswith(suffixes)]
            else:
                names = [each]
            for name in names:
                self._project.add(base, name, opt, self._appendix if compiles else None)

    def freeze(
        self, path: str, script: "str | Iterable[str] | None" = None, opt: int | None = None
    ) -> None:
        self._freeze(path, script, opt, (".py", ".mpy"))

    def freeze_as_mpy(
        self, path: str, script: "str | Iterable[str] | None" = None, opt: int | None = None
    ) -> None:
        self._freeze(path, script, opt, (".py",))

    def freeze_mpy(
        self, path: str, script: "str | Iterable[str] | None" = None, opt: int | None = None
    ) -> None:
        self._freeze(path, script, opt, (".mpy",))

    def freeze_as_str(self, path: str) -> None:
        self._freeze(path, None, None, (".py",), compiles=False)


def run(path: str, *definitions: str) -> None:
    pairs = [definition.replace("\\", "/").partition("=") for definition in definitions]
    Project({name: value for name, _, value in pairs}).include(path.replace("\\", "/"), {})
