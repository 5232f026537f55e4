/*
 * Calling machine code, resuming it, and unwinding through it.
 *
 * Each activation has an ordinary frame, which tells the rest of the VM whose globals are current.
 * No interpreter runs that frame, so a link in the chain of protected calls pops it when an
 * exception passes. That link only cleans up, and so costs no setjmp().
 */
#include "vm/c_module/c_module.h"
#include "vm/native/runtime.h"
#include "vm/poll.h"

typedef struct activation {
    mpy__catch_link link;
    const mpy__frame *caller;
} activation;

static void unwind_activation(mpy_vm *vm, mpy__catch_link *link);
static void unwind_to_handler(mpy_vm *vm, mpy__catch_link *link);

/* No handler may see the stop of the script. */
static bool lets_pass(const mpy_vm *vm, const mpy__catch_link *link)
{
    return link->jump == unwind_activation ||
           (link->jump == unwind_to_handler && vm->stop != MPY_OK);
}

/* It takes all such links at once, since the stack may have no room for a call for each. */
static void unwind_activation(mpy_vm *vm, mpy__catch_link *link)
{
    mpy__obj exception = link->exception;
    for (; lets_pass(vm, link); link = link->outer)
        if (link->jump == unwind_activation && vm->frame != ((activation *)link)->caller)
            mpy__frame_pop(vm);
    vm->catch = link;
    mpy__throw(vm, exception);
}

static void unwind_to_handler(mpy_vm *vm, mpy__catch_link *link)
{
    const mpy__native_catch *buffer = (mpy__native_catch *)link;
    if (lets_pass(vm, link))
        unwind_activation(vm, link);
    vm->catch = link->outer;
    vm->printing = buffer->printing;
    mpy__native_jump(buffer);
}

bool mpy__native_push_catch(mpy_vm *vm, mpy__native_catch *buffer)
{
    buffer->link.outer = vm->catch;
    buffer->link.jump = unwind_to_handler;
    buffer->printing = vm->printing;
    vm->catch = &buffer->link;
    return false;
}

static void begin(mpy_vm *vm, activation *self)
{
    *self = (activation){ { .outer = vm->catch, .jump = unwind_activation }, vm->frame };
    vm->catch = &self->link;
}

static uintptr_t run(mpy_vm *vm, const mpy__code *code, const uintptr_t arguments[4])
{
    if ((uintptr_t)__builtin_frame_address(0) < vm->stack_floor + code->native->stack_bytes)
        mpy__raise_recursion_error(vm);
    return mpy__native_enter(vm, mpy__native_handlers, code->native->entry, arguments);
}

/*
 * Fills a state from the running frame. Machine code never tests whether a local is bound, so all
 * start as None, which is also what its `del` leaves.
 */
void mpy__native_bind(mpy_vm *vm, mpy__obj *state)
{
    const mpy__function *function = vm->frame->function;
    const mpy__prelude *prelude = &function->code->raw->prelude;
    size_t free_count = function->code->free_count, bound = mpy__parameter_count(prelude);
    mpy__obj *locals = state + MPY__NATIVE_STATE_SLOTS + prelude->state_size - 1; /* Downward. */
    for (size_t i = 0; i < prelude->state_size; i++)
        *(locals - i) = i < free_count ? function->cells[i]
                        : i < bound    ? vm->frame->registers[i - free_count]
                                       : MPY__NONE;
    for (size_t i = 0; i < prelude->cells.size; i++) {
        mpy__obj *local = locals - (uint8_t)prelude->cells.bytes[i];
        *local = mpy__cell_new(vm, *local);
    }
}

static mpy__obj generator_new(mpy_vm *vm, const mpy__code *code)
{
    mpy__generator *self = mpy__new(vm, sizeof *self + code->frame_size);
    self->type = &mpy__type_native_generator;
    self->state = MPY__GENERATOR_FRESH;
    mpy__frame *frame = mpy__generator_frame(self);
    frame->exit = MPY__EXIT_GENERATOR;
    frame->function = vm->frame->function;
    frame->pc = code->entry;
    frame->names = vm->frame->names;

    uintptr_t first_run;
    memcpy(&first_run, code->native->entry - sizeof first_run, sizeof first_run);
    frame->registers[MPY__NATIVE_STATE_FUNCTION] = (uintptr_t)code->native;
    frame->registers[MPY__NATIVE_STATE_RESUME] = (uintptr_t)(code->native->start + first_run);
    mpy__native_bind(vm, frame->registers);
    return MPY__OBJ(self);
}

