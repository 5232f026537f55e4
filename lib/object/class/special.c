/* Slot wrappers. A VM makes each when it first looks it up, so that built-in types stay const. */
#include "object/class/special.h"

#include "object/class/lookup.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/text/str.h"

const uint32_t mpy__unary_names[] = {
    [MPY__OP_POSITIVE] = MPY_QSTR___pos__,
    [MPY__OP_NEGATIVE] = MPY_QSTR___neg__,
    [MPY__OP_INVERT] = MPY_QSTR___invert__,
    [MPY__OP_ABS] = MPY_QSTR___abs__,
};

const uint32_t mpy__binary_names[] = {
    [MPY__OP_LESS] = MPY_QSTR___lt__,
    [MPY__OP_GREATER] = MPY_QSTR___gt__,
    [MPY__OP_EQUAL] = MPY_QSTR___eq__,
    [MPY__OP_LESS_EQUAL] = MPY_QSTR___le__,
    [MPY__OP_GREATER_EQUAL] = MPY_QSTR___ge__,
    [MPY__OP_NOT_EQUAL] = MPY_QSTR___ne__,
    [MPY__OP_INPLACE_OR] = MPY_QSTR___ior__,
    [MPY__OP_INPLACE_XOR] = MPY_QSTR___ixor__,
    [MPY__OP_INPLACE_AND] = MPY_QSTR___iand__,
    [MPY__OP_INPLACE_SHIFT_LEFT] = MPY_QSTR___ilshift__,
    [MPY__OP_INPLACE_SHIFT_RIGHT] = MPY_QSTR___irshift__,
    [MPY__OP_INPLACE_ADD] = MPY_QSTR___iadd__,
    [MPY__OP_INPLACE_SUBTRACT] = MPY_QSTR___isub__,
    [MPY__OP_INPLACE_MULTIPLY] = MPY_QSTR___imul__,
    [MPY__OP_INPLACE_MATRIX_MULTIPLY] = MPY_QSTR___imatmul__,
    [MPY__OP_INPLACE_FLOOR_DIVIDE] = MPY_QSTR___ifloordiv__,
    [MPY__OP_INPLACE_TRUE_DIVIDE] = MPY_QSTR___itruediv__,
    [MPY__OP_INPLACE_MODULO] = MPY_QSTR___imod__,
    [MPY__OP_INPLACE_POWER] = MPY_QSTR___ipow__,
    [MPY__OP_OR] = MPY_QSTR___or__,
    [MPY__OP_XOR] = MPY_QSTR___xor__,
    [MPY__OP_AND] = MPY_QSTR___and__,
    [MPY__OP_SHIFT_LEFT] = MPY_QSTR___lshift__,
    [MPY__OP_SHIFT_RIGHT] = MPY_QSTR___rshift__,
    [MPY__OP_ADD] = MPY_QSTR___add__,
    [MPY__OP_SUBTRACT] = MPY_QSTR___sub__,
    [MPY__OP_MULTIPLY] = MPY_QSTR___mul__,
    [MPY__OP_MATRIX_MULTIPLY] = MPY_QSTR___matmul__,
    [MPY__OP_FLOOR_DIVIDE] = MPY_QSTR___floordiv__,
    [MPY__OP_TRUE_DIVIDE] = MPY_QSTR___truediv__,
    [MPY__OP_MODULO] = MPY_QSTR___mod__,
    [MPY__OP_POWER] = MPY_QSTR___pow__,
    [MPY__OP_DIVMOD] = MPY_QSTR___divmod__,
};

const uint32_t mpy__reflected_names[] = {
    [MPY__OP_OR] = MPY_QSTR___ror__,
    [MPY__OP_XOR] = MPY_QSTR___rxor__,
    [MPY__OP_AND] = MPY_QSTR___rand__,
    [MPY__OP_SHIFT_LEFT] = MPY_QSTR___rlshift__,
    [MPY__OP_SHIFT_RIGHT] = MPY_QSTR___rrshift__,
    [MPY__OP_ADD] = MPY_QSTR___radd__,
    [MPY__OP_SUBTRACT] = MPY_QSTR___rsub__,
    [MPY__OP_MULTIPLY] = MPY_QSTR___rmul__,
    [MPY__OP_MATRIX_MULTIPLY] = MPY_QSTR___rmatmul__,
    [MPY__OP_FLOOR_DIVIDE] = MPY_QSTR___rfloordiv__,
    [MPY__OP_TRUE_DIVIDE] = MPY_QSTR___rtruediv__,
    [MPY__OP_MODULO] = MPY_QSTR___rmod__,
    [MPY__OP_POWER] = MPY_QSTR___rpow__,
    [MPY__OP_DIVMOD] = MPY_QSTR___rdivmod__,
};

