/*
 * Between Python values and the elements of arrays.
 *
 * The codes O and S hold any object. A script can write whatever bytes it likes into an element, so
 * that holds no address but a ticket: a position in a list that the VM keeps for as long as it
 * lives.
 */
#include "object/buffer/typecode.h"
#include "base/utf8.h"
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/number.h"

#include <math.h>

/* IEEE 754 binary16. */
enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7C00,
    HALF_NAN = 0x7E00,
    HALF_FRACTION_BITS = 10,
    HALF_MIN_EXPONENT = -14,
    HALF_MAX_EXPONENT = 15,
};

size_t mpy__typecode_size(char typecode)
{
    switch (typecode) {
    case 'b':
    case 'B':
    case 'c':
    case '?':
        return 1;
    case 'h':
    case 'H':
    case 'e':
        return 2;
    case 'i':
    case 'I':
    case 'f':
    case 'u':
    case 'w':
        return 4;
    case 'l':
    case 'L':
    case 'q':
    case 'Q':
    case 'n':
    case 'N':
    case 'd':
    case 'P':
    case 'O':
    case 'S':
        return 8;
    default:
        return 0;
    }
}

bool mpy__typecode_is_integer(char typecode)
{
    int letter = typecode | ('a' - 'A');
    return letter == 'b' || letter == 'h' || letter == 'i' || letter == 'l' || letter == 'q' ||
           letter == 'n';
}

bool mpy__typecode_holds(char typecode, size_t size, mpy__obj integer)
{
    mpy__bigint value = MPY__INT_VALUE(integer);
    uint64_t greatest = UINT64_MAX >> (64 - 8 * size);
    uint64_t limit = value.is_negative ? 0 : greatest;
    if (typecode >= 'a') /* The signed codes. */
        limit = greatest / 2 + value.is_negative;
    return value.size == 0 || (value.size == 1 && value.limbs[0] <= limit);
}

static double half_value(uint64_t bits)
{
    int magnitude = (int)(bits % HALF_SIGN);
    int scale = MPY__MAX((magnitude >> HALF_FRACTION_BITS) - 1, 0);
    double number = ldexp(magnitude - (scale << HALF_FRACTION_BITS),
                          scale + HALF_MIN_EXPONENT - HALF_FRACTION_BITS);
    if (magnitude >= HALF_INFINITY)
        number = magnitude == HALF_INFINITY ? INFINITY : NAN;
    return bits & HALF_SIGN ? -number : number;
}

