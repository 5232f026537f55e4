/* In a build of the toolchain alone, this refuses the two jobs that take a VM. */
#include "mpyc.h"

bool add_manifest(const settings *chosen, job_list *jobs)
{
    (void)jobs;
    print_problem(PROGRAM, chosen->manifest, "a manifest takes the VM, which this build lacks");
    return false;
}

mpy_vm *open_library_modules(const settings *chosen)
{
    (void)chosen;
    print_problem(PROGRAM, NULL, "finding libmpy's modules takes the VM, which this build lacks");
    return NULL;
}

bool libmpy_provides(mpy_vm *vm, const char *path)
{
    (void)vm;
    (void)path;
    return false;
}

void close_library_modules(mpy_vm *vm)
{
    (void)vm;
}
