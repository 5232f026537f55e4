/*
 * The deflate module: DeflateIO, a stream that inflates what it reads and deflates what it writes.
 *
 * The wrapped stream can run Python code that uses this one again; so zlib's pointers are set just
 * before each call, and a codec is never freed or reset under a caller.
 */
#include "object/number/int.h"
#include "stdlib/deflate/codec.h"
#include "stdlib/deflate/wrapper.h"
#include "stdlib/modules.h"

enum {
    MIN_WINDOW_BITS = 5,
    DEFAULT_WINDOW_BITS = 8,
    MIN_INFLATE_BITS = 8, /* zlib's smallest windows. */
    MIN_DEFLATE_BITS = 9,
    GZIP_WRAPPER = 16, /* Added to the window bits. */
    PIECE_SIZE = 4096,
};

typedef struct deflate_stream {
    mpy__stream stream;
    mpy__stream *inner;
    mpy__deflate_format format;
    int window_bits; /* 0 for the default. */
    bool closes_inner;
    mpy__zlib_codec *deflater;
    mpy__zlib_codec *inflater;
    mpy__zlib_codec *witness;     /* See check_distances(). */
    int status;                   /* Of the inflater: Z_OK until it ends or fails. */
    mpy__deflate_wrapper wrapper; /* With the window that is in use. */
    Bytef *inflated;
    size_t start; /* Of what is unread in `inflated`. */
    size_t end;
} deflate_stream;

static void check_status(mpy_vm *vm, int status)
{
    if (status == Z_MEM_ERROR)
        mpy__raise_memory_error(vm);
    if (status != Z_OK && status != Z_STREAM_END)
        mpy__raise_os_error(vm, MPY__EINVAL);
}

/* Reading */

static mpy__zlib_codec *inflater_new(mpy_vm *vm, int window_bits)
{
    mpy__zlib_codec *inflater = mpy__zlib_codec_new(vm);
    check_status(vm, inflateInit2(&inflater->zlib, -MPY__MAX(window_bits, MIN_INFLATE_BITS)));
    return inflater;
}

static void start_inflating(mpy_vm *vm, deflate_stream *self)
{
    self->status = Z_DATA_ERROR; /* It stays so if any of this raises. */
    self->wrapper = mpy__deflate_read_header(vm, self->inner, self->format);
    int bits = self->window_bits ? self->window_bits : self->wrapper.window_bits;
    self->wrapper.window_bits = bits = bits ? bits : DEFAULT_WINDOW_BITS;
    MPY__STORE(vm, self->inflated, mpy__new_bytes(vm, PIECE_SIZE));
    MPY__STORE(vm, self->inflater, inflater_new(vm, bits));
    if (bits < MIN_INFLATE_BITS)
        MPY__STORE(vm, self->witness, inflater_new(vm, bits));
    self->status = Z_OK;
}

static void finish_inflating(mpy_vm *vm, deflate_stream *self)
{
    self->status = Z_DATA_ERROR;
    mpy__deflate_read_trailer(vm, self->inner, &self->wrapper);
    self->status = Z_STREAM_END;
}

/*
 * zlib cannot keep a window under 256 bytes, and so accepts data that reaches outside a smaller
 * one. A second inflater, whose history outside that window is spoiled, then writes other bytes.
 */
static int check_distances(const deflate_stream *self, mpy__text input, size_t room)
{
    Bytef bytes[1 << MIN_INFLATE_BITS];
    int status = mpy__zlib_codec_run(self->witness, inflate, Z_NO_FLUSH, input, bytes, room);
    if (status != Z_OK && status != Z_STREAM_END)
        return status;
    if (memcmp(bytes, self->inflated, room - self->witness->zlib.avail_out) != 0)
        return Z_DATA_ERROR;

    uInt size;
    uInt window = 1U << self->wrapper.window_bits;
    inflateGetDictionary(&self->inflater->zlib, bytes, &size);
    if (status == Z_STREAM_END || size <= window)
        return status;
    for (uInt i = 0; i < size - window; i++)
        bytes[i] = (Bytef)~bytes[i];
    return inflateSetDictionary(&self->witness->zlib, bytes, size);
}

