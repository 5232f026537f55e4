/* A VM with small limits and no grants. */
#pragma once

#include "harness.h"

typedef struct sandbox {
    mpy_vm *vm;
    size_t held;
} sandbox;

/* With `stress` it collects at every allocation, and gets fewer steps to make up for that. */
void sandbox_open(sandbox *box, bool stress, mpy_dialect dialect);

/* Checks that the VM still computes, frees it, and checks that it gave back all its memory. */
void sandbox_close(sandbox *box);
