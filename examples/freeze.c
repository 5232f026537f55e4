/*
 * A host that carries its own modules and data, compiled, as constant bytes. The build runs
 *
 *     mpyc --for-libmpy -s "" --c-array=frozen -o frozen.c frozen/greeting.py frozen/greeting.txt
 *
 * Any number of VMs can share the array. None needs a grant, or pays for a module until it imports.
 */
#include <libmpy/system.h>

#include <stdbool.h>
#include <stdio.h>

extern const unsigned char frozen[];
extern const size_t frozen_size;

static mpy_status print(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size ? MPY_OK : MPY_ERR_IO;
}

int main(void)
{
    static const char script[] = "import greeting\n"
                                 "print(greeting.greet('world'))\n"
                                 "print(greeting.__file__)\n";
    mpy_vm_options options = { .size = sizeof options,
                               .write_output = print,
                               .output_userdata = stdout };
    mpy_vm *vm;
    mpy_error *error;
    bool ok = mpy_vm_new(&options, &vm, &error) == MPY_OK &&
              mpy_vm_mount_image(vm, "/rom", frozen, frozen_size, &error) == MPY_OK &&
              mpy_vm_add_path(vm, "/rom", &error) == MPY_OK &&
              mpy_vm_run(vm, script, sizeof script - 1, NULL, &error) == MPY_OK;
    if (!ok)
        (void)fputs(mpy_error_report(error), stderr);
    mpy_error_free(error);
    mpy_vm_free(vm);
    return !ok;
}
