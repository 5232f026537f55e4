/* The buffer between a format and the host's mpy_write_fn. */
#include "api/transfer/output.h"

typedef struct delivery {
    const mpy__output *out;
    mpy__text piece;
    mpy_status status;
} delivery;

static void call_write(void *context)
{
    delivery *job = context;
    job->status = job->out->write(job->out->userdata, job->piece.bytes, job->piece.size);
}

static void deliver(const mpy__output *out, mpy__text piece)
{
    delivery job = { out, piece, MPY_OK };
    mpy__heed_interrupt(out->vm);
    mpy__call_host(out->vm, call_write, &job);
    mpy__heed_interrupt(out->vm);
    if (job.status != MPY_OK)
        mpy__refuse(out->vm, job.status, "the encoding could not be written");
}

void mpy__output_flush(mpy__output *out)
{
    if (out->used != 0)
        deliver(out, (mpy__text){ (const char *)out->buffer, out->used });
    out->used = 0;
}

/* Room for `size` bytes, which an empty buffer has. */
MPY__INLINE uint8_t *extend(mpy__output *out, size_t size)
{
    if (size > MPY__OUTPUT_BUFFER_SIZE - out->used)
        mpy__output_flush(out);
    out->used += size;
    return out->buffer + out->used - size;
}

void mpy__output_text(mpy__output *out, mpy__text text)
{
    if (text.size <= MPY__OUTPUT_BUFFER_SIZE) {
        memcpy(extend(out, text.size), text.bytes, text.size);
        return;
    }
    mpy__output_flush(out);
    while (text.size > 0)
        deliver(out, mpy__take_piece(out->vm, &text));
}

void mpy__output_big_endian(mpy__output *out, unsigned first, uint64_t number, size_t width)
{
    uint8_t *bytes = extend(out, 1 + width);
    bytes[0] = (uint8_t)first;
    for (size_t i = width; i > 0; i--, number >>= 8)
        bytes[i] = (uint8_t)number;
}

void mpy__output_little_endian(mpy__output *out, unsigned first, uint64_t number, size_t width)
{
    uint8_t *bytes = extend(out, 1 + width);
    bytes[0] = (uint8_t)first;
    for (size_t i = 1; i <= width; i++, number >>= 8)
        bytes[i] = (uint8_t)number;
}

void mpy__output_double(mpy__output *out, unsigned first, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    mpy__output_big_endian(out, first, bits, sizeof bits);
}
