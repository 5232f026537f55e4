# dialect: python
# no gcstress
import logging
import os
import sys
from logging.handlers import MemoryHandler, QueueHandler, QueueListener, WatchedFileHandler
from queue import Queue
from threading import Thread

console = logging.StreamHandler(sys.stdout)
console.setFormatter(logging.Formatter("%(threadName)s: %(message)s"))
records = Queue()
queued = logging.getLogger("queued")
queued.addHandler(QueueHandler(records))
with QueueListener(records, console):
    worker = Thread(target=queued.warning, args=("from %s", "afar"), name="worker")
    worker.start()
    worker.join()
    queued.warning("from here")
print(records.unfinished_tasks)

watched = logging.getLogger("watched")
watched.addHandler(WatchedFileHandler("log"))
watched.warning("before")
os.rename("log", "log.1")
watched.warning("after")
for name in ("log.1", "log"):
    with open(name) as file:
        print(name, file.read().split())

held = logging.getLogger("held")
held.addHandler(MemoryHandler(10, target=console))
held.warning("flushed at exit")
print("last line")
