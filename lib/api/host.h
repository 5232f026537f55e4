/*
 * A VM as its host sees it, and the way in and out.
 *
 * Each public function puts its arguments in a struct, and has mpy__enter() run a body that may
 * raise. Each callback goes through mpy__call_host(), and nothing raises until it has returned.
 */
#pragma once

#include <libmpy/debug.h>

#include "base/error.h"
#include "gc/home.h"
#include "runtime/catch.h"
#include "runtime/object.h"

/* A free slot has no `value`, and keeps the handle that it will give out next. */
typedef struct mpy__handle_slot {
    mpy_value handle;
    mpy__obj value;
    union {
        void *borrowed; /* Keeps alive the memory that was lent through this handle. */
        size_t next_free;
    };
} mpy__handle_slot;

/* What the host holds in the heap. */
typedef struct mpy__host_roots {
    mpy__handle_slot *slots;
    mpy__obj exception; /* Behind the latest failure. */
    mpy__obj task;      /* The function of mpy_vm_start(), until it has a frame. */
} mpy__host_roots;

typedef struct mpy__host_state {
    mpy__host_roots roots;
    size_t slot_count;
    size_t free_count;
    size_t first_free;
    struct mpy__frame *paused;
    struct mpy__frame *paused_handling; /* Its `vm->handling`. */
    mpy_status exception_status;
    mpy_status chosen_status;           /* If not MPY_OK, for the exception that is being raised. */
    uintptr_t callback_stack;           /* Where the stack was when the host was last called. */
    struct mpy__invocation *invocation; /* Of the innermost host function that is running. */
    mpy_hook_fn hook;
    void *hook_userdata;
    bool is_started;
    bool is_in_slice;       /* Of mpy_vm_resume(). */
    uint8_t recovery_calls; /* Those still to end in a collection, after the heap was full. */
} mpy__host_state;

typedef struct mpy__host {
    mpy_vm vm;
    mpy__host_state state;
    mpy__heap_home home;
    mpy_vm_options options;
    void *userdata;
    uint32_t resets;
} mpy__host;

MPY__INLINE mpy__host *mpy__host_of(const mpy_vm *vm)
{
    return (mpy__host *)vm;
}

/* For a body: was it entered by a host function that a plain dispatch loop has called? */
bool mpy__is_called_plainly(const mpy_vm *vm);

/* Builds what every VM has in its heap. */
void mpy__vm_populate(mpy_vm *vm);

/* Runs `body`, and turns what it raises into a status and an error. */
mpy_status mpy__enter(mpy_vm *vm, mpy__protected_fn body, void *context, mpy_error **error);

/* The same for `vm->frame`, which has just been pushed: that saves a protected call. */
mpy_status mpy__enter_frame(mpy_vm *vm, mpy__obj *result, mpy_error **error);

/* For a body that is about to run Python code with no built-in in between. See vm/poll.h. */
MPY__INLINE void mpy__allow_gc_steps(mpy_vm *vm)
{
    if (!vm->catch->outer || mpy__is_called_plainly(vm))
        vm->plain_catch = vm->catch;
}

/* Raises an exception that the host gets as `status`. */
MPY__RAISES void mpy__refuse(mpy_vm *vm, mpy_status status, const char *message);

/* Refuses with MPY_ERR_INVALID if `pointer` is NULL. */
void mpy__require(mpy_vm *vm, const void *pointer, const char *name);

/* Sets `state.exception` and returns its status. `error` is as in the public API. */
mpy_status mpy__report(mpy_vm *vm, mpy__obj exception, mpy_error **error);

/* Runs host code, which may enter the VM again. It never raises. */
void mpy__call_host(mpy_vm *vm, void (*callback)(void *context), void *context);

/* The host's half of mpy__services. */
void mpy__write_to_host(mpy_vm *vm, mpy__channel channel, mpy__text text);
size_t mpy__read_from_host(mpy_vm *vm, char *bytes, size_t capacity);
bool mpy__is_host_input_ready(mpy_vm *vm);
void mpy__call_hook(mpy_vm *vm, uint32_t event, mpy__obj frame, mpy__obj value);

/* Raises what a callback that returned `status` has prepared, or else describes the status. */
MPY__RAISES void mpy__raise_for_callback(mpy_vm *vm, const char *name, mpy_status status);

/* The start of each kind of object that holds user data, and its `release` slot. */
typedef struct mpy__holder {
    const mpy__type *type;
    void *userdata;
    mpy_finalise_fn finalise;
} mpy__holder;

void mpy__holder_release(mpy_vm *vm, void *self);

/* `given` is an mpy_function_options. */
mpy__obj mpy__host_function_new(mpy_vm *vm, const void *given);

typedef struct mpy__source_text {
    mpy__text text;
    const char *path;
    mpy_source_kind kind;
} mpy__source_text;

