# dialect: python
import copy
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from checks import attempt, show_in_full

india = timezone(timedelta(hours=5.5), "IST")
noon = datetime(2024, 2, 29, 12, 0, 0, 250, india)


class Changing(tzinfo):
    """Its clocks go back at 02:00 every day."""

    def utcoffset(self, when):
        return timedelta(hours=1 if when.hour >= 2 or when.fold else 2)

    def dst(self, when):
        return self.utcoffset(when) - timedelta(hours=1)

    def tzname(self, when):
        return "CH"


class Stamp(datetime):
    pass


twice = datetime(2020, 1, 1, 1, 30, tzinfo=Changing())
for expression in """
noon, str(noon), noon.isoformat(timespec="milliseconds"), noon.ctime(), noon.timetz()
noon.astimezone(UTC), noon.timestamp(), noon.timetuple(), noon.utctimetuple(), noon.isocalendar()
f"{noon:%f|%z|%:z|%Z|%%z}", f"{date(5, 1, 2):%Y %F %G}", format(time(1, 2), "%I%p %Y")
noon + timedelta(days=366, microseconds=-251), noon - noon.astimezone(UTC), noon == noon.astimezone(UTC)
hash(noon) == hash(noon.astimezone(UTC)), noon.date() == noon, noon.replace(tzinfo=None) == noon
datetime.fromtimestamp(-1.0000015, UTC), datetime.fromtimestamp(1e9, india)
datetime.combine(date.max, time(1, fold=1, tzinfo=UTC)), time(1, fold=1, tzinfo=UTC)
Stamp(2000, 1, 1) + timedelta(1), Stamp(2000, 1, 1).replace(day=2), copy.deepcopy(noon.replace(fold=1))
twice == twice.astimezone(UTC), twice - twice.replace(fold=1), str(twice.replace(fold=1))
timedelta(days=-1, seconds=5), str(timedelta(-2, 3, 4)), timedelta(weeks=0.1, hours=-1e-3), timedelta()
timedelta(microseconds=0.5), timedelta(microseconds=1.5), timedelta(seconds=1) / 3, timedelta(1) * 0.1
timedelta(7) // timedelta(hours=5), divmod(timedelta(-1), timedelta(hours=7)), timedelta.max, -timedelta.min
date(2000, 3, 1) - date(1900, 3, 1), date.fromordinal(730179), date.fromisocalendar(2020, 53, 7)
date(2000, 1, 2) - timedelta(hours=1), date(2000, 1, 2) + timedelta(hours=-1)
india, str(timezone(-timedelta(seconds=3601))), timezone(timedelta()) is UTC, timezone.min
datetime.strptime("2024-02-29T01:02:03.4+0100", "%Y-%m-%dT%H:%M:%S.%f%z"), time.strptime("3pm", "%I%p")
date(2023, 2, 29)
date(0, 1, 1)
date(2000, 13, 1)
time(24)
date(2000.0, 1, 1)
date.max + timedelta(1)
timedelta(10**9)
timedelta("1")
noon < datetime.min
noon - datetime.min
attempt(lambda: date.min < datetime.min)
timezone(timedelta(1))
""".strip().split("\n"):
    show_in_full(eval, expression, globals())

for text in (
    "2024-02-29", "20240229T0102", "2024-W09-4 01", "2024W094x01:02:03,5Z", "2024-W09-01:02", "2024W09",
    "2024-02-29T01:02:03.1234567-00:30:01.5", "2024-12-31T24:00", "2024-02-29T", "2024-2-29", "2024-02-30",
    "2024-02-29T01:0203", "2024-02-29T01:02+1", "2024-02-29T24:01", "2024-02-29 01:02 +0100", "٢024-02-29",
):
    show_in_full(datetime.fromisoformat, text)
