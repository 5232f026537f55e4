/* What every source file needs: standard types, compiler attributes and counted text. */
#pragma once

#include <libmpy/core.h>

#include "base/wide.h"
#include "config.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MPY__LIKELY(condition) __builtin_expect(!!(condition), 1)
#define MPY__UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define MPY__INLINE static inline __attribute__((always_inline))
#define MPY__NOINLINE __attribute__((noinline))
#define MPY__RAISES __attribute__((noreturn, cold))
#define MPY__UNUSED __attribute__((unused))
#define MPY__FALLTHROUGH __attribute__((fallthrough))

/* To GCC, plain `printf` is the host's, which on Windows is older than the one that we link. */
#ifdef __clang__
#define MPY__PRINTF(position, first) __attribute__((format(printf, position, first)))
#else
#define MPY__PRINTF(position, first) __attribute__((format(gnu_printf, position, first)))
#endif

/*
 * States an invariant of the library itself, never a check of outside input. Debug and sanitizer
 * builds trap if it is false; others do not evaluate it.
 */
#if MPY__ASSERTIONS
#define MPY__ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define MPY__ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#define MPY__COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MPY__MIN(a, b) ((a) < (b) ? (a) : (b))
#define MPY__MAX(a, b) ((a) > (b) ? (a) : (b))

/* No count of bytes or items is greater, so a few of them add up without overflow. */
#define MPY__MAX_COUNT (SIZE_MAX >> 2)

/*
 * For a count that a script chose, in place of a cast. On a 32-bit host one that does not fit stays
 * too large to allocate, and can still be added to. A negative one gives no limit, as a cast does.
 */
static inline size_t mpy__saturated_size(int64_t number)
{
    if (sizeof(size_t) >= sizeof number)
        return (size_t)number;
    return number < 0 ? SIZE_MAX : (size_t)MPY__MIN(number, PTRDIFF_MAX);
}

/* Borrowed bytes. They need not end in NUL. */
typedef struct mpy__text {
    const char *bytes;
    size_t size;
} mpy__text;

#define MPY__TEXT(literal) ((mpy__text){ "" literal, sizeof(literal) - 1 })

/* The two arguments that "%.*s" takes. */
#define MPY__TEXT_ARGS(text) (int)(text).size, (text).bytes

static inline mpy__text mpy__text_of(const char *string)
{
    return (mpy__text){ string, strlen(string) };
}

static inline bool mpy__text_equal(mpy__text a, mpy__text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

/* The one hash of text: unseeded, and never 0, which stands for "not computed yet". */
uint32_t mpy__text_hash(mpy__text text);

/* `unit` is a power of two. */
static inline size_t mpy__round_up(size_t size, size_t unit)
{
    return (size + unit - 1) & ~(unit - 1);
}
