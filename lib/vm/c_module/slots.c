/* The special methods that stand for the slots of a class that C defines. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/text/str.h"
#include "vm/c_module/runtime.h"

typedef struct special special;

/* Its arguments have been counted. The first is `self`, which has also been converted. */
typedef mpy__obj special_fn(mpy__c_runtime *runtime, const special *method, mpy__c_value self,
                            const mpy__args *args);

struct special {
    const mpy__type *type;
    const mpy__type *owner;
    const mpy__c_class *class;
    special_fn *function;
    uintptr_t code;
    uint8_t op;
    uint8_t argument_count; /* 0 for any number from 1. */
};

static mpy__args without_first(const mpy__args *args)
{
    return (mpy__args){ args->count - 1, args->values + 1, args->keyword_count, args->keywords };
}

/* What each slot does */

static mpy__obj print(mpy__c_runtime *runtime, const special *method, mpy__c_value self,
                      const mpy__args *args)
{
    mpy__writer out;
    mpy__writer_start(runtime->vm, &out);
    mpy__c_printer printer = mpy__c_printer_for(runtime, &out);
    if (method->code)
        mpy__c_invoke(runtime, method->code, (uintptr_t)&printer, self, method->op, 0);
    else
        mpy__write_format(&out, "<%s>", mpy__type_name_of(runtime->vm, args->values[0]));
    return mpy__str_decode_lossy(runtime->vm, mpy__writer_text(&out));
}

static mpy__obj call(mpy__c_runtime *runtime, const special *method, mpy__c_value self,
                     const mpy__args *args)
{
    mpy__args rest = without_first(args);
    return mpy__c_expect(runtime, mpy__c_invoke_with(runtime, method->code, self, &rest));
}

/* Only calling the slot shows whether it knows an operator, so the defaults are applied here. */
static mpy__obj unary(mpy__c_runtime *runtime, const special *method, mpy__c_value self,
                      const mpy__args *args)
{
    mpy_vm *vm = runtime->vm;
    mpy__c_value result = mpy__c_invoke(runtime, method->code, method->op, self, 0, 0);
    if (method->op == MPY__C_BOOL) {
        result = result ? result : mpy__c_invoke(runtime, method->code, MPY__C_LENGTH, self, 0, 0);
        return mpy__bool(!result || mpy__is_true(vm, mpy__from_c(runtime, result)));
    }
    if (result)
        return mpy__from_c(runtime, result);
    if (method->op == MPY__C_HASH)
        return mpy__small((int64_t)(self / MPY__BLOCK_SIZE));
    if (method->op == MPY__C_LENGTH)
        mpy__raise_no_length(vm, args->values[0]);
    if (method->op < MPY__C_INT)
        mpy__raise_unable(vm, args->values[0], "does not support the operator");
    return MPY__NOT_IMPLEMENTED; /* The VM tries conversions, and has others to fall back on. */
}

/* Unless its flags say otherwise, a slot counts on being asked only about its own class. */
static mpy__obj compare_unasked(const special *method, mpy__c_value self, mpy__c_value other)
{
    uint16_t flags = method->class->flags;
    if (method->op != MPY__OP_EQUAL && method->op != MPY__OP_NOT_EQUAL)
        return MPY__NULL;
    if (self == other && !(flags & MPY__C_MAY_DIFFER_FROM_ITSELF))
        return mpy__bool(method->op == MPY__OP_EQUAL);
    bool is_alike = mpy__is_pointer(other) && mpy__c_class_of(other) == mpy__c_class_of(self);
    return is_alike || flags & MPY__C_COMPARES_WITH_OTHERS ? MPY__NULL : MPY__NOT_IMPLEMENTED;
}

static mpy__obj binary(mpy__c_runtime *runtime, const special *method, mpy__c_value self,
                       const mpy__args *args)
{
    mpy__obj operand = args->values[1];
    mpy__c_value other = mpy__is_instance(operand, method->owner)
                             ? mpy__c_self(runtime, operand, method->owner)
                             : mpy__to_c(runtime, operand);
    mpy__obj result = compare_unasked(method, self, other);
    if (!result)
        result =
            mpy__from_c(runtime, mpy__c_invoke(runtime, method->code, method->op, self, other, 0));
    if (!result && method->op == MPY__C_CONTAINS)
        return mpy__bool(mpy__contains_by_iterating(runtime->vm, args->values[0], operand));
    return result ? result : MPY__NOT_IMPLEMENTED;
}

