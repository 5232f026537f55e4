/* Clocks, sleeping and the local time zone on POSIX. */
#include "platform/clock.h"

#include "platform/posix/result.h"

#include <time.h>

enum { SECOND = 1000 * 1000 * 1000, TM_FIRST_YEAR = 1900 };

mpy__errno mpy__platform_read_clock(mpy__clock clock, int64_t *nanoseconds)
{
    static const clockid_t clocks[] = {
        [MPY__CLOCK_WALL] = CLOCK_REALTIME,
        [MPY__CLOCK_MONOTONIC] = CLOCK_MONOTONIC,
        [MPY__CLOCK_PROCESS] = CLOCK_PROCESS_CPUTIME_ID,
        [MPY__CLOCK_THREAD] = CLOCK_THREAD_CPUTIME_ID,
    };
    struct timespec time;
    if (clock_gettime(clocks[clock], &time) != 0)
        return mpy__last_errno();
    *nanoseconds = (int64_t)time.tv_sec * SECOND + time.tv_nsec;
    return 0;
}

void mpy__platform_sleep(int64_t nanoseconds)
{
    nanosleep(&(struct timespec){ nanoseconds / SECOND, nanoseconds % SECOND }, NULL);
}

mpy__errno mpy__platform_local_time(int64_t seconds, mpy__local_time *local)
{
    struct tm time;
    if (!localtime_r(&(time_t){ seconds }, &time))
        return MPY__EOVERFLOW;
    *local = (mpy__local_time){
        .date = { (int64_t)time.tm_year + TM_FIRST_YEAR, time.tm_mon + 1, time.tm_mday,
                  time.tm_hour, time.tm_min, time.tm_sec },
        .is_dst = time.tm_isdst,
        .utc_offset = (int)time.tm_gmtoff,
    };
    if (time.tm_zone)
        memcpy(local->zone_name, time.tm_zone, strnlen(time.tm_zone, sizeof local->zone_name - 1));
    return 0;
}

mpy__errno mpy__platform_seconds_of(const mpy__date_time *local, int is_dst, int64_t *seconds)
{
    struct tm time = {
        .tm_mday = local->day,
        .tm_hour = local->hour,
        .tm_min = local->minute,
        .tm_sec = local->second,
        .tm_isdst = is_dst,
        .tm_wday = -1, /* Stays so only on failure, as -1 is also a time. */
    };
    if (__builtin_sub_overflow(local->year, TM_FIRST_YEAR, &time.tm_year) ||
        __builtin_sub_overflow(local->month, 1, &time.tm_mon))
        return MPY__EOVERFLOW;
    *seconds = mktime(&time);
    return time.tm_wday < 0 ? MPY__EOVERFLOW : 0;
}