/* Offers no more input than the output wanted, so that small reads take little from the source. */
static void inflate_piece(mpy_vm *vm, deflate_stream *self, mpy__text input, size_t wanted)
{
    /* What one call writes is history too, so it must not dwarf the window. */
    size_t window = (size_t)1 << self->wrapper.window_bits;
    size_t room = MPY__MIN(wanted, MPY__MIN(window, PIECE_SIZE));
    input.size = MPY__MIN(input.size, room);
    self->status =
        mpy__zlib_codec_run(self->inflater, inflate, Z_NO_FLUSH, input, self->inflated, room);
    if (self->witness && (self->status == Z_OK || self->status == Z_STREAM_END))
        self->status = check_distances(self, input, room);
    check_status(vm, self->status);
    self->inner->operations->consume(self->inner, input.size - self->inflater->zlib.avail_in);
    self->start = 0;
    self->end = room - self->inflater->zlib.avail_out;
    mpy__deflate_count(&self->wrapper, self->inflated, self->end);
    if (self->status == Z_STREAM_END)
        finish_inflating(vm, self);
    mpy__charge(vm, room / 16);
}

static bool needs_inflating(mpy_vm *vm, const deflate_stream *self)
{
    check_status(vm, self->status);
    return self->start == self->end && self->status != Z_STREAM_END;
}

static mpy__text deflate_peek(mpy_vm *vm, mpy__stream *stream, size_t wanted)
{
    deflate_stream *self = (deflate_stream *)stream;
    if (!self->inflater && self->status == Z_OK)
        start_inflating(vm, self);
    while (needs_inflating(vm, self)) {
        mpy__text input = mpy__stream_peek(vm, self->inner, wanted);
        if (needs_inflating(vm, self))
            inflate_piece(vm, self, input, wanted);
        if (input.size == 0 && needs_inflating(vm, self))
            mpy__raise_value(vm, &mpy__type_EOFError, MPY__NULL);
    }
    return (mpy__text){ (const char *)self->inflated + self->start, self->end - self->start };
}

static void deflate_consume(mpy__stream *stream, size_t size)
{
    ((deflate_stream *)stream)->start += size;
}

/* Writing */

/* With a window of 512 bytes zlib looks back at most 250. Runs alone suit any smaller window. */
static mpy__zlib_codec *deflater_new(mpy_vm *vm, const deflate_stream *self)
{
    int wanted_bits = self->window_bits ? self->window_bits : DEFAULT_WINDOW_BITS;
    int bits = MPY__MAX(wanted_bits, MIN_DEFLATE_BITS);
    const int parameters[] = {
        [MPY__DEFLATE_AUTO] = -bits,
        [MPY__DEFLATE_RAW] = -bits,
        [MPY__DEFLATE_ZLIB] = bits,
        [MPY__DEFLATE_GZIP] = bits + GZIP_WRAPPER,
    };
    int memory_level = MPY__MAX(bits - 7, 4);
    int strategy = wanted_bits < DEFAULT_WINDOW_BITS ? Z_RLE : Z_DEFAULT_STRATEGY;
    mpy__zlib_codec *deflater = mpy__zlib_codec_new(vm);
    check_status(vm, deflateInit2(&deflater->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                  parameters[self->format], memory_level, strategy));
    return deflater;
}

