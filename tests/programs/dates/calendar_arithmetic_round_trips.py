# no gcstress
# no reference: MicroPython has none of these modules, and this checks the default dialect
import calendar
import time
from datetime import UTC, date, datetime, timedelta

from seeded import below, seed

seed(1)
for _ in range(500):
    seconds = below(315537897600) - 62135596800
    fields = time.gmtime(seconds)
    moment = datetime.fromtimestamp(seconds, UTC)
    assert moment.timetuple() == fields[:8] + (-1,), seconds
    assert calendar.timegm(fields) == moment.timestamp() == seconds
    assert date.fromisocalendar(*moment.isocalendar()) == moment.date()
    assert datetime.fromisoformat(moment.isoformat()) == moment
    for format in ("%Y %j %T%z", "%G-%V-%u %r %z", "%Y %U %a %X%z", "%d%b%Y%H%M%S%z"):
        assert datetime.strptime(moment.strftime(format), format) == moment, (moment, format)
    last = date(moment.year, moment.month, calendar.monthrange(moment.year, moment.month)[1])
    assert last == date.max or (last + timedelta(1)).day == 1

print(time.gmtime(0), type(time.mktime((2000, 1, 1, 0, 0, 0, 0, 0))))
print(time.strftime("%F %T", (2000, 1, 2, 3, 4, 5, 6, 2)))
