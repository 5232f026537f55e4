/* The iterators of itertools that need not end: count, cycle and repeat. */
#include "object/class/lookup.h"
#include "stdlib/itertools/itertools.h"
#include "vm/fast_paths.h"

/* count */

typedef struct counter {
    const mpy__type *type;
    mpy__obj next;
    mpy__obj step;
} counter;

static mpy__obj expect_number(mpy_vm *vm, mpy__obj value)
{
    static const uint32_t conversions[] = { MPY_QSTR___index__, MPY_QSTR___float__,
                                            MPY_QSTR___int__, MPY_QSTR___complex__ };
    const mpy__type *type = mpy__type_of(value);
    if (mpy__is_int(value))
        return mpy__is_bool(value) ? mpy__small(value == MPY__TRUE) : value;
    /* Of the built-in types, only numbers have unary operators. */
    bool is_number = !(type->flags & MPY__TYPE_CLASS) && type->unary;
    for (size_t i = 0; !is_number && i < MPY__COUNT(conversions); i++)
        is_number = mpy__type_find(vm, type, conversions[i]);
    if (!is_number)
        mpy__raise(vm, &mpy__type_TypeError, "a number is required");
    return value;
}

/* count(start=0, step=1) */
static mpy__obj count_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 0, 2, { MPY_QSTR_start, MPY_QSTR_step } };
    mpy__obj values[] = { MPY__SMALL(0), MPY__SMALL(1) };
    mpy__bind_args(vm, args, &signature, values);
    counter made = { type, expect_number(vm, values[0]), expect_number(vm, values[1]) };
    counter *self = mpy__object_new(vm, type, sizeof *self);
    *self = made;
    return MPY__OBJ(self);
}

static mpy__obj count_next(mpy_vm *vm, mpy__obj object)
{
    counter *self = mpy__pointer(object);
    mpy__obj item = self->next;
    if (!mpy__fast_add(item, self->step, &self->next))
        MPY__STORE(vm, self->next, mpy__binary(vm, MPY__OP_ADD, item, self->step));
    return item;
}

static void count_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    const counter *self = mpy__pointer(object);
    mpy__write_format(out, "%s(", mpy__type_name(vm, self->type));
    mpy__print(vm, self->next, MPY__PRINT_REPR, out);
    if (self->step != MPY__SMALL(1)) {
        mpy__write_string(out, ", ");
        mpy__print(vm, self->step, MPY__PRINT_REPR, out);
    }
    mpy__write_byte(out, ')');
}

const mpy__type mpy__type_count =
    MPY__ITERATOR_TYPE(MPY_QSTR_count, count_make, count_next, .print = count_print);

/* cycle */

typedef struct cycler {
    const mpy__type *type;
    mpy__cursor source;
    mpy__list *seen;
    size_t position; /* In `seen`, once the source has ended. */
} cycler;

/* cycle(iterable) */
static mpy__obj cycle_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_make_args(vm, type, args, 1, 1);
    cycler made = { type, mpy__cursor_start(vm, args->values[0]), mpy__list_new(vm, 0, NULL), 0 };
    cycler *self = mpy__object_new(vm, type, sizeof *self);
    *self = made;
    return MPY__OBJ(self);
}

static mpy__obj cycle_next(mpy_vm *vm, mpy__obj object)
{
    cycler *self = mpy__pointer(object);
    if (self->source.kind != MPY__CURSOR_FINISHED) {
        mpy__obj item = mpy__cursor_step(vm, &self->source);
        if (item) {
            mpy__list_append(vm, self->seen, item);
            return item;
        }
        self->source = MPY__FINISHED_CURSOR;
    }
    if (self->position == self->seen->count)
        self->position = 0;
    return self->seen->count ? self->seen->items[self->position++] : MPY__NULL;
}

const mpy__type mpy__type_cycle = MPY__ITERATOR_TYPE(MPY_QSTR_cycle, cycle_make, cycle_next, );

/* repeat */

enum { FOREVER = -1 };

typedef struct repeater {
    const mpy__type *type;
    mpy__obj item;
    int64_t remaining; /* Or FOREVER. */
} repeater;

/* repeat(object[, times]) */
static mpy__obj repeat_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { MPY_QSTR_object, MPY_QSTR_times } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    int64_t times = values[1] ? mpy__expect_int(vm, values[1]) : 0;
    repeater *self = mpy__object_new(vm, type, sizeof *self);
    *self = (repeater){ type, values[0], values[1] ? MPY__MAX(times, 0) : FOREVER };
    return MPY__OBJ(self);
}

static mpy__obj repeat_next(MPY__UNUSED mpy_vm *vm, mpy__obj object)
{
    repeater *self = mpy__pointer(object);
    if (self->remaining == 0)
        return MPY__NULL;
    self->remaining -= self->remaining != FOREVER;
    return self->item;
}

static void repeat_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                         mpy__writer *out)
{
    const repeater *self = mpy__pointer(object);
    mpy__write_format(out, "%s(", mpy__type_name(vm, self->type));
    mpy__print(vm, self->item, MPY__PRINT_REPR, out);
    if (self->remaining != FOREVER)
        mpy__write_format(out, ", %lld", (long long)self->remaining);
    mpy__write_byte(out, ')');
}

static mpy__obj repeat_length_hint(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const repeater *self = mpy__expect(vm, argv[0], &mpy__type_repeat);
    if (self->remaining == FOREVER)
        mpy__raise(vm, &mpy__type_TypeError, "len() of unsized object");
    return mpy__int_new(vm, self->remaining);
}

static const mpy__builtin repeat_methods[] = {
    MPY__METHOD(MPY_QSTR___length_hint__, repeat_length_hint, 1, 1),
    { 0 },
};

const mpy__type mpy__type_repeat = MPY__ITERATOR_TYPE(
    MPY_QSTR_repeat, repeat_make, repeat_next, .print = repeat_print, .methods = repeat_methods);
