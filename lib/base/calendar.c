/* Dates are found from the number of days before each year and before each month. */
#include "base/calendar.h"

enum { DAYS_PER_400_YEARS = 400 * 365 + 97, EPOCH_YEAR = 1970, EPOCH_WEEKDAY = 3 };

static int64_t floor_divide(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

static int floor_remainder(int64_t number, int divisor)
{
    return (int)((number % divisor + divisor) % divisor);
}

/* Counted from year 1, and so negative before it. */
static int64_t leap_years_before(int64_t year)
{
    return floor_divide(year - 1, 4) - floor_divide(year - 1, 100) + floor_divide(year - 1, 400);
}

int64_t mpy__day_number(int64_t year, int month, int day)
{
    static const short days_before[] = { 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334 };
    MPY__ASSERT(month >= 1 && month <= 12);
    /* This year's leap day counts once February is over. */
    int64_t leap_days = leap_years_before(year + (month > 2)) - leap_years_before(EPOCH_YEAR);
    return (year - EPOCH_YEAR) * 365 + leap_days + days_before[month - 1] + day - 1;
}

mpy__date_time mpy__date_time_at(int64_t seconds)
{
    int64_t days = floor_divide(seconds, MPY__SECONDS_PER_DAY);
    /* The mean length of a year gives an answer that is off by one at most. */
    int64_t year = EPOCH_YEAR + floor_divide(days * 400, DAYS_PER_400_YEARS) + 1;
    while (mpy__day_number(year, 1, 1) > days)
        year--;
    int month = 12;
    while (mpy__day_number(year, month, 1) > days)
        month--;
    int day = (int)(days - mpy__day_number(year, month, 1)) + 1;
    int time = floor_remainder(seconds, MPY__SECONDS_PER_DAY);
    return (mpy__date_time){ year, month, day, time / 3600, time / 60 % 60, time % 60 };
}

int mpy__weekday(const mpy__date_time *date)
{
    return floor_remainder(mpy__day_number(date->year, date->month, date->day) + EPOCH_WEEKDAY, 7);
}

int mpy__day_of_year(const mpy__date_time *date)
{
    int64_t day = mpy__day_number(date->year, date->month, date->day);
    return (int)(day - mpy__day_number(date->year, 1, 1)) + 1;
}
