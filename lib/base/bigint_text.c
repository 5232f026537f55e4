/*
 * Big integers to and from digits. A "group" is as many digits as one limb always holds. Long
 * numbers are split in halves at 2**level groups, so the cost is that of multiplying them.
 */
#include "base/limbs.h"

enum {
    PLAIN_GROUPS = 32, /* Up to here it is quicker to take one group at a time. */
    LEVEL_COUNT = 64,
    DECIMAL_GROUP_DIGITS = 19,
};

static const mpy__limb decimal_group = UINT64_C(10000000000000000000);

/* The powers of one group's range: `at[level]` is range ** 2**level. */
typedef struct power_ladder {
    mpy__bigint at[LEVEL_COUNT];
} power_ladder;

/* Where to split a count that is at least 2. */
static unsigned level_below(size_t groups)
{
    return 63 - (unsigned)__builtin_clzll(groups - 1);
}

static void build_ladder(mpy__bigint_context *context, power_ladder *ladder, const mpy__limb *range,
                         size_t groups)
{
    ladder->at[0] = (mpy__bigint){ range, 1, false };
    for (unsigned level = 0; groups > PLAIN_GROUPS && level < level_below(groups); level++)
        ladder->at[level + 1] = mpy__bigint_multiply(context, ladder->at[level], ladder->at[level]);
}

/* For a base of 2**width. */
static mpy__bigint read_bits(mpy__bigint_context *context, mpy__text digits, unsigned width)
{
    size_t size = (size_t)((uint64_t)digits.size * width / MPY__LIMB_BITS) + 2;
    mpy__limb *limbs = mpy__limbs_new(context, size);
    memset(limbs, 0, size * sizeof *limbs);
    size_t bit = 0;
    for (size_t i = digits.size; i-- > 0;) {
        mpy__limbs_pace(context, i);
        if (digits.bytes[i] == '_')
            continue;
        mpy__wide digit = mpy__wide_of_unsigned(mpy__digit_value(digits.bytes[i]));
        mpy__wide bits = mpy__wide_shift_left(digit, bit % MPY__LIMB_BITS);
        limbs[bit / MPY__LIMB_BITS] |= bits.low;
        limbs[bit / MPY__LIMB_BITS + 1] |= bits.high;
        bit += width;
    }
    return mpy__bigint_trim(limbs, size, false);
}

/* Stores the value of each group, the lowest first, and returns how many there are. */
static size_t read_groups(mpy__bigint_context *context, mpy__text digits, unsigned base,
                          mpy__limb range, mpy__limb *groups)
{
    size_t count = 0;
    mpy__limb weight = range;
    for (size_t i = digits.size; i-- > 0;) {
        mpy__limbs_pace(context, i);
        if (digits.bytes[i] == '_')
            continue;
        if (weight == range) {
            groups[count++] = 0;
            weight = 1;
        }
        groups[count - 1] += mpy__digit_value(digits.bytes[i]) * weight;
        weight *= base;
    }
    return count;
}

static mpy__bigint join_groups(mpy__bigint_context *context, const power_ladder *ladder,
                               const mpy__limb *groups, size_t count)
{
    if (count > PLAIN_GROUPS) {
        unsigned level = level_below(count);
        size_t half = (size_t)1 << level;
        mpy__bigint high = join_groups(context, ladder, groups + half, count - half);
        high = mpy__bigint_multiply(context, high, ladder->at[level]);
        return mpy__bigint_add(context, high, join_groups(context, ladder, groups, half));
    }
    mpy__limb *limbs = mpy__limbs_new(context, count);
    mpy__limbs_charge(context, count * count);
    for (size_t size = 0; size < count; size++) {
        limbs[size] = size ? mpn_mul_1(limbs, limbs, (mp_size_t)size, ladder->at[0].limbs[0]) : 0;
        mpn_add_1(limbs, limbs, (mp_size_t)size + 1, groups[count - 1 - size]);
    }
    return mpy__bigint_trim(limbs, count, false);
}

