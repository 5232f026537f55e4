"""The arguments of a launch request."""

import os

import _host
from wire import Fields, Refusal, check_text


class Launch:
    def __init__(self, arguments: Fields) -> None:
        """Checks them all, and then sets the directory and the environment of the process."""
        self.program = arguments.get("program", str, "")
        self.module = arguments.get("module", str, "")
        self.arguments = arguments.strings("args")
        self.dialect = arguments.get("dialect", str, "")
        self.is_debugging = not arguments.get("noDebug", bool, False)
        self.stops_on_entry = arguments.get("stopOnEntry", bool, False) and self.is_debugging
        if bool(self.program) == bool(self.module):
            raise Refusal("give either 'program' or 'module'")
        if self.dialect not in ("", "micropython", "python"):
            raise Refusal("'dialect' must be 'micropython' or 'python'")
        variables = read_environment(Fields(arguments.get("env", dict, {}), "'env'"))
        self.enter(arguments.get("cwd", str, ""))
        for name, value in variables.items():
            _host.set_environment(name, value)

    def enter(self, directory: str) -> None:
        """A failure leaves the process where it was, so that the client can try again."""
        before = os.getcwd()
        path = directory
        try:
            if directory:
                os.chdir(directory)
            if path := self.program:
                with open(path, "rb") as file:
                    file.read(1)
        except OSError as error:
            os.chdir(before)
            raise Refusal(f"{path}: {error.strerror}") from None

    def words(self) -> list[str]:
        """For adapter_wait_for_launch()."""
        mode = "debug" if self.is_debugging else "run"
        kind = "module" if self.module else "file"
        return [mode, self.dialect, kind, self.module or self.program, *self.arguments]


def read_environment(variables: Fields) -> dict[str, str]:
    for name in variables.values:
        check_text("env", name)
        if not name or "=" in name:
            raise Refusal(f"{name!r} cannot be the name of an environment variable")
    return {name: variables.get(name, str) for name in variables.values}
