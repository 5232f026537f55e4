/* Any source ends with a status, and leaves a VM that works. */
#include "sandbox.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sandbox box;
    sandbox_open(&box, collector_for(size),
                 size % 3 == 1 ? MPY_DIALECT_PYTHON : MPY_DIALECT_MICROPYTHON);
    mpy_error *error;
    mpy_status status = mpy_vm_run(box.vm, (const char *)data, size, NULL, &error);
    if (status == MPY_ERR_VERIFY)
        fail_requirement(__FILE__, __LINE__, mpy_error_message(error));
    settle(status, &error);
    sandbox_close(&box);
    return 0;
}
