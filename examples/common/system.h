/*
 * All that the command-line programs need of a system beyond the calls that POSIX and Windows's C
 * library share. posix.c and windows.c implement it, with the status functions of paths.h. A
 * function that fails sets errno.
 */
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/types.h>

/* What may stand between the names of a path. */
#ifdef _WIN32
#define SEPARATORS "/\\"
#else
#define SEPARATORS "/"
#endif

static inline const char *last_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, SEPARATORS));)
        path = separator + 1;
    return path;
}

#ifdef _WIN32
#define O_CLOEXEC O_NOINHERIT
#endif

/* The process */

/*
 * Call this first. A standard stream that is closed goes on failing, but no file can take its
 * number and receive its output. A write past the limit on file sizes fails, and does not kill.
 * Files and streams carry bytes unchanged.
 */
void start_process(void);

/* Makes a write to a closed pipe fail, where it would end the process. */
void survive_closed_pipes(void);

/* These two leave a signal alone that the process was started to ignore. */
typedef void (*signal_handler)(int signal_number);
void catch_fatal_signals(signal_handler handler);

/* Ctrl-C, which also ends a wait for input. NULL makes it end the process again. */
void catch_interrupt(signal_handler handler);

/* These two give 0 if they do not know. */
size_t processor_count(void);
size_t main_stack_size(void);

bool fill_with_entropy(uint64_t *number);

/* The size of the first entry in a list of directories such as PATH. */
size_t first_entry_size(const char *entries);

/* Files */

/* The absolute path of a file that exists, with no links, and with '/' between names. For free().
 */
char *real_path(const char *path);

bool create_directory(const char *path);

/* Replaces `to` if it exists. */
bool rename_over(const char *from, const char *to);

/* As far as the system has them. */
void set_permissions(int descriptor, mode_t mode);

/* False only if there is certainly no room. */
bool reserve_space(int descriptor, size_t size);

/* The standard streams */

/* Between these two, no other thread writes to the stream. */
void lock_stream(FILE *stream);
void unlock_stream(FILE *stream);

/* As read(). What is typed at a terminal comes as UTF-8, and its lines end in '\n'. */
ssize_t read_standard_input(char *bytes, size_t capacity);

bool has_standard_input(void);

/* Waits for that, or for Ctrl-C, unless `is_interrupted` says that it has already come. */
void wait_for_standard_input(bool (*is_interrupted)(void));

/* In columns, or 0 if standard output is no terminal. */
size_t terminal_width(void);
