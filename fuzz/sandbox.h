/* A VM with small limits and no grants. */
#pragma once

#include "harness.h"

#include <time.h>

typedef struct sandbox {
    mpy_vm *vm;
    size_t held;
    bool is_stressed;
    clock_t opened_at;
} sandbox;

/* With `stress` it collects at every allocation, and gets fewer steps to make up for that. */
void sandbox_open(sandbox *box, bool stress, mpy_dialect dialect);

/*
 * Checks that the VM still computes, frees it, and checks that it gave back all its memory. In a
 * fuzzer, it first checks that the steps used account for the processor time.
 */
void sandbox_close(sandbox *box);

/* Runs `script` in a sandbox, with the bytes in `data`. It may raise anything but AssertionError.
 */
void sandbox_run_with_data(const char *script, const uint8_t *data, size_t size, bool stress);
