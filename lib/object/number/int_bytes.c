/* int.to_bytes() and int.from_bytes(): two's complement in either byte order. */
#include "object/buffer/bytes.h"
#include "object/number/number.h"

enum { LIMB_BYTES = sizeof(mpy__limb) };

static bool is_big_endian(mpy_vm *vm, mpy__obj order)
{
    bool takes_any = mpy__dialect_takes_any_byte_order(vm->dialect);
    if (takes_any && !mpy__is_str(order))
        return true;
    mpy__text name = mpy__expect_str(vm, order);
    if (mpy__text_equal(name, MPY__TEXT("little")))
        return false;
    if (!takes_any && !mpy__text_equal(name, MPY__TEXT("big")))
        mpy__raise(vm, &mpy__type_ValueError, "byteorder must be either 'little' or 'big'");
    return true;
}

/* int.to_bytes(length=1, byteorder='big', *, signed=False) */
mpy__obj mpy__int_to_bytes(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        1, 1, 4, { 0, MPY_QSTR_length, MPY_QSTR_byteorder, MPY_QSTR_signed }
    };
    mpy__obj values[] = { MPY__NULL, MPY__SMALL(1), MPY_QSTR_big, MPY__FALSE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__expect(vm, values[0], &mpy__type_int);
    int64_t length = mpy__expect_int(vm, values[1]);
    bool is_big = is_big_endian(vm, values[2]);
    bool is_signed = mpy__is_true(vm, values[3]);
    if (length < 0)
        mpy__raise(vm, &mpy__type_ValueError, "length argument must be non-negative");

    /* A negative number has the bytes of ~self, inverted. */
    bool is_negative = MPY__INT_VALUE(values[0]).is_negative;
    if (is_negative && !is_signed)
        mpy__raise(vm, &mpy__type_OverflowError, "can't convert negative int to unsigned");
    mpy__bigint bits = MPY__INT_VALUE(
        is_negative ? mpy__int_binary(vm, MPY__OP_SUBTRACT, MPY__SMALL(-1), values[0]) : values[0]);
    size_t size = mpy__saturated_size(length);
    size_t sign_bits = is_signed && (is_negative || bits.size > 0);
    if ((mpy__bigint_bit_length(bits) + sign_bits + 7) / 8 > size)
        mpy__raise(vm, &mpy__type_OverflowError, "int too big to convert");

    mpy__string *result = mpy__bytes_allocate(vm, size);
    mpy__charge(vm, size / LIMB_BYTES);
    for (size_t i = 0; i < size; i++) {
        mpy__pace(vm, i);
        mpy__limb limb = i / LIMB_BYTES < bits.size ? bits.limbs[i / LIMB_BYTES] : 0;
        limb = is_negative ? ~limb : limb;
        result->bytes[is_big ? size - 1 - i : i] = (char)(limb >> i % LIMB_BYTES * 8);
    }
    return MPY__OBJ(result);
}

/* Bytes that are read from the least significant one up. */
typedef struct byte_run {
    const uint8_t *lowest;
    ptrdiff_t stride;
    size_t size;
} byte_run;

static uint8_t byte_at(const byte_run *run, size_t index)
{
    return run->lowest[run->stride * (ptrdiff_t)index];
}

/* The natural number whose bytes are those of `run`, each xor `flip`. */
static mpy__obj natural_of(mpy_vm *vm, byte_run run, uint8_t flip)
{
    mpy__charge(vm, run.size / LIMB_BYTES);
    while (run.size > 0 && byte_at(&run, run.size - 1) == flip)
        mpy__pace(vm, run.size--);
    size_t count = (run.size + LIMB_BYTES - 1) / LIMB_BYTES;
    mpy__limb only = 0;
    mpy__limb *limbs = count > 1 ? mpy__int_allocate_limbs(MPY__INT_CONTEXT(vm), count) : &only;
    for (size_t i = 0; i < run.size; i++) {
        mpy__pace(vm, i);
        limbs[i / LIMB_BYTES] |= (mpy__limb)(byte_at(&run, i) ^ flip) << i % LIMB_BYTES * 8;
    }
    return count > 1 ? mpy__int_adopt(vm, mpy__bigint_trim(limbs, count, false))
                     : mpy__int_from_unsigned(vm, only);
}

static mpy__view bytes_of(mpy_vm *vm, mpy__obj source)
{
    mpy__view view;
    bool is_instance = mpy__type_of(source)->flags & MPY__TYPE_CLASS;
    if (!is_instance && mpy__try_data_view(vm, source, &view))
        return view;
    if (mpy__is_int(source) || mpy__is_str(source))
        mpy__raise(vm, &mpy__type_TypeError, "cannot convert '%s' object to bytes",
                   mpy__type_name_of(vm, source));
    return mpy__expect_view(vm, mpy__call(vm, MPY__OBJ(&mpy__type_bytes), 1, &source));
}

/* int.from_bytes(bytes, byteorder='big', *, signed=False) */
mpy__obj mpy__int_from_bytes(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 1, 4, { 0, MPY_QSTR_bytes, MPY_QSTR_byteorder, MPY_QSTR_signed }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY_QSTR_big, MPY__FALSE };
    /* A board takes a third argument, and pays it no heed. */
    bool has_surplus = args->count == 4 && args->keyword_count == 0 &&
                       mpy__dialect_takes_any_byte_order(vm->dialect);
    mpy__bind_args(vm, has_surplus ? &(mpy__args){ .count = 3, .values = args->values } : args,
                   &signature, values);
    bool is_big = is_big_endian(vm, values[2]);
    bool is_signed = mpy__is_true(vm, values[3]);
    mpy__view view = bytes_of(vm, values[1]);

    byte_run run = { view.bytes, 1, view.size };
    if (is_big && view.size > 0)
        run = (byte_run){ view.bytes + view.size - 1, -1, view.size };
    bool is_negative = is_signed && run.size > 0 && byte_at(&run, run.size - 1) >= 0x80;
    mpy__obj result = natural_of(vm, run, is_negative ? 0xFF : 0);
    if (is_negative)
        result = mpy__int_binary(vm, MPY__OP_SUBTRACT, MPY__SMALL(-1), result);
    return values[0] == MPY__OBJ(&mpy__type_int) ? result : mpy__call(vm, values[0], 1, &result);
}
