/* What the runtime and its objects need from the layers that are built on them. */
#pragma once

#include "runtime/exception/traceback.h"

#include <libmpy/vm.h>

/*
 * Lets a built-in take the items of a generator where they are yielded, which spares leaving and
 * entering the interpreter for each. `takes` must not allocate, raise or run Python code.
 */
typedef struct mpy__consumer {
    bool (*takes)(struct mpy__consumer *self, mpy__obj item);
} mpy__consumer;

MPY__INLINE bool mpy__consumer_takes(mpy__consumer *consumer, mpy__obj item)
{
    return consumer->takes(consumer, item);
}

typedef enum mpy__channel { MPY__STDIN, MPY__STDOUT, MPY__STDERR } mpy__channel;

/* The one way from a lower layer to a higher one. api/ fills it in. */
typedef struct mpy__services {
    /* From the interpreter. */
    mpy__obj (*next_unconsumed)(mpy_vm *vm, mpy__obj iterator, mpy__consumer *consumer);
    mpy__obj (*frame_of)(mpy_vm *vm, const mpy__traceback *entry); /* Its tb_frame. */
    const mpy__traced_function *(*function_of_frame)(mpy_vm *vm, mpy__obj frame);
    mpy__dict *(*current_globals)(mpy_vm *vm);
    mpy__obj (*import_module)(mpy_vm *vm, mpy__obj name); /* An absolute name. */
    /* For super() without arguments: the running method's class and first argument. */
    void (*super_arguments)(mpy_vm *vm, mpy__obj arguments[2]);

    /* From the host. */
    void (*write)(mpy_vm *vm, mpy__channel channel, mpy__text text);
    size_t (*read)(mpy_vm *vm, char *bytes, size_t capacity);
    bool (*is_input_ready)(mpy_vm *vm); /* Would `read` return at once? */
    void (*call_hook)(mpy_vm *vm, uint32_t event, mpy__obj frame, mpy__obj value);
    int64_t (*read_clock)(mpy_vm *vm, bool is_wall);
    void (*sleep)(mpy_vm *vm, int64_t nanoseconds);
    void (*read_entropy)(mpy_vm *vm, void *bytes, size_t size);
    /* Source, a .mpy file's bytes, the module itself, or MPY__NULL. */
    mpy__obj (*ask_importer)(mpy_vm *vm, mpy__obj name, bool *is_package);
} mpy__services;

/* As mpy__next(), but a generator goes on until it yields an item that `consumer` does not take. */
static inline mpy__obj mpy__next_unconsumed(mpy_vm *vm, mpy__obj iterator, mpy__consumer *consumer)
{
    return vm->services->next_unconsumed(vm, iterator, consumer);
}

/* Output that the host does not take is dropped. Empty text asks it to flush. Raises OSError. */
static inline void mpy__host_write(mpy_vm *vm, mpy__channel channel, mpy__text text)
{
    vm->services->write(vm, channel, text);
}

/* Reads from the host's standard input. 0 at its end, or if there is none. Raises OSError. */
static inline size_t mpy__host_read(mpy_vm *vm, char *bytes, size_t capacity)
{
    return vm->services->read(vm, bytes, capacity);
}

/* Makes the interpreter call mpy__poll() at its next step. */
void mpy__request_poll(mpy_vm *vm);

/* Raises EPERM unless the host has given this MPY_GRANT_ bit. */
void mpy__require_grant(mpy_vm *vm, uint32_t grant);
