/* What the parts of <libmpy/system.h> share, and their half of mpy__services. */
#pragma once

#include <libmpy/system.h>

#include "api/host.h"
#include "vm/files/volume.h"

/* Mounts it for the host, or refuses. */
void mpy__mount_for_host(mpy_vm *vm, const char *at, mpy__volume *volume);

/*
 * Host code between these two cannot enter the VM, just as a finaliser cannot. Pass the result of
 * the first to the second.
 */
static inline bool mpy__seal(mpy_vm *vm)
{
    bool was_sealed = vm->heap.is_collecting;
    vm->heap.is_collecting = true;
    return was_sealed;
}

static inline void mpy__unseal(mpy_vm *vm, bool was_sealed)
{
    vm->heap.is_collecting = was_sealed;
}

/*
 * Runs a callback that may use the VM. If the status that it leaves in `*status` is that of an
 * exception from one of its calls, this returns the exception, and otherwise MPY__NULL. It never
 * raises, so call mpy__heed_stop() once whatever the callback made is safe.
 */
mpy__obj mpy__ask_host(mpy_vm *vm, void (*callback)(void *context), void *context,
                       const mpy_status *status);

/* Before and after a callback: lets a stop or an interrupt take effect. */
void mpy__heed_stop(mpy_vm *vm);

int64_t mpy__read_host_clock(mpy_vm *vm, bool is_wall);
void mpy__sleep_on_host_clock(mpy_vm *vm, int64_t nanoseconds);
void mpy__read_host_entropy(mpy_vm *vm, void *bytes, size_t size);
mpy__obj mpy__ask_importer(mpy_vm *vm, mpy__obj name, bool *is_package);
