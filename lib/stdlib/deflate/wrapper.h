/*
 * Reading the header and trailer that zlib (RFC 1950) and gzip (RFC 1952) put around DEFLATE data.
 *
 * zlib could do it, but refuses what MicroPython accepts: a window smaller than the header's, and a
 * gzip header whose own checksum is wrong. These raise OSError or EOFError.
 */
#pragma once

#include "stdlib/io/stream.h"

typedef enum mpy__deflate_format {
    MPY__DEFLATE_AUTO,
    MPY__DEFLATE_RAW,
    MPY__DEFLATE_ZLIB,
    MPY__DEFLATE_GZIP,
} mpy__deflate_format;

typedef struct mpy__deflate_wrapper {
    mpy__deflate_format format; /* Never AUTO. */
    int window_bits;            /* What the header implies; 0 for RAW. */
    uint32_t checksum;
    uint32_t size;
} mpy__deflate_wrapper;

mpy__deflate_wrapper mpy__deflate_read_header(mpy_vm *vm, mpy__stream *source,
                                              mpy__deflate_format format);

/* Accounts for inflated bytes. */
void mpy__deflate_count(mpy__deflate_wrapper *wrapper, const uint8_t *bytes, size_t size);

void mpy__deflate_read_trailer(mpy_vm *vm, mpy__stream *source,
                               const mpy__deflate_wrapper *wrapper);
