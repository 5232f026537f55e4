/*
 * mappingproxy: a live, read-only view of a mapping, such as the __dict__ of a class.
 *
 * Caches point into the dict of a class, so no script may ever get hold of it. Wherever the mapping
 * would be passed to another object's method, a copy goes in its place.
 */
#include "object/class/class.h"
#include "object/class/type_hint.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"

typedef struct proxy {
    const mpy__type *type;
    mpy__obj mapping;
} proxy;

mpy__obj mpy__mapping_proxy_new(mpy_vm *vm, mpy__obj mapping)
{
    proxy *self = mpy__object_new(vm, &mpy__type_mapping_proxy, sizeof *self);
    self->mapping = mapping;
    return MPY__OBJ(self);
}

static mpy__obj mapping_of(mpy_vm *vm, mpy__obj self)
{
    mpy__check_stack(vm);
    return ((const proxy *)mpy__expect(vm, self, &mpy__type_mapping_proxy))->mapping;
}

static mpy__obj as_operand(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_exactly(value, &mpy__type_mapping_proxy))
        return value;
    mpy__obj mapping = mapping_of(vm, value);
    return mpy__is_exactly(mapping, &mpy__type_dict)
               ? MPY__OBJ(mpy__dict_copy(vm, mpy__pointer(mapping)))
               : mapping;
}

static mpy__obj proxy_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    static const mpy__signature signature = { .required = 1,
                                              .count = 1,
                                              .names = { MPY_QSTR_mapping } };
    mpy__obj mapping = MPY__NULL;
    mpy__bind_args(vm, args, &signature, &mapping);
    if (mpy__is_list(mapping) || mpy__is_tuple(mapping) ||
        !mpy__find_attr(vm, mapping, MPY_QSTR___getitem__))
        mpy__raise(vm, &mpy__type_TypeError, "mappingproxy() argument must be a mapping, not %s",
                   mpy__type_name_of(vm, mapping));
    return mpy__mapping_proxy_new(vm, mapping);
}

static void proxy_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out)
{
    mpy__write_string(out, style == MPY__PRINT_REPR ? "mappingproxy(" : "");
    mpy__print(vm, mapping_of(vm, self), style, out);
    mpy__write_string(out, style == MPY__PRINT_REPR ? ")" : "");
}

static int64_t proxy_hash(mpy_vm *vm, mpy__obj self)
{
    return mpy__hash(vm, mapping_of(vm, self));
}

static mpy__obj proxy_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return mpy__binary(vm, op, as_operand(vm, self), as_operand(vm, other));
}

static mpy__obj proxy_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op == MPY__OP_INPLACE_OR)
        mpy__raise(vm, &mpy__type_TypeError,
                   "'|=' is not supported by mappingproxy; use '|' instead");
    return op == MPY__OP_OR ? proxy_compare(vm, op, self, other) : MPY__NOT_IMPLEMENTED;
}

static mpy__obj proxy_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return op == MPY__OP_OR ? mpy__binary(vm, op, other, as_operand(vm, self))
                            : MPY__NOT_IMPLEMENTED;
}

static uint64_t proxy_length(mpy_vm *vm, mpy__obj self)
{
    return mpy__length(vm, mapping_of(vm, self));
}

static bool proxy_contains(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    return mpy__contains(vm, mapping_of(vm, self), key);
}

static mpy__obj proxy_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    return mpy__get_item(vm, mapping_of(vm, self), key);
}

static mpy__obj proxy_iter(mpy_vm *vm, mpy__obj self)
{
    return mpy__iter(vm, mapping_of(vm, self));
}

#define FORWARD(function, name)                                                         \
    static mpy__obj function(mpy_vm *vm, size_t argc, const mpy__obj *argv)             \
    {                                                                                   \
        return mpy__call_method(vm, mapping_of(vm, argv[0]), name, argc - 1, argv + 1); \
    }

FORWARD(proxy_get, MPY_QSTR_get)
FORWARD(proxy_keys, MPY_QSTR_keys)
FORWARD(proxy_values, MPY_QSTR_values)
FORWARD(proxy_items, MPY_QSTR_items)
FORWARD(proxy_copy, MPY_QSTR_copy)
FORWARD(proxy_reversed, MPY_QSTR___reversed__)

static const mpy__builtin methods[] = {
    MPY__METHOD(MPY_QSTR_get, proxy_get, 2, 3),
    MPY__METHOD(MPY_QSTR_keys, proxy_keys, 1, 1),
    MPY__METHOD(MPY_QSTR_values, proxy_values, 1, 1),
    MPY__METHOD(MPY_QSTR_items, proxy_items, 1, 1),
    MPY__METHOD(MPY_QSTR_copy, proxy_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___reversed__, proxy_reversed, 1, 1),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_mapping_proxy = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_mappingproxy,
    .operators = MPY__OPERATOR(MPY__OP_OR) | MPY__OPERATOR(MPY__OP_INPLACE_OR),
    .methods = methods,
    .make = proxy_make,
    .print = proxy_print,
    .hash = proxy_hash,
    .compare = proxy_compare,
    .binary = proxy_binary,
    .reflected = proxy_reflected,
    .length = proxy_length,
    .contains = proxy_contains,
    .get_item = proxy_get_item,
    .iter = proxy_iter,
};
