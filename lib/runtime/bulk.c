/* The C library's functions for memory, and ours for UTF-8, a piece at a time. */
#include "runtime/bulk.h"

#include "base/utf8.h"

/* The C library is so fast that it can take more at once. */
enum { LONG_PIECE = 8 * MPY__PIECE_SIZE };

mpy__text mpy__take_long_piece(mpy_vm *vm, mpy__text *rest)
{
    mpy__refuel(vm);
    mpy__text piece = { rest->bytes, MPY__PIECE_SIZE };
    for (size_t i = 1; i < MPY__UTF8_MAX && mpy__utf8_is_continuation(piece.bytes[piece.size]); i++)
        piece.size--;
    *rest = (mpy__text){ piece.bytes + piece.size, rest->size - piece.size };
    return piece;
}

/* The size of the piece that starts after `done` bytes. Before any but the first, it may raise. */
static size_t piece_at(mpy_vm *vm, size_t done, size_t size)
{
    if (done > 0)
        mpy__refuel(vm);
    return MPY__MIN(size - done, (size_t)LONG_PIECE);
}

void mpy__bulk_copy(mpy_vm *vm, void *to, const void *from, size_t size)
{
    for (size_t done = 0; done < size; done += LONG_PIECE)
        memcpy((char *)to + done, (const char *)from + done, piece_at(vm, done, size));
}

void mpy__bulk_fill(mpy_vm *vm, void *bytes, char byte, size_t size)
{
    for (size_t done = 0; done < size; done += LONG_PIECE)
        memset((char *)bytes + done, byte, piece_at(vm, done, size));
}

int mpy__bulk_compare(mpy_vm *vm, const void *left, const void *right, size_t size)
{
    int order = 0;
    for (size_t done = 0; done < size && order == 0; done += LONG_PIECE)
        order =
            memcmp((const char *)left + done, (const char *)right + done, piece_at(vm, done, size));
    return order;
}

const char *mpy__bulk_find(mpy_vm *vm, mpy__text text, char byte)
{
    const char *found = NULL;
    for (size_t done = 0; done < text.size && !found; done += LONG_PIECE)
        found = memchr(text.bytes + done, byte, piece_at(vm, done, text.size));
    return found;
}

size_t mpy__bulk_length(mpy_vm *vm, mpy__text text)
{
    size_t length = 0;
    while (text.size > 0)
        length += mpy__utf8_length(mpy__take_piece(vm, &text));
    return length;
}

size_t mpy__bulk_valid_prefix(mpy_vm *vm, mpy__text text, bool allow_surrogates)
{
    size_t size = 0;
    while (size < text.size) {
        mpy__text rest = { text.bytes + size, text.size - size };
        size_t valid = mpy__utf8_valid_prefix(mpy__take_piece(vm, &rest), allow_surrogates);
        /* In text that is not valid a piece can end inside a character, so it is tried again. */
        if (valid == 0)
            break;
        size += valid;
    }
    return size;
}
