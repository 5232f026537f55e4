/*
 * The time module. All that reads a clock, waits or knows the time zone needs MPY_GRANT_CLOCK,
 * or a clock of the host's. Times as text are in python/time/.
 */
#include "object/class/class.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "object/text/str.h"
#include "stdlib/modules.h"
#include "stdlib/os/environment.h"
#include "vm/clock.h"
#include "vm/poll.h"
#include "vm/thread.h"
#include "vm/virtual_clock.h"

#include <math.h>

/* In nanoseconds. */
enum {
    MICROSECOND = 1000,
    MILLISECOND = 1000 * MICROSECOND,
    SECOND = 1000 * MILLISECOND,
};

/* Ticks wrap so that they stay small ints. */
#define TICKS_MASK ((uint64_t)MPY__SMALL_MAX)
#define HALF_TICKS_PERIOD (MPY__SMALL_MAX / 2 + 1)

static int64_t now(mpy_vm *vm, mpy__clock clock)
{
    if (vm->roots.virtual_clock)
        return mpy__virtual_clock_read(vm, clock == MPY__CLOCK_WALL);
    mpy__require_clock(vm);
    return mpy__read_clock(vm, clock);
}

/* Only the system's clock comes with a time zone. */
static bool is_in_utc(const mpy_vm *vm)
{
    return vm->roots.virtual_clock || vm->has_host_clock;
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
CLOCK_FUNCTION(time_process_time_ns, mpy__int_new(vm, now(vm, MPY__CLOCK_PROCESS)))
CLOCK_FUNCTION(time_thread_time, as_seconds(vm, now(vm, MPY__CLOCK_THREAD)))
CLOCK_FUNCTION(time_thread_time_ns, mpy__int_new(vm, now(vm, MPY__CLOCK_THREAD)))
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
    if (vm->roots.virtual_clock && !vm->roots.threads) {
        mpy__virtual_clock_sleep(vm, nanoseconds);
        mpy__poll(vm);
        return MPY__NONE;
    }
    return mpy__begin_wait(vm, NULL, mpy__deadline_in(vm, nanoseconds));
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

/* struct_time is a tuple of the first nine of these. The other two are only attributes. */
enum { ITEM_COUNT = 9, FIELD_COUNT = 11 };
static const uint32_t field_names[FIELD_COUNT] = {
    MPY_QSTR_tm_year,  MPY_QSTR_tm_mon,  MPY_QSTR_tm_mday,   MPY_QSTR_tm_hour,
    MPY_QSTR_tm_min,   MPY_QSTR_tm_sec,  MPY_QSTR_tm_wday,   MPY_QSTR_tm_yday,
    MPY_QSTR_tm_isdst, MPY_QSTR_tm_zone, MPY_QSTR_tm_gmtoff,
};

static mpy__obj struct_time_of(mpy_vm *vm, const mpy__type *type, size_t count,
                               const mpy__obj *fields)
{
    mpy__obj items = mpy__tuple_new(vm, ITEM_COUNT, fields);
    mpy__obj self = mpy__type_tuple.make(vm, type, &(mpy__args){ 1, &items, 0, NULL });
    for (size_t i = ITEM_COUNT; i < count; i++)
        mpy__set_attr(vm, self, field_names[i], fields[i]);
    return self;
}

/* struct_time.__new__(cls, sequence) */
static mpy__obj struct_time_make(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!mpy__is_type(argv[0]) || !mpy__is_subtype(mpy__pointer(argv[0]), &mpy__type_tuple))
        mpy__raise(vm, &mpy__type_TypeError, "expected a subclass of tuple");
    const mpy__tuple *fields = mpy__tuple_from(vm, argv[1]);
    if (fields->count < ITEM_COUNT || fields->count > FIELD_COUNT)
        mpy__raise(vm, &mpy__type_TypeError,
                   "time.struct_time() takes a sequence of 9 to 11 items");
    return struct_time_of(vm, mpy__pointer(argv[0]), fields->count, fields->items);
}

static mpy__obj struct_time_repr(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t i = 0; i < ITEM_COUNT; i++) {
        mpy__write_string(&out, i == 0 ? "time.struct_time(" : ", ");
        mpy__write(&out, mpy__str_text(vm, field_names[i]));
        mpy__write_byte(&out, '=');
        mpy__print(vm, mpy__get_attr(vm, argv[0], field_names[i]), MPY__PRINT_REPR, &out);
    }
    mpy__write_byte(&out, ')');
    return mpy__writer_str(&out);
}

