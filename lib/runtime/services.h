/* The little that objects and built-in modules need from the interpreter and from the host. */
#pragma once

#include "runtime/state.h"

/* The globals of the running function. */
mpy__dict *mpy__current_globals(mpy_vm *vm);

/* What locals() gives. A function's variables have no names, so there it is the globals. */
mpy__dict *mpy__current_names(mpy_vm *vm);

/* The exception that the innermost running `except` clause is handling, or MPY__NULL. */
mpy__obj mpy__current_exception(mpy_vm *vm);

/*
 * A point where Python code may run: calls what micropython.schedule() queued and the pending
 * finalisers, and raises KeyboardInterrupt or stops the script if the host asked. A built-in that
 * waits calls it at least every 10 ms.
 */
void mpy__poll(mpy_vm *vm);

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

/* As mpy__next(), but a generator goes on until it yields an item that `consumer` does not take. */
mpy__obj mpy__next_unconsumed(mpy_vm *vm, mpy__obj iterator, mpy__consumer *consumer);

/* Makes the interpreter call mpy__poll() at its next step. */
void mpy__request_poll(mpy_vm *vm);

/* Bits of mpy_vm.grants, as in the public header. Without its grant, a function raises EPERM. */
enum {
    MPY__GRANT_FILES = 1,
    MPY__GRANT_CLOCK = 2,
    MPY__GRANT_ENTROPY = 4,
    MPY__GRANT_ENVIRONMENT = 8,
    MPY__GRANT_NATIVE = 16,
};

void mpy__require_grant(mpy_vm *vm, uint32_t grant);

/* sys.implementation._mpy */
uint32_t mpy__vm_target(const mpy_vm *vm);

typedef enum mpy__channel { MPY__STDIN, MPY__STDOUT, MPY__STDERR } mpy__channel;

/* Output that the host does not take is dropped. Empty text asks it to flush. Raises OSError. */
void mpy__host_write(mpy_vm *vm, mpy__channel channel, mpy__text text);

/* Reads from the host's standard input. 0 at its end, or if there is none. Raises OSError. */
size_t mpy__host_read(mpy_vm *vm, char *bytes, size_t capacity);
