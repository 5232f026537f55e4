/* The most digits that an int may have as text, in a base that is no power of two. */
#include "object/number/number.h"

typedef struct digit_limit {
    bool is_chosen;
    size_t count; /* 0 for no limit. */
} digit_limit;

static digit_limit *limit_of(mpy_vm *vm)
{
    static const char key;
    digit_limit *limit = mpy__vm_state(vm, &key, sizeof *limit);
    if (!limit->is_chosen && mpy__dialect_limits_int_digits(vm->dialect))
        limit->count = MPY__DEFAULT_DIGIT_LIMIT;
    return limit;
}

void mpy__check_digit_count(mpy_vm *vm, size_t count, bool is_reading)
{
    size_t limit = count > MPY__DIGITS_ALWAYS_ALLOWED ? limit_of(vm)->count : 0;
    if (limit == 0 || count <= limit)
        return;
    mpy__writer message;
    mpy__writer_start(vm, &message);
    mpy__write_format(&message, "Exceeds the limit (%zu digits) for integer string conversion",
                      limit);
    if (is_reading)
        mpy__write_format(&message, ": value has %zu digits", count);
    mpy__write_string(&message, "; use sys.set_int_max_str_digits() to increase the limit");
    mpy__raise_value(vm, &mpy__type_ValueError, mpy__writer_str(&message));
}

mpy__obj mpy__get_digit_limit(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return mpy__small((int64_t)limit_of(vm)->count);
}

mpy__obj mpy__set_digit_limit(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 1, { MPY_QSTR_maxdigits } };
    mpy__obj value;
    mpy__bind_args(vm, args, &signature, &value);
    int64_t count = mpy__expect_clamped_int(vm, value);
    if (count != 0 && count < MPY__DIGITS_ALWAYS_ALLOWED)
        mpy__raise(vm, &mpy__type_ValueError, "maxdigits must be >= %d or 0",
                   MPY__DIGITS_ALWAYS_ALLOWED);
    *limit_of(vm) = (digit_limit){ true, mpy__saturated_size(count) };
    return MPY__NONE;
}
