/* All that coverage, the profile and the debug adapter need of the operating system. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A clock that never goes back. */
uint64_t microseconds_now(void);

/* The one spelling of a file that exists, for free(). Otherwise NULL. */
char *canonical_path(const char *path);

bool set_environment_variable(const char *name, const char *value);

/* The streams on which a debugger's client is. */
typedef struct channel {
    int input;
    int output;
} channel;

/*
 * Takes standard input and output away from the rest of the process, so that nothing can disturb
 * the protocol. Standard input becomes empty, and standard output goes to standard error.
 */
bool channel_open(channel *self);

/* Whether channel_read() would return at once. */
bool channel_is_ready(const channel *self);

/* Waits for some bytes, and returns their number. It is 0 once the client has gone. */
size_t channel_read(const channel *self, char *bytes, size_t capacity);

bool channel_write(const channel *self, const char *bytes, size_t size);
