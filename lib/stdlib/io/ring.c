/* micropython.RingIO: a queue of bytes that never allocates. One byte of its buffer stays unused.
 */
#include "stdlib/io/stream.h"

#include "object/number/int.h"

enum { MAX_BUFFER_SIZE = UINT16_MAX };

typedef struct ring {
    mpy__stream stream;
    mpy__view buffer;
    size_t first;
    size_t count;
} ring;

static mpy__text ring_peek(MPY__UNUSED mpy_vm *vm, mpy__stream *stream, MPY__UNUSED size_t wanted)
{
    const ring *self = (ring *)stream;
    size_t size = MPY__MIN(self->count, self->buffer.size - self->first);
    return (mpy__text){ (const char *)self->buffer.bytes + self->first, size };
}

static void ring_consume(mpy__stream *stream, size_t size)
{
    ring *self = (ring *)stream;
    self->first = (self->first + size) % self->buffer.size;
    self->count -= size;
}

static size_t ring_write(MPY__UNUSED mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    ring *self = (ring *)stream;
    size_t size = MPY__MIN(data.size, self->buffer.size - 1 - self->count);
    size_t end = (self->first + self->count) % self->buffer.size;
    size_t before_wrap = MPY__MIN(size, self->buffer.size - end);
    memmove(self->buffer.bytes + end, data.bytes, before_wrap);
    memmove(self->buffer.bytes, data.bytes + before_wrap, size - before_wrap);
    self->count += size;
    return size;
}

static bool ring_would_wait(MPY__UNUSED mpy_vm *vm, mpy__stream *stream, bool is_writing)
{
    const ring *self = (ring *)stream;
    return self->count == (is_writing ? self->buffer.size - 1 : 0);
}

static const mpy__stream_operations ring_operations = {
    .peek = ring_peek,
    .consume = ring_consume,
    .write = ring_write,
    .would_wait = ring_would_wait,
};

static void check_buffer_size(mpy_vm *vm, size_t size)
{
    if (size < 2 || size > MAX_BUFFER_SIZE)
        mpy__raise(vm, &mpy__type_ValueError, "RingIO holds 1 to %d bytes", MAX_BUFFER_SIZE - 1);
}

/* RingIO(size) or RingIO(buffer) */
static mpy__obj ring_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 1, 1);
    ring *self = mpy__stream_new(vm, type, sizeof *self, &ring_operations);
    if (mpy__is_int(args->values[0])) {
        self->buffer.size = mpy__saturated_size(mpy__expect_clamped_int(vm, args->values[0]) + 1);
        check_buffer_size(vm, self->buffer.size);
        self->buffer.bytes = mpy__new_bytes(vm, self->buffer.size);
    } else {
        self->buffer = mpy__expect_writable_view(vm, args->values[0]);
        check_buffer_size(vm, self->buffer.size);
    }
    return MPY__OBJ(self);
}

static mpy__obj ring_any(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const ring *self = mpy__expect(vm, argv[0], &mpy__type_RingIO);
    return mpy__small((int64_t)self->count);
}

static void ring_print(MPY__UNUSED mpy_vm *vm, MPY__UNUSED mpy__obj self,
                       MPY__UNUSED mpy__print_style style, mpy__writer *out)
{
    mpy__write_string(out, "<RingIO>");
}

static const mpy__builtin ring_methods[] = {
    MPY__METHOD(MPY_QSTR_any, ring_any, 1, 1),
    { 0 },
};

const mpy__type mpy__type_RingIO = {
    MPY__STREAM_TYPE(MPY_QSTR_RingIO),
    .methods = ring_methods,
    .make = ring_make,
    .print = ring_print,
};
