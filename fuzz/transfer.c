/* Any bytes decode or are refused, and what decodes can be encoded and decoded again. */
#include "sandbox.h"

static bool is_limit(mpy_status status)
{
    /* RecursionError is the one exception that a transfer of such values can raise. */
    return status == MPY_ERR_NOMEM || status == MPY_ERR_STEPS || status == MPY_ERR_RAISED;
}

static bool decode(mpy_vm *vm, const uint8_t *data, size_t size, mpy_status fault, mpy_value *value)
{
    mpy_error *error;
    mpy_status status = mpy_value_decode(vm, data, size, 0, value, &error);
    REQUIRE(status != MPY_ERR_RAISED || strstr(mpy_error_message(error), "recursion"));
    REQUIRE(status == MPY_OK || status == fault || is_limit(status));
    return settle(status, &error) == MPY_OK;
}

static bool encode(mpy_vm *vm, mpy_value value, uint32_t flags, blob *encoded)
{
    mpy_error *error;
    mpy_status status = mpy_value_encode(vm, value, flags, append_to_blob, encoded, &error);
    REQUIRE(status != MPY_ERR_RAISED || strstr(mpy_error_message(error), "recursion"));
    REQUIRE(status == MPY_OK || is_limit(status));
    return settle(status, &error) == MPY_OK;
}

/* Sets may change their order, so only the sizes are compared. */
static void check_round_trip(mpy_vm *vm, mpy_value value, uint32_t flags)
{
    blob first = { 0 };
    blob second = { 0 };
    if (encode(vm, value, flags, &first) && decode(vm, first.bytes, first.size, MPY_OK, &value) &&
        flags == 0 && encode(vm, value, flags, &second))
        REQUIRE(second.size == first.size);
    free(first.bytes);
    free(second.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sandbox box;
    sandbox_open(&box, size % 16 == 0, size % 2 ? MPY_DIALECT_PYTHON : MPY_DIALECT_MICROPYTHON);
    mpy_value value;
    if (decode(box.vm, data, size, MPY_ERR_DAMAGED, &value)) {
        check_round_trip(box.vm, value, MPY_TRANSFER_SHARING);
        check_round_trip(box.vm, value, MPY_TRANSFER_SHARING | MPY_TRANSFER_PLAIN);
        check_round_trip(box.vm, value, 0);
    }
    sandbox_close(&box);
    return 0;
}
