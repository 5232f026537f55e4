/* Giving zlib its memory from the heap, and its input and output. */
#include "stdlib/deflate/codec.h"

static void *codec_allocate(void *opaque, uInt count, uInt size)
{
    mpy__zlib_codec *self = opaque;
    if (self->block_count == MPY__COUNT(self->blocks))
        return NULL;
    void *block = mpy__gc_allocate(self->heap, (size_t)count * size, MPY_GC_NO_POINTERS);
    if (block)
        self->blocks[self->block_count++] = block;
    mpy__gc_barrier(self->heap, self->blocks, sizeof self->blocks);
    return block;
}

static void codec_forget(MPY__UNUSED void *opaque, MPY__UNUSED void *block)
{
}

mpy__zlib_codec *mpy__zlib_codec_new(mpy_vm *vm)
{
    mpy__zlib_codec *self = mpy__new(vm, sizeof *self);
    self->heap = &vm->heap;
    self->zlib = (z_stream){ .zalloc = codec_allocate, .zfree = codec_forget, .opaque = self };
    return self;
}

char *mpy__inflate_trusted(mpy_vm *vm, mpy__text deflated, size_t size)
{
    mpy__charge(vm, size / 4);
    char *bytes = mpy__new_bytes(vm, size);
    mpy__zlib_codec *codec = mpy__zlib_codec_new(vm);
    if (inflateInit2(&codec->zlib, -MAX_WBITS) != Z_OK ||
        mpy__zlib_codec_run(codec, inflate, Z_FINISH, deflated, (Bytef *)bytes, size) !=
            Z_STREAM_END)
        mpy__raise_memory_error(vm);
    return bytes;
}

int mpy__zlib_codec_run(mpy__zlib_codec *self, int (*step)(z_stream *, int), int flush,
                        mpy__text input, Bytef *output, size_t room)
{
    self->zlib.next_in = (const Bytef *)input.bytes;
    self->zlib.avail_in = (uInt)input.size;
    self->zlib.next_out = output;
    self->zlib.avail_out = (uInt)room;
    int status = step(&self->zlib, flush);
    return status == Z_BUF_ERROR ? Z_OK : status;
}