struct mpy__code *mpy__compile_for_host(mpy_vm *vm, const mpy__source_text *job);

MPY__INLINE bool mpy__has_interrupt(mpy_vm *vm)
{
    return atomic_load_explicit(&vm->signals, memory_order_relaxed) != 0;
}

/*
 * Lets a pending interrupt take effect. Steps look for one only now and then, so this goes before
 * and after every call of the host, and every call of a script.
 */
MPY__INLINE void mpy__heed_interrupt(mpy_vm *vm)
{
    if (MPY__UNLIKELY(mpy__has_interrupt(vm)))
        mpy__refuel(vm);
}

/* Text from the host. `bytes` may be NULL if `size` is 0. */
mpy__text mpy__host_text(mpy_vm *vm, const void *bytes, size_t size);
mpy__obj mpy__host_name(mpy_vm *vm, const char *name);

/* Handles: a tag for the VM, a generation, and the index of a slot. */

enum { MPY__HANDLE_INDEX_BITS = 24, MPY__HANDLE_GENERATION_BITS = 20 };

/* The slot of a valid handle, or NULL. */
MPY__INLINE mpy__handle_slot *mpy__handle_find(const mpy_vm *vm, mpy_value handle)
{
    const mpy__host_state *state = &mpy__host_of(vm)->state;
    size_t index = handle & ((1U << MPY__HANDLE_INDEX_BITS) - 1);
    if (MPY__UNLIKELY(index >= state->slot_count))
        return NULL;
    mpy__handle_slot *slot = &state->roots.slots[index];
    return MPY__LIKELY(slot->handle == handle && slot->value != MPY__NULL) ? slot : NULL;
}

MPY__RAISES void mpy__refuse_handle(mpy_vm *vm);

/* The object behind a handle, which it refuses if that is bad. */
MPY__INLINE mpy__obj mpy__handle_object(mpy_vm *vm, mpy_value handle)
{
    const mpy__handle_slot *slot = mpy__handle_find(vm, handle);
    if (MPY__UNLIKELY(!slot))
        mpy__refuse_handle(vm);
    return slot->value;
}

/* The same, but it refuses any object that is not exactly of this built-in type. */
void *mpy__handle_typed(mpy_vm *vm, mpy_value handle, const mpy__type *type);

/* The keywords of a call: a dict, or NULL for 0. */
const mpy__dict *mpy__handle_keywords(mpy_vm *vm, mpy_value handle);

void mpy__handle_objects(mpy_vm *vm, const mpy_value *handles, size_t count, mpy__obj *objects);

void mpy__handles_grow(mpy_vm *vm, size_t count);

/* After this, so many handles can be made without raising. */
MPY__INLINE void mpy__handles_reserve(mpy_vm *vm, size_t count)
{
    if (MPY__UNLIKELY(mpy__host_of(vm)->state.free_count < count))
        mpy__handles_grow(vm, count);
}

MPY__INLINE mpy_value mpy__handle_new(mpy_vm *vm, mpy__obj value)
{
    mpy__host_state *state = &mpy__host_of(vm)->state;
    mpy__handles_reserve(vm, 1);
    mpy__handle_slot *slot = &state->roots.slots[state->first_free];
    state->first_free = slot->next_free;
    state->free_count--;
    MPY__STORE(vm, slot->value, value);
    slot->borrowed = NULL;
    return slot->handle;
}

/* False if the handle is bad. */
MPY__INLINE bool mpy__handle_release(mpy_vm *vm, mpy_value handle)
{
    const mpy_value step = (mpy_value)1 << MPY__HANDLE_INDEX_BITS;
    const mpy_value generation = (step << MPY__HANDLE_GENERATION_BITS) - step;
    mpy__host_state *state = &mpy__host_of(vm)->state;
    mpy__handle_slot *slot = mpy__handle_find(vm, handle);
    if (MPY__UNLIKELY(!slot))
        return false;
    slot->handle = (handle & ~generation) | ((handle + step) & generation);
    slot->value = MPY__NULL;
    slot->next_free = state->first_free;
    state->first_free = handle & (step - 1);
    state->free_count++;
    return true;
}

/* The body of a public function. It returns an object, or MPY__NULL for a handle of 0. */
typedef mpy__obj (*mpy__producer)(mpy_vm *vm, const void *arguments);

/* Enters the VM for `produce`, and hands out what it returns. `output` must not be NULL. */
mpy_status mpy__produce(mpy_vm *vm, mpy__producer produce, const void *arguments, mpy_value *output,
                        mpy_error **error);

/* Hands out an object that is already made. */
mpy_status mpy__hand_out(mpy_vm *vm, mpy__obj word, mpy_value *value, mpy_error **error);

/* As mpy__produce(), for a result that nobody wants. */
mpy_status mpy__perform(mpy_vm *vm, mpy__producer produce, const void *arguments,
                        mpy_error **error);
