# dialect: python
import time

from checks import show, show_error, show_in_full

moments = [time.gmtime(seconds) for seconds in (0, 951782400, 1104580800, 1735603199, -10**10)]
for letter in "aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyYz%":
    print(letter, [time.strftime("%" + letter, moment) for moment in moments])
print(time.strftime("%-d %-m %_H %0e %^a %^B %#b %5d %10A %Ey %Od %q 100%", moments[2]))
print(moments[1], moments[1].tm_gmtoff, time.asctime(moments[0]))
print(time.struct_time(range(9)).tm_zone, time.struct_time(range(11)).tm_gmtoff)
print(isinstance(moments[0], time.struct_time), type(time.mktime(moments[1])))
show(time.struct_time, range(8))
show_error(time.strftime, "%Y", (2000, 13, 1, 0, 0, 0, 0, 1, 0))
show_error(time.strftime, "%Y", [2000])

for text, format in [
    ("Tue Feb 29 13:05:09 2000", "%c"), ("2021131", "%Y%m%d"), ("20211131", "%Y%m%d"),
    ("12 AM", "%I %p"), ("12 pm", "%I %p"), ("7  \t march 68", "%d %B %y"), ("69", "%y"),
    ("2020 366", "%Y %j"), ("2021 366", "%Y %j"), ("2020 53 7", "%G %V %u"), ("2021 53 1", "%G %V %u"),
    ("2023 0 0", "%Y %U %w"), ("2024 0 Mon", "%Y %W %a"), ("2022 10 3", "%Y %W %w"), ("2022 0 6", "%Y %U %w"),
    ("23:59:61", "%T"), ("utc", "%Z"), ("2020-01-01x", "%Y-%m-%d"), ("2020-02-30", "%Y-%m-%d"),
    ("20", "%Y"), ("1", "%q"), ("1", "%"), ("5%", "%M%%"), ("", ""),
]:
    show_in_full(lambda: tuple(time.strptime(text, format)))
for text in ("Z", "+0530", "-05:30", "+05:30:15", "+053015.5", "+05", "+05:3015", "z"):
    show(lambda: time.strptime(text, "%z").tm_gmtoff)
