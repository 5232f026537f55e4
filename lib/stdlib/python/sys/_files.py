"""How the names of files are encoded. It is the same on every host."""

__all__ = ["getfilesystemencoding"]


def getfilesystemencoding() -> str:
    return "utf-8"