static uint64_t half_bits(double number)
{
    uint64_t sign = signbit(number) ? HALF_SIGN : 0;
    if (isnan(number))
        return sign | HALF_NAN;
    int exponent = MPY__MAX(ilogb(number), HALF_MIN_EXPONENT);
    if (exponent > HALF_MAX_EXPONENT)
        return sign | HALF_INFINITY;
    /* The implicit bit, and a carry out of it, add themselves to the exponent. */
    uint64_t mantissa = (uint64_t)rint(ldexp(fabs(number), HALF_FRACTION_BITS - exponent));
    return sign | (((uint64_t)(exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + mantissa);
}

typedef struct ticket_office {
    mpy__list *objects;
    mpy__dict *positions; /* By identity. */
} ticket_office;

static ticket_office *office_of(mpy_vm *vm)
{
    static const char key;
    ticket_office *office = mpy__vm_state(vm, &key, sizeof *office);
    if (!office->positions) {
        MPY__STORE(vm, office->objects, mpy__list_new(vm, 1, (const mpy__obj[]){ MPY__NONE }));
        MPY__STORE(vm, office->positions, mpy__dict_new(vm, 0));
    }
    return office;
}

/* A small int is its own ticket, which is odd. Zero stands for None. */
static uint64_t ticket_for(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_small(value) || value == MPY__NONE)
        return value == MPY__NONE ? 0 : value;
    ticket_office *office = office_of(vm);
    mpy__obj identity = value | 1; /* Only a small int has this bit already. */
    mpy__obj position = mpy__dict_get(vm, office->positions, identity);
    if (position == MPY__NULL) {
        position = mpy__small((int64_t)office->objects->count);
        mpy__list_append(vm, office->objects, value);
        mpy__dict_set(vm, office->positions, identity, position);
    }
    return 2 * (uint64_t)mpy__small_value(position);
}

static mpy__obj redeem(mpy_vm *vm, uint64_t ticket)
{
    if (mpy__is_small(ticket))
        return ticket;
    const mpy__list *objects = office_of(vm)->objects;
    if (ticket / 2 >= objects->count)
        mpy__raise(vm, &mpy__type_ValueError, "invalid object reference");
    return objects->items[ticket / 2];
}

typedef union single {
    float number;
    uint32_t bits;
} single;

typedef union precise {
    double number;
    uint64_t bits;
} precise;

/* The bytes of an array can be set to anything. */
static mpy__obj character_of(mpy_vm *vm, uint32_t code_point)
{
    if (code_point > MPY__CODE_POINT_MAX)
        mpy__raise(vm, &mpy__type_ValueError, "character U+%x is not in range [U+0000; U+10ffff]",
                   code_point);
    return mpy__str_of_code_point(vm, code_point);
}

static uint64_t code_point_of(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_str(value) || mpy__str_length(vm, value) != 1)
        mpy__raise(vm, &mpy__type_TypeError, "array item must be a unicode character, not %s",
                   mpy__type_name_of(vm, value));
    return mpy__utf8_decode(mpy__str_text(vm, value).bytes);
}

static uint64_t only_byte_of(mpy_vm *vm, mpy__obj value)
{
    mpy__view view = mpy__expect_data_view(vm, value);
    if (view.size != 1)
        mpy__raise(vm, &mpy__type_ValueError, "char format requires a bytes object of length 1");
    return view.bytes[0];
}

mpy__obj mpy__typecode_decode(mpy_vm *vm, char typecode, size_t size, uint64_t bits)
{
    switch (typecode) {
    case 'e':
        return mpy__float_new(vm, half_value(bits));
    case 'f':
        return mpy__float_new(vm, (single){ .bits = (uint32_t)bits }.number);
    case 'd':
        return mpy__float_new(vm, (precise){ .bits = bits }.number);
    case 'O':
    case 'S':
        return redeem(vm, bits);
    case 'u':
    case 'w':
        return character_of(vm, (uint32_t)bits);
    case 'c':
        return mpy__bytes_new(vm, (mpy__text){ &(char){ (char)bits }, 1 });
    case '?':
        return mpy__bool(bits != 0);
    default:
        break;
    }
    size_t unused_bits = 64 - 8 * size;
    if (typecode >= 'a') /* The signed codes. */
        return mpy__int_new(vm, (int64_t)(bits << unused_bits) >> unused_bits);
    return bits <= MPY__SMALL_MAX ? mpy__small((int64_t)bits) : mpy__int_from_unsigned(vm, bits);
}

uint64_t mpy__typecode_encode(mpy_vm *vm, char typecode, mpy__obj value)
{
    switch (typecode) {
    case 'e':
        return half_bits(mpy__expect_float(vm, value));
    case 'f':
        return (single){ .number = (float)mpy__expect_float(vm, value) }.bits;
    case 'd':
        return (precise){ .number = mpy__expect_float(vm, value) }.bits;
    case 'O':
    case 'S':
        return ticket_for(vm, value);
    case 'u':
    case 'w':
        return code_point_of(vm, value);
    case 'c':
        return only_byte_of(vm, value);
    case '?':
        return mpy__is_true(vm, value);
    default:
        return mpy__is_small(value) ? (uint64_t)mpy__small_value(value)
                                    : mpy__int_low_bits(mpy__expect_index(vm, value));
    }
}

