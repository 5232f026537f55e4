"""The syntax of Windows paths, under the names that os.path has for that of POSIX."""

sep, altsep = "\\", "/"

_LONG_UNC_PREFIX = "\\\\?\\unc\\"
_DEVICES = ("con", "prn", "aux", "nul", "conin$", "conout$")


def normcase(path: str) -> str:
    return path.replace(altsep, sep).lower()


def splitroot(path: str) -> tuple[str, str, str]:
    path = path.replace(altsep, sep)
    if path.startswith(sep * 2):
        # The drive is \\server\share, \\.\device or \\?\UNC\server\share.
        count = 6 if path.lower().startswith(_LONG_UNC_PREFIX) else 4
        size = len(sep.join(path.split(sep)[:count]))
    else:
        size = 2 if path[1:2] == ":" and path[0] != sep else 0
    root = sep if path[size : size + 1] == sep else ""
    return path[:size], root, path[size + len(root) :]


def is_share(drive: str) -> bool:
    """A whole share has a root even if none is written."""
    names = drive.split(sep)
    if not drive.startswith(sep * 2) or not names[-1]:
        return False
    return len(names) == 6 or (len(names) == 4 and names[2] not in ("", "?", "."))


def join(first: str, *others: str) -> str:
    drive, root, rest = splitroot(first)
    for other in others:
        new_drive, new_root, new_rest = splitroot(other)
        if new_root or (new_drive and new_drive.lower() != drive.lower()):
            root, rest = new_root, ""
        drive = new_drive or drive
        rest += sep + new_rest if rest else new_rest
    needs_separator = rest and not root and drive and drive[-1] not in ":\\"
    return drive + (sep if needs_separator else root) + rest


def isabs(path: str) -> bool:
    drive, root, _ = splitroot(path)
    return drive.startswith(sep) or bool(drive and root)


def isreserved(path: str) -> bool:
    for name in splitroot(path)[2].split(sep):
        stem = name.partition(".")[0].rstrip(" ").lower()
        is_port = len(stem) == 4 and stem[:3] in ("com", "lpt") and stem[3] in "123456789¹²³"
        ends_badly = name.endswith((".", " ")) and name not in (".", "..")
        if (
            is_port
            or ends_badly
            or stem in _DEVICES
            or any(c < " " or c in '*?"<>:|' for c in name)
        ):
            return True
    return False
