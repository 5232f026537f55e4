/* Any module that the verifier accepts ends with a status, and leaves a VM that works. */
#include "sandbox.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mpy_module *module = module_of(data, size);
    if (mpy_module_verify(module, NULL) == MPY_OK) {
        sandbox box;
        sandbox_open(&box, collector_for(size), mpy_module_get(module, MPY_MODULE_DIALECT));
        mpy_error *error;
        settle(mpy_vm_run_module(box.vm, module, &error), &error);
        sandbox_close(&box);
    }
    mpy_module_free(module);
    return 0;
}
