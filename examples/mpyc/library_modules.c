/* Asks a VM which modules libmpy has. */
#include "mpyc.h"

#include <libmpy/value.h>

#include <stdlib.h>
#include <string.h>

enum { STEPS_FOR_AN_IMPORT = 10 * 1000 * 1000 };

mpy_vm *open_library_modules(const settings *chosen)
{
    mpy_vm *vm;
    mpy_vm_options options = { .size = sizeof options, .dialect = chosen->compile.dialect };
    mpy_vm_new(&options, &vm, NULL);
    return checked(vm);
}

/* Only the library's own modules can run here, and they have no grants. */
bool libmpy_provides(mpy_vm *vm, const char *path)
{
    char *name = checked(strdup(path));
    replace_all(name, '/', '.');
    mpy_value module;
    mpy_error *error;
    mpy_vm_set_steps(vm, STEPS_FOR_AN_IMPORT, NULL);
    mpy_vm_import(vm, name, &module, &error);
    bool is_missing = strcmp(mpy_error_kind(error), "ImportError") == 0 ||
                      strcmp(mpy_error_kind(error), "ModuleNotFoundError") == 0;
    mpy_error_free(error);
    mpy_value_release(vm, module);
    free(name);
    return !is_missing;
}

void close_library_modules(mpy_vm *vm)
{
    mpy_vm_free(vm);
}
