"""Translates the INI format of fileConfig() into the dictionary that dictConfig() takes."""

import configparser
import logging
import logging.handlers
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _parser_for(source: Any, defaults: Any, encoding: str | None) -> Any:
    if isinstance(source, configparser.RawConfigParser):
        return source
    parser = configparser.ConfigParser(defaults)
    try:
        if hasattr(source, "readline"):
            parser.read_file(source)
        elif not parser.read(source, encoding):
            raise FileNotFoundError(f"{source} doesn't exist")
    except configparser.ParsingError as error:
        raise RuntimeError(f"{source} is invalid: {error}") from error
    if not parser.sections():
        raise RuntimeError(f"{source} is an empty file")
    return parser


def _evaluate(expression: str) -> Any:
    """The format defines classes and arguments as expressions in the name space of `logging`."""
    return eval(expression, vars(logging) | {"os": os, "sys": sys})


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _formatter(section: Any) -> dict[str, Any]:
    names = [name for name in ("class", "format", "datefmt", "style") if name in section]
    settings = {name: text for name in names if (text := section.get(name, raw=True))}
    if defaults := section.get("defaults", raw=True):
        settings["defaults"] = _evaluate(defaults)
    return settings


def _handler(section: Any, resolve: Any) -> dict[str, Any]:
    try:
        cls = _evaluate(section["class"])
    except (AttributeError, NameError):
        cls = resolve(section["class"])
    args = _evaluate(section.get("args", "()"))
    kwargs = _evaluate(section.get("kwargs", "{}"))
    settings = {name: section[name] for name in ("level", "formatter") if section.get(name)}
    if issubclass(cls, logging.handlers.MemoryHandler) and section.get("target"):
        settings["target"] = section["target"]
    return settings | {"()": lambda **more: cls(*args, **kwargs, **more)}


def _logger(section: Any) -> dict[str, Any]:
    return {
        "level": section.get("level"),
        "handlers": _names(section["handlers"]),
        "propagate": section.getint("propagate", fallback=1),
    }


def as_dictionary(source: Any, defaults: Any, encoding: str | None, resolve: Any) -> dict[str, Any]:
    parser = _parser_for(source, defaults, encoding)

    def sections(kind: str) -> dict[str, Any]:
        return {name: parser[f"{kind}_{name}"] for name in _names(parser[kind + "s"]["keys"])}

    loggers = sections("logger")
    return {
        "formatters": {name: _formatter(each) for name, each in sections("formatter").items()},
        "handlers": {name: _handler(each, resolve) for name, each in sections("handler").items()},
        "root": _logger(loggers.pop("root")),
        "loggers": {each["qualname"]: _logger(each) for each in loggers.values()},
    }
