/* The module _codecs, on which codecs.py builds. The state of a codec is the name of an encoding.
 */
#include "object/buffer/bytes.h"
#include "object/container/sequence.h"
#include "object/text/codec/codec.h"
#include "stdlib/modules.h"

/* name(encoding): its usual name. Raises LookupError. */
static mpy__obj codecs_name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__encoding_name(vm, mpy__codec_named(vm, argv[0], MPY__NULL).encoding);
}

/* encode(text, encoding, errors) -> (bytes, the encoding of what follows) */
static mpy__obj codecs_encode(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect_str(vm, argv[0]);
    mpy__codec codec = mpy__codec_named(vm, argv[1], argv[2]);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__codec_encode(&codec, argv[0], &out);
    return mpy__tuple2(vm, mpy__writer_bytes(&out), mpy__encoding_name(vm, codec.encoding));
}

/* decode(data, encoding, errors, is_last) -> (text, bytes used, the encoding of what follows) */
static mpy__obj codecs_decode(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    bool is_last = mpy__is_true(vm, argv[3]);
    mpy__codec codec = mpy__codec_named(vm, argv[1], argv[2]);
    mpy__view view = mpy__expect_data_view(vm, argv[0]);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    size_t used = mpy__codec_decode(&codec, (mpy__text){ (const char *)view.bytes, view.size },
                                    is_last, &out);
    mpy__obj items[] = { mpy__writer_str(&out), mpy__small((int64_t)used),
                         mpy__encoding_name(vm, codec.encoding) };
    return mpy__tuple_new(vm, MPY__COUNT(items), items);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_name, codecs_name, 1, 1),
    MPY__FUNCTION(MPY_QSTR_encode, codecs_encode, 3, 3),
    MPY__FUNCTION(MPY_QSTR_decode, codecs_decode, 4, 4),
    { 0 },
};

const mpy__module_definition mpy__module_codecs = { .name = MPY_QSTR__codecs,
                                                    .functions = functions };
