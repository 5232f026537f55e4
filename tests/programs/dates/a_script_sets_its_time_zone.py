# dialect: python
import os
import time
from datetime import datetime

for rule in (
    "CET-1CEST,M3.5.0,M10.5.0/3",
    "AEST-10AEDT,M10.1.0,M4.1.0/3",
    "<+0545>-5:45",
    "AAA3BBB1:30,J60/1:15,300",
):
    os.environ["TZ"] = rule
    time.tzset()
    print(time.timezone, time.altzone, time.tzname, time.daylight)
    for start in 1709250000, 1711843200, 1712415600, 1728140400, 1729987200:
        for seconds in start, start + 3600, start + 18000:
            moment = time.localtime(seconds)
            assert time.mktime(moment) == seconds == datetime.fromtimestamp(seconds).timestamp()
            print(time.strftime("%F %T %Z %z", moment), moment.tm_isdst)
    print([time.mktime((2024, 7, 1, 12, 0, 0, 0, 0, is_dst)) for is_dst in (-1, 0)])
