/* The time module. All that reads a clock, waits or knows the time zone needs MPY_GRANT_CLOCK. */
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "platform/clock.h"
#include "stdlib/modules.h"
#include "stdlib/support.h"
#include "vm/poll.h"

#include <math.h>

/* In nanoseconds. */
enum {
    MICROSECOND = 1000,
    MILLISECOND = 1000 * MICROSECOND,
    SECOND = 1000 * MILLISECOND,
    LONGEST_NAP = 10 * MILLISECOND,
    SLEEP_PER_STEP = MICROSECOND,
};

/* Ticks wrap so that they stay small ints. */
#define TICKS_MASK ((uint64_t)MPY__SMALL_MAX)
#define HALF_TICKS_PERIOD (MPY__SMALL_MAX / 2 + 1)

static int64_t now(mpy_vm *vm, mpy__clock clock)
{
    mpy__require_grant(vm, MPY_GRANT_CLOCK);
    int64_t nanoseconds;
    mpy__check_errno(vm, mpy__platform_read_clock(clock, &nanoseconds));
    return nanoseconds;
}

static mpy__obj as_seconds(mpy_vm *vm, int64_t nanoseconds)
{
    return mpy__float_new(vm, (double)nanoseconds / SECOND);
}

static mpy__obj as_ticks(uint64_t count)
{
    return mpy__small((int64_t)(count & TICKS_MASK));
}

#define CLOCK_FUNCTION(name, result)                                                            \
    static mpy__obj name(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv) \
    {                                                                                           \
        return result;                                                                          \
    }

CLOCK_FUNCTION(time_time, as_seconds(vm, now(vm, MPY__CLOCK_WALL)))
CLOCK_FUNCTION(time_time_ns, mpy__int_new(vm, now(vm, MPY__CLOCK_WALL)))
CLOCK_FUNCTION(time_monotonic, as_seconds(vm, now(vm, MPY__CLOCK_MONOTONIC)))
CLOCK_FUNCTION(time_monotonic_ns, mpy__int_new(vm, now(vm, MPY__CLOCK_MONOTONIC)))
CLOCK_FUNCTION(time_process_time, as_seconds(vm, now(vm, MPY__CLOCK_PROCESS)))
CLOCK_FUNCTION(time_ticks_ms, as_ticks((uint64_t)now(vm, MPY__CLOCK_MONOTONIC) / MILLISECOND))
CLOCK_FUNCTION(time_ticks_us, as_ticks((uint64_t)now(vm, MPY__CLOCK_MONOTONIC) / MICROSECOND))
CLOCK_FUNCTION(time_ticks_cpu, as_ticks((uint64_t)now(vm, MPY__CLOCK_MONOTONIC)))

static mpy__obj time_ticks_add(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    uint64_t ticks = (uint64_t)mpy__expect_int(vm, argv[0]);
    int64_t delta = mpy__expect_int(vm, argv[1]);
    if (delta <= -HALF_TICKS_PERIOD || delta >= HALF_TICKS_PERIOD)
        mpy__raise(vm, &mpy__type_OverflowError, "ticks interval overflow");
    return as_ticks(ticks + (uint64_t)delta);
}

static mpy__obj time_ticks_diff(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    uint64_t end = (uint64_t)mpy__expect_int(vm, argv[0]);
    int64_t ahead = (int64_t)((end - (uint64_t)mpy__expect_int(vm, argv[1])) & TICKS_MASK);
    return mpy__small(ahead < HALF_TICKS_PERIOD ? ahead : ahead - 2 * HALF_TICKS_PERIOD);
}

/* Sleeps in naps, so that it can be interrupted, and pays for each beforehand. */
static mpy__obj sleep_for(mpy_vm *vm, double nanoseconds)
{
    int64_t start = now(vm, MPY__CLOCK_MONOTONIC);
    mpy__poll(vm);
    for (double left; (left = nanoseconds - (double)(now(vm, MPY__CLOCK_MONOTONIC) - start)) > 0;) {
        int64_t nap = (int64_t)ceil(fmin(left, LONGEST_NAP));
        mpy__charge(vm, 1 + (size_t)nap / SLEEP_PER_STEP);
        mpy__platform_sleep(nap);
        mpy__poll(vm);
    }
    return MPY__NONE;
}

static mpy__obj time_sleep(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    double seconds = mpy__expect_float(vm, argv[0]);
    if (isnan(seconds) || seconds < 0)
        mpy__raise(vm, &mpy__type_ValueError, "sleep length must be non-negative");
    return sleep_for(vm, seconds * SECOND);
}

static mpy__obj time_sleep_ms(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return sleep_for(vm, (double)mpy__expect_int(vm, argv[0]) * MILLISECOND);
}

static mpy__obj time_sleep_us(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return sleep_for(vm, (double)mpy__expect_int(vm, argv[0]) * MICROSECOND);
}

static MPY__RAISES void raise_out_of_range(mpy_vm *vm)
{
    mpy__raise(vm, &mpy__type_OverflowError, "time out of range");
}

