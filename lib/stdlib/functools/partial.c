/* functools.partial, and the Placeholder that keeps a position in one open. */
#include "object/class/type_hint.h"
#include "stdlib/attributes.h"
#include "stdlib/functools/functools.h"
#include "vm/slow_paths.h"

#define PLACEHOLDER MPY__OBJ(&mpy__placeholder)

static mpy__obj placeholder_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type,
                                 const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 0);
    return PLACEHOLDER;
}

static void placeholder_print(MPY__UNUSED mpy_vm *vm, MPY__UNUSED mpy__obj self,
                              MPY__UNUSED mpy__print_style style, mpy__writer *out)
{
    mpy__write_string(out, "Placeholder");
}

/* A name in place of a recipe says that the object is its own copy. */
static mpy__obj placeholder_reduce(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc,
                                   MPY__UNUSED const mpy__obj *argv)
{
    return MPY_QSTR_Placeholder;
}

static const mpy__builtin placeholder_methods[] = {
    MPY__METHOD(MPY_QSTR___reduce__, placeholder_reduce, 1, 1),
    { 0 },
};

static const mpy__type placeholder_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR__PlaceholderType,
    .methods = placeholder_methods,
    .make = placeholder_make,
    .print = placeholder_print,
};

const mpy__object mpy__placeholder = { &placeholder_type };

typedef struct partial {
    const mpy__type *type;
    mpy__obj function;
    mpy__saved_call saved;
    size_t open_count; /* Placeholders among the positional arguments. */
    mpy__dict *attributes;
} partial;

/* Arguments */

static size_t count_open(mpy_vm *vm, const mpy__tuple *positional)
{
    if (positional->count && positional->items[positional->count - 1] == PLACEHOLDER)
        mpy__raise(vm, &mpy__type_TypeError, "trailing Placeholders are not allowed");
    size_t count = 0;
    for (size_t i = 0; i < positional->count; i++)
        count += positional->items[i] == PLACEHOLDER;
    return count;
}

MPY__INLINE size_t joined_count(const partial *self, size_t given)
{
    return self->saved.positional->count + given - MPY__MIN(given, self->open_count);
}

/* The saved arguments, with those `given` first in the open places and then after the end. */
MPY__INLINE void join(const partial *self, mpy__items given, mpy__obj *joined)
{
    const mpy__tuple *saved = self->saved.positional;
    size_t used = 0;
    for (size_t i = 0; i < saved->count; i++) {
        bool is_open = saved->items[i] == PLACEHOLDER && used < given.count;
        *joined++ = is_open ? given.values[used++] : saved->items[i];
    }
    while (used < given.count)
        *joined++ = given.values[used++];
}

/* Making */

static mpy__obj partial_new(mpy_vm *vm, const mpy__type *type, mpy__obj function,
                            mpy__saved_call saved)
{
    size_t open_count = count_open(vm, saved.positional);
    partial *self = mpy__object_new(vm, type, sizeof *self);
    *self = (partial){ type, function, saved, open_count, NULL };
    return MPY__OBJ(self);
}

mpy__obj mpy__partial_new(mpy_vm *vm, mpy__obj function, mpy__saved_call saved)
{
    return partial_new(vm, &mpy__type_partial, function, saved);
}

/* Can a partial of `function` take over its parts, and so call one level less deep? */
static bool can_absorb(mpy_vm *vm, mpy__obj function)
{
    const mpy__type *type = mpy__type_of(function);
    if (type == &mpy__type_partial)
        return !((const partial *)mpy__pointer(function))->attributes;
    return mpy__is_subtype(type, &mpy__type_partial) &&
           !mpy__is_true(vm, mpy__get_attr(vm, function, MPY_QSTR___dict__));
}

static mpy__saved_call absorb(mpy_vm *vm, const partial *inner, mpy__saved_call outer)
{
    mpy__tuple *positional = mpy__tuple_allocate(vm, joined_count(inner, outer.positional->count));
    mpy__charge_items(vm, positional->count);
    join(inner, mpy__items_of(MPY__OBJ(outer.positional)), positional->items);
    mpy__dict *keywords = mpy__dict_copy(vm, inner->saved.keywords);
    mpy__dict_merge(vm, keywords, outer.keywords);
    return (mpy__saved_call){ positional, keywords };
}

