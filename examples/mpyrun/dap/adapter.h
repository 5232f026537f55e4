/*
 * mpyrun --dap: the Debug Adapter Protocol on standard input and output.
 *
 * The adapter is Python (session.py and what it imports) in a VM of its own, which the script
 * cannot reach. It looks at the script's objects by asking inspector.py, which runs in the script's
 * VM. The C here only connects the two. Nothing runs at the same time: the adapter is called from
 * the script's hook, and the script is stopped for as long as that call lasts.
 */
#pragma once

#include "../mpyrun.h"
#include "../observe/reports.h"

typedef struct adapter adapter;

/* Takes over standard input and output. NULL once it has printed why it cannot. */
adapter *adapter_new(void);

/* Serves the client until there is a program, and puts that in `line`. False if none will come. */
bool adapter_wait_for_launch(adapter *self, command_line *line);

/* Makes the output of the script's VM go to the client, and leaves it no input. */
void adapter_connect(adapter *self, mpy_vm_options *options);

mpy_status adapter_attach(adapter *self, mpy_vm *vm, mpy_error **error);

/* Those that it needs. For MPY_EVENT_CALL it wants only adapter_add_module(). */
uint32_t adapter_events(const adapter *self);

void adapter_add_module(adapter *self, const module_start *module);
void adapter_see_event(adapter *self, mpy_event event, mpy_value frame, mpy_value value);
void adapter_see_uncaught(adapter *self, mpy_value exception);

/* Reports the script's exit status, waits for the client to go and frees `self`. Returns its own.
 */
int adapter_finish(adapter *self, int script_status);
