/* The hash functions that libmd lacks. */
#pragma once

#include "base/base.h"

/* SHA-3 and SHAKE (FIPS 202). */
typedef struct mpy__keccak {
    uint64_t lanes[25];
    size_t rate; /* The bytes of each block. */
    size_t used; /* Of the current one. */
    uint8_t suffix;
} mpy__keccak;

/* The bits that end the message, with the first bit of the padding. */
enum { MPY__SHA3_SUFFIX = 0x06, MPY__SHAKE_SUFFIX = 0x1F };

void mpy__keccak_update(mpy__keccak *state, const uint8_t *bytes, size_t size);
/* Ends the message. After that, any amount of output can be squeezed. */
void mpy__keccak_finish(mpy__keccak *state);
void mpy__keccak_squeeze(mpy__keccak *state, uint8_t *output, size_t size);

/* BLAKE2b and BLAKE2s (RFC 7693), whose words have 8 and 4 bytes. */
typedef struct mpy__blake2 {
    uint64_t chain[8];
    uint64_t total;     /* Bytes of the message so far. */
    uint8_t block[128]; /* The last one waits here, as it is compressed differently. */
    size_t used;
    size_t word_size;
    bool is_last_node;
} mpy__blake2;

/* `parameters` is the parameter block: eight words. */
void mpy__blake2_start(mpy__blake2 *state, size_t word_size, const uint8_t *parameters,
                       bool is_last_node);
void mpy__blake2_update(mpy__blake2 *state, const uint8_t *bytes, size_t size);
/* Writes eight words, of which the digest is the start. */
void mpy__blake2_finish(mpy__blake2 *state, uint8_t *output);
