/* The names of the encodings and of the error handlers, and str.encode() and bytes.decode(). */
#include "object/text/codec/codec.h"

#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/string_methods.h"

enum { LONGEST_NAME = 100 }; /* Of an encoding or a handler, with any punctuation. */

const uint16_t mpy__cp1252_characters[32] = {
    0x20AC, 0x0000, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x0000, 0x017D, 0x0000, 0x0000, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x0000, 0x017E, 0x0178,
};

/* For each encoding, its usual name and then its spellings without case and punctuation. */
static const struct {
    const char *name;
    const char *spellings[6];
} encodings[] = {
    [MPY__UTF8] = { "utf-8", { "utf8", "u8", "utf", "cp65001" } },
    [MPY__UTF8_SIG] = { "utf-8-sig", { "utf8sig" } },
    [MPY__ASCII] = { "ascii", { "ascii", "usascii", "us", "646" } },
    [MPY__LATIN1] = { "iso8859-1", { "latin1", "iso88591", "latin", "l1", "8859", "cp819" } },
    [MPY__CP1252] = { "cp1252", { "cp1252", "windows1252", "1252" } },
    [MPY__UTF16] = { "utf-16", { "utf16", "u16" } },
    [MPY__UTF16_LE] = { "utf-16-le", { "utf16le" } },
    [MPY__UTF16_BE] = { "utf-16-be", { "utf16be" } },
    [MPY__UTF32] = { "utf-32", { "utf32", "u32" } },
    [MPY__UTF32_LE] = { "utf-32-le", { "utf32le" } },
    [MPY__UTF32_BE] = { "utf-32-be", { "utf32be" } },
    [MPY__UNICODE_ESCAPE] = { "unicode-escape", { "unicodeescape" } },
    [MPY__RAW_UNICODE_ESCAPE] = { "raw-unicode-escape", { "rawunicodeescape" } },
};

/* Compares without regard to case and punctuation. */
static bool is_spelling_of(mpy__text name, const char *plain)
{
    for (size_t i = 0; i < name.size; i++) {
        char byte = name.bytes[i];
        if (byte == '-' || byte == '_' || byte == ' ')
            continue;
        if (*plain == '\0' || *plain++ != (byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte))
            return false;
    }
    return *plain == '\0';
}

MPY__RAISES static void raise_unknown_encoding(mpy_vm *vm, mpy__text name)
{
    name.size = MPY__MIN(name.size, (size_t)LONGEST_NAME);
    mpy__raise(vm, &mpy__type_LookupError, "unknown encoding: %.*s", MPY__TEXT_ARGS(name));
}

/* Its index in `encodings`, or -1. */
static int find_encoding(mpy_vm *vm, mpy__text name)
{
    if (mpy__text_equal(name, MPY__TEXT("utf-8")))
        return MPY__UTF8;
    mpy__charge(vm, MPY__MIN(name.size, (size_t)LONGEST_NAME));
    for (size_t i = 0; i < MPY__COUNT(encodings) && name.size <= LONGEST_NAME; i++) {
        const char *const *spellings = encodings[i].spellings;
        for (size_t k = 0; k < MPY__COUNT(encodings[i].spellings) && spellings[k]; k++)
            if (is_spelling_of(name, spellings[k]))
                return (int)i;
    }
    return -1;
}

static mpy__encoding encoding_named(mpy_vm *vm, mpy__text name)
{
    int found = find_encoding(vm, name);
    if (found < 0)
        raise_unknown_encoding(vm, name);
    return (mpy__encoding)found;
}

mpy__obj mpy__encoding_name(mpy_vm *vm, mpy__encoding encoding)
{
    return mpy__str_new(vm, mpy__text_of(encodings[encoding].name));
}

/* The CodecInfo that the script has registered for an encoding that is not built in, or None. */
static mpy__obj find_registered(mpy_vm *vm, mpy__obj encoding)
{
    if (!encoding || !vm->roots.modules || find_encoding(vm, mpy__expect_str(vm, encoding)) >= 0)
        return MPY__NONE;
    mpy__obj module = mpy__dict_get(vm, vm->roots.modules, MPY_QSTR_codecs);
    mpy__obj find = module ? mpy__find_attr(vm, module, MPY_QSTR__find_registered) : MPY__NULL;
    return find ? mpy__call(vm, find, 1, &encoding) : MPY__NONE;
}

