/* weakref.proxy: a weak reference that passes every operation on to its target. */
#include "object/class/special.h"
#include "object/container/dict_type.h"
#include "stdlib/weakref/weakref.h"

static bool is_proxy(mpy__obj value)
{
    return mpy__is_exactly(value, &mpy__type_weak_proxy) ||
           mpy__is_exactly(value, &mpy__type_weak_callable_proxy);
}

/* The target of a proxy, or any other value itself. */
static mpy__obj unwrap(mpy_vm *vm, mpy__obj value)
{
    if (!is_proxy(value))
        return value;
    mpy__check_stack(vm);
    mpy__obj target = mpy__weak_target(mpy__pointer(value));
    if (!target)
        mpy__raise(vm, &mpy__type_ReferenceError, "weakly-referenced object no longer exists");
    return target;
}

mpy__obj mpy__weakref_proxy(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const mpy__type *type =
        mpy__is_callable(vm, argv[0]) ? &mpy__type_weak_callable_proxy : &mpy__type_weak_proxy;
    return mpy__weak_new(vm, type, argv[0], argc > 1 ? argv[1] : MPY__NONE);
}

static void proxy_print(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out)
{
    if (style == MPY__PRINT_STR)
        mpy__print(vm, unwrap(vm, self), style, out);
    else
        mpy__weak_print(vm, mpy__pointer(self), "weakproxy", out);
}

static bool proxy_is_true(mpy_vm *vm, mpy__obj self)
{
    return mpy__is_true(vm, unwrap(vm, self));
}

static mpy__obj proxy_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return mpy__call_with(vm, unwrap(vm, self), args);
}

static mpy__obj proxy_unary(mpy_vm *vm, mpy__unary_op op, mpy__obj self)
{
    return mpy__unary(vm, op, unwrap(vm, self));
}

static mpy__obj proxy_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return mpy__binary(vm, op, unwrap(vm, self), unwrap(vm, other));
}

static mpy__obj proxy_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    return mpy__binary(vm, op, unwrap(vm, other), unwrap(vm, self));
}

static uint64_t proxy_length(mpy_vm *vm, mpy__obj self)
{
    return mpy__length(vm, unwrap(vm, self));
}

static bool proxy_contains(mpy_vm *vm, mpy__obj self, mpy__obj item)
{
    return mpy__contains(vm, unwrap(vm, self), item);
}

static mpy__obj proxy_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    return mpy__get_item(vm, unwrap(vm, self), mpy__lasting_key(vm, key));
}

static void proxy_set_item(mpy_vm *vm, mpy__obj self, mpy__obj key, mpy__obj value)
{
    mpy__set_item(vm, unwrap(vm, self), mpy__lasting_key(vm, key), value);
}

static mpy__obj proxy_iter(mpy_vm *vm, mpy__obj self)
{
    return mpy__iter(vm, unwrap(vm, self));
}

static mpy__obj proxy_next(mpy_vm *vm, mpy__obj self)
{
    mpy__obj target = unwrap(vm, self);
    if (!mpy__is_iterator(vm, target))
        mpy__raise(vm, &mpy__type_TypeError, "Weakref proxy referenced a non-iterator '%s' object",
                   mpy__type_name_of(vm, target));
    return mpy__next(vm, target);
}

static mpy__obj proxy_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return mpy__get_attr(vm, unwrap(vm, self), name);
}

static bool proxy_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    mpy__set_attr(vm, unwrap(vm, self), name, value);
    return true;
}

/* Special methods that have no slot are looked for in the type, so each needs a row. */
#define FORWARDED(name, qstr)                                                               \
    static mpy__obj proxy_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                       \
        return forward(vm, argv[0], qstr);                                                  \
    }

static mpy__obj forward(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return mpy__call_method(vm, unwrap(vm, self), name, 0, NULL);
}

static mpy__obj proxy_index(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__index_of(vm, unwrap(vm, argv[0]));
}

FORWARDED(bytes, MPY_QSTR___bytes__)
FORWARDED(float, MPY_QSTR___float__)
FORWARDED(int, MPY_QSTR___int__)
FORWARDED(reversed, MPY_QSTR___reversed__)

static const mpy__builtin proxy_methods[] = {
    MPY__METHOD(MPY_QSTR___bytes__, proxy_bytes, 1, 1),
    MPY__METHOD(MPY_QSTR___float__, proxy_float, 1, 1),
    MPY__METHOD(MPY_QSTR___index__, proxy_index, 1, 1),
    MPY__METHOD(MPY_QSTR___int__, proxy_int, 1, 1),
    MPY__METHOD(MPY_QSTR___reversed__, proxy_reversed, 1, 1),
    { 0 },
};

#define PROXY_SLOTS                                                                     \
    .type = &mpy__type_type, .module = MPY_QSTR_weakref, .flags = MPY__TYPE_UNHASHABLE, \
    .operators = UINT64_MAX, .methods = proxy_methods, .print = proxy_print,            \
    .is_true = proxy_is_true, .unary = proxy_unary, .compare = proxy_binary,            \
    .binary = proxy_binary, .reflected = proxy_reflected, .length = proxy_length,       \
    .contains = proxy_contains, .get_item = proxy_get_item, .set_item = proxy_set_item, \
    .iter = proxy_iter, .next = proxy_next, .get_attr = proxy_get_attr, .set_attr = proxy_set_attr

const mpy__type mpy__type_weak_proxy = { PROXY_SLOTS, .name = MPY_QSTR_ProxyType };

const mpy__type mpy__type_weak_callable_proxy = {
    PROXY_SLOTS,
    .name = MPY_QSTR_CallableProxyType,
    .call = proxy_call,
};