typedef enum slot {
    SLOT_NEW,
    SLOT_INIT,
    SLOT_CALL, /* These take any arguments. */
    SLOT_REPR,
    SLOT_STR,
    SLOT_HASH,
    SLOT_BOOL,
    SLOT_LEN,
    SLOT_ITER,
    SLOT_NEXT,
    SLOT_UNARY, /* None. */
    SLOT_CONTAINS,
    SLOT_GET_ITEM,
    SLOT_DELETE_ITEM,
    SLOT_COMPARE,
    SLOT_BINARY,
    SLOT_REFLECTED, /* One. */
    SLOT_SET_ITEM,
} slot;

static const uint32_t slot_names[] = {
    [SLOT_NEW] = MPY_QSTR___new__,
    [SLOT_INIT] = MPY_QSTR___init__,
    [SLOT_CALL] = MPY_QSTR___call__,
    [SLOT_REPR] = MPY_QSTR___repr__,
    [SLOT_STR] = MPY_QSTR___str__,
    [SLOT_HASH] = MPY_QSTR___hash__,
    [SLOT_BOOL] = MPY_QSTR___bool__,
    [SLOT_LEN] = MPY_QSTR___len__,
    [SLOT_ITER] = MPY_QSTR___iter__,
    [SLOT_NEXT] = MPY_QSTR___next__,
    [SLOT_CONTAINS] = MPY_QSTR___contains__,
    [SLOT_GET_ITEM] = MPY_QSTR___getitem__,
    [SLOT_DELETE_ITEM] = MPY_QSTR___delitem__,
    [SLOT_SET_ITEM] = MPY_QSTR___setitem__,
};

enum {
    UNARY_START = MPY__COUNT(slot_names),
    BINARY_START = UNARY_START + MPY__COUNT(mpy__unary_names),
    REFLECTED_START = BINARY_START + MPY__COUNT(mpy__binary_names),
    SPECIAL_COUNT = REFLECTED_START + MPY__COUNT(mpy__reflected_names),
};

/* All the tables as one. Its gaps have no name. */
static mpy__slot_wrapper special_at(const mpy__type *owner, size_t index)
{
    const mpy__type *type = &mpy__type_slot_wrapper;
    if (index < UNARY_START)
        return (mpy__slot_wrapper){ type, owner, slot_names[index], (uint8_t)index, 0, NULL };
    if (index < BINARY_START) {
        uint8_t op = (uint8_t)(index - UNARY_START);
        return (mpy__slot_wrapper){ type, owner, mpy__unary_names[op], SLOT_UNARY, op, NULL };
    }
    if (index < REFLECTED_START) {
        uint8_t op = (uint8_t)(index - BINARY_START);
        uint8_t kind = mpy__op_is_comparison(op) ? SLOT_COMPARE : SLOT_BINARY;
        return (mpy__slot_wrapper){ type, owner, mpy__binary_names[op], kind, op, NULL };
    }
    uint8_t op = (uint8_t)(index - REFLECTED_START);
    return (mpy__slot_wrapper){ type, owner, mpy__reflected_names[op], SLOT_REFLECTED, op, NULL };
}

static bool is_offered(const mpy__slot_wrapper *special)
{
    const mpy__type *type = special->owner;
    switch ((slot)special->slot) {
    case SLOT_NEW:
        return type->make;
    case SLOT_INIT:
        return type->init;
    case SLOT_CALL:
        return type->call;
    case SLOT_REPR:
        return type->print;
    case SLOT_STR: /* The others leave it to object, which heeds a subclass's __repr__. */
        return type == &mpy__type_object || type->layout == MPY__LAYOUT_STR ||
               type->layout == MPY__LAYOUT_EXCEPTION;
    case SLOT_HASH:
        return type->hash;
    case SLOT_BOOL:
        return type->is_true;
    case SLOT_LEN:
        return type->length;
    case SLOT_ITER:
        return type->iter || type->next;
    case SLOT_NEXT:
        return type->next;
    case SLOT_UNARY:
        return type->unary && (special->op != MPY__OP_INVERT ||
                               (type->name != MPY_QSTR_float && type->name != MPY_QSTR_complex));
    case SLOT_CONTAINS:
        return type->contains;
    case SLOT_GET_ITEM:
        return type->get_item;
    case SLOT_DELETE_ITEM:
    case SLOT_SET_ITEM:
        return type->set_item;
    case SLOT_COMPARE:
        return type->compare;
    case SLOT_BINARY:
        return type->binary && type->operators & MPY__OPERATOR(special->op);
    case SLOT_REFLECTED:
        return type->reflected && type->operators & MPY__OPERATOR(special->op);
    }
    return false;
}

