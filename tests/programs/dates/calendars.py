# dialect: python
import calendar

from checks import show_error

print(calendar.month(2024, 2), calendar.TextCalendar(6).formatmonth(1, 1, 4, 2))
print(calendar.calendar(1999, m=5, c=2))
print(calendar.HTMLCalendar(2).formatmonth(2021, 2))
print(calendar.monthrange(1900, 2), calendar.weekday(-5, 3, 1), calendar.MARCH, calendar.leapdays(1896, 2001))
print(calendar.month_abbr[1:3], list(calendar.day_name)[-1], calendar.monthcalendar(2023, 12)[-1])
print(list(calendar.Calendar(3).itermonthdays4(9999, 12))[-2:])
show_error(calendar.monthrange, 2000, 0)
show_error(calendar.setfirstweekday, 7)
