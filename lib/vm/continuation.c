/* The frames of continuations, and the built-in functions that push frames. */
#include "vm/continuation.h"

#include "vm/native/native.h"

enum { VALUE = sizeof(mpy__frame), WAITING = 0, ON_RETURN, ON_YIELD, ON_RAISE, ON_START, UNITS };

/*
 * While a frame runs on top of it, a continuation looks like a `yield from`: a result takes it to
 * the next instruction, and a yielded value makes it jump. The DELEGATE itself never runs.
 */
static const mpy__instruction instructions[UNITS] = {
    [WAITING] = { .op = MPY__I_DELEGATE,
                  .units = 1,
                  .a = VALUE,
                  .b = VALUE,
                  .c = ON_YIELD * sizeof(mpy__instruction) },
    [ON_RETURN] = { .op = MPY__I_CONTINUE, .units = 1, .c = MPY__RETURNED },
    [ON_YIELD] = { .op = MPY__I_CONTINUE, .units = 1, .c = MPY__YIELDED },
    [ON_RAISE] = { .op = MPY__I_CONTINUE, .units = 1, .c = MPY__RAISED },
    [ON_START] = { .op = MPY__I_CONTINUE, .units = 1, .c = MPY__STARTING },
};

static const mpy__code code = {
    .entry = (mpy__instruction *)instructions, /* No cache ever writes to them. */
    .frame_size = sizeof(mpy__frame) + sizeof(mpy__continuation),
};

static const mpy__function function = { .code = (mpy__code *)&code };

static mpy__continuation *continuation_of(mpy__frame *frame)
{
    MPY__ASSERT(frame->exit & MPY__EXIT_CONTINUATION);
    return (mpy__continuation *)frame->registers;
}

mpy__continuation *mpy__continuation_push(mpy_vm *vm, mpy__continuation_fn step)
{
    mpy__frame *frame = mpy__frame_push(vm, &function);
    frame->exit |= MPY__EXIT_CONTINUATION;
    frame->pc = code.entry + ON_START;
    frame->scratch = MPY__NULL;
    *continuation_of(frame) = (mpy__continuation){ .step = step };
    return continuation_of(frame);
}

void mpy__continuation_skip_start(mpy_vm *vm)
{
    vm->frame->pc = code.entry + WAITING;
}

mpy__continuation *mpy__continuation_push_waiting(mpy_vm *vm, mpy__continuation_fn step)
{
    mpy__continuation *self = mpy__continuation_push(vm, step);
    mpy__continuation_skip_start(vm);
    return self;
}

mpy__obj mpy__continuation_run(mpy_vm *vm)
{
    MPY__ASSERT(vm->frame->pc == code.entry + ON_START);
    vm->frame->exit |= MPY__EXIT_TO_C;
    return mpy__run(vm, MPY__NULL, false);
}

mpy__obj mpy__continuation_yield(mpy_vm *vm, mpy__obj value)
{
    vm->frame->exit |= MPY__EXIT_AS_YIELD;
    return value;
}

mpy__obj mpy__continuation_again(mpy_vm *vm)
{
    vm->frame->pc = code.entry + ON_START;
    return MPY__NULL;
}

static mpy__obj give_result(MPY__UNUSED mpy_vm *vm, mpy__continuation *self,
                            MPY__UNUSED mpy__outcome outcome, MPY__UNUSED mpy__obj value)
{
    return self->state[0];
}

mpy__obj mpy__begin_return(mpy_vm *vm, mpy__obj result)
{
    mpy__continuation_push(vm, give_result)->state[0] = result;
    return MPY__NULL;
}

bool mpy__continuation_step(mpy_vm *vm, mpy__frame *frame, mpy__outcome outcome, mpy__obj *result)
{
    mpy__continuation *self = continuation_of(frame);
    frame->pc = code.entry + WAITING;
    self->catches = false;
    *result = self->step(vm, self, outcome, self->value);
    return vm->frame == frame && frame->pc == code.entry + WAITING;
}

bool mpy__continuation_unwind(mpy_vm *vm, mpy__frame *frame, mpy__obj thrown)
{
    mpy__continuation *self = continuation_of(frame);
    if (self->catches && vm->stop == MPY_OK && mpy__is_exception(thrown)) {
        self->value = thrown;
        frame->pc = code.entry + ON_RAISE;
        return true;
    }
    if (self->undo) /* What it might raise matters less than what is already on its way. */
        mpy__protect(vm, self->undo, self);
    return false;
}

mpy__obj mpy__begin_call_in(mpy_vm *vm, mpy__obj callable, const mpy__args *args, mpy__dict *names)
{
    if (mpy__is_exactly(callable, &mpy__type_native_function))
        return mpy__native_call_in(vm, callable, args, names);
    if (!mpy__is_exactly(callable, &mpy__type_function))
        return mpy__call_with(vm, callable, args);
    mpy__frame *frame = mpy__frame_call(vm, mpy__pointer(callable), MPY__NULL, args);
    if (frame->function->code->uses_names) {
        MPY__ASSERT(frame->pc->op == MPY__I_DEFAULT_NAMES);
        frame->names = names;
        frame->pc++;
    }
    return MPY__NULL;
}

mpy__obj mpy__call_in(mpy_vm *vm, mpy__obj callable, const mpy__args *args, mpy__dict *names)
{
    mpy__check_stack(vm);
    mpy__obj result = mpy__begin_call_in(vm, callable, args, names);
    if (result != MPY__NULL)
        return result;
    vm->frame->exit |= MPY__EXIT_TO_C;
    return mpy__run(vm, MPY__NULL, false);
}

/* The arguments are on the C stack, which stays as it is until the continuation has ended. */
static mpy__obj call_under(mpy_vm *vm, mpy__continuation *self, mpy__outcome outcome,
                           mpy__obj value)
{
    return outcome == MPY__STARTING
               ? mpy__builtin_call(vm, self->state[0], mpy__pointer(self->state[1]))
               : value;
}

static mpy__obj pushing_call(mpy_vm *vm, mpy__obj builtin, const mpy__args *args)
{
    mpy__continuation *self = mpy__continuation_push(vm, call_under);
    self->state[0] = builtin;
    self->state[1] = MPY__OBJ(args);
    return mpy__continuation_run(vm);
}

#define PUSHING_SLOTS                                                               \
    MPY__BUILTIN_SLOTS, .base = &mpy__type_builtin, .shown_as = &mpy__type_builtin, \
                        .call = pushing_call, .begin_call = mpy__builtin_call

const mpy__type mpy__type_pushing_function = { PUSHING_SLOTS };
const mpy__type mpy__type_pushing_method = { PUSHING_SLOTS, .flags = MPY__TYPE_BINDS };
