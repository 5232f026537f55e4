"""What host.c gives the adapter."""

from typing import Any

def receive(waits: bool, /) -> bytes | None:
    """Input from the client: empty once it has gone, and None if there is none yet."""

def send(data: bytes, /) -> bool:
    """False if the client has gone."""

def canonical_path(path: str, /) -> str | None:
    """The one spelling of a file, or None if it does not exist."""

def set_environment(name: str, value: str, /) -> None:
    """For the whole process. What os.putenv() sets stays in one VM."""

def code_lines(source: bytes, dialect: str, /) -> list[int]:
    """The lines at which it can stop. Raises ValueError if it does not compile."""

def ask(question: tuple[object, ...], /) -> Any:
    """Calls inspector.answer() in the script's VM. Only plain data can go either way."""