mpy__bigint mpy__bigint_read(mpy__bigint_context *context, mpy__text digits, unsigned base)
{
    mpy__limbs_charge(context, digits.size);
    if ((base & (base - 1)) == 0)
        return read_bits(context, digits, (unsigned)__builtin_ctz(base));

    mpy__limb range = base;
    size_t group_digits = 1;
    for (mpy__limb next; !__builtin_mul_overflow(range, base, &next); group_digits++)
        range = next;
    mpy__limb local[PLAIN_GROUPS];
    size_t room = digits.size / group_digits + 1;
    mpy__limb *groups = room <= PLAIN_GROUPS ? local : mpy__limbs_new(context, room);
    size_t count = read_groups(context, digits, base, range, groups);
    while (count > 0 && groups[count - 1] == 0)
        count--;

    power_ladder ladder;
    build_ladder(context, &ladder, &range, count);
    return join_groups(context, &ladder, groups, count);
}

size_t mpy__bigint_digit_bound(mpy__bigint a, unsigned base)
{
    size_t bits = mpy__bigint_bit_length(a);
    /* 0.30103 is just above log10(2). */
    return (base == 10 ? (size_t)((uint64_t)bits * 30103 / 100000)
                       : bits / (size_t)__builtin_ctz(base)) +
           1;
}

char *mpy__decimal_digits_before(char *end, uint64_t number)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; number >= 100; number /= 100) {
        end -= 2;
        memcpy(end, &pairs[2 * (number % 100)], 2);
    }
    *--end = pairs[2 * number + 1];
    if (number >= 10)
        *--end = pairs[2 * number];
    return end;
}

/* For a base of 2**width. */
static void write_bits(mpy__bigint_context *context, mpy__bigint a, unsigned width, char *end)
{
    size_t length = mpy__bigint_bit_length(a);
    for (size_t bit = 0, count = 0; bit < length; bit += width) {
        mpy__limbs_pace(context, count++);
        size_t index = bit / MPY__LIMB_BITS;
        mpy__wide pair = { a.limbs[index], index + 1 < a.size ? a.limbs[index + 1] : 0 };
        unsigned digit = (unsigned)mpy__wide_shift_right(pair, bit % MPY__LIMB_BITS).low;
        *--end = "0123456789abcdef"[digit & ((1U << width) - 1)];
    }
}

static void write_few_groups(mpy__bigint a, char *end)
{
    mpy__limb rest[PLAIN_GROUPS];
    mpy__limbs_copy(rest, a.limbs, a.size);
    for (size_t size = a.size; size > 0; size -= rest[size - 1] == 0) {
        mpy__decimal_digits_before(end,
                                   mpn_divrem_1(rest, 0, rest, (mp_size_t)size, decimal_group));
        if (size > 1 || rest[0] != 0)
            end -= DECIMAL_GROUP_DIGITS;
    }
}

/* `a` has at most 2**(level + 1) groups. Zeros are already in place. */
static void write_groups(mpy__bigint_context *context, const power_ladder *ladder, unsigned level,
                         mpy__bigint a, char *end)
{
    if (a.size <= PLAIN_GROUPS) {
        mpy__limbs_charge(context, (size_t)a.size * a.size);
        write_few_groups(a, end);
        return;
    }
    mpy__bigint high;
    mpy__bigint low;
    mpy__bigint_divide(context, a, ladder->at[level], &high, &low);
    write_groups(context, ladder, level - 1, low, end);
    if (high.size > 0)
        write_groups(context, ladder, level - 1, high,
                     end - ((size_t)DECIMAL_GROUP_DIGITS << level));
}

size_t mpy__bigint_write(mpy__bigint_context *context, mpy__bigint a, unsigned base, char *digits)
{
    size_t count = mpy__bigint_digit_bound(a, base);
    mpy__limbs_charge(context, count);
    memset(digits, '0', count);
    if (base == 10) {
        size_t groups = count / DECIMAL_GROUP_DIGITS + 2;
        power_ladder ladder;
        build_ladder(context, &ladder, &decimal_group, a.size > PLAIN_GROUPS ? groups : 0);
        write_groups(context, &ladder, level_below(groups), mpy__bigint_abs(a), digits + count);
    } else {
        write_bits(context, a, (unsigned)__builtin_ctz(base), digits + count);
    }
    size_t zeros = 0;
    while (zeros + 1 < count && digits[zeros] == '0')
        zeros++;
    memmove(digits, digits + zeros, count - zeros);
    return count - zeros;
}
