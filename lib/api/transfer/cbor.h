/* What the reader and the writer of CBOR (RFC 8949) share. */
#pragma once

#include <libmpy/transfer.h>

/*
 * Each item starts with a head: a byte with the major type in its top three bits, and an argument
 * that is a number, a length or a tag. The other five bits are the argument or say how wide it is.
 */
typedef enum mpy__cbor_major {
    MPY__CBOR_UNSIGNED,
    MPY__CBOR_NEGATIVE, /* The argument is -1 - n. */
    MPY__CBOR_BYTES,
    MPY__CBOR_TEXT,
    MPY__CBOR_ARRAY,
    MPY__CBOR_MAP,
    MPY__CBOR_TAG,
    MPY__CBOR_SIMPLE,
} mpy__cbor_major;

enum { MPY__CBOR_MAJOR_SHIFT = 5 };

/* Values of those five bits. The first four have a meaning for MPY__CBOR_SIMPLE. */
enum {
    MPY__CBOR_FALSE = 20,
    MPY__CBOR_TRUE = 21,
    MPY__CBOR_NULL = 22,
    MPY__CBOR_UNDEFINED = 23,
    MPY__CBOR_8_BITS = 24,
    MPY__CBOR_16_BITS = 25,
    MPY__CBOR_32_BITS = 26,
    MPY__CBOR_64_BITS = 27,
    MPY__CBOR_INDEFINITE = 31, /* The contents go on until MPY__CBOR_BREAK. */
};

enum { MPY__CBOR_BREAK = 0xFF };

/* Tags, besides the public ones. The last only says that what follows is CBOR. */
enum { MPY__CBOR_BIG_UNSIGNED = 2, MPY__CBOR_BIG_NEGATIVE = 3, MPY__CBOR_SELF_DESCRIBED = 55799 };
