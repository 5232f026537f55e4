import time

from checks import show

for seconds in (0, 951782400, -1, -0.5, 4102444799.9):
    print(tuple(time.gmtime(seconds)))
print(time.gmtime(86400).tm_mday, time.gmtime()[0] > 2000, len(time.localtime(None)))
print(time.mktime(time.localtime(1234567890)) == 1234567890)
show(time.gmtime, "x")
show(time.gmtime, 1e300)
show(time.mktime, (1, 2))
show(time.mktime, (2**40, 1, 1, 0, 0, 0, 0, 0, 0))
show(time.sleep, -1)
show(time.sleep, float("nan"))

before = time.monotonic_ns()
time.sleep(0.011)
print(time.monotonic_ns() - before >= 11_000_000)
for clock in (time.time, time.time_ns, time.monotonic, time.perf_counter, time.process_time):
    print(type(clock()).__name__)
