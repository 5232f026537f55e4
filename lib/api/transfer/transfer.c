/* The public functions of transfer.h: their options, and the choice of format. */
#include "api/transfer/input.h"
#include "api/transfer/output.h"

static mpy_transfer_options checked_options(mpy_vm *vm, const mpy_transfer_options *given)
{
    const uint32_t for_any =
        MPY_TRANSFER_HANDLES | MPY_TRANSFER_NO_SETS | MPY_TRANSFER_NO_BYTEARRAYS;
    const uint32_t for_cbor = for_any | MPY_TRANSFER_SHARING | MPY_TRANSFER_PLAIN;
    mpy_transfer_options options;
    if (mpy__options_copy(&options, sizeof options, given, NULL) != MPY_OK ||
        options.format > MPY_TRANSFER_PICKLE)
        mpy__refuse(vm, MPY_ERR_INVALID, "the options have a wrong size or an unknown format");
    if (options.flags & ~(options.format == MPY_TRANSFER_CBOR ? for_cbor : for_any))
        mpy__refuse(vm, MPY_ERR_INVALID, "a flag is unknown, or not for this format");
    return options;
}

typedef struct encoding {
    mpy_value value;
    const mpy_transfer_options *options;
    mpy_write_fn write;
    void *userdata;
} encoding;

static mpy__obj encode(mpy_vm *vm, const void *arguments)
{
    const encoding *job = arguments;
    mpy_transfer_options options = checked_options(vm, job->options);
    if (!job->write)
        mpy__refuse(vm, MPY_ERR_INVALID, "write is NULL");
    uint8_t buffer[MPY__OUTPUT_BUFFER_SIZE];
    mpy__output out = { .vm = vm,
                        .write = job->write,
                        .userdata = job->userdata,
                        .is_plain = options.flags & MPY_TRANSFER_PLAIN,
                        .buffer = buffer };
    const mpy__value_format *format =
        options.format == MPY_TRANSFER_CBOR ? &mpy__cbor_format : &mpy__pickle_format;
    mpy__output_value(&out, format, &options, mpy__handle_object(vm, job->value));
    return MPY__NULL;
}

mpy_status mpy_value_encode(mpy_vm *vm, mpy_value value, const mpy_transfer_options *options,
                            mpy_write_fn write, void *userdata, mpy_error **error)
{
    return mpy__perform(vm, encode, &(encoding){ value, options, write, userdata }, error);
}

typedef struct decoding {
    const void *bytes;
    size_t size;
    const mpy_transfer_options *options;
} decoding;

static mpy__obj decode(mpy_vm *vm, const void *arguments)
{
    const decoding *job = arguments;
    mpy_transfer_options options = checked_options(vm, job->options);
    const uint8_t *start = (const uint8_t *)mpy__host_text(vm, job->bytes, job->size).bytes;
    mpy__input in = {
        .vm = vm, .start = start, .next = start, .end = start + job->size, .flags = options.flags
    };
    mpy__obj value =
        options.format == MPY_TRANSFER_CBOR ? mpy__read_cbor(&in) : mpy__read_pickle(&in);
    if (in.next != in.end)
        mpy__input_refuse(&in, in.next, "bytes follow the value");
    return value;
}

mpy_status mpy_value_decode(mpy_vm *vm, const void *bytes, size_t size,
                            const mpy_transfer_options *options, mpy_value *value,
                            mpy_error **error)
{
    return mpy__produce(vm, decode, &(decoding){ bytes, size, options }, value, error);
}
