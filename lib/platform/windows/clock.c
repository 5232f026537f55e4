/* Clocks, sleeping and the local time zone on Windows. */
#include "platform/clock.h"

#include "platform/windows/system.h"

#include <stdio.h>
#include <stdlib.h>

enum { SECOND = 1000 * 1000 * 1000, MILLISECOND = 1000 * 1000, MINUTE = 60, HOUR = 60 * MINUTE };

static int64_t monotonic_time(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return count.QuadPart / frequency.QuadPart * SECOND +
           count.QuadPart % frequency.QuadPart * SECOND / frequency.QuadPart;
}

static mpy__errno processor_time(bool of_thread, int64_t *nanoseconds)
{
    FILETIME start, end, kernel, user;
    if (!(of_thread ? GetThreadTimes(GetCurrentThread(), &start, &end, &kernel, &user)
                    : GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user)))
        return mpy__errno_unless(false);
    *nanoseconds = (mpy__ticks_of(kernel) + mpy__ticks_of(user)) * MPY__NANOSECONDS_PER_TICK;
    return 0;
}

static int64_t wall_time(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return (mpy__ticks_of(now) - MPY__TICKS_BEFORE_1970) * MPY__NANOSECONDS_PER_TICK;
}

mpy__errno mpy__platform_read_clock(mpy__clock clock, int64_t *nanoseconds)
{
    if (clock == MPY__CLOCK_PROCESS || clock == MPY__CLOCK_THREAD)
        return processor_time(clock == MPY__CLOCK_THREAD, nanoseconds);
    *nanoseconds = clock == MPY__CLOCK_WALL ? wall_time() : monotonic_time();
    return 0;
}

void mpy__platform_sleep(int64_t nanoseconds)
{
    Sleep((DWORD)MPY__MIN(nanoseconds / MILLISECOND + (nanoseconds % MILLISECOND > 0), INT32_MAX));
}

/* In seconds. It fails outside the years 1601 to 30827. */
static bool find_offset(int64_t seconds, int *offset)
{
    FILETIME moment, shifted;
    SYSTEMTIME universal, local;
    if (!mpy__to_file_time((mpy__file_time){ seconds, 0 }, &moment) ||
        !FileTimeToSystemTime(&moment, &universal) ||
        !SystemTimeToTzSpecificLocalTime(NULL, &universal, &local) ||
        !SystemTimeToFileTime(&local, &shifted))
        return false;
    *offset = (int)((mpy__ticks_of(shifted) - mpy__ticks_of(moment)) / MPY__TICKS_PER_SECOND);
    return true;
}

static int usual_offset(bool is_dst)
{
    TIME_ZONE_INFORMATION zone = { 0 };
    GetTimeZoneInformation(&zone);
    return -(zone.Bias + (is_dst ? zone.DaylightBias : zone.StandardBias)) * MINUTE;
}

/* Windows has only long, translated names, so this is the offset, as in "+01" and "+0530". */
static void name_zone(mpy__local_time *local)
{
    unsigned minutes = (unsigned)abs(local->utc_offset) / MINUTE;
    if (minutes == 0)
        memcpy(local->zone_name, "UTC", sizeof "UTC");
    else
        (void)snprintf(local->zone_name, sizeof local->zone_name,
                       minutes % 60 ? "%c%02u%02u" : "%c%02u", local->utc_offset < 0 ? '-' : '+',
                       minutes / 60, minutes % 60);
}

mpy__errno mpy__platform_local_time(int64_t seconds, mpy__local_time *local)
{
    int offset;
    if (!find_offset(seconds, &offset))
        return MPY__EOVERFLOW;
    *local = (mpy__local_time){ .date = mpy__date_time_at(seconds + offset),
                                .is_dst = offset > usual_offset(false),
                                .utc_offset = offset };
    name_zone(local);
    return 0;
}

mpy__errno mpy__platform_seconds_of(const mpy__date_time *local, int is_dst, int64_t *seconds)
{
    if (local->year < INT32_MIN || local->year > INT32_MAX)
        return MPY__EOVERFLOW;
    int64_t months = local->year * 12 + local->month - 1;
    int64_t year = (months - (months < 0 ? 11 : 0)) / 12;
    int64_t day = mpy__day_number(year, (int)(months - year * 12) + 1, 1) + local->day - 1;
    int64_t as_if_utc = day * MPY__SECONDS_PER_DAY + (int64_t)local->hour * HOUR +
                        (int64_t)local->minute * MINUTE + local->second;
    /* The offset at a first guess is the right one, except in the hours around a change. */
    int offset = usual_offset(is_dst > 0);
    for (int guess = 0; guess < 2; guess++)
        if (!find_offset(as_if_utc - offset, &offset))
            return MPY__EOVERFLOW;
    *seconds = as_if_utc - offset;
    return 0;
}