/* For elements at any alignment. */
typedef uint16_t __attribute__((aligned(1), may_alias)) loose16;
typedef uint32_t __attribute__((aligned(1), may_alias)) loose32;
typedef uint64_t __attribute__((aligned(1), may_alias)) loose64;

uint64_t mpy__element_read(const uint8_t *element, size_t size)
{
    if (size <= 2)
        return size == 1 ? *element : *(const loose16 *)element;
    return size == 4 ? *(const loose32 *)element : *(const loose64 *)element;
}

void mpy__element_write(uint8_t *element, size_t size, uint64_t bits)
{
    if (size == 1)
        *element = (uint8_t)bits;
    else if (size == 2)
        *(loose16 *)element = (uint16_t)bits;
    else if (size == 4)
        *(loose32 *)element = (uint32_t)bits;
    else
        *(loose64 *)element = bits;
}

static MPY__NOINLINE mpy__obj load_any(mpy_vm *vm, char typecode, const uint8_t *row, size_t index)
{
    size_t size = mpy__typecode_size(typecode);
    return mpy__typecode_decode(vm, typecode, size, mpy__element_read(row + index * size, size));
}

mpy__obj mpy__typecode_load_at(mpy_vm *vm, char typecode, const uint8_t *row, size_t index)
{
    switch (typecode) {
    case 'd':
        return mpy__float_new(vm, (precise){ .bits = ((const loose64 *)row)[index] }.number);
    case 'f':
        return mpy__float_new(vm, (single){ .bits = ((const loose32 *)row)[index] }.number);
    case 'B':
        return mpy__small(row[index]);
    case 'h':
        return mpy__small((int16_t)((const loose16 *)row)[index]);
    case 'H':
        return mpy__small(((const loose16 *)row)[index]);
    case 'i':
        return mpy__small((int32_t)((const loose32 *)row)[index]);
    case 'I':
        return mpy__small(((const loose32 *)row)[index]);
    case 'l':
    case 'q':
        return mpy__int_new(vm, (int64_t)((const loose64 *)row)[index]);
    default:
        return load_any(vm, typecode, row, index);
    }
}

mpy__obj mpy__typecode_load(mpy_vm *vm, char typecode, const uint8_t *element)
{
    return mpy__typecode_load_at(vm, typecode, element, 0);
}

MPY__INLINE bool store_if(bool fits, uint64_t bits, uint8_t *row, size_t index, size_t size)
{
    if (fits)
        mpy__element_write(row + index * size, size, bits);
    return fits;
}

bool mpy__typecode_try_store_at(char typecode, mpy__obj value, uint8_t *row, size_t index)
{
    if (mpy__is_immediate_float(value)) {
        double real = mpy__immediate_float_value(value);
        if (typecode == 'f')
            return store_if(true, (single){ .number = (float)real }.bits, row, index, 4);
        return store_if(typecode == 'd', (precise){ .number = real }.bits, row, index, 8);
    }
    int64_t number = mpy__small_value(value);
    switch (mpy__is_small(value) ? typecode : 0) {
    case 'B':
        return store_if(number == (uint8_t)number, (uint64_t)number, row, index, 1);
    case 'h':
        return store_if(number == (int16_t)number, (uint64_t)number, row, index, 2);
    case 'H':
        return store_if(number == (uint16_t)number, (uint64_t)number, row, index, 2);
    case 'i':
        return store_if(number == (int32_t)number, (uint64_t)number, row, index, 4);
    case 'I':
        return store_if(number == (uint32_t)number, (uint64_t)number, row, index, 4);
    case 'l':
    case 'q':
        return store_if(true, (uint64_t)number, row, index, 8);
    default:
        return false;
    }
}

void mpy__typecode_store(mpy_vm *vm, char typecode, mpy__obj value, uint8_t *element)
{
    mpy__element_write(element, mpy__typecode_size(typecode),
                       mpy__typecode_encode(vm, typecode, value));
}