static int64_t seconds_argument(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc == 0 || argv[0] == MPY__NONE)
        return now(vm, MPY__CLOCK_WALL) / SECOND;
    bool is_float = mpy__is_float(argv[0]);
    return mpy__expect_int(vm, is_float ? mpy__int_from_double(vm, floor(mpy__float_value(argv[0])))
                                        : argv[0]);
}

static mpy__obj struct_time_new(mpy_vm *vm, const mpy__date_time *date, int is_dst)
{
    static const mpy__record record = { MPY_QSTR_struct_time,
                                        9,
                                        { MPY_QSTR_tm_year, MPY_QSTR_tm_mon, MPY_QSTR_tm_mday,
                                          MPY_QSTR_tm_hour, MPY_QSTR_tm_min, MPY_QSTR_tm_sec,
                                          MPY_QSTR_tm_wday, MPY_QSTR_tm_yday, MPY_QSTR_tm_isdst } };
    mpy__obj items[] = {
        mpy__small(date->year),
        mpy__small(date->month),
        mpy__small(date->day),
        mpy__small(date->hour),
        mpy__small(date->minute),
        mpy__small(date->second),
        mpy__small(mpy__weekday(date)),
        mpy__small(mpy__day_of_year(date)),
        mpy__small(is_dst),
    };
    return mpy__record_new(vm, &record, items);
}

static mpy__obj time_gmtime(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__date_time date = mpy__date_time_at(seconds_argument(vm, argc, argv));
    if (date.year != (int32_t)date.year)
        raise_out_of_range(vm);
    return struct_time_new(vm, &date, 0);
}

static mpy__obj time_localtime(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__require_grant(vm, MPY_GRANT_CLOCK);
    mpy__local_time local;
    if (mpy__platform_local_time(seconds_argument(vm, argc, argv), &local) != 0)
        raise_out_of_range(vm);
    return struct_time_new(vm, &local.date, local.is_dst);
}

static int date_field(mpy_vm *vm, const mpy__tuple *date, size_t index)
{
    int64_t field = mpy__expect_clamped_int(vm, date->items[index]);
    if (field != (int)field)
        raise_out_of_range(vm);
    return (int)field;
}

static mpy__obj time_mktime(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__require_grant(vm, MPY_GRANT_CLOCK);
    const mpy__tuple *date = mpy__tuple_from(vm, argv[0]);
    if (date->count != 8 && date->count != 9)
        mpy__raise(vm, &mpy__type_TypeError, "mktime needs a tuple of length 8 or 9");
    mpy__date_time local = {
        .year = date_field(vm, date, 0),
        .month = date_field(vm, date, 1),
        .day = date_field(vm, date, 2),
        .hour = date_field(vm, date, 3),
        .minute = date_field(vm, date, 4),
        .second = date_field(vm, date, 5),
    };
    int is_dst = date->count == 9 ? date_field(vm, date, 8) : -1;
    int64_t seconds;
    if (mpy__platform_seconds_of(&local, is_dst, &seconds) != 0)
        raise_out_of_range(vm);
    return mpy__int_new(vm, seconds);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_time, time_time, 0, 0),
    MPY__FUNCTION(MPY_QSTR_time_ns, time_time_ns, 0, 0),
    MPY__FUNCTION(MPY_QSTR_monotonic, time_monotonic, 0, 0),
    MPY__FUNCTION(MPY_QSTR_monotonic_ns, time_monotonic_ns, 0, 0),
    MPY__FUNCTION(MPY_QSTR_perf_counter, time_monotonic, 0, 0),
    MPY__FUNCTION(MPY_QSTR_perf_counter_ns, time_monotonic_ns, 0, 0),
    MPY__FUNCTION(MPY_QSTR_process_time, time_process_time, 0, 0),
    MPY__FUNCTION(MPY_QSTR_ticks_ms, time_ticks_ms, 0, 0),
    MPY__FUNCTION(MPY_QSTR_ticks_us, time_ticks_us, 0, 0),
    MPY__FUNCTION(MPY_QSTR_ticks_cpu, time_ticks_cpu, 0, 0),
    MPY__FUNCTION(MPY_QSTR_ticks_add, time_ticks_add, 2, 2),
    MPY__FUNCTION(MPY_QSTR_ticks_diff, time_ticks_diff, 2, 2),
    MPY__FUNCTION(MPY_QSTR_sleep, time_sleep, 1, 1),
    MPY__FUNCTION(MPY_QSTR_sleep_ms, time_sleep_ms, 1, 1),
    MPY__FUNCTION(MPY_QSTR_sleep_us, time_sleep_us, 1, 1),
    MPY__FUNCTION(MPY_QSTR_gmtime, time_gmtime, 0, 1),
    MPY__FUNCTION(MPY_QSTR_localtime, time_localtime, 0, 1),
    MPY__FUNCTION(MPY_QSTR_mktime, time_mktime, 1, 1),
    { 0 },
};

const mpy__module_definition mpy__module_time = { .name = MPY_QSTR_time, .functions = functions };
