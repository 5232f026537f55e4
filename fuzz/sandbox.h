/* A VM with small limits and no grants. */
#pragma once

#include "harness.h"

#include <time.h>

typedef struct sandbox {
    mpy_vm *vm;
    size_t held;
    uint32_t collector;
    clock_t opened_at;
} sandbox;

/* Flags for a VM: one number in 16 collects at every allocation, and three check the barrier. */
static inline uint32_t collector_for(size_t number)
{
    return number % 16 == 0 ? MPY_VM_GC_STRESS : number % 4 == 0 ? MPY_VM_GC_CHECK : 0;
}

/* With such flags it gets fewer steps, to make up for their cost. */
void sandbox_open(sandbox *box, uint32_t collector, mpy_dialect dialect);

/*
 * Checks that the VM still computes, frees it, and checks that it gave back all its memory. In a
 * fuzzer, it first checks that the steps used account for the processor time.
 */
void sandbox_close(sandbox *box);

/* Runs `script` in a sandbox, with the bytes in `data`. It may raise anything but AssertionError.
 */
void sandbox_run_with_data(const char *script, const uint8_t *data, size_t size, bool stress);
