/* What -X coverage and -X profile gather. Zero is an empty one of each. */
#pragma once

#include <libmpy/debug.h>

#include "../../common/support.h"
#include "table.h"

#include <string.h>

/* The body of a module that is starting to run. */
typedef struct module_start {
    const char *name; /* Its file, as frames spell it. */
    const char *path; /* The same file on this system. */
    mpy_value lines;  /* From mpy_vm_code_lines(). */
} module_start;

typedef struct coverage {
    table files;     /* By path. */
    table spellings; /* By the name in frames. A file can have several. */
} coverage;

mpy_status coverage_add_module(coverage *self, mpy_vm *vm, const module_start *module);
mpy_status coverage_count_line(coverage *self, mpy_vm *vm, mpy_value frame);

/* Appends a tracefile of lcov. False if memory has run out. */
bool coverage_format(const coverage *self, file_contents *text);
void coverage_clear(coverage *self);

typedef struct profile {
    table stacks;
    size_t stack_count;
    struct stack *latest;
    uint64_t sampled_at; /* In microseconds. */
} profile;

/* For MPY_EVENT_TICK. */
void profile_sample(profile *self, mpy_vm *vm, mpy_value frame);

/* Starts the time that the next sample will weigh. */
void profile_restart_clock(profile *self);

/* Gives the time since the last sample to that sample's stack, as no other will come. */
void profile_stop_clock(profile *self);

/* Appends folded stacks. False if memory has run out. */
bool profile_format(const profile *self, file_contents *text);
void profile_clear(profile *self);

/* False if memory has run out. */
static inline bool append_string(file_contents *text, const char *more)
{
    return append_to_contents(text, more, strlen(more)) == MPY_OK;
}
