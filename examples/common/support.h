/* What the command-line programs share: whole files in and out, and errors on a terminal. */
#pragma once

#include "process.h"

#include <libmpy/core.h>

#include <stdbool.h>
#include <stdio.h>

/* Bytes from malloc(). Zero is an empty one; release it with free(contents.bytes). */
typedef struct file_contents {
    char *bytes;
    size_t size;
    size_t capacity;
} file_contents;

/* An mpy_write_fn that appends to a file_contents. */
mpy_status append_to_contents(void *contents, const char *bytes, size_t size);

/* An mpy_write_fn that writes to a FILE. */
mpy_status write_to_stream(void *stream, const char *bytes, size_t size);

/* Reads all of `path`, or of standard input for "-". On failure sets errno and leaves it empty. */
bool read_file(const char *path, file_contents *contents);

/*
 * Writes standard output for "-". Otherwise replaces `path` in one step, so that a failure leaves
 * the old file. Sets errno on failure. Threads may call it at once.
 */
bool write_file(const char *path, const char *bytes, size_t size);

/*
 * The same, but a file that exists is filled in place, so that whoever has it open reads the new
 * contents. Space is reserved first where the file system can do so.
 */
bool overwrite_file(const char *path, const char *bytes, size_t size);

/* Writes a file that must be new. It follows no link at `path`, and a failure leaves no file. */
bool create_file(const char *path, const char *bytes, size_t size);

/* Prints text from outside, with the bytes that could steer a terminal escaped. */
void print_escaped(FILE *stream, const char *text);

/* Prints "program: subject: problem" to standard error. `subject` may be NULL. */
void print_problem(const char *program, const char *subject, const char *problem);

/* True if `error` is NULL. Otherwise prints its message as such a problem, and frees it. */
bool check_error(const char *program, const char *subject, mpy_error *error);

/* Prints the report of `error` to standard error. */
void print_error(const mpy_error *error);

/* Flushes standard output. Prints the problem if any write to it failed. */
bool finish_output(const char *program);
