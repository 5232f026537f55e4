# Threads share locks and queues as in CPython.
# dialect: python
import queue
import threading
import time


def run_all(*functions):
    threads = [threading.Thread(target=each) for each in functions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


# A loop that never waits still lets the others run.
flags = []


def spin():
    while not flags:
        pass


run_all(spin, lambda: flags.append(1))

total = 0
lock = threading.Lock()


def add():
    global total
    for _ in range(3000):
        with lock:
            seen = total
            total = abs(seen) + 1


run_all(add, add, add)
print(total, lock.locked())

# A bounded queue makes each side wait for the other.
work = queue.Queue(2)
squares = []


def produce():
    for number in range(8):
        work.put(number)
    work.join()
    work.shutdown()


def consume():
    try:
        while True:
            squares.append(work.get() ** 2)
            work.task_done()
    except queue.ShutDown:
        squares.append("end")


run_all(consume, produce)
print(squares)

# The main thread can wait inside a built-in's callback.
answers = queue.SimpleQueue()
threading.Thread(target=lambda: [(time.sleep(0.001), answers.put(n)) for n in (3, 1, 2)]).start()
print(sorted("abc", key=lambda letter: answers.get()))

# Each thread has its own exception being handled, and its own local data.
mine = threading.local()
barrier = threading.Barrier(2)
seen = set()


def handle(error):
    mine.error = error
    try:
        raise error
    except Exception:
        barrier.wait()
        try:
            raise
        except Exception as again:
            seen.add((again is mine.error, again.__context__))


run_all(lambda: handle(KeyError()), lambda: handle(OSError()))
print(seen, hasattr(mine, "error"))

threading.excepthook = lambda args: print("hook", repr(args.exc_value))
run_all(lambda: {}["missing"])
print(threading.Event().wait(0.001), threading.active_count())

# The program ends when its last thread that is not a daemon does.
threading.Thread(target=threading.Event().wait, daemon=True).start()
threading.Timer(0.01, print, ["last"]).start()
