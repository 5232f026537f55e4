"""What a loop does with an error that nobody handles."""

import sys

from ._dialect import IS_BOARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def report(context: dict[str, Any]) -> None:
    error = context.get("exception")
    lines = [context.get("message") or "Unhandled exception in event loop"]
    lines += [
        f"{key}: {context[key]!r}" for key in sorted(context.keys() - {"message", "exception"})
    ]
    if IS_BOARD:
        print("\n".join(lines), file=sys.stderr)
        if error is not None:
            sys.print_exception(error, sys.stderr)  # type: ignore[attr-defined]
    else:
        import logging

        logging.getLogger("asyncio").error("%s", "\n".join(lines), exc_info=error)