static mpy__obj call_native(mpy_vm *vm, const mpy__function *function, const mpy__args *args,
                            mpy__dict *names)
{
    const mpy__code *code = function->code;
    mpy__frame_call(vm, function, MPY__NULL, args)->names = names;
    if (code->raw->prelude.flags & MPY__SCOPE_GENERATOR)
        return generator_new(vm, code);
    /* The code would only pass the arguments back, to have them bound. */
    return run(vm, code, (uintptr_t[4]){ (uintptr_t)code->native });
}

static const mpy__obj *after_cells(mpy_vm *vm, const mpy__function *function, const mpy__args *args)
{
    size_t cells = function->code->free_count;
    mpy__obj *values = mpy__new_internal(vm, (cells + args->count) * sizeof *values);
    for (size_t i = 0; i < cells + args->count; i++)
        values[i] = i < cells ? function->cells[i] : args->values[i - cells];
    return values;
}

static mpy__obj call_viper(mpy_vm *vm, const mpy__function *function, const mpy__args *args,
                           mpy__dict *names)
{
    const mpy__code *code = function->code;
    if (args->keyword_count != 0)
        mpy__raise(vm, &mpy__type_TypeError, "function doesn't take keyword arguments");
    const mpy__obj *values = code->free_count ? after_cells(vm, function, args) : args->values;
    mpy__frame_push(vm, function)->pc = code->entry;
    vm->frame->names = names;
    return run(vm, code,
               (uintptr_t[4]){ (uintptr_t)code->native, code->free_count + args->count, 0,
                               (uintptr_t)values });
}

mpy__obj mpy__native_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return mpy__native_call_in(vm, self, args,
                               ((const mpy__function *)mpy__pointer(self))->globals);
}

mpy__obj mpy__native_call_in(mpy_vm *vm, mpy__obj self, const mpy__args *args, mpy__dict *names)
{
    const mpy__function *function = mpy__pointer(self);
    if (MPY__UNLIKELY(--vm->fuel < 0))
        mpy__poll(vm);
#if MPY__HOST_IS_X64
    if (MPY__UNLIKELY(function->code->raw->viper_flags != 0))
        return mpy__c_module_run(vm, function);
#endif
    activation here;
    begin(vm, &here);
    mpy__obj result = function->code->raw->kind == MPY_CODE_VIPER
                          ? call_viper(vm, function, args, names)
                          : call_native(vm, function, args, names);
    vm->catch = here.link.outer;
    mpy__frame_pop(vm);
    return result;
}

static mpy__obj *passed_value(const mpy__frame *frame)
{
    return mpy__pointer(frame->registers[MPY__NATIVE_STATE_TOP]);
}

MPY__RAISES static void raise_from_generator(mpy_vm *vm, mpy__obj exception)
{
    if (mpy__is_instance(exception, &mpy__type_StopIteration))
        mpy__raise(vm, &mpy__type_RuntimeError, "generator raised StopIteration");
    mpy__throw(vm, exception);
}

mpy__obj mpy__native_resume(mpy_vm *vm, mpy__generator *generator, mpy__obj sent, mpy__obj thrown,
                            mpy__obj *result)
{
    if (generator->state != MPY__GENERATOR_FRESH)
        *passed_value(mpy__generator_frame(generator)) = sent;
    activation here;
    begin(vm, &here);
    mpy__frame *frame = mpy__generator_enter(vm, generator, 0);
    mpy__native_outcome outcome =
        run(vm, frame->function->code, (uintptr_t[4]){ (uintptr_t)frame->registers, thrown });
    if (outcome == MPY__NATIVE_RAISED)
        raise_from_generator(vm, frame->registers[MPY__NATIVE_STATE_SLOTS]);

    vm->catch = here.link.outer;
    mpy__obj value = *passed_value(frame);
    if (outcome == MPY__NATIVE_YIELDED) {
        generator->state = MPY__GENERATOR_SUSPENDED;
        vm->frame = frame->caller;
        vm->resume_depth--;
        return value;
    }
    mpy__frame_pop(vm);
    *result = value;
    return MPY__NULL;
}
