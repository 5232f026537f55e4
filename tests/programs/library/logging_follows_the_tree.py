# no gcstress
import logging
import logging.config
import logging.handlers
import os
import sys

logging.basicConfig(stream=sys.stdout, format="%(levelname)-7s %(name)s %(funcName)s: %(message)s")
leaf = logging.getLogger("app.db.pool")
app = logging.getLogger("app")
app.setLevel("INFO")
print(leaf.parent, leaf)


def work():
    leaf.debug("hidden")
    leaf.info("%d of %s", 1, "two")
    logging.LoggerAdapter(leaf, {}).warning("%(key)s", {"key": "by name"})
    leaf.error("failed", exc_info=ValueError("why"))


work()
record = logging.makeLogRecord({"msg": "dated", "created": 86400 * 365.5, "msecs": 7})
formatter = logging.Formatter("{asctime} {message}", style="{")
formatter.converter = __import__("time").gmtime
print(formatter.format(record), formatter.formatTime(record, "%a %d %b %Y, week %V, day %j"))

handler = {"class": "logging.handlers.RotatingFileHandler", "filename": "log", "maxBytes": 8}
logging.config.dictConfig({
    "version": 1,
    "handlers": {"file": handler | {"backupCount": 2}},
    "loggers": {"app": {"handlers": ["file"], "propagate": False}},
})
for word in "first", "second", "third", "fourth":
    leaf.warning(word)
logging.shutdown()
for name in sorted(name for name in os.listdir(".") if name[:3] == "log" and len(name) < 6):
    with open(name) as file:
        print(name, file.read().split())