/* partial(function, *args, **keywords) */
static mpy__obj partial_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    if (args->count == 0)
        mpy__raise(vm, &mpy__type_TypeError, "type 'partial' takes at least one argument");
    mpy__obj function = args->values[0];
    if (!mpy__is_callable(vm, function))
        mpy__raise(vm, &mpy__type_TypeError, "the first argument must be callable");
    for (size_t i = 0; i < args->keyword_count; i++)
        if (args->values[args->count + i] == PLACEHOLDER)
            mpy__raise(vm, &mpy__type_TypeError,
                       "Placeholder cannot be passed as a keyword argument");
    mpy__saved_call saved = mpy__save_call(vm, args, 1);
    if (!can_absorb(vm, function))
        return partial_new(vm, type, function, saved);
    count_open(vm, saved.positional);
    const partial *inner = mpy__pointer(function);
    return partial_new(vm, type, inner->function, absorb(vm, inner, saved));
}

/* Calling */

enum { FEW_ARGUMENTS = 8 };

static MPY__NOINLINE mpy__args with_keywords(mpy_vm *vm, const partial *self, mpy__items positional,
                                             const mpy__args *args)
{
    mpy__dict *keywords = self->saved.keywords;
    if (args->keyword_count != 0) {
        keywords = mpy__dict_copy(vm, keywords);
        mpy__dict_add_keywords(vm, keywords, args);
    }
    return mpy__args_of(vm, positional, keywords);
}

/* The arguments for the function. They may lie in `few`. */
MPY__INLINE mpy__args complete(mpy_vm *vm, const partial *self, const mpy__args *args,
                               mpy__obj few[FEW_ARGUMENTS])
{
    if (MPY__UNLIKELY(args->count < self->open_count))
        mpy__raise(vm, &mpy__type_TypeError,
                   "missing positional arguments in 'partial' call; expected at least %zu, got %zu",
                   self->open_count, args->count);
    size_t count = joined_count(self, args->count);
    mpy__charge(vm, 1 + count / FEW_ARGUMENTS);
    mpy__obj *values = count <= FEW_ARGUMENTS ? few : mpy__new(vm, count * sizeof *values);
    join(self, (mpy__items){ args->values, args->count }, values);
    if (args->keyword_count != 0 || self->saved.keywords->count != 0)
        return with_keywords(vm, self, (mpy__items){ values, count }, args);
    return (mpy__args){ .count = count, .values = values };
}

static mpy__obj partial_call(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    const partial *self = mpy__pointer(object);
    mpy__obj few[FEW_ARGUMENTS];
    mpy__args all = complete(vm, self, args, few);
    return mpy__call_with(vm, self->function, &all);
}

static mpy__obj partial_begin_call(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    const partial *self = mpy__pointer(object);
    mpy__obj few[FEW_ARGUMENTS];
    mpy__args all = complete(vm, self, args, few);
    mpy__check_stack(vm);
    return mpy__begin_call(vm, (mpy__method){ self->function, MPY__NULL }, &all);
}

/* The rest of the type */

static void print_call(mpy_vm *vm, mpy__obj object, mpy__writer *out)
{
    partial self = *(const partial *)mpy__pointer(object);
    mpy__obj module = self.type == &mpy__type_partial
                          ? MPY_QSTR_functools
                          : mpy__get_attr(vm, MPY__OBJ(self.type), MPY_QSTR___module__);
    mpy__print(vm, module, MPY__PRINT_STR, out);
    mpy__write_byte(out, '.');
    mpy__print(vm, mpy__get_attr(vm, MPY__OBJ(self.type), MPY_QSTR___qualname__), MPY__PRINT_STR,
               out);
    mpy__write_byte(out, '(');
    mpy__print(vm, self.function, MPY__PRINT_REPR, out);
    mpy__saved_call_print(vm, self.saved, ", ", out);
    mpy__write_byte(out, ')');
}

