"""The name that asyncio had in MicroPython before 1.21."""

import asyncio


def __getattr__(name: str) -> object:
    return getattr(asyncio, name)


def __dir__() -> list[str]:
    return dir(asyncio)


__all__ = list(vars(asyncio)["__all__"])
