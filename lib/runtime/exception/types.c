/* The definitions of the built-in exception classes, and the methods that they all inherit. */
#include "object/class/instance.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"

/* __setstate__(attributes or None) */
static mpy__obj exception_set_state(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_BaseException);
    if (argv[1] == MPY__NONE)
        return MPY__NONE;
    /* A copy, as setting an attribute may change the original. */
    const mpy__dict *state = mpy__dict_copy(vm, mpy__expect(vm, argv[1], &mpy__type_dict));
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(state, &position));)
        mpy__set_attr(vm, argv[0], mpy__name_of(vm, entry->key), entry->value);
    return MPY__NONE;
}

static mpy__obj exception_add_note(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_BaseException);
    if (!mpy__is_str(argv[1]))
        mpy__raise(vm, &mpy__type_TypeError, "note must be a str, not '%s'",
                   mpy__type_name_of(vm, argv[1]));
    mpy__obj notes = mpy__find_attr(vm, argv[0], MPY_QSTR___notes__);
    if (notes == MPY__NULL) {
        notes = MPY__OBJ(mpy__list_new(vm, 0, NULL));
        mpy__set_attr(vm, argv[0], MPY_QSTR___notes__, notes);
    }
    if (!mpy__is_list(notes))
        mpy__raise(vm, &mpy__type_TypeError, "Cannot add note: __notes__ is not a list");
    mpy__list_append(vm, mpy__pointer(notes), argv[1]);
    return MPY__NONE;
}

static mpy__obj exception_with_traceback(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_BaseException);
    mpy__exception_set_attr(vm, argv[0], MPY_QSTR___traceback__, argv[1]);
    return argv[0];
}

/* What copy.copy() rebuilds an exception from. */
static mpy__obj exception_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__exception *self = mpy__expect(vm, argv[0], &mpy__type_BaseException);
    mpy__obj parts[] = { MPY__OBJ(mpy__shown_type(argv[0])), MPY__OBJ(self->args),
                         MPY__OBJ(self->attributes) };
    return mpy__tuple_new(vm, self->attributes ? 3 : 2, parts);
}

static const mpy__builtin methods[] = {
    MPY__METHOD(MPY_QSTR___setstate__, exception_set_state, 2, 2),
    MPY__METHOD(MPY_QSTR_add_note, exception_add_note, 2, 2),
    MPY__METHOD(MPY_QSTR_with_traceback, exception_with_traceback, 2, 2),
    MPY__METHOD(MPY_QSTR___reduce__, exception_reduce, 1, 1),
    { 0 },
};

const mpy__type mpy__type_BaseException = {
    MPY__EXCEPTION_SLOTS(MPY_QSTR_BaseException, NULL),
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = methods,
};

#define DEFINE_PLAIN(name, base)                                                                   \
    const mpy__type mpy__type_##name = { MPY__EXCEPTION_SLOTS(MPY_QSTR_##name, &mpy__type_##base), \
                                         .flags = MPY__TYPE_SUBCLASSABLE };
MPY__PLAIN_EXCEPTIONS(DEFINE_PLAIN)

#define DEFINE_REFINED(name, base, ancestor)                                                       \
    const mpy__type mpy__type_##name = { MPY__EXCEPTION_SLOTS(MPY_QSTR_##name, &mpy__type_##base), \
                                         .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_REFINED };
MPY__REFINED_EXCEPTIONS(DEFINE_REFINED)

const mpy__type *mpy__exception_hidden_type(const mpy__type *type)
{
#define DEFINE_HIDDEN(name, base, ancestor)                         \
    { MPY__EXCEPTION_SLOTS(MPY_QSTR_##ancestor, &mpy__type_##name), \
      .shown_as = &mpy__type_##ancestor },
    static const mpy__type hidden[] = { MPY__REFINED_EXCEPTIONS(DEFINE_HIDDEN) };
    MPY__ASSERT(type->flags & MPY__TYPE_REFINED);
    const mpy__type *found = hidden;
    while (found->base != type)
        found++;
    return found;
}

const mpy__type *mpy__exception_type_named(mpy_vm *vm, mpy__text name)
{
#define LIST_EXCEPTION(name, ...) &mpy__type_##name,
    static const mpy__type *const types[] = { &mpy__type_BaseException,
                                              MPY__EXCEPTION_TYPES(LIST_EXCEPTION) };
    for (size_t i = 0; i < MPY__COUNT(types); i++)
        if (mpy__text_equal(mpy__str_text(vm, types[i]->name), name))
            return types[i];
    return NULL;
}