/* Calls the `encode` or `decode` of such a codec, and returns its output. */
static mpy__obj call_registered(mpy_vm *vm, mpy__obj info, mpy__obj method, mpy__obj input,
                                mpy__obj errors)
{
    const mpy__type *type = method == MPY_QSTR_encode ? &mpy__type_bytes : &mpy__type_str;
    mpy__obj pair =
        mpy__call_method(vm, info, method, errors ? 2 : 1, (mpy__obj[]){ input, errors });
    mpy__obj output = mpy__get_item(vm, pair, MPY__SMALL(0));
    if (!mpy__is_tuple(pair) || !mpy__is_instance(output, type))
        mpy__raise(vm, &mpy__type_TypeError, "a codec must return a tuple (%s, int)",
                   mpy__type_name(vm, type));
    return output;
}

mpy__codec mpy__codec_named(mpy_vm *vm, mpy__obj encoding, mpy__obj errors)
{
    if (errors != MPY__NULL)
        mpy__expect_str(vm, errors);
    return (mpy__codec){ encoding ? encoding_named(vm, mpy__expect_str(vm, encoding)) : MPY__UTF8,
                         errors };
}

/* The codec for the methods of str and bytes, which on a board know fewer encodings. */
static mpy__codec codec_for_method(mpy_vm *vm, mpy__obj encoding, mpy__obj errors)
{
    mpy__codec codec = mpy__codec_named(vm, encoding, errors);
    bool is_basic = codec.encoding == MPY__UTF8 || codec.encoding == MPY__UTF8_SIG ||
                    codec.encoding == MPY__ASCII;
    if (!is_basic && mpy__dialect_has_only_utf8_and_ascii(vm->dialect))
        raise_unknown_encoding(vm, mpy__str_text(vm, encoding));
    return codec;
}

mpy__error_handler mpy__codec_handler(mpy_vm *vm, const mpy__codec *codec)
{
    static const char *const names[] = {
        [MPY__ERRORS_STRICT] = "strict",
        [MPY__ERRORS_IGNORE] = "ignore",
        [MPY__ERRORS_REPLACE] = "replace",
        [MPY__ERRORS_BACKSLASH_REPLACE] = "backslashreplace",
        [MPY__ERRORS_SURROGATE_ESCAPE] = "surrogateescape",
        [MPY__ERRORS_SURROGATE_PASS] = "surrogatepass",
        [MPY__ERRORS_XML_REPLACE] = "xmlcharrefreplace",
    };
    if (codec->errors == MPY__NULL)
        return MPY__ERRORS_STRICT;
    mpy__charge(vm, 1);
    mpy__text name = mpy__str_text(vm, codec->errors);
    for (size_t i = 0; i < MPY__COUNT(names); i++)
        if (mpy__text_equal(name, mpy__text_of(names[i])))
            return (mpy__error_handler)i;
    name.size = MPY__MIN(name.size, (size_t)LONGEST_NAME);
    mpy__raise(vm, &mpy__type_LookupError, "unknown error handler name '%.*s'",
               MPY__TEXT_ARGS(name));
}

static const char *name_in_errors(mpy__encoding encoding)
{
    if (encoding == MPY__UNICODE_ESCAPE || encoding == MPY__RAW_UNICODE_ESCAPE)
        return encodings[encoding].spellings[0];
    return encoding == MPY__CP1252   ? "charmap"
           : encoding == MPY__LATIN1 ? "latin-1"
                                     : encodings[encoding].name;
}

void mpy__raise_codec_error(mpy_vm *vm, const mpy__codec *codec, mpy__obj object, size_t start,
                            size_t end, const char *reason)
{
    mpy__obj args[] = {
        mpy__str_new(vm, mpy__text_of(name_in_errors(codec->encoding))),
        object,
        mpy__small((int64_t)start),
        mpy__small((int64_t)end),
        mpy__str_new(vm, mpy__text_of(reason)),
    };
    const mpy__type *type =
        mpy__is_str(object) ? &mpy__type_UnicodeEncodeError : &mpy__type_UnicodeDecodeError;
    mpy__throw(vm, mpy__exception_new(vm, type, MPY__COUNT(args), args));
}

/* Is ASCII the same bytes in it? */
static bool extends_ascii(mpy__encoding encoding)
{
    return encoding == MPY__UTF8 || encoding == MPY__ASCII || encoding == MPY__LATIN1 ||
           encoding == MPY__CP1252;
}

