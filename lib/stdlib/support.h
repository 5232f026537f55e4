/* Small services that several built-in modules share. */
#pragma once

#include "object/buffer/bytes.h"

/* mpy__bind_args() for the keywords alone, whatever the positional arguments are. */
static inline void mpy__bind_keywords(mpy_vm *vm, const mpy__args *args,
                                      const mpy__signature *signature, mpy__obj *values)
{
    if (args->keyword_count == 0)
        return;
    mpy__args keywords = { 0, args->values + args->count, args->keyword_count, args->keywords };
    mpy__bind_args(vm, &keywords, signature, values);
}

/* The bytes of a str or of anything with a buffer. Otherwise TypeError. */
mpy__text mpy__expect_data(mpy_vm *vm, mpy__obj value);

/* os.fspath(): a str or bytes as it is, or what the object's __fspath__ gives. */
mpy__obj mpy__plain_path(mpy_vm *vm, mpy__obj value);

/* Any of those as UTF-8 that ends in NUL. */
const char *mpy__expect_path(mpy_vm *vm, mpy__obj value);

/* The byte offset of the character `count` after the one at `offset`, or the size of `text`. */
size_t mpy__skip_characters(mpy_vm *vm, mpy__text text, size_t offset, size_t count);

/* The value of a hexadecimal digit, or -1. */
static inline int mpy__hex_digit_value(uint32_t character)
{
    if (character - '0' < 10)
        return (int)(character - '0');
    return (character | 0x20) - 'a' < 6 ? (int)((character | 0x20) - 'a' + 10) : -1;
}

/* Two lower-case digits for each byte. */
void mpy__write_hex(mpy__writer *out, mpy__text data);

/* A kind of tuple whose items are also attributes. Each VM makes its class on first use. */
typedef struct mpy__record {
    mpy__obj name;
    size_t count;
    uint32_t fields[10];
} mpy__record;

mpy__obj mpy__record_new(mpy_vm *vm, const mpy__record *record, const mpy__obj *items);

/* A module's own exception class. Each VM makes it on first use. */
typedef struct mpy__error_class {
    mpy__obj module;
    mpy__obj name;
    const mpy__type *base;
    const mpy__builtin *init; /* Its __init__, or NULL. */
} mpy__error_class;

/*
 * Where the dialect's modules raise ValueError, it is that. One with an __init__ stays a class of
 * its own there, but goes by that name.
 */
const mpy__type *mpy__error_class_of(mpy_vm *vm, const mpy__error_class *error);
