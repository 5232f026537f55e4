/* The general forms of calls, and of instructions that call a special method. */
#include "object/class/special.h"
#include "vm/slow_paths.h"

static const mpy__function *as_function(mpy__obj value)
{
    return value && mpy__is_exactly(value, &mpy__type_function) ? mpy__pointer(value) : NULL;
}

/* What a call comes to. */
typedef struct target {
    mpy__method callee;
    const mpy__function *function; /* Unless it is NULL, this runs, and gets `callee.self`. */
    uintptr_t exit;
} target;

MPY__INLINE target target_of(mpy_vm *vm, mpy__method callee)
{
    const mpy__type *type = mpy__type_of(callee.function);
    if (callee.self != MPY__NULL || type == &mpy__type_function)
        return (target){ callee, as_function(callee.function), 0 };
    if (type == &mpy__type_bound_method) {
        callee = ((const mpy__bound_method *)mpy__pointer(callee.function))->method;
        return (target){ callee, as_function(callee.function), 0 };
    }
    if (type->layout == MPY__LAYOUT_TYPE && mpy__is_called_as_type(vm, type)) {
        const mpy__function *init = as_function(mpy__plain_initialiser(vm, callee.function));
        if (init)
            callee.self = vm->frame->scratch = mpy__instance_new(vm, mpy__pointer(callee.function));
        return (target){ callee, init, MPY__EXIT_INIT };
    }
    const mpy__function *call = type->flags & MPY__TYPE_CLASS
                                    ? as_function(mpy__type_find(vm, type, MPY_QSTR___call__))
                                    : NULL;
    return (target){ { callee.function, call ? callee.function : MPY__NULL }, call, 0 };
}

static mpy__obj begin_with_self(mpy_vm *vm, mpy__method callee, const mpy__args *args)
{
    size_t count = args->count + args->keyword_count;
    mpy__charge(vm, count / 8);
    mpy__obj *values = mpy__new(vm, (1 + count) * sizeof *values);
    values[0] = callee.self;
    for (size_t i = 0; i < count; i++)
        values[1 + i] = args->values[i];
    mpy__args all = { 1 + args->count, values, args->keyword_count, args->keywords };
    return mpy__pointer_type(callee.function)->begin_call(vm, callee.function, &all);
}

MPY__INLINE mpy__obj begin(mpy_vm *vm, const target *to, const mpy__args *args)
{
    if (!to->function) {
        const mpy__type *type = mpy__type_of(to->callee.function);
        if (!type->begin_call)
            return mpy__method_call(vm, to->callee, args);
        return to->callee.self ? begin_with_self(vm, to->callee, args)
                               : type->begin_call(vm, to->callee.function, args);
    }
    mpy__frame_call(vm, to->function, to->callee.self, args)->exit |= to->exit;
    return MPY__NULL;
}

mpy__obj mpy__begin_call(mpy_vm *vm, mpy__method callee, const mpy__args *args)
{
    target to = target_of(vm, callee);
    return begin(vm, &to, args);
}

mpy__obj mpy__begin_spread_call(mpy_vm *vm, mpy__obj callable, mpy__obj arguments,
                                const mpy__dict *keywords)
{
    /* The slots of f(*arguments, **keywords), as the bytecode lays them out. */
    mpy__obj slots[] = { arguments, keywords ? MPY__NULL : mpy__small(1), MPY__OBJ(keywords),
                         mpy__small(1) };
    mpy__args args = mpy__spread_arguments(vm, slots, keywords ? 1 | 1 << 8 : 1);
    return mpy__begin_call(vm, (mpy__method){ callable, MPY__NULL }, &args);
}

mpy__obj mpy__execute_call(mpy_vm *vm, mpy__obj callable, const uint32_t *registers, size_t count,
                           mpy__keyword_call keywords)
{
    target to = target_of(vm, (mpy__method){ callable, MPY__NULL });
    mpy__frame *caller = vm->frame;
    if (to.function &&
        mpy__frame_try_call(vm, to.function, to.callee.self, registers, count, keywords)) {
        vm->frame->exit |= to.exit;
        return MPY__NULL;
    }
    mpy__obj values[count + keywords.count + 1]; /* At most 512. */
    for (size_t i = 0; i < count + keywords.count; i++)
        values[i] = *mpy__register(caller, registers[i]);
    return begin(vm, &to, &(mpy__args){ count, values, keywords.count, keywords.names });
}

MPY__INLINE bool begin_special(mpy_vm *vm, mpy__obj name, mpy__obj self, const mpy__obj *values,
                               size_t count, uintptr_t exit)
{
    mpy__obj found = mpy__type_find(vm, mpy__pointer_type(self), name);
    if (!found || !mpy__will_take_directly(vm, found, 1 + count))
        return false;
    mpy__frame_push_with(vm, mpy__pointer(found), self, values, count)->exit |= exit;
    return true;
}

bool mpy__begin_set_item(mpy_vm *vm, mpy__obj instance, mpy__obj key, mpy__obj value)
{
    return value != MPY__NULL && begin_special(vm, MPY_QSTR___setitem__, instance,
                                               (mpy__obj[]){ key, value }, 2, MPY__EXIT_STORE);
}

bool mpy__begin_operator(mpy_vm *vm, mpy__binary_op op, mpy__obj instance, mpy__obj right)
{
    const mpy__type *type = mpy__pointer_type(instance);
    bool may_be_subclass =
        mpy__type_of(right) != type && mpy__type_of(right)->flags & MPY__TYPE_CLASS;
    if (op <= MPY__OP_EXCEPTION_MATCH || may_be_subclass ||
        (mpy__op_is_inplace(op) && mpy__type_find(vm, type, mpy__binary_names[op])))
        return false;
    return begin_special(vm, mpy__binary_names[mpy__op_plain(op)], instance, &right, 1,
                         MPY__EXIT_OPERATOR);
}
