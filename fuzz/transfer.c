/* Any bytes decode or are refused, and what decodes can be encoded and decoded again. */
#include "sandbox.h"

static bool is_limit(mpy_status status)
{
    /* RecursionError is the one exception that a transfer of such values can raise. */
    return status == MPY_ERR_NOMEM || status == MPY_ERR_STEPS || status == MPY_ERR_RAISED;
}

static bool decode(mpy_vm *vm, choices input, const mpy_transfer_options *options, mpy_status fault,
                   mpy_value *value)
{
    mpy_error *error;
    mpy_status status = mpy_value_decode(vm, input.data, input.size, options, value, &error);
    REQUIRE(status != MPY_ERR_RAISED || strstr(mpy_error_message(error), "recursion"));
    REQUIRE(status == MPY_OK || status == fault || is_limit(status));
    return settle(status, &error) == MPY_OK;
}

static bool encode(mpy_vm *vm, mpy_value value, const mpy_transfer_options *options, blob *encoded)
{
    mpy_error *error;
    mpy_status status = mpy_value_encode(vm, value, options, append_to_blob, encoded, &error);
    REQUIRE(status != MPY_ERR_RAISED || strstr(mpy_error_message(error), "recursion"));
    REQUIRE(status == MPY_OK || is_limit(status));
    return settle(status, &error) == MPY_OK;
}

/* Sets may change their order, so only the sizes are compared, and only in CBOR without sharing. */
static void check_round_trip(mpy_vm *vm, mpy_value value, mpy_transfer_format format,
                             uint32_t flags)
{
    mpy_transfer_options options = { sizeof options, .format = format, .flags = flags };
    blob first = { 0 };
    blob second = { 0 };
    if (encode(vm, value, &options, &first) &&
        decode(vm, (choices){ first.bytes, first.size }, &options, MPY_OK, &value) &&
        encode(vm, value, &options, &second))
        REQUIRE(second.size == first.size || format != MPY_TRANSFER_CBOR || flags != 0);
    free(first.bytes);
    free(second.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sandbox box;
    sandbox_open(&box, collector_for(size),
                 size % 2 ? MPY_DIALECT_PYTHON : MPY_DIALECT_MICROPYTHON);
    for (mpy_transfer_format format = MPY_TRANSFER_CBOR; format <= MPY_TRANSFER_PICKLE; format++) {
        mpy_transfer_options options = { sizeof options, .format = format };
        mpy_value value;
        if (!decode(box.vm, (choices){ data, size }, &options, MPY_ERR_DAMAGED, &value))
            continue;
        check_round_trip(box.vm, value, MPY_TRANSFER_CBOR, MPY_TRANSFER_SHARING);
        check_round_trip(box.vm, value, MPY_TRANSFER_CBOR,
                         MPY_TRANSFER_SHARING | MPY_TRANSFER_PLAIN);
        check_round_trip(box.vm, value, MPY_TRANSFER_CBOR, 0);
        check_round_trip(box.vm, value, MPY_TRANSFER_PICKLE, 0);
    }
    sandbox_close(&box);
    return 0;
}