/* `op` is what to pass in place of a value, if there is none. */
static mpy__obj subscript(mpy__c_runtime *runtime, const special *method, mpy__c_value self,
                          const mpy__args *args)
{
    mpy__c_value key = mpy__to_c(runtime, args->values[1]);
    mpy__c_value value = args->count == 3 ? mpy__to_c(runtime, args->values[2]) : method->op;
    mpy__c_value result = mpy__c_invoke(runtime, method->code, self, key, value, 0);
    if (!result && value == MPY__C_SENTINEL)
        mpy__raise_unable(runtime->vm, args->values[0], "is not subscriptable");
    if (!result)
        mpy__raise_no_set_item(runtime->vm, args->values[0], value ? args->values[2] : MPY__NULL);
    return value == MPY__C_SENTINEL ? mpy__from_c(runtime, result) : MPY__NONE;
}

static mpy__obj iterate(mpy__c_runtime *runtime, const special *method, mpy__c_value self,
                        const mpy__args *args)
{
    if (!method->code)
        return args->values[0];
    void *room = mpy__c_allocate(runtime, MPY__NATIVE_ITERATOR_SLOTS * sizeof(mpy__c_value));
    mpy__c_value iterator = mpy__c_invoke(runtime, method->code, self, (uintptr_t)room, 0, 0);
    if (!iterator)
        mpy__raise_unable(runtime->vm, args->values[0], "is not iterable");
    return mpy__from_c(runtime, iterator);
}

static mpy__obj next(mpy__c_runtime *runtime, const special *method, mpy__c_value self,
                     MPY__UNUSED const mpy__args *args)
{
    mpy__obj item = method->code
                        ? mpy__from_c(runtime, mpy__c_invoke(runtime, method->code, self, 0, 0, 0))
                        : mpy__c_next_line(runtime, self);
    if (!item)
        mpy__raise_value(runtime->vm, &mpy__type_StopIteration, MPY__NULL);
    return item;
}

/* The method as an object */

static mpy__obj run_special(mpy__c_runtime *runtime, const void *subject, const mpy__args *args)
{
    const special *method = subject;
    return method->function(runtime, method, mpy__c_self(runtime, args->values[0], method->owner),
                            args);
}

static mpy__obj special_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    const special *method = mpy__pointer(self);
    if (method->argument_count != 0)
        mpy__check_args(vm, args, method->argument_count, method->argument_count);
    else if (args->count == 0)
        mpy__check_args(vm, args, 1, SIZE_MAX);
    return mpy__c_enter(vm, run_special, method, args);
}

static const mpy__type special_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_function,
    .flags = MPY__TYPE_BINDS | MPY__TYPE_MAY_DECLINE,
    .call = special_call,
};

/* Adding them. Each of these functions takes a pattern that has the class and the slot's code. */

static void add(mpy_vm *vm, const special *pattern, mpy__obj name, special_fn *function,
                unsigned op, unsigned argument_count)
{
    special *method = mpy__new(vm, sizeof *method);
    *method = *pattern;
    method->function = function;
    method->op = (uint8_t)op;
    method->argument_count = (uint8_t)argument_count;
    mpy__class_set(vm, (mpy__class *)pattern->owner, name, MPY__OBJ(method));
}

static void add_unary(mpy_vm *vm, const special *pattern)
{
    static const uint32_t names[] = {
        [MPY__OP_POSITIVE] = MPY_QSTR___pos__,  [MPY__OP_NEGATIVE] = MPY_QSTR___neg__,
        [MPY__OP_INVERT] = MPY_QSTR___invert__, [MPY__C_BOOL] = MPY_QSTR___bool__,
        [MPY__C_LENGTH] = MPY_QSTR___len__,     [MPY__C_HASH] = MPY_QSTR___hash__,
        [MPY__C_ABS] = MPY_QSTR___abs__,        [MPY__C_INT] = MPY_QSTR___int__,
        [MPY__C_FLOAT] = MPY_QSTR___float__,    [MPY__C_COMPLEX] = MPY_QSTR___complex__,
    };
    for (unsigned op = 0; op < MPY__COUNT(names); op++)
        if (names[op])
            add(vm, pattern, names[op], unary, op, 1);
}

