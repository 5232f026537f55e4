/* The headers and trailers of zlib and gzip data. */
#include "stdlib/deflate/wrapper.h"

#include <zlib.h>

enum {
    GZIP_MAGIC = 0x8B1F,
    GZIP_HAS_CHECKSUM = 2,
    GZIP_HAS_EXTRA = 4,
    GZIP_HAS_NAME = 8,
    GZIP_HAS_COMMENT = 16,
    GZIP_RESERVED = 0xE0,
    GZIP_DESCRIPTION_SIZE = 6, /* Time, effort and system. */
    ZLIB_HAS_DICTIONARY = 0x20,
};

/* Little-endian. */
static uint32_t read_number(mpy_vm *vm, mpy__stream *source, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++) {
        mpy__text ready = mpy__stream_peek(vm, source, 1);
        if (ready.size == 0)
            mpy__raise_value(vm, &mpy__type_EOFError, MPY__NULL);
        number |= (uint32_t)(uint8_t)ready.bytes[0] << 8 * i;
        source->operations->consume(source, 1);
    }
    return number;
}

static void skip_bytes(mpy_vm *vm, mpy__stream *source, size_t count)
{
    for (; count > 0; count--)
        read_number(vm, source, 1);
}

static void skip_string(mpy_vm *vm, mpy__stream *source)
{
    while (read_number(vm, source, 1) != 0)
        continue;
}

static void require(mpy_vm *vm, bool is_valid)
{
    if (!is_valid)
        mpy__raise_os_error(vm, MPY__EINVAL);
}

static mpy__deflate_wrapper read_gzip_header(mpy_vm *vm, mpy__stream *source)
{
    require(vm, read_number(vm, source, 1) == Z_DEFLATED);
    uint32_t flags = read_number(vm, source, 1);
    require(vm, !(flags & GZIP_RESERVED));
    skip_bytes(vm, source, GZIP_DESCRIPTION_SIZE);
    if (flags & GZIP_HAS_EXTRA)
        skip_bytes(vm, source, read_number(vm, source, 2));
    if (flags & GZIP_HAS_NAME)
        skip_string(vm, source);
    if (flags & GZIP_HAS_COMMENT)
        skip_string(vm, source);
    if (flags & GZIP_HAS_CHECKSUM)
        skip_bytes(vm, source, 2);
    return (mpy__deflate_wrapper){ .format = MPY__DEFLATE_GZIP, .window_bits = MAX_WBITS };
}

static mpy__deflate_wrapper parse_zlib_header(mpy_vm *vm, uint32_t method, uint32_t flags)
{
    int window_bits = 8 + (int)(method >> 4);
    require(vm, (method & 15) == Z_DEFLATED && window_bits <= MAX_WBITS);
    require(vm, (method << 8 | flags) % 31 == 0 && !(flags & ZLIB_HAS_DICTIONARY));
    return (mpy__deflate_wrapper){ MPY__DEFLATE_ZLIB, window_bits, .checksum = 1 };
}

mpy__deflate_wrapper mpy__deflate_read_header(mpy_vm *vm, mpy__stream *source,
                                              mpy__deflate_format format)
{
    if (format == MPY__DEFLATE_RAW)
        return (mpy__deflate_wrapper){ .format = format };
    uint32_t start = read_number(vm, source, 2);
    bool is_gzip = start == GZIP_MAGIC;
    require(vm, format != (is_gzip ? MPY__DEFLATE_ZLIB : MPY__DEFLATE_GZIP));
    return is_gzip ? read_gzip_header(vm, source) : parse_zlib_header(vm, start & 0xFF, start >> 8);
}

void mpy__deflate_count(mpy__deflate_wrapper *wrapper, const uint8_t *bytes, size_t size)
{
    wrapper->size += (uint32_t)size;
    if (wrapper->format == MPY__DEFLATE_ZLIB)
        wrapper->checksum = (uint32_t)adler32_z(wrapper->checksum, bytes, size);
    else if (wrapper->format == MPY__DEFLATE_GZIP)
        wrapper->checksum = (uint32_t)crc32_z(wrapper->checksum, bytes, size);
}

void mpy__deflate_read_trailer(mpy_vm *vm, mpy__stream *source, const mpy__deflate_wrapper *wrapper)
{
    if (wrapper->format == MPY__DEFLATE_ZLIB) {
        require(vm, __builtin_bswap32(read_number(vm, source, 4)) == wrapper->checksum);
    } else if (wrapper->format == MPY__DEFLATE_GZIP) {
        require(vm, read_number(vm, source, 4) == wrapper->checksum);
        require(vm, read_number(vm, source, 4) == wrapper->size);
    }
}
