/* operator.attrgetter, itemgetter and methodcaller. Each keeps the arguments that it was made of.
 */
#include "stdlib/operator/getters.h"

#include "object/class/lookup.h"
#include "object/container/items.h"
#include "stdlib/saved_call.h"

typedef struct getter {
    const mpy__type *type;
    mpy__saved_call given;
    /* attrgetter: a list of names for each dotted name. methodcaller: the name of the method. */
    mpy__obj names;
} getter;

static mpy__obj getter_new(mpy_vm *vm, const mpy__type *type, const mpy__args *args, mpy__obj names)
{
    getter made = { type, mpy__save_call(vm, args, 0), names };
    getter *self = mpy__new(vm, sizeof *self);
    *self = made;
    return MPY__OBJ(self);
}

static void print_call(mpy_vm *vm, mpy__obj object, mpy__writer *out)
{
    mpy__saved_call_print(vm, ((const getter *)mpy__pointer(object))->given, "", out);
}

static void getter_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                         mpy__writer *out)
{
    mpy__write_format(out, "operator.%s(", mpy__type_name_of(vm, self));
    mpy__print_once(vm, self, out, "...", print_call);
    mpy__write_byte(out, ')');
}

/* One value for one of `keys`, and a tuple of them for several. */
MPY__INLINE mpy__obj fetch_all(mpy_vm *vm, const mpy__args *args, const mpy__tuple *keys,
                               mpy__obj (*fetch)(mpy_vm *vm, mpy__obj source, mpy__obj key))
{
    if (MPY__UNLIKELY(args->count != 1 || args->keyword_count != 0))
        mpy__check_args(vm, args, 1, 1);
    mpy__obj source = args->values[0];
    if (keys->count == 1)
        return fetch(vm, source, keys->items[0]);
    mpy__charge(vm, keys->count);
    mpy__tuple *values = mpy__tuple_allocate(vm, keys->count);
    for (size_t i = 0; i < keys->count; i++)
        values->items[i] = fetch(vm, source, keys->items[i]);
    return MPY__OBJ(values);
}

/* attrgetter */

static mpy__obj split_path(mpy_vm *vm, mpy__obj path)
{
    if (!mpy__is_str(path))
        mpy__raise(vm, &mpy__type_TypeError, "attribute name must be a string");
    mpy__text text = mpy__str_text(vm, path);
    mpy__list *names = mpy__list_new(vm, 0, NULL);
    for (const char *end = text.bytes + text.size, *start = text.bytes;; mpy__charge(vm, 1)) {
        const char *dot = memchr(start, '.', (size_t)(end - start));
        mpy__obj name = mpy__str_new(vm, (mpy__text){ start, (size_t)((dot ? dot : end) - start) });
        mpy__list_append(vm, names, mpy__name_of(vm, name));
        if (!dot)
            return MPY__OBJ(names);
        start = dot + 1;
    }
}

/* attrgetter(name, *names) */
static mpy__obj attrgetter_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, SIZE_MAX);
    mpy__tuple *paths = mpy__tuple_allocate(vm, args->count);
    for (size_t i = 0; i < args->count; i++)
        paths->items[i] = split_path(vm, args->values[i]);
    return getter_new(vm, type, args, MPY__OBJ(paths));
}

MPY__INLINE mpy__obj follow_path(mpy_vm *vm, mpy__obj source, mpy__obj path)
{
    const mpy__list *names = mpy__pointer(path);
    mpy__charge(vm, names->count);
    /* A name may have been interned since the getter was made. */
    for (size_t i = 0; i < names->count; i++)
        source = mpy__get_attr(vm, source, mpy__name_of(vm, names->items[i]));
    return source;
}

static mpy__obj attrgetter_call(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    const getter *self = mpy__pointer(object);
    return fetch_all(vm, args, mpy__pointer(self->names), follow_path);
}

/* itemgetter */

/* itemgetter(key, *keys) */
static mpy__obj itemgetter_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, SIZE_MAX);
    return getter_new(vm, type, args, MPY__NULL);
}

MPY__INLINE mpy__obj subscript(mpy_vm *vm, mpy__obj source, mpy__obj key)
{
    const mpy__tuple *tuple = mpy__pointer(source);
    if (mpy__is_small(key) && mpy__is_exactly(source, &mpy__type_tuple) &&
        (uint64_t)mpy__small_value(key) < tuple->count)
        return tuple->items[mpy__small_value(key)];
    return mpy__get_item(vm, source, key);
}

static mpy__obj itemgetter_call(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    const getter *self = mpy__pointer(object);
    return fetch_all(vm, args, self->given.positional, subscript);
}

/* methodcaller */

/* methodcaller(name, *args, **keywords) */
static mpy__obj methodcaller_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    if (args->count == 0)
        mpy__raise(vm, &mpy__type_TypeError,
                   "methodcaller needs at least one argument, the method name");
    if (!mpy__is_str(args->values[0]))
        mpy__raise(vm, &mpy__type_TypeError, "method name must be a string");
    return getter_new(vm, type, args, mpy__name_of(vm, args->values[0]));
}

static mpy__obj methodcaller_call(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    const getter *self = mpy__pointer(object);
    mpy__check_args(vm, args, 1, 1);
    mpy__method method = mpy__get_method(vm, args->values[0], mpy__name_of(vm, self->names));
    const mpy__tuple *given = self->given.positional;
    mpy__items positional = { given->items + 1, given->count - 1 };
    mpy__args rest = mpy__args_of(vm, positional, self->given.keywords);
    return mpy__method_call(vm, method, &rest);
}

/* A getter cannot change, so it is its own copy. */
static mpy__obj getter_copy(MPY__UNUSED mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return argv[0];
}

static const mpy__builtin getter_methods[] = {
    MPY__METHOD(MPY_QSTR___copy__, getter_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___deepcopy__, getter_copy, 2, 2),
    { 0 },
};

#define GETTER_TYPE(qstr, make_slot, call_slot)                                                  \
    {                                                                                            \
        .type = &mpy__type_type, .name = (qstr), .methods = getter_methods, .make = (make_slot), \
        .print = getter_print, .call = (call_slot)                                               \
    }

const mpy__type mpy__type_attrgetter =
    GETTER_TYPE(MPY_QSTR_attrgetter, attrgetter_make, attrgetter_call);
const mpy__type mpy__type_itemgetter =
    GETTER_TYPE(MPY_QSTR_itemgetter, itemgetter_make, itemgetter_call);
const mpy__type mpy__type_methodcaller =
    GETTER_TYPE(MPY_QSTR_methodcaller, methodcaller_make, methodcaller_call);
