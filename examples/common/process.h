/* The standard descriptors and the signals of a command-line program. */
#pragma once

#include <stdbool.h>

/*
 * Call this first. A standard stream that is closed goes on failing, but no file can take its
 * number and receive its output. A write past the limit on file sizes fails, and does not kill.
 */
void start_process(void);

/* Makes the system call that causes this signal fail, where it would end the process. */
void survive_signal(int signal_number);

/* From now on, a signal that ends the process waits for what is between the next two calls. */
void defer_fatal_signals(void);

/* False, with errno set, if the process is already ending. Threads may call these at once. */
bool begin_critical_section(void);
void end_critical_section(void);
