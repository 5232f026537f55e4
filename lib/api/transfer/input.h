/* Encoded bytes that may be hostile, and what the readers of both formats do with them. */
#pragma once

#include <libmpy/transfer.h>

#include "api/host.h"

enum { MPY__INPUT_KEY_COUNT = 128 };

typedef struct mpy__input {
    mpy_vm *vm;
    const uint8_t *start;
    const uint8_t *next;
    const uint8_t *end;
    uint32_t flags;
    mpy__obj keys[MPY__INPUT_KEY_COUNT];
} mpy__input;

/* Fails with MPY_ERR_DAMAGED. */
MPY__RAISES void mpy__input_refuse(const mpy__input *in, const uint8_t *place, const char *fault);

static inline size_t mpy__input_remaining(const mpy__input *in)
{
    return (size_t)(in->end - in->next);
}

/* Moves past `size` bytes, and returns where they start. */
MPY__INLINE const uint8_t *mpy__input_take(mpy__input *in, uint64_t size)
{
    if (MPY__UNLIKELY(size > mpy__input_remaining(in)))
        mpy__input_refuse(in, in->end, "it ends too soon");
    in->next += size;
    return in->next - size;
}

static inline mpy__text mpy__input_text(mpy__input *in, uint64_t size)
{
    return (mpy__text){ (const char *)mpy__input_take(in, size), (size_t)size };
}

/* `text` is a part of the input. */
void mpy__input_check_utf8(const mpy__input *in, mpy__text text);
mpy__obj mpy__input_str(const mpy__input *in, mpy__text text);

/* The same, but a recent one is used again. Records then share their keys, hashes included. */
mpy__obj mpy__input_key(mpy__input *in, mpy__text text);

mpy__obj mpy__input_bytearray(const mpy__input *in, mpy__text contents);

/* The object behind a handle that was read at `place`. */
mpy__obj mpy__input_handle(const mpy__input *in, const uint8_t *place, mpy_value handle);

/* Each reads one value. */
mpy__obj mpy__read_cbor(mpy__input *in);
mpy__obj mpy__read_pickle(mpy__input *in);
