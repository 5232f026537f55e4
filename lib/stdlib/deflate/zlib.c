/* The module _zlib: the calls of zlib that the frozen module zlib is written with. */
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/number/number.h"
#include "object/text/string_view.h"
#include "runtime/bulk.h"
#include "stdlib/deflate/codec.h"
#include "stdlib/modules.h"

enum { PIECE_SIZE = 2048 };

typedef struct coder {
    const mpy__type *type;
    mpy__zlib_codec *codec;
    bool is_deflating;
} coder;

static const mpy__type coder_type;

static mpy__text expect_bytes(mpy_vm *vm, mpy__obj value)
{
    return mpy__view_text(mpy__expect_view(vm, value));
}

/* zlib refuses an option that is out of range, and so must see it as out of range. */
static int expect_option(mpy_vm *vm, mpy__obj value)
{
    int64_t option = mpy__expect_int(vm, value);
    return (int)MPY__MAX(MPY__MIN(option, INT8_MAX), INT8_MIN);
}

static mpy__obj checked_status(mpy_vm *vm, int status)
{
    if (status == Z_MEM_ERROR)
        mpy__raise_memory_error(vm);
    return mpy__small(status);
}

/* Wraps a codec whose initialisation gave `status`. */
static mpy__obj coder_new(mpy_vm *vm, mpy__zlib_codec *codec, bool is_deflating, int status)
{
    if (checked_status(vm, status) != mpy__small(Z_OK))
        mpy__raise(vm, &mpy__type_ValueError, "Invalid initialization option");
    coder *self = mpy__new(vm, sizeof *self);
    *self = (coder){ &coder_type, codec, is_deflating };
    return MPY__OBJ(self);
}

/* deflater(level, method, wbits, memLevel, strategy) */
static mpy__obj zlib_deflater(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    int options[5] = { 0 };
    for (size_t i = 0; i < argc; i++)
        options[i] = expect_option(vm, argv[i]);
    mpy__zlib_codec *codec = mpy__zlib_codec_new(vm);
    mpy__charge_bytes(vm, (size_t)1 << (MAX_MEM_LEVEL + 8)); /* It clears its hash table. */
    int status =
        deflateInit2(&codec->zlib, options[0], options[1], options[2], options[3], options[4]);
    return coder_new(vm, codec, true, status);
}

/* inflater(wbits) */
static mpy__obj zlib_inflater(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int window_bits = expect_option(vm, argv[0]);
    mpy__zlib_codec *codec = mpy__zlib_codec_new(vm);
    return coder_new(vm, codec, false, inflateInit2(&codec->zlib, window_bits));
}

/* Goes on until all the input is used and all its output written, or `limit` bytes are. */
static int convert(mpy_vm *vm, const coder *self, mpy__text *input, int flush, size_t limit,
                   mpy__writer *out)
{
    const z_stream *zlib = &self->codec->zlib;
    for (;;) {
        Bytef output[PIECE_SIZE];
        mpy__text piece = { input->bytes, MPY__MIN(input->size, PIECE_SIZE) };
        size_t room = MPY__MIN(limit - out->size, sizeof output);
        int status = mpy__zlib_codec_run(self->codec, self->is_deflating ? deflate : inflate,
                                         piece.size == input->size ? flush : Z_NO_FLUSH, piece,
                                         output, room);
        size_t used = piece.size - zlib->avail_in;
        size_t made = room - zlib->avail_out;
        if (used != 0)
            *input = (mpy__text){ input->bytes + used, input->size - used };
        mpy__write(out, (mpy__text){ (const char *)output, made });
        mpy__charge(vm, self->is_deflating ? used : (used + made) / 16);
        bool is_idle = made < room && (input->size == 0 || used == 0);
        if (status != Z_OK || out->size == limit || is_idle)
            return status;
    }
}

/* run(data, flush, limit) -> (status, output, the number of bytes of `data` used) */
static mpy__obj coder_run(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const coder *self = mpy__expect(vm, argv[0], &coder_type);
    int flush = expect_option(vm, argv[2]);
    int64_t limit = mpy__expect_clamped_int(vm, argv[3]);
    mpy__text input = expect_bytes(vm, argv[1]);
    size_t size = input.size;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    int status =
        convert(vm, self, &input, flush, limit > 0 ? mpy__saturated_size(limit) : SIZE_MAX, &out);
    mpy__obj items[] = { checked_status(vm, status), mpy__writer_bytes(&out),
                         mpy__small((int64_t)(size - input.size)) };
    return mpy__tuple_new(vm, MPY__COUNT(items), items);
}

/* set_dictionary(data) -> status */
static mpy__obj coder_set_dictionary(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const coder *self = mpy__expect(vm, argv[0], &coder_type);
    mpy__text data = expect_bytes(vm, argv[1]);
    if (data.size > UINT32_MAX)
        mpy__raise(vm, &mpy__type_OverflowError, "zdict length does not fit in an unsigned int");
    mpy__charge(vm, data.size);
    int (*set)(z_stream *, const Bytef *, uInt) =
        self->is_deflating ? deflateSetDictionary : inflateSetDictionary;
    return checked_status(vm, set(&self->codec->zlib, (const Bytef *)data.bytes, (uInt)data.size));
}

/* message() -> what zlib says about its last error */
static mpy__obj coder_message(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const coder *self = mpy__expect(vm, argv[0], &coder_type);
    const char *message = self->codec->zlib.msg ? self->codec->zlib.msg : "";
    return mpy__str_new(vm, (mpy__text){ message, strlen(message) });
}

/* adler32(data, value=1) */
static mpy__obj zlib_adler32(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    uint32_t value = argc > 1 ? (uint32_t)mpy__int_low_bits(mpy__expect_index(vm, argv[1])) : 1;
    mpy__text data = expect_bytes(vm, argv[0]);
    mpy__charge_bytes(vm, data.size);
    while (data.size > 0) {
        mpy__text piece = mpy__take_piece(vm, &data);
        value = (uint32_t)adler32_z(value, (const Bytef *)piece.bytes, piece.size);
    }
    return mpy__small(value);
}

static mpy__obj zlib_version_text(mpy_vm *vm, MPY__UNUSED size_t argc,
                                  MPY__UNUSED const mpy__obj *argv)
{
    return mpy__str_new(vm, (mpy__text){ zlibVersion(), strlen(zlibVersion()) });
}

static const mpy__builtin coder_methods[] = {
    MPY__METHOD(MPY_QSTR_message, coder_message, 1, 1),
    MPY__METHOD(MPY_QSTR_run, coder_run, 4, 4),
    MPY__METHOD(MPY_QSTR_set_dictionary, coder_set_dictionary, 2, 2),
    { 0 },
};

static const mpy__type coder_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_Coder,
    .methods = coder_methods,
};

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_adler32, zlib_adler32, 1, 2),
    MPY__FUNCTION(MPY_QSTR_deflater, zlib_deflater, 5, 5),
    MPY__FUNCTION(MPY_QSTR_inflater, zlib_inflater, 1, 1),
    MPY__FUNCTION(MPY_QSTR_version, zlib_version_text, 0, 0),
    { 0 },
};

const mpy__module_definition mpy__module_zlib_core = { .name = MPY_QSTR__zlib,
                                                       .functions = functions };
