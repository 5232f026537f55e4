/*
 * A stream that decodes another into UTF-8, a chunk at a time.
 *
 * Its positions are offsets in the source. To tell one, it finds how many bytes of the current
 * chunk decode to the text that has been consumed, so reading keeps no account of them.
 */
#include "stdlib/io/file.h"

enum { CHUNK_SIZE = 1024 };

typedef struct decoder {
    mpy__stream stream;
    mpy__stream *source;
    mpy__encoding first_encoding; /* For the start of the source, where a byte order mark is. */
    mpy__codec codec;             /* For the bytes after `used`. */
    mpy__codec chunk_codec;       /* For the start of the chunk. */
    mpy__obj text;                /* What the chunk decodes to, as bytes. */
    mpy__text unread;             /* The rest of that. */
    size_t used;                  /* The chunk's bytes after this are part of a character. */
    size_t size;
    char *chunk;
} decoder;

/* Returns false at the end of the source. */
static bool decode_chunk(mpy_vm *vm, decoder *self)
{
    mpy__text ready = mpy__stream_peek(vm, self->source, CHUNK_SIZE);
    self->size -= self->used;
    memmove(self->chunk, self->chunk + self->used, self->size);
    self->used = 0;
    ready.size = MPY__MIN(ready.size, CHUNK_SIZE - self->size);
    memcpy(self->chunk + self->size, ready.bytes, ready.size);

    /* Nothing is consumed until decoding has succeeded. */
    mpy__codec codec = self->codec;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    size_t used = mpy__codec_decode(&codec, (mpy__text){ self->chunk, self->size + ready.size },
                                    ready.size == 0, &out);
    MPY__STORE(vm, self->text, mpy__writer_bytes(&out));
    self->source->operations->consume(self->source, ready.size);
    self->unread = mpy__expect_data(vm, self->text);
    self->chunk_codec.encoding = self->codec.encoding;
    self->codec.encoding = codec.encoding;
    self->size += ready.size;
    self->used = used;
    return ready.size > 0;
}

static mpy__text decoder_peek(mpy_vm *vm, mpy__stream *stream, MPY__UNUSED size_t wanted)
{
    decoder *self = (decoder *)stream;
    while (self->unread.size == 0 && decode_chunk(vm, self))
        continue;
    return self->unread;
}

static void decoder_consume(mpy__stream *stream, size_t size)
{
    decoder *self = (decoder *)stream;
    self->unread.bytes += size;
    self->unread.size -= size;
}

static size_t decoded_size(mpy_vm *vm, const decoder *self, size_t prefix)
{
    mpy__codec codec = self->chunk_codec;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__codec_decode(&codec, (mpy__text){ self->chunk, prefix }, false, &out);
    return out.size;
}

/* The size of the shortest prefix of the chunk that gives the text consumed so far. */
static size_t consumed_bytes(mpy_vm *vm, const decoder *self)
{
    if (self->unread.size == 0)
        return self->used;
    size_t consumed = mpy__expect_data(vm, self->text).size - self->unread.size;
    size_t low = 0;
    for (size_t high = self->used; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (decoded_size(vm, self, middle) < consumed)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The only seek from the current position is by 0. */
static int64_t decoder_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    decoder *self = (decoder *)stream;
    int64_t position = mpy__stream_seek(vm, self->source, offset, whence);
    if (whence == MPY__SEEK_CUR)
        return position - (int64_t)(self->size - consumed_bytes(vm, self));
    self->size = self->used = self->unread.size = 0;
    if (position == 0)
        self->codec.encoding = self->first_encoding;
    return position;
}

static const mpy__stream_operations operations = {
    .peek = decoder_peek,
    .consume = decoder_consume,
    .seek = decoder_seek,
};

mpy__stream *mpy__decoder_new(mpy_vm *vm, mpy__stream *source, mpy__codec codec)
{
    char *chunk = mpy__new_bytes(vm, CHUNK_SIZE);
    decoder *self = mpy__stream_new(vm, &mpy__type_stream, sizeof *self, &operations);
    self->source = source;
    self->first_encoding = codec.encoding;
    self->codec = self->chunk_codec = codec;
    self->chunk = chunk;
    return &self->stream;
}