static mpy__obj struct_time_class_new(mpy_vm *vm)
{
    static const mpy__builtin make = MPY__FUNCTION(MPY_QSTR___new__, struct_time_make, 2, 2);
    static const mpy__builtin repr = MPY__METHOD(MPY_QSTR___repr__, struct_time_repr, 1, 1);
    mpy__dict *members = mpy__dict_new(vm, FIELD_COUNT + 3);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        mpy__dict_set(vm, members, field_names[i],
                      i < ITEM_COUNT ? mpy__tuple_field_new(vm, i) : MPY__NONE);
    mpy__dict_set(vm, members, MPY_QSTR___module__, MPY_QSTR_time);
    mpy__dict_set(vm, members, MPY_QSTR___new__, MPY__OBJ(&make));
    if (!mpy__dialect_has_board_times(vm->dialect))
        mpy__dict_set(vm, members, MPY_QSTR___repr__, MPY__OBJ(&repr));
    mpy__obj base = MPY__OBJ(&mpy__type_tuple);
    return MPY__OBJ(
        mpy__class_new(vm, MPY_QSTR_struct_time, mpy__tuple_new(vm, 1, &base), members));
}

static mpy__obj struct_time_new(mpy_vm *vm, const mpy__local_time *time)
{
    mpy__obj *class = mpy__vm_state(vm, field_names, sizeof *class);
    if (*class == MPY__NULL)
        MPY__STORE(vm, *class, struct_time_class_new(vm));
    const mpy__date_time *date = &time->date;
    mpy__obj fields[FIELD_COUNT] = {
        mpy__small(date->year),         mpy__small(date->month),
        mpy__small(date->day),          mpy__small(date->hour),
        mpy__small(date->minute),       mpy__small(date->second),
        mpy__small(mpy__weekday(date)), mpy__small(mpy__day_of_year(date)),
        mpy__small(time->is_dst),       mpy__str_decode_lossy(vm, mpy__text_of(time->zone_name)),
        mpy__small(time->utc_offset),
    };
    return struct_time_of(vm, mpy__pointer(*class), FIELD_COUNT, fields);
}

static MPY__RAISES void raise_year_out_of_range(mpy_vm *vm)
{
    if (mpy__dialect_has_board_times(vm->dialect))
        raise_out_of_range(vm);
    mpy__raise_os_error(vm, MPY__EOVERFLOW);
}

static mpy__obj time_gmtime(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__local_time time = { .date = mpy__date_time_at(seconds_argument(vm, argc, argv)),
                             .zone_name = "GMT" };
    if (time.date.year != (int32_t)time.date.year)
        raise_year_out_of_range(vm);
    return struct_time_new(vm, &time);
}

/* Calls a function of python/_time_zone.py. */
static mpy__obj ask_zone(mpy_vm *vm, mpy__obj function, size_t argc, const mpy__obj *argv)
{
    return mpy__call_method(vm, mpy__import_module(vm, MPY_QSTR__time_zone), function, argc, argv);
}

static mpy__obj time_in_zone(mpy_vm *vm, mpy__obj zone, int64_t seconds)
{
    int64_t year = mpy__date_time_at(seconds).year;
    if (year <= INT32_MIN || year >= INT32_MAX)
        raise_year_out_of_range(vm);
    mpy__obj kind = ask_zone(vm, MPY_QSTR_kind_at, 2, (mpy__obj[]){ zone, mpy__small(seconds) });
    mpy__local_time local = {
        .utc_offset = (int)mpy__expect_int(vm, mpy__get_item(vm, kind, MPY__SMALL(0))),
        .is_dst = mpy__is_true(vm, mpy__get_item(vm, kind, MPY__SMALL(1))),
    };
    local.date = mpy__date_time_at(seconds + local.utc_offset);
    mpy__text name = mpy__expect_str(vm, mpy__get_item(vm, kind, MPY__SMALL(2)));
    memcpy(local.zone_name, name.bytes, MPY__MIN(name.size, sizeof local.zone_name - 1));
    return struct_time_new(vm, &local);
}

static mpy__obj time_localtime(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj zone = mpy__changed_time_zone(vm);
    if (zone)
        return time_in_zone(vm, zone, seconds_argument(vm, argc, argv));
    if (is_in_utc(vm))
        return time_gmtime(vm, argc, argv);
    mpy__require_grant(vm, MPY_GRANT_CLOCK);
    mpy__local_time local;
    if (mpy__platform_local_time(seconds_argument(vm, argc, argv), &local) != 0)
        raise_year_out_of_range(vm);
    return struct_time_new(vm, &local);
}