static void add_binary(mpy_vm *vm, const special *pattern)
{
    bool has_not_equal = pattern->class->flags & MPY__C_HAS_NOT_EQUAL;
    for (unsigned op = 0; op <= MPY__OP_DIVMOD; op++)
        if (mpy__binary_names[op] && (op != MPY__OP_NOT_EQUAL || has_not_equal))
            add(vm, pattern, mpy__binary_names[op], binary, op, 2);
    for (unsigned op = MPY__OP_OR; op <= MPY__OP_POWER; op++)
        add(vm, pattern, mpy__reflected_names[op], binary, op - MPY__OP_OR + MPY__C_FIRST_REFLECTED,
            2);
    add(vm, pattern, MPY_QSTR___contains__, binary, MPY__C_CONTAINS, 2);
}

static void add_subscripts(mpy_vm *vm, const special *pattern)
{
    add(vm, pattern, MPY_QSTR___getitem__, subscript, MPY__C_SENTINEL, 2);
    add(vm, pattern, MPY_QSTR___setitem__, subscript, 0, 3);
    add(vm, pattern, MPY_QSTR___delitem__, subscript, 0, 2);
}

static void add_iteration(mpy_vm *vm, special pattern)
{
    unsigned form = pattern.class->flags & MPY__C_ITERATE_MASK;
    uintptr_t slot = pattern.code;
    if (!slot && form != MPY__C_ITERATES_LINES)
        return;
    const uintptr_t *both = mpy__c_pointer(slot);
    pattern.code = form == MPY__C_ITERATE_IS_BOTH   ? both[0]
                   : form == MPY__C_ITERATE_IS_ITER ? slot
                                                    : 0;
    add(vm, &pattern, MPY_QSTR___iter__, iterate, 0, 1);
    pattern.code = form == MPY__C_ITERATE_IS_BOTH   ? both[1]
                   : form == MPY__C_ITERATE_IS_NEXT ? slot
                                                    : 0;
    if (form != MPY__C_ITERATE_IS_ITER)
        add(vm, &pattern, MPY_QSTR___next__, next, 0, 1);
}

/* A slot that C copied from one of the VM's classes needs no method: the class inherits that. */
static bool take_slot(const mpy__c_runtime *runtime, special *pattern, mpy__c_slot slot)
{
    uintptr_t code = mpy__c_slot_of(pattern->class, slot);
    pattern->code = mpy__c_mapping_holds(runtime->thunks, code) ? 0 : code;
    return pattern->code != 0;
}

void mpy__c_add_special_methods(mpy__c_runtime *runtime, const mpy__type *type,
                                const mpy__c_class *class)
{
    mpy_vm *vm = runtime->vm;
    special pattern = { &special_type, type, class, .code = 0 };
    bool is_exception = type->layout == MPY__LAYOUT_EXCEPTION;
    if (take_slot(runtime, &pattern, MPY__C_MAKE) && is_exception)
        mpy__c_refuse(runtime, "an exception class that makes its own instances");
    if (take_slot(runtime, &pattern, MPY__C_PRINT) || !is_exception) {
        add(vm, &pattern, MPY_QSTR___str__, print, 0, 1);
        add(vm, &pattern, MPY_QSTR___repr__, print, 1, 1);
    }
    if (take_slot(runtime, &pattern, MPY__C_CALL))
        add(vm, &pattern, MPY_QSTR___call__, call, 0, 0);
    if (take_slot(runtime, &pattern, MPY__C_UNARY))
        add_unary(vm, &pattern);
    if (take_slot(runtime, &pattern, MPY__C_BINARY))
        add_binary(vm, &pattern);
    if (take_slot(runtime, &pattern, MPY__C_SUBSCRIPT))
        add_subscripts(vm, &pattern);
    take_slot(runtime, &pattern, MPY__C_ITERATE);
    add_iteration(vm, pattern);
}
