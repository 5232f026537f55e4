/* A ROMFS image, mounted by the host and by a script: the two agree, and nothing reads outside it.
 */
#include "sandbox.h"

static const char script[] =
    "import os, sys, vfs\n"
    "def check(name):\n"
    "    status = os.stat(b'/host' + name)\n"
    "    assert status[6] == os.stat(b'/own' + name)[6]\n"
    "    if status[0] & 0x4000: return folders.append(name)\n"
    "    with open(b'/host' + name, 'rb') as file:\n"
    "        contents = file.read()\n"
    "        assert len(contents) == status[6] and memoryview(file) == contents\n"
    "    if name.endswith(b'py'): execfile('/host' + name.decode(), {})\n"
    "vfs.mount(vfs.VfsRom(bytearray(data)), '/own')\n"
    "folders = [b'']\n"
    "for folder in folders:\n"
    "    for name in os.listdir(b'/own' + folder):\n"
    "        try: check(folder + b'/' + name)\n"
    "        except OSError: pass\n";

/* The image's own code may fail an assertion too, but not in the script's file. */
static void check_outcome(mpy_status status, mpy_error **error)
{
    bool is_ours = strcmp(mpy_error_file(*error), "<harness>") == 0;
    if (is_ours &&
        (status == MPY_ERR_SYNTAX || strcmp(mpy_error_kind(*error), "AssertionError") == 0))
        fail_requirement(__FILE__, __LINE__, mpy_error_report(*error));
    settle(status, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sandbox box;
    sandbox_open(&box, collector_for(size), MPY_DIALECT_MICROPYTHON);
    mpy_value bytes;
    mpy_error *error = NULL;
    mpy_status status = mpy_vm_mount_image(box.vm, "/host", data, size, &error);
    if (status == MPY_OK)
        status = mpy_value_new_bytes(box.vm, data, size, &bytes, &error);
    if (status == MPY_OK)
        status = mpy_vm_set_global(box.vm, "data", bytes, &error);
    if (status == MPY_OK)
        status = mpy_vm_run(box.vm, script, sizeof script - 1, "<harness>", &error);
    check_outcome(status, &error);
    sandbox_close(&box);
    return 0;
}