static void deflate_piece(mpy_vm *vm, const deflate_stream *self, mpy__text input, int flush)
{
    for (bool has_more = true; has_more;) {
        Bytef output[PIECE_SIZE / 4];
        const z_stream *zlib = &self->deflater->zlib;
        int status =
            mpy__zlib_codec_run(self->deflater, deflate, flush, input, output, sizeof output);
        check_status(vm, status);
        has_more = zlib->avail_out == 0 && status != Z_STREAM_END;
        input = (mpy__text){ (const char *)zlib->next_in, zlib->avail_in };
        mpy__text packed = { (const char *)output, sizeof output - zlib->avail_out };
        if (mpy__stream_write(vm, self->inner, packed) != packed.size)
            mpy__raise_os_error(vm, MPY__ENOSPC);
    }
}

static size_t deflate_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    deflate_stream *self = (deflate_stream *)stream;
    if (!self->deflater)
        MPY__STORE(vm, self->deflater, deflater_new(vm, self));
    for (size_t done = 0; done < data.size; done += PIECE_SIZE) {
        mpy__text piece = { data.bytes + done, MPY__MIN(data.size - done, PIECE_SIZE) };
        mpy__charge(vm, piece.size);
        deflate_piece(vm, self, piece, Z_NO_FLUSH);
    }
    return data.size;
}

static void deflate_flush(mpy_vm *vm, mpy__stream *stream)
{
    const deflate_stream *self = (deflate_stream *)stream;
    if (self->deflater)
        deflate_piece(vm, self, MPY__TEXT(""), Z_SYNC_FLUSH);
    mpy__stream_flush(vm, self->inner);
}

static void deflate_close(mpy_vm *vm, mpy__stream *stream)
{
    const deflate_stream *self = (deflate_stream *)stream;
    if (self->deflater)
        deflate_piece(vm, self, MPY__TEXT(""), Z_FINISH);
    if (self->closes_inner)
        mpy__stream_close(vm, self->inner);
}

static const mpy__stream_operations operations = {
    .peek = deflate_peek,
    .consume = deflate_consume,
    .write = deflate_write,
    .flush = deflate_flush,
    .close = deflate_close,
    .closed_errno = MPY__EINVAL,
};

/* DeflateIO(stream, format=AUTO, wbits=0, close=False) */
static mpy__obj deflate_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 4);
    int64_t wrapper = args->count > 1 ? mpy__expect_int(vm, args->values[1]) : MPY__DEFLATE_AUTO;
    int64_t bits = args->count > 2 ? mpy__expect_int(vm, args->values[2]) : 0;
    if (wrapper < MPY__DEFLATE_AUTO || wrapper > MPY__DEFLATE_GZIP)
        mpy__raise(vm, &mpy__type_ValueError, "format");
    if (bits != 0 && (bits < MIN_WINDOW_BITS || bits > MAX_WBITS))
        mpy__raise(vm, &mpy__type_ValueError, "wbits");
    deflate_stream *self = mpy__stream_new(vm, type, sizeof *self, &operations);
    self->inner = mpy__stream_of(vm, args->values[0], true);
    self->format = (mpy__deflate_format)wrapper;
    self->window_bits = (int)bits;
    self->closes_inner = args->count > 3 && mpy__is_true(vm, args->values[3]);
    return MPY__OBJ(self);
}

static const mpy__type deflate_type = {
    MPY__STREAM_TYPE(MPY_QSTR_DeflateIO),
    .make = deflate_make,
    .get_attr = mpy__stream_get_attr,
};

static const mpy__member members[] = {
    { MPY_QSTR_DeflateIO, .object = &deflate_type },
    { MPY_QSTR_AUTO, .value = MPY__SMALL(MPY__DEFLATE_AUTO) },
    { MPY_QSTR_RAW, .value = MPY__SMALL(MPY__DEFLATE_RAW) },
    { MPY_QSTR_ZLIB, .value = MPY__SMALL(MPY__DEFLATE_ZLIB) },
    { MPY_QSTR_GZIP, .value = MPY__SMALL(MPY__DEFLATE_GZIP) },
    { 0 },
};

const mpy__module_definition mpy__module_deflate = { .name = MPY_QSTR_deflate, .members = members };
