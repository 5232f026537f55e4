"""The local time zone as it is this year. Without the grant of the clock, that is UTC."""

import utime as time  # type: ignore[import-not-found]

__all__ = ["altzone", "daylight", "timezone", "tzname", "tzset"]


def _zone_in(month: int) -> tuple[int, str]:
    """The offset and the name in the middle of a month."""
    try:
        moment = time.localtime(time.time() + 86400 * (30 * month - 15 - time.localtime().tm_yday))
    except OSError:
        return 0, "UTC"
    return moment.tm_gmtoff, moment.tm_zone


def _describe() -> tuple[int, int, tuple[str, str], int]:
    # Summer time is the one that is ahead, in either hemisphere.
    standard, summer = sorted((_zone_in(1), _zone_in(7)))
    return -standard[0], -summer[0], (standard[1], summer[1]), int(standard[0] != summer[0])


timezone, altzone, tzname, daylight = _describe()


def tzset() -> None:
    """Only these four need it. The functions follow a change of TZ at once."""
    time.timezone, time.altzone, time.tzname, time.daylight = _describe()
