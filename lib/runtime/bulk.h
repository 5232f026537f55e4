/*
 * Work on long runs of bytes that an interrupt can cut short.
 *
 * One mpy__charge() for a whole run keeps the count of steps right, but the host would then wait
 * for the run to end. These functions charge nothing: they go piece by piece, and between two
 * pieces they may raise as mpy__charge() does. So do not use them to move the contents of an object
 * that a script can still reach after a KeyboardInterrupt.
 */
#pragma once

#include "runtime/state.h"

/* A fraction of a millisecond for a loop that takes some nanoseconds for each byte. */
enum { MPY__PIECE_SIZE = 32 * 1024 };

/* For a loop that has been paid for, and whose `count` takes every value in turn. */
MPY__INLINE void mpy__pace(mpy_vm *vm, size_t count)
{
    if (MPY__UNLIKELY(count % MPY__PIECE_SIZE == MPY__PIECE_SIZE - 1))
        mpy__refuel(vm);
}

/* For one that moves on by leaps. `next_pause` starts as MPY__PIECE_SIZE. */
MPY__INLINE void mpy__pace_to(mpy_vm *vm, size_t count, size_t *next_pause)
{
    if (MPY__UNLIKELY(count >= *next_pause)) {
        *next_pause = count + MPY__PIECE_SIZE;
        mpy__refuel(vm);
    }
}

mpy__text mpy__take_long_piece(mpy_vm *vm, mpy__text *rest);

/*
 * Takes the first piece off `rest`. A piece never ends inside a well-formed UTF-8 character.
 *
 *     while (rest.size > 0)
 *         handle(mpy__take_piece(vm, &rest));
 */
MPY__INLINE mpy__text mpy__take_piece(mpy_vm *vm, mpy__text *rest)
{
    if (MPY__UNLIKELY(rest->size > MPY__PIECE_SIZE))
        return mpy__take_long_piece(vm, rest);
    mpy__text piece = *rest;
    *rest = (mpy__text){ piece.bytes + piece.size, 0 };
    return piece;
}

/* memcpy(), memset(), memcmp() and memchr(). The first accepts NULL for a size of 0. */
void mpy__bulk_copy(mpy_vm *vm, void *to, const void *from, size_t size);
void mpy__bulk_fill(mpy_vm *vm, void *bytes, char byte, size_t size);
int mpy__bulk_compare(mpy_vm *vm, const void *left, const void *right, size_t size);
const char *mpy__bulk_find(mpy_vm *vm, mpy__text text, char byte);

/* mpy__utf8_length() and mpy__utf8_valid_prefix(). */
size_t mpy__bulk_length(mpy_vm *vm, mpy__text text);
size_t mpy__bulk_valid_prefix(mpy_vm *vm, mpy__text text, bool allow_surrogates);
