"""The local time zone as it is this year. Without the grant of the clock, that is UTC."""

from time import localtime, time

__all__ = ["altzone", "daylight", "timezone", "tzname"]


def _zone_in(month: int) -> tuple[int, str]:
    """The offset and the name in the middle of a month."""
    try:
        moment = localtime(time() + 86400 * (30 * month - 15 - localtime().tm_yday))
    except OSError:
        return 0, "UTC"
    return moment.tm_gmtoff, moment.tm_zone


# Summer time is the one that is ahead, in either hemisphere.
_standard, _summer = sorted((_zone_in(1), _zone_in(7)))
timezone, altzone = -_standard[0], -_summer[0]
tzname = _standard[1], _summer[1]
daylight = int(timezone != altzone)
