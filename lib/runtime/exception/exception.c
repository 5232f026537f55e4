/* Making exceptions, matching them, and linking each to those that led to it. */
#include "object/class/lookup.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/exception/os_error.h"

/* A board keeps a buffer for exceptions, so they can be raised while the heap is locked. */
static MPY__NOINLINE mpy__obj allocate_in_locked_heap(mpy_vm *vm, const mpy__type *type,
                                                      size_t argc, const mpy__obj *argv)
{
    mpy__tuple *args = mpy__new_internal(vm, mpy__tuple_size(argc));
    *args = (mpy__tuple){ &mpy__type_tuple, argc };
    for (size_t i = 0; i < argc; i++)
        args->items[i] = argv[i];
    mpy__exception *self = mpy__new_internal(vm, sizeof *self);
    *self = (mpy__exception){ .type = type, .args = args };
    return MPY__OBJ(self);
}

static mpy__obj allocate(mpy_vm *vm, const mpy__type *type, size_t argc, const mpy__obj *argv)
{
    if (MPY__UNLIKELY(vm->heap.locks != 0))
        return allocate_in_locked_heap(vm, type, argc, argv);
    const mpy__tuple *args = mpy__pointer(mpy__tuple_new(vm, argc, argv));
    mpy__exception *self = mpy__object_new(vm, type, sizeof *self);
    self->args = args;
    return MPY__OBJ(self);
}

typedef struct decoding {
    mpy__text bytes;
    mpy__obj str;
} decoding;

static void decode(mpy_vm *vm, void *context)
{
    decoding *job = context;
    job->str = mpy__str_decode_lossy(vm, job->bytes);
}

mpy__obj mpy__exception_with_message(mpy_vm *vm, const mpy__type *type, mpy__text message)
{
    decoding job = { message, MPY__NULL };
    mpy__ignore_heap_lock(vm, decode, &job);
    return mpy__exception_new(vm, type, 1, &job.str);
}

mpy__obj mpy__exception_new(mpy_vm *vm, const mpy__type *type, size_t argc, const mpy__obj *argv)
{
    if (type->flags & MPY__TYPE_REFINED && mpy__dialect_hides_refined_exceptions(vm->dialect))
        type = mpy__exception_hidden_type(type);
    return allocate(vm, type, argc, argv);
}

mpy__obj mpy__exception_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    size_t least = mpy__dialect_has_bare_os_errors(vm->dialect) ? 1 : 2;
    if (type == &mpy__type_OSError && args->count >= least)
        return mpy__exception_new(vm, mpy__os_error_type(args->values[0]), args->count,
                                  args->values);
    return allocate(vm, type, args->count, args->values);
}

/* ImportError, AttributeError and NameError take some of their attributes as keywords. */
static void take_keywords(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    bool is_about_import = mpy__is_instance(self, &mpy__type_ImportError);
    bool is_about_attribute = mpy__is_instance(self, &mpy__type_AttributeError);
    if (!is_about_import && !is_about_attribute && !mpy__is_instance(self, &mpy__type_NameError))
        mpy__raise(vm, &mpy__type_TypeError, "%s() takes no keyword arguments",
                   mpy__type_name_of(vm, self));
    for (size_t i = 0; i < args->keyword_count; i++) {
        mpy__obj name = args->keywords[i];
        if (name != MPY_QSTR_name && !(is_about_import && name == MPY_QSTR_path) &&
            !(is_about_attribute && name == MPY_QSTR_obj))
            mpy__raise(vm, &mpy__type_TypeError, "%s() got an unexpected keyword argument",
                       mpy__type_name_of(vm, self));
        mpy__set_own_attribute(vm, self, name, args->values[args->count + i]);
    }
}

/* A subclass of OSError with only a __new__ has chosen its arguments there. */
static bool is_made_by_own_new(mpy_vm *vm, mpy__obj self)
{
    const mpy__type *type = mpy__pointer_type(self);
    return mpy__class_facts(vm, type)->has_new && mpy__is_instance(self, &mpy__type_OSError) &&
           !mpy__type_find_place(vm, type, MPY_QSTR___init__);
}

void mpy__exception_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__exception *exception = mpy__pointer(self);
    exception->is_incomplete = false;
    if (exception->type->flags & MPY__TYPE_CLASS && is_made_by_own_new(vm, self))
        return;
    if (args->keyword_count != 0)
        take_keywords(vm, self, args);
    bool is_same = exception->args->count == args->count;
    for (size_t i = 0; is_same && i < args->count; i++)
        is_same = exception->args->items[i] == args->values[i];
    if (!is_same)
        MPY__STORE(vm, exception->args,
                   mpy__pointer(mpy__tuple_new(vm, args->count, args->values)));
    if (args->count > 2 && mpy__is_instance(self, &mpy__type_OSError))
        mpy__os_error_init(vm, self);
}

mpy__obj mpy__exception_value(mpy__obj exception)
{
    const mpy__tuple *args = mpy__exception_of(exception)->args;
    return args->count != 0 ? args->items[0] : MPY__NONE;
}

mpy__obj mpy__exception_from(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_exception_class(value)) {
        const mpy__type *type = mpy__pointer(value);
        value = mpy__call(vm, value, 0, NULL);
        if (!mpy__is_exception(value) && mpy__dialect_prints_exceptions_as_cpython(vm->dialect))
            mpy__raise(vm, &mpy__type_TypeError,
                       "calling %s should have returned an instance of BaseException, not %s",
                       mpy__type_name(vm, type), mpy__type_name_of(vm, value));
    }
    if (!mpy__is_exception(value) || mpy__exception_of(value)->is_incomplete)
        mpy__raise(vm, &mpy__type_TypeError, "exceptions must derive from BaseException");
    return value;
}

static bool matches_class(mpy_vm *vm, mpy__obj exception, mpy__obj wanted)
{
    if (!mpy__is_exception_class(wanted))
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

void mpy__exception_set_cause(mpy_vm *vm, mpy__obj exception, mpy__obj cause)
{
    mpy__exception *self = mpy__pointer(exception);
    MPY__STORE(vm, self->cause, cause);
    self->hides_context = true;
}

/* Takes `exception` out of the contexts behind `first`, which a script may have made a ring of. */
static void cut_from_contexts(mpy_vm *vm, mpy__exception *first, mpy__obj exception)
{
    const mpy__exception *slower = first;
    bool moves_slower = false;
    for (mpy__exception *link = first; link->context; moves_slower = !moves_slower) {
        if (link->context == exception) {
            link->context = MPY__NULL;
            return;
        }
        mpy__charge_later(vm, 1);
        link = mpy__pointer(link->context);
        if (link == slower)
            return;
        slower = moves_slower ? mpy__pointer(slower->context) : slower;
    }
}

void mpy__exception_set_context(mpy_vm *vm, mpy__obj exception, mpy__obj handled)
{
    mpy__exception *self = mpy__pointer(exception);
    bool may_be_a_context = self->was_raised;
    self->was_raised = true;
    if (handled == MPY__NULL || handled == exception)
        return;
    if (may_be_a_context)
        cut_from_contexts(vm, mpy__pointer(handled), exception);
    MPY__STORE(vm, self->context, handled);
}