static int date_field(mpy_vm *vm, const mpy__tuple *date, size_t index)
{
    int64_t field = mpy__expect_clamped_int(vm, date->items[index]);
    if (field != (int)field)
        raise_out_of_range(vm);
    return (int)field;
}

/* As for mktime(), each field may be outside its usual range. */
static int64_t utc_seconds_of(const mpy__date_time *date)
{
    int64_t months = date->year * 12 + date->month - 1;
    int64_t month = (months % 12 + 12) % 12;
    int64_t days = mpy__day_number((months - month) / 12, (int)month + 1, 1) + date->day - 1;
    return ((days * 24 + date->hour) * 60 + date->minute) * 60 + date->second;
}

static int64_t seconds_in_zone(mpy_vm *vm, mpy__obj zone, const mpy__date_time *date, int is_dst)
{
    mpy__obj arguments[] = { zone, mpy__int_new(vm, utc_seconds_of(date)), mpy__small(is_dst) };
    return mpy__expect_int(vm, ask_zone(vm, MPY_QSTR_seconds_of, MPY__COUNT(arguments), arguments));
}

static mpy__obj time_mktime(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj zone = mpy__changed_time_zone(vm);
    if (!zone && !is_in_utc(vm))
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
    if (zone)
        seconds = seconds_in_zone(vm, zone, &local, is_dst);
    else if (is_in_utc(vm))
        seconds = utc_seconds_of(&local);
    else if (mpy__platform_seconds_of(&local, is_dst, &seconds) != 0)
        raise_out_of_range(vm);
    return mpy__dialect_has_board_times(vm->dialect) ? mpy__int_new(vm, seconds)
                                                     : mpy__float_new(vm, (double)seconds);
}

/* _use_clock(clock) */
static mpy__obj time_use_clock(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__virtual_clock_use(vm, argv[0]);
    return MPY__NONE;
}

/* _is_undisturbed(): can nothing happen in the VM while it sleeps, and is a long sleep cheap? */
CLOCK_FUNCTION(time_is_undisturbed, mpy__bool(vm->has_host_clock && !vm->roots.threads))

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR__is_undisturbed, time_is_undisturbed, 0, 0),
    MPY__FUNCTION(MPY_QSTR__use_clock, time_use_clock, 1, 1),
    MPY__FUNCTION(MPY_QSTR_time, time_time, 0, 0),
    MPY__FUNCTION(MPY_QSTR_time_ns, time_time_ns, 0, 0),
    MPY__FUNCTION(MPY_QSTR_monotonic, time_monotonic, 0, 0),
    MPY__FUNCTION(MPY_QSTR_monotonic_ns, time_monotonic_ns, 0, 0),
    MPY__FUNCTION(MPY_QSTR_perf_counter, time_monotonic, 0, 0),
    MPY__FUNCTION(MPY_QSTR_perf_counter_ns, time_monotonic_ns, 0, 0),
    MPY__FUNCTION(MPY_QSTR_process_time, time_process_time, 0, 0),
    MPY__FUNCTION(MPY_QSTR_process_time_ns, time_process_time_ns, 0, 0),
    MPY__FUNCTION(MPY_QSTR_thread_time, time_thread_time, 0, 0),
    MPY__FUNCTION(MPY_QSTR_thread_time_ns, time_thread_time_ns, 0, 0),
    MPY__FUNCTION(MPY_QSTR_ticks_ms, time_ticks_ms, 0, 0),
    MPY__FUNCTION(MPY_QSTR_ticks_us, time_ticks_us, 0, 0),
    MPY__FUNCTION(MPY_QSTR_ticks_cpu, time_ticks_cpu, 0, 0),
    MPY__FUNCTION(MPY_QSTR_ticks_add, time_ticks_add, 2, 2),
    MPY__FUNCTION(MPY_QSTR_ticks_diff, time_ticks_diff, 2, 2),
    MPY__PUSHING_FUNCTION(MPY_QSTR_sleep, time_sleep, NULL, 1, 1),
    MPY__PUSHING_FUNCTION(MPY_QSTR_sleep_ms, time_sleep_ms, NULL, 1, 1),
    MPY__PUSHING_FUNCTION(MPY_QSTR_sleep_us, time_sleep_us, NULL, 1, 1),
    MPY__FUNCTION(MPY_QSTR_gmtime, time_gmtime, 0, 1),
    MPY__FUNCTION(MPY_QSTR_localtime, time_localtime, 0, 1),
    MPY__FUNCTION(MPY_QSTR_mktime, time_mktime, 1, 1),
    { 0 },
};

const mpy__module_definition mpy__module_time = { .name = MPY_QSTR_time, .functions = functions };
