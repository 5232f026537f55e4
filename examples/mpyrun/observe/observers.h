/* Those that watch a run: coverage, the profile and the debug adapter. They share the VM's hook. */
#pragma once

#include "../dap/adapter.h"

typedef struct observers {
    const command_line *line;
    coverage coverage;
    profile profile;
    char *coverage_path; /* These two are absolute, as the script may change its directory. */
    char *profile_path;
    adapter *adapter; /* NULL without --dap. */
    bool has_run;
} observers;

/*
 * Starts those that `line` asks for. With --dap, it waits for the client to fill in the program.
 * Returns false if nothing should run. Either way, observers_finish() has to follow.
 */
bool observers_start(observers *self, command_line *line);

/* Call the first before the script's VM is made, and the second before anything runs in it. */
void observers_connect(const observers *self, mpy_vm_options *options);
mpy_status observers_attach(observers *self, mpy_vm *vm, mpy_error **error);

/* As console_report(), for the end of the program. A debugger can look around before it returns. */
int observers_report(const observers *self, mpy_vm *vm, mpy_error *error);

/* Once the VM has gone: writes the files. Takes the script's exit status, and returns mpyrun's. */
int observers_finish(observers *self, int status);

/* The file on this system that a module's frame was compiled from, for free(). Otherwise NULL. */
char *find_source(const command_line *line, mpy_vm *vm, mpy_value frame, const char *name);
