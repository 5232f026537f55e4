"""Configuring loggers from a dictionary or an INI file."""

import logging

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _named_object(path: Any) -> Any:
    if not isinstance(path, str):
        return path
    first, *rest = path.split(".")
    try:
        found = __import__(first)
        for count, name in enumerate(rest, 1):
            if not hasattr(found, name):
                __import__(".".join([first, *rest[:count]]))
            found = getattr(found, name)
    except ImportError as error:
        raise ValueError(f"Cannot resolve {path!r}: {error}") from error
    return found


def _set_level(target: Any, settings: dict[str, Any]) -> None:
    if settings.get("level") is not None:
        target.setLevel(settings["level"])


class _Setup:
    """Makes each formatter, filter and handler when it is first named, so their order is free."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = dict(config)
        self.made: dict[tuple[str, str], Any] = {}
        for name, section in config.items():
            if isinstance(section, str):
                self.config[name] = self.value(section)

    def value(self, value: Any) -> Any:
        """With "ext://" and "cfg://" replaced by what they point to."""
        if isinstance(value, dict):
            return {key: self.value(each) for key, each in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(self.value, value))
        scheme, _, path = value.partition("://") if isinstance(value, str) else ("", "", "")
        if scheme != "cfg" or not path:
            return _named_object(path) if scheme == "ext" and path else value
        steps = path.replace("]", "").replace("[", ".").split(".")
        if len(steps) == 2 and steps[0] == "handlers":
            return self.get("handler", steps[1])
        found: Any = self.config
        for step in steps:
            found = found[int(step) if step.isdigit() and step not in found else step]
        return self.value(found)

    def get(self, kind: str, name: str) -> Any:
        if (kind, name) not in self.made:
            try:
                settings = dict(self.value(self.config[kind + "s"][name]))
                self.made[kind, name] = getattr(self, "make_" + kind)(settings)
            except Exception as error:
                raise ValueError(f"Unable to configure {kind} {name!r}") from error
        return self.made[kind, name]

    def construct(self, factory: Any, settings: dict[str, Any]) -> Any:
        made = _named_object(factory)(**{k: v for k, v in settings.items() if k not in ("()", ".")})
        for name, value in settings.get(".", {}).items():
            setattr(made, name, value)
        return made

    def make_formatter(self, settings: dict[str, Any]) -> Any:
        factory = _named_object(settings.get("()") or settings.pop("class", logging.Formatter))
        is_formatter = isinstance(factory, type) and issubclass(factory, logging.Formatter)
        if "()" not in settings:
            options = {
                name: settings[name] for name in ("validate", "defaults") if name in settings
            }
            layout = settings.get("format"), settings.get("datefmt"), settings.get("style", "%")
            return factory(*layout, **options)
        if is_formatter and "format" in settings:
            settings["fmt"] = settings.pop("format")
        return self.construct(factory, settings)

    def make_filter(self, settings: dict[str, Any]) -> Any:
        return self.construct(settings.get("()", logging.Filter), settings)

    def make_handler(self, settings: dict[str, Any]) -> Any:
        own = {
            name: settings.pop(name, None) for name in ("class", "level", "formatter", "filters")
        }
        if isinstance(settings.get("target"), str):
            settings["target"] = self.get("handler", settings["target"])
        handler = self.construct(settings.get("()") or own["class"], settings)
        if own["formatter"]:
            handler.setFormatter(self.get("formatter", own["formatter"]))
        _set_level(handler, own)
        self.add_filters(handler, own)
        return handler

    def add_filters(self, target: Any, settings: dict[str, Any]) -> None:
        for each in settings.get("filters") or ():
            is_ready = callable(each) or hasattr(each, "filter")
            target.addFilter(each if is_ready else self.get("filter", each))

    def configure_logger(self, name: str, settings: dict[str, Any], is_whole: bool) -> None:
        logger = logging.getLogger(name)
        try:
            _set_level(logger, settings)
            logger.propagate = settings.get("propagate", logger.propagate)
            if is_whole:
                logger.handlers = [
                    self.get("handler", each) for each in settings.get("handlers", ())
                ]
                logger.disabled = False
                self.add_filters(logger, settings)
        except Exception as error:
            raise ValueError(f"Unable to configure logger {logger.name!r}") from error

    def reset_other_loggers(self) -> None:
        named = self.config.get("loggers", {})
        for name, logger in logging.root.manager.loggerDict.items():
            if name in named or not isinstance(logger, logging.Logger):
                continue
            if name.startswith(tuple(each + "." for each in named)):
                logger.level, logger.handlers, logger.propagate = logging.NOTSET, [], True
            else:
                logger.disabled = self.config.get("disable_existing_loggers", True)

    def run(self) -> None:
        config, is_whole = self.config, not self.config.get("incremental")
        for kind in ("formatter", "filter") if is_whole else ():
            for name in config.get(kind + "s", ()):
                self.get(kind, name)
        for name, settings in config.get("handlers", {}).items():
            if is_whole:
                self.get("handler", name).name = name
            elif handler := logging.getHandlerByName(name):
                _set_level(handler, settings)
            else:
                raise ValueError(f"No handler found with name {name!r}")
        if is_whole:
            self.reset_other_loggers()
        root = {"": config["root"]} if config.get("root") else {}
        for name, settings in (dict(config.get("loggers", {})) | root).items():
            self.configure_logger(name, settings, is_whole)


def dictConfig(config: dict[str, Any]) -> None:
    if "version" not in config:
        raise ValueError("dictionary doesn't specify a version")
    if config["version"] != 1:
        raise ValueError(f"Unsupported version: {config['version']}")
    _Setup(config).run()


def fileConfig(
    fname: Any,
    defaults: Any = None,
    disable_existing_loggers: bool = True,
    encoding: str | None = None,
) -> None:
    from ._ini import as_dictionary

    config = as_dictionary(fname, defaults, encoding, _named_object)
    _Setup(config | {"disable_existing_loggers": disable_existing_loggers}).run()
