/*
 * The memory that uctypes may touch. With MPY_GRANT_NATIVE that is all of it. Otherwise an address
 * is only good while it lies in a live buffer that addressof() has been given.
 */
#pragma once

#include "runtime/object.h"

/* An address, with the buffer that it was found in and which it keeps alive. */
typedef struct mpy__address {
    uintptr_t value;
    mpy__view buffer; /* All zero if there is none. */
} mpy__address;

/* Lets mpy__address_find() find addresses in `view`, without keeping it alive. */
void mpy__expose_buffer(mpy_vm *vm, const mpy__view *view);

mpy__address mpy__address_find(mpy_vm *vm, uintptr_t value);

/*
 * The `size` bytes at an address. Raises EPERM if it has no buffer, IndexError if they leave the
 * buffer, and TypeError for writing to one that is read-only.
 */
mpy__view mpy__address_reach(mpy_vm *vm, const mpy__address *address, size_t size, bool to_write);

/* A bytearray that shares those bytes, or a copy as bytes if they are read-only. */
mpy__obj mpy__address_bytes(mpy_vm *vm, const mpy__address *address, size_t size);

/* The str at an address, which ends at a NUL or with its buffer. */
mpy__obj mpy__address_string(mpy_vm *vm, uintptr_t value);
