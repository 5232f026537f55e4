/*
 * Encoding. encode.c walks the value, a format spells each part, and the bytes go to the host
 * through a small buffer. The host may use the VM whenever it is written to.
 */
#pragma once

#include <libmpy/transfer.h>

#include "api/host.h"
#include "object/number/number.h"

enum { MPY__OUTPUT_BUFFER_SIZE = 4096, MPY__OUTPUT_KEY_COUNT = 128 };

typedef struct mpy__output {
    mpy_vm *vm;
    mpy_write_fn write;
    void *userdata;
    bool is_plain; /* MPY_TRANSFER_PLAIN */
    uint8_t *buffer;
    size_t used;
    mpy__obj keys[MPY__OUTPUT_KEY_COUNT]; /* For a format that can refer to an earlier key. */
} mpy__output;

void mpy__output_flush(mpy__output *out);
void mpy__output_text(mpy__output *out, mpy__text text);

/* One byte, and then the lowest `width` bytes of `number`. */
void mpy__output_big_endian(mpy__output *out, unsigned first, uint64_t number, size_t width);
void mpy__output_little_endian(mpy__output *out, unsigned first, uint64_t number, size_t width);

/* One byte, and then a double, big-endian. */
void mpy__output_double(mpy__output *out, unsigned first, double number);

typedef enum mpy__string_kind {
    MPY__AS_STR,
    MPY__AS_BYTES,
    MPY__AS_BYTEARRAY,
} mpy__string_kind;

typedef enum mpy__container_kind {
    MPY__AS_LIST,
    MPY__AS_TUPLE,
    MPY__AS_DICT,
    MPY__AS_SET,
    MPY__AS_FROZEN_SET,
} mpy__container_kind;

typedef struct mpy__value_format {
    mpy__text prologue;
    mpy__text epilogue;
    void (*constant)(mpy__output *out, mpy__obj value); /* None, False or True. */
    void (*integer)(mpy__output *out, mpy__obj value);
    void (*real)(mpy__output *out, double number);
    void (*complex_number)(mpy__output *out, mpy__complex number);
    void (*string)(mpy__output *out, mpy__string_kind kind, mpy__text contents);
    void (*key)(mpy__output *out, mpy__obj str); /* A str that is likely to come again. */
    void (*handle)(mpy__output *out, mpy_value handle);
    /* Before and after the items, or the pairs. */
    void (*open)(mpy__output *out, mpy__container_kind kind, size_t count);
    void (*close)(mpy__output *out, mpy__container_kind kind);
    /* For MPY_TRANSFER_SHARING: numbers the next value, and stands for one that has a number. */
    void (*shareable)(mpy__output *out);
    void (*shared)(mpy__output *out, size_t number);
} mpy__value_format;

extern const mpy__value_format mpy__cbor_format;
extern const mpy__value_format mpy__pickle_format;

/* Writes all of `value`. If it raises, it has released the handles that it made. */
void mpy__output_value(mpy__output *out, const mpy__value_format *format,
                       const mpy_transfer_options *options, mpy__obj value);
