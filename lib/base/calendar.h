/*
 * The Gregorian calendar, extended to all years, with no time zones and no leap seconds. The C
 * library's gmtime() would do, but it reads TZ and the system's zone files even for UTC.
 */
#pragma once

#include "base/base.h"

enum { MPY__SECONDS_PER_DAY = 24 * 60 * 60 };

typedef struct mpy__date_time {
    int64_t year;
    int month; /* From 1. */
    int day;   /* From 1. */
    int hour;
    int minute;
    int second;
} mpy__date_time;

/* Days since 1 January 1970. `month` is 1 to 12, and `year` is within 2**40 of zero. */
int64_t mpy__day_number(int64_t year, int month, int day);

/* The moment so many seconds after 1970 began. */
mpy__date_time mpy__date_time_at(int64_t seconds);

/* Monday is 0. */
int mpy__weekday(const mpy__date_time *date);

/* 1 January is 1. */
int mpy__day_of_year(const mpy__date_time *date);
