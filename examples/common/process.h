/* Keeps signals from damaging the files of a command-line program. */
#pragma once

#include "system.h"

/* From now on, a signal that ends the process waits for what is between the next two calls. */
void defer_fatal_signals(void);

/* False, with errno set, if the process is already ending. Threads may call these at once. */
bool begin_critical_section(void);
void end_critical_section(void);