static void partial_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                          mpy__writer *out)
{
    mpy__print_once(vm, self, out, "...", print_call);
}

static mpy__obj part_named(const partial *self, mpy__obj name)
{
    return name == MPY_QSTR_func       ? self->function
           : name == MPY_QSTR_args     ? MPY__OBJ(self->saved.positional)
           : name == MPY_QSTR_keywords ? MPY__OBJ(self->saved.keywords)
                                       : MPY__NULL;
}

static mpy__obj partial_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    partial *self = mpy__pointer(object);
    mpy__obj part = part_named(self, name);
    return part ? part : mpy__attributes_get(vm, object, &self->attributes, name);
}

static bool partial_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    partial *self = mpy__pointer(object);
    if (part_named(self, name))
        mpy__raise(vm, &mpy__type_AttributeError, "readonly attribute");
    return mpy__attributes_set(vm, object, &self->attributes, name, value);
}

/* (type, (function,), state), where the state is (function, args, keywords, __dict__). */
static mpy__obj partial_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const partial *self = mpy__expect(vm, argv[0], &mpy__type_partial);
    mpy__obj attributes = mpy__get_attr(vm, argv[0], MPY_QSTR___dict__);
    mpy__obj state[] = { self->function, MPY__OBJ(self->saved.positional),
                         MPY__OBJ(self->saved.keywords),
                         mpy__is_true(vm, attributes) ? attributes : MPY__NONE };
    mpy__obj parts[] = { MPY__OBJ(self->type), mpy__tuple_new(vm, 1, state),
                         mpy__tuple_new(vm, MPY__COUNT(state), state) };
    return mpy__tuple_new(vm, MPY__COUNT(parts), parts);
}

static bool is_valid_state(mpy_vm *vm, mpy__obj state)
{
    const mpy__tuple *parts = mpy__pointer(state);
    return mpy__is_tuple(state) && parts->count == 4 && mpy__is_callable(vm, parts->items[0]) &&
           mpy__is_tuple(parts->items[1]) &&
           (parts->items[2] == MPY__NONE || mpy__is_dict(parts->items[2])) &&
           (parts->items[3] == MPY__NONE || mpy__is_dict(parts->items[3]));
}

static mpy__dict *plain_dict(mpy_vm *vm, mpy__obj dict)
{
    if (dict == MPY__NONE)
        return mpy__dict_new(vm, 0);
    return mpy__is_exactly(dict, &mpy__type_dict) ? mpy__pointer(dict)
                                                  : mpy__dict_copy(vm, mpy__pointer(dict));
}

static mpy__obj partial_setstate(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    partial *self = mpy__expect(vm, argv[0], &mpy__type_partial);
    if (!is_valid_state(vm, argv[1]))
        mpy__raise(vm, &mpy__type_TypeError, "invalid partial state");
    const mpy__obj *state = mpy__items_of(argv[1]).values;
    mpy__saved_call saved = { mpy__tuple_from(vm, state[1]), plain_dict(vm, state[2]) };
    mpy__charge_items(vm, saved.positional->count);
    self->open_count = count_open(vm, saved.positional);
    MPY__STORE(vm, self->function, state[0]);
    MPY__STORE(vm, self->saved, saved);
    mpy__set_attr(vm, argv[0], MPY_QSTR___dict__, MPY__OBJ(plain_dict(vm, state[3])));
    return MPY__NONE;
}

static const mpy__builtin partial_methods[] = {
    MPY__METHOD(MPY_QSTR___get__, mpy__bind_as_method, 2, 3),
    MPY__METHOD(MPY_QSTR___reduce__, partial_reduce, 1, 1),
    MPY__METHOD(MPY_QSTR___setstate__, partial_setstate, 2, 2),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_partial = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_partial,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_BINDS,
    .methods = partial_methods,
    .make = partial_make,
    .print = partial_print,
    .call = partial_call,
    .begin_call = partial_begin_call,
    .get_attr = partial_get_attr,
    .set_attr = partial_set_attr,
};
