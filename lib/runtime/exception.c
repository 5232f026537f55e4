/* The exception classes. They share one layout, so a class may derive from several. */
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/errno_names.h"

mpy__obj mpy__exception_new(mpy_vm *vm, const mpy__type *type, size_t argc, const mpy__obj *argv)
{
    uint32_t locks = MPY__UNLIKELY(vm->heap.locks) ? mpy__suspend_heap_lock(vm) : 0;
    mpy__exception *self = mpy__object_new(vm, type, sizeof *self);
    self->args = &mpy__empty_tuple;
    self->args = mpy__pointer(mpy__tuple_new(vm, argc, argv));
    if (MPY__UNLIKELY(locks))
        mpy__resume_heap_lock(vm, locks);
    return MPY__OBJ(self);
}

mpy__obj mpy__exception_value(mpy__obj exception)
{
    const mpy__tuple *args = ((const mpy__exception *)mpy__pointer(exception))->args;
    return args->count != 0 ? args->items[0] : MPY__NONE;
}

static bool is_exception_class(mpy__obj value)
{
    return mpy__is_type(value) &&
           ((const mpy__type *)mpy__pointer(value))->layout == MPY__LAYOUT_EXCEPTION;
}

mpy__obj mpy__exception_from(mpy_vm *vm, mpy__obj value)
{
    if (is_exception_class(value))
        value = mpy__call(vm, value, 0, NULL);
    if (!mpy__is_exception(value) ||
        ((const mpy__exception *)mpy__pointer(value))->traceback == &mpy__incomplete)
        mpy__raise(vm, &mpy__type_TypeError, "exceptions must derive from BaseException");
    return value;
}

static bool matches_class(mpy_vm *vm, mpy__obj exception, mpy__obj wanted)
{
    if (!is_exception_class(wanted))
        mpy__raise(vm, &mpy__type_TypeError,
                   "catching classes that do not inherit from BaseException is not allowed");
    const mpy__type *type =
        mpy__is_type(exception) ? mpy__pointer(exception) : mpy__type_of(exception);
    return mpy__is_subtype(type, mpy__pointer(wanted));
}

bool mpy__exception_matches(mpy_vm *vm, mpy__obj exception, mpy__obj classes)
{
    if (!mpy__is_tuple(classes))
        return matches_class(vm, exception, classes);
    const mpy__tuple *tuple = mpy__pointer(classes);
    mpy__charge(vm, tuple->count);
    bool matches = false;
    for (size_t i = 0; i < tuple->count; i++)
        matches |= matches_class(vm, exception, tuple->items[i]);
    return matches;
}

static mpy__obj exception_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    return mpy__exception_new(vm, type, args->count, args->values);
}

static void exception_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, SIZE_MAX);
    mpy__exception *exception = mpy__pointer(self);
    mpy__exception_complete(self);
    bool is_same = exception->args->count == args->count;
    for (size_t i = 0; is_same && i < args->count; i++)
        is_same = exception->args->items[i] == args->values[i];
    if (!is_same)
        exception->args = mpy__pointer(mpy__tuple_new(vm, args->count, args->values));
}

/* `[Errno 2] ENOENT`, if that is what its arguments amount to. */
static bool print_os_error(mpy_vm *vm, const mpy__tuple *args, mpy__writer *out)
{
    if (args->count == 0 || args->count > 2 || !mpy__is_small(args->items[0]))
        return false;
    const char *name = mpy__errno_name(mpy__small_value(args->items[0]));
    if (!name)
        return false;
    mpy__write_format(out, "[Errno %d] %s", (int)mpy__small_value(args->items[0]), name);
    if (args->count == 2) {
        mpy__write_string(out, ": ");
        mpy__print(vm, args->items[1], MPY__PRINT_STR, out);
    }
    return true;
}

static void exception_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out)
{
    const mpy__tuple *args = ((const mpy__exception *)mpy__pointer(self))->args;
    if (style == MPY__PRINT_REPR) {
        mpy__print(vm, mpy__type_of(self)->name, MPY__PRINT_STR, out);
        mpy__print(vm, MPY__OBJ(args), MPY__PRINT_REPR, out);
    } else if (mpy__is_instance(self, &mpy__type_OSError) && print_os_error(vm, args, out)) {
        return;
    } else if (args->count != 0) {
        mpy__print(vm, args->count == 1 ? args->items[0] : MPY__OBJ(args), MPY__PRINT_STR, out);
    }
}

static mpy__obj exception_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__type *owner;
    switch (name) {
    case MPY_QSTR_args:
        return MPY__OBJ(((const mpy__exception *)mpy__pointer(self))->args);
    case MPY_QSTR___cause__:
    case MPY_QSTR___context__:
    case MPY_QSTR___traceback__:
        return MPY__NONE;
    case MPY_QSTR_value:
        return mpy__exception_value(self);
    case MPY_QSTR_errno:
        owner = &mpy__type_OSError;
        break;
    case MPY_QSTR_code:
        owner = &mpy__type_SystemExit;
        break;
    default:
        return MPY__NULL;
    }
    return mpy__is_instance(self, owner) ? mpy__exception_value(self) : MPY__NULL;
}

static bool exception_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    mpy__exception *exception = mpy__pointer(self);
    if (name == MPY_QSTR___traceback__ && value == MPY__NONE)
        exception->traceback = NULL;
    else if (name == MPY_QSTR_args && value != MPY__NULL)
        exception->args = mpy__tuple_from(vm, value);
    else
        return false;
    return true;
}

#define EXCEPTION_TYPE(NAME, base_type)                                                           \
    {                                                                                             \
        .type = &mpy__type_type, .name = (NAME), .base = (base_type),                             \
        .layout = MPY__LAYOUT_EXCEPTION, .flags = MPY__TYPE_SUBCLASSABLE, .make = exception_make, \
        .init = exception_init, .print = exception_print, .get_attr = exception_get_attr,         \
        .set_attr = exception_set_attr,                                                           \
    }

const mpy__type mpy__type_BaseException = EXCEPTION_TYPE(MPY_QSTR_BaseException, NULL);

/*
 * The static pool is made from the tokens in the sources, and sees none that a macro pastes:
 * MPY_QSTR_ViperTypeError, MPY_QSTR_StopAsyncIteration and MPY_QSTR_UnicodeError. The other names
 * are among the format's fixed strings.
 */
#define DEFINE_EXCEPTION(name, base) \
    const mpy__type mpy__type_##name = EXCEPTION_TYPE(MPY_QSTR_##name, &mpy__type_##base);
MPY__EXCEPTION_TYPES(DEFINE_EXCEPTION)

const mpy__type *mpy__exception_type_named(mpy_vm *vm, mpy__text name)
{
#define LIST_EXCEPTION(name, base) &mpy__type_##name,
    static const mpy__type *const types[] = { &mpy__type_BaseException,
                                              MPY__EXCEPTION_TYPES(LIST_EXCEPTION) };
    for (size_t i = 0; i < MPY__COUNT(types); i++)
        if (mpy__text_equal(mpy__str_text(vm, types[i]->name), name))
            return types[i];
    return NULL;
}
