/*
 * A Python value is one word of 64 bits, however narrow the host's pointers are. It is
 * told apart by its lowest bits:
 *
 *   ..1  a small int            010  a str that is a qstr       110  None, False, True and so on
 *   100  a float                000  a pointer to an object, whose first word is its type
 *
 * The words 0 and 4 are never values. 0 is MPY__NULL: no value, unbound, absent or finished.
 */
#pragma once

#include "base/base.h"
#include "qstr/pool.h"

typedef struct mpy_vm mpy_vm;
typedef struct mpy__type mpy__type;

/* Tags need objects to be aligned to 8 bytes, which a 32-bit host does not do by itself. */
#define MPY__OBJECT_ALIGNED __attribute__((aligned(8)))

typedef uint64_t mpy__obj MPY__OBJECT_ALIGNED;

enum { MPY__TAG_MASK = 7, MPY__TAG_POINTER = 0, MPY__TAG_FLOAT = 4, MPY__TAG_IMMEDIATE = 6 };

#define MPY__NULL ((mpy__obj)0)
#define MPY__IMMEDIATE(number) ((mpy__obj)(number) << 3 | MPY__TAG_IMMEDIATE)
#define MPY__FALSE MPY__IMMEDIATE(0)
#define MPY__TRUE MPY__IMMEDIATE(1)
#define MPY__NONE MPY__IMMEDIATE(2)
#define MPY__ELLIPSIS MPY__IMMEDIATE(3)
#define MPY__NOT_IMPLEMENTED MPY__IMMEDIATE(4)

/* These two unwind like exceptions, but no handler takes them and no script ever sees them. */
#define MPY__STOP MPY__IMMEDIATE(5)    /* The script is out of steps, or was interrupted. */
#define MPY__ABANDON MPY__IMMEDIATE(6) /* The host has dropped a paused call. */

#define MPY__SMALL_MAX (INT64_MAX >> 1)
#define MPY__SMALL_MIN (INT64_MIN >> 1)
#define MPY__SMALL(number) ((mpy__obj)(number) << 1 | 1)

#define MPY__QSTR_VALUE(qstr) ((mpy__obj)(qstr) << MPY__QSTR_SHIFT | MPY__QSTR_TAG)
#define MPY__EMPTY_STR MPY__QSTR_VALUE(1)

/* Any object pointer as a value. On a 32-bit host it cannot initialise static data. */
#define MPY__OBJ(pointer) ((mpy__obj)(uintptr_t)(pointer))

MPY__INLINE bool mpy__is_pointer(mpy__obj value)
{
    return (value & MPY__TAG_MASK) == MPY__TAG_POINTER;
}

MPY__INLINE void *mpy__pointer(mpy__obj value)
{
    return (void *)(uintptr_t)value; /* NOLINT(performance-no-int-to-ptr) */
}

MPY__INLINE mpy__obj mpy__bool(bool truth)
{
    return MPY__IMMEDIATE(truth);
}

MPY__INLINE bool mpy__is_bool(mpy__obj value)
{
    return (value | (MPY__TRUE ^ MPY__FALSE)) == MPY__TRUE;
}

MPY__INLINE bool mpy__is_small(mpy__obj value)
{
    return value & 1;
}

MPY__INLINE bool mpy__fits_small(int64_t number)
{
    return number >= MPY__SMALL_MIN && number <= MPY__SMALL_MAX;
}

/* `number` must fit, as every size and count does. Otherwise use mpy__int_new(). */
MPY__INLINE mpy__obj mpy__small(int64_t number)
{
    return MPY__SMALL(number);
}

MPY__INLINE int64_t mpy__small_value(mpy__obj value)
{
    return (int64_t)value >> 1;
}

MPY__INLINE bool mpy__is_qstr(mpy__obj value)
{
    return (value & MPY__TAG_MASK) == MPY__QSTR_TAG;
}

MPY__INLINE mpy_qstr mpy__qstr_of(mpy__obj value)
{
    return (mpy_qstr)(value >> MPY__QSTR_SHIFT);
}

/*
 * Self-tagging (arXiv 2411.16544): after this is added, three bits of the exponent equal the tag
 * for zero, infinities, NaNs and magnitudes from 1e-19 to 3e19. Rotating moves them into place.
 */
#define MPY__FLOAT_BIAS ((uint64_t)(2 * MPY__TAG_FLOAT + 1) << 58)

MPY__INLINE bool mpy__is_immediate_float(mpy__obj value)
{
    return (value & MPY__TAG_MASK) == MPY__TAG_FLOAT;
}

/* False for the rare doubles that have to be boxed. */
MPY__INLINE bool mpy__try_immediate_float(double number, mpy__obj *value)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    bits += MPY__FLOAT_BIAS;
    *value = bits << 5 | bits >> 59;
    return mpy__is_immediate_float(*value) && *value != MPY__TAG_FLOAT;
}

MPY__INLINE double mpy__immediate_float_value(mpy__obj value)
{
    uint64_t bits = (value >> 5 | value << 59) - MPY__FLOAT_BIAS;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}
