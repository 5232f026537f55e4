/* Inputs, outputs and checks for the harnesses. */
#include "harness.h"

#include <stdio.h>

void fail_requirement(const char *file, int line, const char *what)
{
    (void)fprintf(stderr, "%s:%d: %s\n", file, line, what);
    abort();
}

choices take_bytes(choices *input, size_t size)
{
    choices taken = { input->data, size < input->size ? size : input->size };
    if (taken.size != 0)
        *input = (choices){ input->data + taken.size, input->size - taken.size };
    return taken;
}

uint8_t take_byte(choices *input)
{
    choices taken = take_bytes(input, 1);
    return taken.size != 0 ? taken.data[0] : 0;
}

mpy_status append_to_blob(void *userdata, const char *bytes, size_t size)
{
    blob *target = userdata;
    uint8_t *grown = realloc(target->bytes, target->size + size + 1);
    REQUIRE(grown);
    if (size != 0)
        memcpy(grown + target->size, bytes, size);
    *target = (blob){ grown, target->size + size };
    return MPY_OK;
}

mpy_status read_and_drop(void *userdata, const char *bytes, size_t size)
{
    (void)userdata;
    if (size != 0) {
        (void)*(const volatile char *)bytes;
        (void)*(const volatile char *)&bytes[size - 1];
    }
    return MPY_OK;
}

void *counting_allocate(void *userdata, void *block, size_t old_size, size_t new_size)
{
    size_t *held = userdata;
    REQUIRE(old_size <= *held);
    *held += new_size - old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    void *moved = realloc(block, new_size);
    REQUIRE(moved);
    return moved;
}

blob file_of(const mpy_module *module)
{
    blob file = { 0 };
    REQUIRE(mpy_module_write(module, append_to_blob, &file, NULL) == MPY_OK);
    return file;
}

mpy_module *module_of(const uint8_t *data, size_t size)
{
    mpy_module *module;
    mpy_compile_options options = { .size = sizeof options };
    options.flags = size % 2 ? MPY_COMPILE_DEBUG_INFO : 0;
    mpy_status status = mpy_module_read(data, size, NULL, &module, NULL);
    if (status != MPY_OK && size % 3 == 0)
        status = mpy_compile((const char *)data, size, &options, &module, NULL);
    options.flags = MPY_COMPILE_FOR_LIBMPY;
    options.dialect = size % 2 ? MPY_DIALECT_PYTHON : MPY_DIALECT_MICROPYTHON;
    if (status != MPY_OK)
        mpy_compile((const char *)data, size, &options, &module, NULL);
    return module;
}

static void read_string(const char *string)
{
    read_and_drop(NULL, string, strlen(string) + 1);
}

mpy_status settle(mpy_status status, mpy_error **error)
{
    REQUIRE(mpy_error_status(*error) == status);
    read_string(mpy_error_kind(*error));
    read_string(mpy_error_message(*error));
    read_string(mpy_error_report(*error));
    read_string(mpy_error_file(*error));
    for (size_t i = 0; i < mpy_error_frame_count(*error); i++) {
        read_string(mpy_error_frame_file(*error, i));
        read_string(mpy_error_frame_function(*error, i));
    }
    mpy_error_free(*error);
    *error = NULL;
    return status;
}
