/*
 * Between str and bytes, whole or a piece at a time. A stream keeps one mpy__codec for each
 * direction, because a byte order mark comes only once.
 */
#pragma once

#include "runtime/object.h"

typedef enum mpy__encoding {
    MPY__UTF8,
    MPY__UTF8_SIG,
    MPY__ASCII,
    MPY__LATIN1,
    MPY__CP1252,
    MPY__UTF16,
    MPY__UTF16_LE,
    MPY__UTF16_BE,
    MPY__UTF32,
    MPY__UTF32_LE,
    MPY__UTF32_BE,
    MPY__UNICODE_ESCAPE,
    MPY__RAW_UNICODE_ESCAPE,
} mpy__encoding;

typedef struct mpy__codec {
    /* Once past the place of a byte order mark, it is the encoding without one. */
    mpy__encoding encoding;
    mpy__obj errors; /* The name of the error handler, or MPY__NULL for "strict". */
} mpy__codec;

/* Both are strs, or MPY__NULL for the default. It knows every encoding, whatever the dialect. */
mpy__codec mpy__codec_named(mpy_vm *vm, mpy__obj encoding, mpy__obj errors);

/* The name that codecs.lookup() gives it, as a str. */
mpy__obj mpy__encoding_name(mpy_vm *vm, mpy__encoding encoding);

/* Appends the bytes of a str. */
void mpy__codec_encode(mpy__codec *codec, mpy__obj str, mpy__writer *out);

/*
 * Appends the text of `bytes` as UTF-8, and returns how many it used. Unless they are the last, it
 * leaves a character that is cut short, to be given again with what follows.
 */
size_t mpy__codec_decode(mpy__codec *codec, mpy__text bytes, bool is_last, mpy__writer *out);

/* The str for a whole text. */
mpy__obj mpy__codec_str(mpy_vm *vm, mpy__codec codec, mpy__text bytes);

/* For the files of this folder */

/* What to do with what an encoding cannot express. */
typedef enum mpy__error_handler {
    MPY__ERRORS_STRICT,
    MPY__ERRORS_IGNORE,
    MPY__ERRORS_REPLACE,
    MPY__ERRORS_BACKSLASH_REPLACE,
    MPY__ERRORS_SURROGATE_ESCAPE,
    MPY__ERRORS_SURROGATE_PASS,
    MPY__ERRORS_XML_REPLACE,
} mpy__error_handler;

/* As in CPython, a name that is unknown goes unnoticed until there is an error to handle. */
mpy__error_handler mpy__codec_handler(mpy_vm *vm, const mpy__codec *codec);

/* Raises UnicodeEncodeError for a part of a str, or UnicodeDecodeError for one of bytes. */
MPY__RAISES void mpy__raise_codec_error(mpy_vm *vm, const mpy__codec *codec, mpy__obj object,
                                        size_t start, size_t end, const char *reason);

enum {
    MPY__BYTE_ORDER_MARK = 0xFEFF,
    MPY__HIGH_SURROGATE = 0xD800,
    MPY__LOW_SURROGATE = 0xDC00, /* "surrogateescape" adds this to a byte. */
    MPY__FIRST_PAIRED = 0x10000,
};

static inline bool mpy__is_surrogate(uint32_t code_point)
{
    return code_point - MPY__HIGH_SURROGATE < 0x800;
}

/* The bytes in each code unit. */
static inline size_t mpy__unit_size(mpy__encoding encoding)
{
    if (encoding == MPY__UTF16 || encoding == MPY__UTF16_LE || encoding == MPY__UTF16_BE)
        return 2;
    return encoding == MPY__UTF32 || encoding == MPY__UTF32_LE || encoding == MPY__UTF32_BE ? 4 : 1;
}

static inline bool mpy__is_big_endian(mpy__encoding encoding)
{
    return encoding == MPY__UTF16_BE || encoding == MPY__UTF32_BE;
}

/* Windows-1252 is Latin-1 but for the 32 bytes from 0x80. Those that it leaves out have 0. */
extern const uint16_t mpy__cp1252_characters[32] __attribute__((visibility("hidden")));
