/* The model that the parts of the vm_calls fuzzer share. */
#pragma once

#include "sandbox.h"

enum { SLOTS = 8, STEPS_PER_CALL = 500, MOST_CALLS = 256 };

typedef struct slot {
    mpy_value handle;
    mpy_kind kind; /* MPY_KIND_INVALID once the handle is stale. */
    bool is_known;
    int64_t number;
    choices bytes;
} slot;

typedef struct model {
    mpy_vm *vm;
    choices input;
    slot slots[SLOTS];
    bool used_stale;
    bool may_pass_stale; /* The call may fail for another reason first, or take 0 for none. */
    slot from_callback;
    size_t callback_depth;
    mpy_error *error;
} model;

static inline mpy_value take_handle(model *state)
{
    const slot *chosen = &state->slots[take_byte(&state->input) % SLOTS];
    state->used_stale |= chosen->kind == MPY_KIND_INVALID;
    return chosen->handle;
}

/* Gives scripts the host functions that the next two rely on. */
mpy_status offer_callbacks(model *state);

/* One call of task.h or debug.h; one that concerns classes, operators or name spaces. */
mpy_status call_on_tasks(model *state, slot *made);
mpy_status call_on_classes(model *state, slot *made);
