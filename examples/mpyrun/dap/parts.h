/* What the C files of the debug adapter share. */
#pragma once

#include "../observe/system.h"
#include "adapter.h"

struct adapter {
    channel channel;
    mpy_vm *vm; /* The adapter's own. */
    mpy_value session;
    mpy_vm *script;      /* NULL unless the script is running. */
    mpy_value inspector; /* The name space of inspector.py, in `script`. */
    const mpy_vm_options *script_options;
    char **words;       /* The command line that the client has launched. The VM owns the text. */
    uint64_t polled_at; /* In microseconds. */
    bool is_debugging;  /* False for noDebug. */
    bool has_failed;
};

typedef struct python_file {
    const char *name;
    const char *source;
    size_t size;
} python_file;

/* The build makes these from the Python files here. Each list ends in one with no name. */
extern const python_file inspector_files[];
extern const python_file adapter_files[];

typedef struct host_function {
    const char *name;
    uint32_t arity;
    mpy_function_fn call;
} host_function;

/* Starts the definition of an mpy_function_fn, few of which need all of its parameters. */
#define UNUSED __attribute__((unused))
#define HOST_FUNCTION(name)                                                               \
    static mpy_status name(UNUSED void *userdata, mpy_vm *vm, const mpy_value *arguments, \
                           UNUSED size_t count, UNUSED mpy_value keywords,                \
                           UNUSED mpy_value *result)

/* The list ends in one with no name. */
mpy_status define_functions(mpy_vm *vm, mpy_value owner, const host_function *functions,
                            void *userdata, mpy_error **error);

/* Copies plain data from one VM to another. */
mpy_status copy_value(mpy_vm *from, mpy_value value, mpy_vm *to, mpy_value *copy);

/* Gives the adapter's VM the module that _host.pyi describes. */
mpy_status define_host_module(adapter *self, mpy_error **error);

/* Runs inspector.py and what it uses in the script's VM, with the functions that _script.pyi
 * describes. */
mpy_status inspector_load(adapter *self, mpy_error **error);

/* Calls one of its functions, aside from the script. */
mpy_status inspector_call(const adapter *self, const char *name, const mpy_value *arguments,
                          size_t count, mpy_value *result);
