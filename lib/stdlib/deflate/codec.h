/* A stream of zlib whose memory is ordinary heap memory, so that nothing needs ending. */
#pragma once

#include "runtime/object.h"

#define ZLIB_CONST
#include <zlib.h>

typedef struct mpy__zlib_codec {
    z_stream zlib;
    mpy_gc *heap;
    size_t block_count;
    void *blocks[8]; /* Deflating takes five, and inflating two. */
} mpy__zlib_codec;

/* Ready for inflateInit2() or deflateInit2(). */
mpy__zlib_codec *mpy__zlib_codec_new(mpy_vm *vm);

/* For a raw stream that the build has made of just `size` bytes. */
char *mpy__inflate_trusted(mpy_vm *vm, mpy__text deflated, size_t size);

/* One call of inflate() or deflate(). Having nothing to do is no error. */
int mpy__zlib_codec_run(mpy__zlib_codec *self, int (*step)(z_stream *, int), int flush,
                        mpy__text input, Bytef *output, size_t room);
