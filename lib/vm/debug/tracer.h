/*
 * Events for the host's hook and for sys.settrace(), with breakpoints and steps.
 *
 * Code is never changed for them. While `vm->is_tracing`, the dispatch loop uses a second table,
 * which leads every instruction through mpy__trace_instruction(). A loop chooses its table when it
 * starts and when it polls, and a VM that is tracing gets no fuel, so it polls at every step.
 */
#pragma once

#include <libmpy/debug.h>

#include "vm/debug/frame_object.h"

typedef struct mpy__tracer {
    mpy_event events; /* Those that the host's hook takes. */
    mpy_step step;    /* With OVER and OUT, relative to `step_frame`. */
    mpy__frame_object *step_frame;
    bool resumes_step;      /* The hook has let a breakpoint pass. */
    mpy__dict *breakpoints; /* From a file to a dict whose keys are lines. Or NULL. */
    mpy__obj trace;         /* From sys.settrace(), or MPY__NULL. */
    mpy__obj profile;       /* From sys.setprofile(), or MPY__NULL. */
    uint64_t tick_at;       /* In steps used. */
    uint32_t mutes;
    uint32_t probes; /* Calls of mpy_vm_probe() that are under way. */
} mpy__tracer;

/* Made at first use. Call mpy__tracer_update() after changing it. */
mpy__tracer *mpy__tracer_of(mpy_vm *vm);
void mpy__tracer_update(mpy_vm *vm);

static inline bool mpy__is_probing(const mpy_vm *vm)
{
    return vm->roots.tracer && vm->roots.tracer->probes != 0;
}

/* Asks for a step. `frame` is NULL unless it goes over or out. */
void mpy__trace_step(mpy_vm *vm, mpy_step step, mpy__frame_object *frame);

/* Calls `body` with no events. */
void mpy__untraced(mpy_vm *vm, mpy__protected_fn body, void *context);

/* Gives the events of the running frame's saved instruction. True if its task should pause there.
 */
bool mpy__trace_instruction(mpy_vm *vm, bool can_pause);

/*
 * For unwinding: the exception has reached the running frame, or is about to take it away. Both
 * return the exception to go on with, which is another if a hook failed.
 */
mpy__obj mpy__trace_exception(mpy_vm *vm, mpy__obj exception);
mpy__obj mpy__trace_unwinding(mpy_vm *vm, mpy__obj exception);

/* For mpy__poll(), while `vm->is_ticking`. */
void mpy__trace_tick(mpy_vm *vm);
