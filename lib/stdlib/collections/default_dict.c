/* collections.defaultdict: a dict that makes the value of a missing key. */
#include "object/container/dict_type.h"
#include "object/container/reduce.h"
#include "stdlib/collections/collections.h"

typedef struct default_dict {
    mpy__dict dict;
    mpy__obj factory; /* Or None. */
} default_dict;

static mpy__obj default_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    default_dict *self = mpy__object_new(vm, type, sizeof *self);
    self->factory = MPY__NONE;
    return MPY__OBJ(self);
}

/* defaultdict(default_factory=None, /, ...), where the rest is as for dict. */
static void default_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    default_dict *self = mpy__pointer(object);
    mpy__obj factory = args->count ? args->values[0] : MPY__NONE;
    if (factory != MPY__NONE && !mpy__is_callable(vm, factory))
        mpy__raise(vm, &mpy__type_TypeError, "first argument must be callable or None");
    MPY__STORE(vm, self->factory, factory);
    mpy__args rest = *args;
    if (rest.count != 0) {
        rest.count--;
        rest.values++;
    }
    mpy__type_dict.init(vm, object, &rest);
}

static mpy__obj add_missing(mpy_vm *vm, default_dict *self, mpy__obj key)
{
    if (self->factory == MPY__NONE)
        mpy__raise_value(vm, &mpy__type_KeyError, key);
    mpy__obj value = mpy__call(vm, self->factory, 0, NULL);
    if (self->dict.type == &mpy__type_default_dict)
        mpy__dict_set(vm, &self->dict, key, value);
    else
        mpy__set_item(vm, MPY__OBJ(self), key, value);
    return value;
}

static mpy__obj default_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    if (MPY__UNLIKELY(mpy__pointer_type(self) != &mpy__type_default_dict))
        return mpy__dict_get_item(vm, self, key);
    key = mpy__lasting_key(vm, key);
    mpy__obj value = mpy__dict_get(vm, mpy__pointer(self), key);
    return value ? value : add_missing(vm, mpy__pointer(self), key);
}

/* A new one of the same class and factory as `model`. */
static mpy__obj new_like(mpy_vm *vm, const default_dict *model, mpy__obj contents)
{
    return mpy__call(vm, MPY__OBJ(model->dict.type), 2, (mpy__obj[]){ model->factory, contents });
}

static mpy__obj unite(mpy_vm *vm, mpy__obj model, mpy__obj left, mpy__obj right)
{
    if (!mpy__is_dict(left) || !mpy__is_dict(right))
        return MPY__NOT_IMPLEMENTED;
    mpy__obj result = new_like(vm, mpy__pointer(model), left);
    mpy__dict_update(vm, mpy__expect(vm, result, &mpy__type_dict), right);
    return result;
}

static mpy__obj default_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_OR ? unite(vm, self, self, other)
                            : mpy__type_dict.binary(vm, op, self, other);
}

static mpy__obj default_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_OR ? unite(vm, self, other, self) : MPY__NOT_IMPLEMENTED;
}

static void print_value(mpy_vm *vm, mpy__obj value, mpy__writer *out)
{
    mpy__print(vm, value, MPY__PRINT_REPR, out);
}

static void default_print(mpy_vm *vm, mpy__obj object, mpy__print_style style, mpy__writer *out)
{
    const default_dict *self = mpy__pointer(object);
    mpy__write_format(out, "%s(", mpy__type_name_of(vm, object));
    /* The factory may be a method of this very dict. */
    mpy__print_once(vm, self->factory, out, "...", print_value);
    mpy__write_string(out, ", ");
    mpy__type_dict.print(vm, object, style, out);
    mpy__write_byte(out, ')');
}

static mpy__obj default_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const default_dict *self = mpy__pointer(object);
    return name == MPY_QSTR_default_factory ? self->factory : MPY__NULL;
}

static bool default_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    default_dict *self = mpy__pointer(object);
    if (name == MPY_QSTR_default_factory)
        MPY__STORE(vm, self->factory, value ? value : MPY__NONE);
    return name == MPY_QSTR_default_factory;
}

static mpy__obj default_missing(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return add_missing(vm, mpy__expect(vm, argv[0], &mpy__type_default_dict), argv[1]);
}

static mpy__obj default_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return new_like(vm, mpy__expect(vm, argv[0], &mpy__type_default_dict), argv[0]);
}

static mpy__obj default_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const default_dict *self = mpy__expect(vm, argv[0], &mpy__type_default_dict);
    mpy__obj pairs = mpy__call_method(vm, argv[0], MPY_QSTR_items, 0, NULL);
    return mpy__reduce(vm, argv[0],
                       (mpy__recipe){ self->factory != MPY__NONE, &self->factory, .pairs = pairs });
}

static const mpy__builtin default_methods[] = {
    MPY__METHOD(MPY_QSTR_copy, default_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___copy__, default_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___missing__, default_missing, 2, 2),
    MPY__METHOD(MPY_QSTR___reduce__, default_reduce, 1, 1),
    { 0 },
};

const mpy__type mpy__type_default_dict = {
    MPY__DICT_SLOTS,
    .name = MPY_QSTR_defaultdict,
    .module = MPY_QSTR_collections,
    .base = &mpy__type_dict,
    .methods = default_methods,
    .make = default_make,
    .init = default_init,
    .print = default_print,
    .compare = mpy__dict_compare,
    .binary = default_binary,
    .reflected = default_reflected,
    .get_item = default_get_item,
    .set_item = mpy__dict_set_item,
    .get_attr = default_get_attr,
    .set_attr = default_set_attr,
};