/* Programs ask whether `cls.__init__ is object.__init__`, so there is only ever one of each. */
static mpy__obj wrapper_like(mpy_vm *vm, mpy__slot_wrapper special)
{
    enum { BUCKETS = 16 };
    mpy__slot_wrapper **buckets = mpy__vm_state(vm, slot_names, BUCKETS * sizeof(void *));
    mpy__slot_wrapper **bucket = &buckets[mpy__qstr_of(special.name) % BUCKETS];
    for (const mpy__slot_wrapper *made = *bucket; made; made = made->next)
        if (made->owner == special.owner && made->name == special.name)
            return MPY__OBJ(made);
    mpy__slot_wrapper *wrapper = mpy__new_internal(vm, sizeof *wrapper);
    *wrapper = special;
    wrapper->next = *bucket;
    MPY__STORE(vm, *bucket, wrapper);
    return MPY__OBJ(wrapper);
}

static size_t place_in(const uint32_t *names, size_t count, mpy__obj name)
{
    size_t index = 0;
    while (index < count && names[index] != name)
        index++;
    return index;
}

/* Where `name` is in all the tables as one, or SPECIAL_COUNT. */
static size_t index_of(mpy__obj name)
{
    size_t index = place_in(slot_names, MPY__COUNT(slot_names), name);
    if (index == UNARY_START)
        index += place_in(mpy__unary_names, MPY__COUNT(mpy__unary_names), name);
    if (index == BINARY_START)
        index += place_in(mpy__binary_names, MPY__COUNT(mpy__binary_names), name);
    if (index == REFLECTED_START)
        index += place_in(mpy__reflected_names, MPY__COUNT(mpy__reflected_names), name);
    return index;
}

mpy__obj mpy__special_method(mpy_vm *vm, const mpy__type *type, mpy__obj name)
{
    mpy__text text = mpy__str_text(vm, name);
    if (text.size < 2 || text.bytes[0] != '_' || text.bytes[1] != '_')
        return MPY__NULL;
    if (name == MPY_QSTR___hash__ && type->flags & MPY__TYPE_UNHASHABLE)
        return MPY__NONE;
    size_t index = index_of(name);
    if (index == SPECIAL_COUNT)
        return MPY__NULL;
    mpy__slot_wrapper special = special_at(type, index);
    return is_offered(&special) ? wrapper_like(vm, special) : MPY__NULL;
}

void mpy__special_method_names(mpy_vm *vm, const mpy__type *type, mpy__obj list)
{
    for (size_t i = 0; i < SPECIAL_COUNT; i++) {
        mpy__slot_wrapper special = special_at(type, i);
        if (special.name != MPY__NULL && is_offered(&special))
            mpy__list_append(vm, mpy__pointer(list), special.name);
    }
}

/* object.__new__() lets arguments pass only if they are meant for an __init__. */
static void check_spare_arguments(mpy_vm *vm, const mpy__type *type)
{
    if (mpy__class_facts(vm, type)->has_new)
        mpy__raise(vm, &mpy__type_TypeError,
                   "object.__new__() takes exactly one argument (the type to instantiate)");
    if (!mpy__type_find_place(vm, type, MPY_QSTR___init__))
        mpy__raise(vm, &mpy__type_TypeError, "%s() takes no arguments", mpy__type_name(vm, type));
}

static mpy__obj call_new(mpy_vm *vm, const mpy__type *owner, mpy__obj wanted, const mpy__args *args)
{
    const mpy__type *type = mpy__expect(vm, wanted, &mpy__type_type);
    const mpy__type *built_in = type->flags & MPY__TYPE_CLASS ? type->base : type;
    if (!mpy__is_subtype(type, owner) || built_in->make != owner->make)
        mpy__raise(vm, &mpy__type_TypeError, "%s.__new__(%s) isn't safe", mpy__type_name(vm, owner),
                   mpy__type_name(vm, type));
    bool has_arguments = args->count + args->keyword_count != 0;
    if (owner == &mpy__type_object && has_arguments && type->flags & MPY__TYPE_CLASS &&
        !mpy__dialect_ignores_spare_arguments(vm->dialect))
        check_spare_arguments(vm, type);
    return owner->make(vm, type, args);
}