static bool is_valid_utf8(mpy_vm *vm, mpy__text text)
{
    mpy__charge_bytes(vm, text.size);
    return mpy__bulk_valid_prefix(vm, text, false) == text.size;
}

mpy__obj mpy__codec_str(mpy_vm *vm, mpy__codec codec, mpy__text bytes)
{
    if ((extends_ascii(codec.encoding) || codec.encoding == MPY__UTF8_SIG) &&
        mpy__text_is_ascii(bytes))
        return mpy__str_of_length(vm, bytes, bytes.size);
    if (codec.encoding == MPY__UTF8 && is_valid_utf8(vm, bytes))
        return mpy__str_new(vm, bytes);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__codec_decode(&codec, bytes, true, &out);
    return mpy__writer_str(&out);
}

mpy__obj mpy__decode(mpy_vm *vm, mpy__text bytes, mpy__obj encoding, mpy__obj errors)
{
    mpy__obj info = find_registered(vm, encoding);
    if (MPY__UNLIKELY(info != MPY__NONE))
        return call_registered(vm, info, MPY_QSTR_decode, mpy__bytes_new(vm, bytes), errors);
    return mpy__codec_str(vm, codec_for_method(vm, encoding, errors), bytes);
}

mpy__obj mpy__str_decode(mpy_vm *vm, mpy__text text)
{
    return mpy__codec_str(vm, (mpy__codec){ MPY__UTF8, MPY_QSTR_surrogatepass }, text);
}

void mpy__check_within_unicode(mpy_vm *vm, mpy__text text)
{
    if (MPY__LIKELY(!vm->has_beyond_unicode))
        return;
    mpy__charge_bytes(vm, text.size);
    if (mpy__bulk_valid_prefix(vm, text, true) != text.size)
        mpy__raise(vm, &mpy__type_UnicodeError, "character beyond U+10FFFF");
}

mpy__obj mpy__str_decode_lossy(mpy_vm *vm, mpy__text text)
{
    if (mpy__bulk_valid_prefix(vm, text, true) == text.size)
        return mpy__str_new(vm, text);
    return mpy__codec_str(vm, (mpy__codec){ MPY__UTF8, MPY_QSTR_replace }, text);
}

mpy__text mpy__encode(mpy__obj str, mpy__obj encoding, mpy__obj errors, mpy__writer *scratch)
{
    mpy_vm *vm = scratch->vm;
    mpy__text text = mpy__expect_str(vm, str);
    mpy__obj info = find_registered(vm, encoding);
    if (MPY__UNLIKELY(info != MPY__NONE))
        return mpy__str_text(vm, call_registered(vm, info, MPY_QSTR_encode, str, errors));
    mpy__codec codec = codec_for_method(vm, encoding, errors);
    if (mpy__str_length(vm, str) == text.size
            ? extends_ascii(codec.encoding)
            : codec.encoding == MPY__UTF8 && is_valid_utf8(vm, text))
        return text;
    mpy__codec_encode(&codec, str, scratch);
    return mpy__writer_text(scratch);
}

MPY__INLINE mpy__obj optional(size_t argc, const mpy__obj *argv, size_t index)
{
    return index < argc ? argv[index] : MPY__NULL;
}

mpy__obj mpy__str_encode(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__writer scratch;
    mpy__writer_start(vm, &scratch);
    return mpy__bytes_new(
        vm, mpy__encode(argv[0], optional(argc, argv, 1), optional(argc, argv, 2), &scratch));
}

mpy__obj mpy__bytes_decode(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__decode(vm, mpy__binary_text(vm, argv[0]), optional(argc, argv, 1),
                       optional(argc, argv, 2));
}

static mpy__obj call_with_keywords(mpy_vm *vm, const mpy__args *args, mpy__c_method *method)
{
    static const mpy__signature signature = {
        .required = 1,
        .count = 3,
        .names = { 0, MPY_QSTR_encoding, MPY_QSTR_errors },
    };
    mpy__obj values[3] = { MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    return method(vm, MPY__COUNT(values), values);
}

mpy__obj mpy__str_encode_with_keywords(mpy_vm *vm, const mpy__args *args)
{
    return call_with_keywords(vm, args, mpy__str_encode);
}

mpy__obj mpy__bytes_decode_with_keywords(mpy_vm *vm, const mpy__args *args)
{
    return call_with_keywords(vm, args, mpy__bytes_decode);
}
