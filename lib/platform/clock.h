/* Clocks, sleeping and the local time zone. */
#pragma once

#include "base/calendar.h"
#include "platform/platform.h"

typedef enum mpy__clock {
    MPY__CLOCK_WALL,      /* Since 1970 began in UTC. */
    MPY__CLOCK_MONOTONIC, /* Since some fixed moment. */
    MPY__CLOCK_PROCESS,   /* The processor time of the process. */
    MPY__CLOCK_THREAD,    /* That of the calling thread. */
} mpy__clock;

mpy__errno mpy__platform_read_clock(mpy__clock clock, int64_t *nanoseconds);

/* A signal ends it early. */
void mpy__platform_sleep(int64_t nanoseconds);

typedef struct mpy__local_time {
    mpy__date_time date;
    int is_dst;         /* 1 in daylight saving time, 0 outside it, and -1 for unknown. */
    int utc_offset;     /* In seconds, positive east of Greenwich. */
    char zone_name[16]; /* Such as "CET". It ends in NUL. */
} mpy__local_time;

/* These two read TZ and the system's zone files. They give EOVERFLOW for a time too far away. */
mpy__errno mpy__platform_local_time(int64_t seconds, mpy__local_time *local);

/* A field that is out of its range carries into the next, so 32 January is 1 February. */
mpy__errno mpy__platform_seconds_of(const mpy__date_time *local, int is_dst, int64_t *seconds);