/* A sequence's __add__ and __mul__ raise where those of a number return NotImplemented. */
static mpy__obj call_binary(mpy_vm *vm, const mpy__slot_wrapper *special, mpy__obj self,
                            mpy__obj other)
{
    mpy__obj result = special->owner->binary(vm, special->op, self, other);
    mpy__binary_op op = mpy__op_plain(special->op);
    if (result == MPY__NOT_IMPLEMENTED && special->owner->length &&
        (op == MPY__OP_ADD || op == MPY__OP_MULTIPLY))
        mpy__raise(vm, &mpy__type_TypeError, "can't %s %s and %s",
                   op == MPY__OP_ADD ? "concatenate" : "multiply", mpy__type_name_of(vm, self),
                   mpy__type_name_of(vm, other));
    return result;
}

static mpy__obj call_slot(mpy_vm *vm, const mpy__slot_wrapper *special, mpy__obj self,
                          const mpy__args *args)
{
    const mpy__type *type = special->owner;
    const mpy__obj *values = args->values;
    switch ((slot)special->slot) {
    case SLOT_NEW:
        return call_new(vm, type, self, args);
    case SLOT_INIT:
        type->init(vm, self, args);
        break;
    case SLOT_CALL:
        return type->call(vm, self, args);
    case SLOT_REPR:
    case SLOT_STR: {
        mpy__writer out;
        mpy__writer_start(vm, &out);
        type->print(vm, self, special->slot == SLOT_STR ? MPY__PRINT_STR : MPY__PRINT_REPR, &out);
        return mpy__writer_str(&out);
    }
    case SLOT_HASH:
        return mpy__int_new(vm, mpy__valid_hash(type->hash(vm, self)));
    case SLOT_BOOL:
        return mpy__bool(type->is_true(vm, self));
    case SLOT_LEN:
        return mpy__int_from_unsigned(vm, type->length(vm, self));
    case SLOT_ITER:
        return type->iter ? type->iter(vm, self) : self;
    case SLOT_NEXT:
        vm->roots.stop_iteration = MPY__NULL;
        return mpy__item_or_raise(vm, type->next(vm, self));
    case SLOT_UNARY:
        return type->unary(vm, special->op, self);
    case SLOT_CONTAINS:
        return mpy__bool(type->contains(vm, self, values[0]));
    case SLOT_GET_ITEM:
        return type->get_item(vm, self, values[0]);
    case SLOT_DELETE_ITEM:
    case SLOT_SET_ITEM:
        type->set_item(vm, self, values[0], args->count == 2 ? values[1] : MPY__NULL);
        break;
    case SLOT_COMPARE:
        return type->compare(vm, special->op, self, values[0]);
    case SLOT_BINARY:
        return call_binary(vm, special, self, values[0]);
    case SLOT_REFLECTED:
        return type->reflected(vm, special->op, self, values[0]);
    }
    return MPY__NONE;
}

static mpy__obj wrapper_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    const mpy__slot_wrapper *special = mpy__pointer(self);
    if (special->slot > SLOT_CALL) {
        size_t count = 1 + (special->slot > SLOT_UNARY) + (special->slot == SLOT_SET_ITEM);
        mpy__check_args(vm, args, count, count);
    } else if (args->count == 0) {
        mpy__check_args(vm, args, 1, SIZE_MAX);
    }
    if (special->slot != SLOT_NEW)
        mpy__expect(vm, args->values[0], special->owner);
    mpy__args rest = { args->count - 1, args->values + 1, args->keyword_count, args->keywords };
    return call_slot(vm, special, args->values[0], &rest);
}

static mpy__obj wrapper_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__slot_wrapper *special = mpy__pointer(self);
    if (name == MPY_QSTR___objclass__)
        return MPY__OBJ(special->owner);
    return name == MPY_QSTR___name__ || name == MPY_QSTR___qualname__ ? special->name : MPY__NULL;
}

static mpy__obj wrapper_get(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_slot_wrapper);
    return mpy__method_object(vm, mpy__bind(vm, argv[0], argv[1] == MPY__NONE ? 0 : argv[1], NULL));
}

static const mpy__builtin wrapper_methods[] = {
    MPY__METHOD(MPY_QSTR___get__, wrapper_get, 2, 3),
    { 0 },
};

const mpy__type mpy__type_slot_wrapper = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_function,
    .flags = MPY__TYPE_BINDS,
    .call = wrapper_call,
    .cpython_name = MPY_QSTR_wrapper_descriptor,
    .methods = wrapper_methods,
    .get_attr = wrapper_get_attr,
};
