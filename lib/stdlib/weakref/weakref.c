/* The weakref module, and weakref.ref. The weak containers are in its Python part. */
#include "stdlib/weakref/weakref.h"
#include "object/class/instance.h"

#include "object/buffer/bytes.h"
#include "object/class/type_hint.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "runtime/identity.h"
#include "stdlib/modules.h"

typedef struct reference {
    mpy__weak_ref weak;
    bool has_hash; /* The hash outlives the target, so that a dead key can be removed. */
    int64_t hash;
} reference;

/* Those for which CPython has no room. */
static bool is_plain_data(const mpy__type *type)
{
    if (type->layout == MPY__LAYOUT_INT || type->layout == MPY__LAYOUT_TUPLE ||
        type->layout == MPY__LAYOUT_BYTES)
        return true;
    static const mpy__type *const plain[] = {
        &mpy__type_object, &mpy__type_float, &mpy__type_str,       &mpy__type_list,
        &mpy__type_dict,   &mpy__type_range, &mpy__type_bytearray, &mpy__type_slice,
    };
    for (size_t i = 0; i < MPY__COUNT(plain); i++)
        if (type == plain[i])
            return true;
    return false;
}

void mpy__check_weak_target(mpy_vm *vm, mpy__obj target)
{
    bool is_allowed = mpy__is_pointer(target) && !mpy__is_empty_tuple(target);
    if (is_allowed && is_plain_data(mpy__pointer_type(target)))
        is_allowed = mpy__dialect_has_board_weak_references(vm->dialect) &&
                     mpy__gc_size(&vm->heap, mpy__pointer(target)) != 0;
    if (!is_allowed || mpy__lacks_weak_references(mpy__type_of(target)))
        mpy__raise(vm, &mpy__type_TypeError, "cannot create weak reference to '%s' object",
                   mpy__type_name_of(vm, target));
}

mpy__obj mpy__weak_new(mpy_vm *vm, const mpy__type *type, mpy__obj target, mpy__obj callback)
{
    mpy__check_weak_target(vm, target);
    if (callback == MPY__NONE && !(type->flags & MPY__TYPE_CLASS)) {
        for (mpy__weak_ref *ref = NULL; (ref = mpy__weak_next_to(vm, target, ref));)
            if (ref->type == type && !ref->callback)
                return MPY__OBJ(ref);
    }
    reference *self = mpy__object_new(vm, type, sizeof *self);
    self->weak.callback = callback == MPY__NONE ? MPY__NULL : callback;
    mpy__weak_attach(vm, &self->weak, target);
    return MPY__OBJ(self);
}

void mpy__weak_print(mpy_vm *vm, const mpy__weak_ref *ref, const char *kind, mpy__writer *out)
{
    mpy__obj target = mpy__weak_target(ref);
    mpy__write_format(out, "<%s at 0x%zx; ", kind, (size_t)mpy__identity(vm, MPY__OBJ(ref)));
    if (target)
        mpy__write_format(out, "to '%s' at 0x%zx>", mpy__type_name_of(vm, target),
                          (size_t)mpy__identity(vm, target));
    else
        mpy__write_string(out, "dead>");
}

/* ref(object, callback=None). Keywords are for the __init__ of a subclass. */
static mpy__obj reference_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, &(mpy__args){ .count = args->count }, 1, 2);
    return mpy__weak_new(vm, type, args->values[0], args->count > 1 ? args->values[1] : MPY__NONE);
}

static void reference_init(mpy_vm *vm, MPY__UNUSED mpy__obj self, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 2);
}

static mpy__obj reference_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 0);
    mpy__obj target = mpy__weak_target(mpy__pointer(self));
    return target ? target : MPY__NONE;
}

static void reference_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                            mpy__writer *out)
{
    if (mpy__dialect_has_board_weak_references(vm->dialect))
        mpy__write_string(out, "<ref>");
    else
        mpy__weak_print(vm, mpy__pointer(self), "weakref", out);
}

static int64_t reference_hash(mpy_vm *vm, mpy__obj object)
{
    reference *self = mpy__pointer(object);
    if (self->has_hash)
        return self->hash;
    mpy__obj target = mpy__weak_target(&self->weak);
    if (!target)
        mpy__raise(vm, &mpy__type_TypeError, "weak object has gone away");
    self->hash = mpy__hash(vm, target);
    self->has_hash = true;
    return self->hash;
}

/* Live references compare as their targets, and a dead one equals only itself. */
static mpy__obj reference_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) ||
        !mpy__is_instance(other, &mpy__type_weak_reference))
        return MPY__NOT_IMPLEMENTED;
    mpy__obj left = mpy__weak_target(mpy__pointer(self));
    mpy__obj right = mpy__weak_target(mpy__pointer(other));
    if (left && right)
        return mpy__binary(vm, op, left, right);
    return mpy__bool((self == other) == (op == MPY__OP_EQUAL));
}

static mpy__obj reference_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__weak_ref *self = mpy__pointer(object);
    if (name != MPY_QSTR___callback__)
        return MPY__NULL;
    return self->callback && mpy__weak_target(self) ? self->callback : MPY__NONE;
}

static const mpy__builtin reference_methods[] = { MPY__GENERIC_TYPE_METHOD, { 0 } };

const mpy__type mpy__type_weak_reference = {
    .type = &mpy__type_type,
    .methods = reference_methods,
    .name = MPY_QSTR_ReferenceType,
    .module = MPY_QSTR_weakref,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .make = reference_make,
    .init = reference_init,
    .print = reference_print,
    .hash = reference_hash,
    .call = reference_call,
    .compare = reference_compare,
    .get_attr = reference_get_attr,
};

static mpy__list *references_to(mpy_vm *vm, mpy__obj target)
{
    mpy__list *found = mpy__list_new(vm, 0, NULL);
    for (mpy__weak_ref *ref = NULL; (ref = mpy__weak_next_to(vm, target, ref));)
        if (!mpy__is_subtype(ref->type, &mpy__type_finalize))
            mpy__list_append(vm, found, MPY__OBJ(ref));
    return found;
}

static mpy__obj getweakrefs(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(references_to(vm, argv[0]));
}

static mpy__obj getweakrefcount(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__small((int64_t)references_to(vm, argv[0])->count);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_getweakrefcount, getweakrefcount, 1, 1),
    MPY__FUNCTION(MPY_QSTR_getweakrefs, getweakrefs, 1, 1),
    MPY__FUNCTION(MPY_QSTR_proxy, mpy__weakref_proxy, 1, 2),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_ref, .object = &mpy__type_weak_reference },
    { MPY_QSTR_finalize, .object = &mpy__type_finalize },
    { MPY_QSTR_ReferenceType, .object = &mpy__type_weak_reference },
    { MPY_QSTR_ProxyType, .object = &mpy__type_weak_proxy },
    { MPY_QSTR_CallableProxyType, .object = &mpy__type_weak_callable_proxy },
    { 0 },
};

const mpy__module_definition mpy__module_weakref = {
    .name = MPY_QSTR_weakref,
    .functions = functions,
    .members = members,
};
