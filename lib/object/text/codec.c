/* Between str and bytes. As in MicroPython, the encodings are UTF-8 and ASCII. */
#include "object/text/string_methods.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD, ESCAPED_BYTE_BASE = 0xDC00 };

/* What to do with what the encoding cannot express. */
typedef enum error_policy {
    STRICT,
    IGNORE,
    REPLACE,
    BACKSLASH_REPLACE,
    SURROGATE_ESCAPE,
    SURROGATE_PASS,
    XML_REPLACE,
    POLICY_COUNT,
} error_policy;

typedef struct codec {
    bool is_ascii;
    error_policy policy;
} codec;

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

static bool names_ascii(mpy_vm *vm, mpy__text name)
{
    if (mpy__text_equal(name, MPY__TEXT("utf-8")))
        return false;
    mpy__charge_bytes(vm, name.size);
    if (is_spelling_of(name, "utf8"))
        return false;
    if (is_spelling_of(name, "ascii") || is_spelling_of(name, "usascii"))
        return true;
    mpy__raise(vm, &mpy__type_LookupError, "unknown encoding: %.*s", MPY__TEXT_ARGS(name));
}

static error_policy policy_named(mpy_vm *vm, mpy__text name)
{
    static const char *const names[POLICY_COUNT] = {
        "strict",          "ignore",        "replace",           "backslashreplace",
        "surrogateescape", "surrogatepass", "xmlcharrefreplace",
    };
    for (error_policy policy = STRICT; policy < POLICY_COUNT; policy++)
        if (mpy__text_equal(name, mpy__text_of(names[policy])))
            return policy;
    mpy__raise(vm, &mpy__type_LookupError, "unknown error handler: %.*s", MPY__TEXT_ARGS(name));
}

static codec codec_of(mpy_vm *vm, mpy__obj encoding, mpy__obj errors)
{
    return (codec){
        .is_ascii = encoding && names_ascii(vm, mpy__expect_str(vm, encoding)),
        .policy = errors ? policy_named(vm, mpy__expect_str(vm, errors)) : STRICT,
    };
}

static size_t ascii_prefix(mpy__text text)
{
    size_t size = 0;
    while (size < text.size && (uint8_t)text.bytes[size] < 0x80)
        size++;
    return size;
}

/* The size of the start of `text` that is the same as str and as bytes. */
static size_t clean_prefix(codec how, mpy__text text)
{
    return how.is_ascii ? ascii_prefix(text)
                        : mpy__utf8_valid_prefix(text, how.policy == SURROGATE_PASS);
}

/*
 * MicroPython's strict decoding takes any four-byte sequence, and its tests rely on that. So a str
 * can hold code points up to 0x1FFFFF.
 */
static bool starts_beyond_unicode(codec how, mpy__text text)
{
    if (how.is_ascii || text.size < MPY__UTF8_MAX || ((uint8_t)text.bytes[0] & 0xFC) != 0xF4)
        return false;
    for (size_t i = 1; i < MPY__UTF8_MAX; i++)
        if (!mpy__utf8_is_continuation(text.bytes[i]))
            return false;
    return true;
}

/* The bytes that one U+FFFD stands for: as many as could have started a character (Unicode 3.9). */
static size_t faulty_size(mpy__text text)
{
    uint8_t lead = (uint8_t)text.bytes[0];
    if (lead < 0xC2 || lead > 0xF4)
        return 1;
    uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (text.size < 2 || (uint8_t)text.bytes[1] < lowest || (uint8_t)text.bytes[1] > highest)
        return 1;
    return text.size > 2 && mpy__utf8_is_continuation(text.bytes[2]) ? 3 : 2;
}

/* These two deal with the fault that starts `text`, and return its size. */
typedef size_t fault_handler(codec how, mpy__text text, mpy__writer *out);

static size_t decode_fault(codec how, mpy__text text, mpy__writer *out)
{
    uint8_t byte = (uint8_t)text.bytes[0];
    switch (how.policy) {
    case IGNORE:
        return 1;
    case REPLACE:
        mpy__write_code_point(out, REPLACEMENT_CHARACTER);
        return how.is_ascii ? 1 : faulty_size(text);
    case BACKSLASH_REPLACE:
        mpy__write_escape(out, byte);
        return 1;
    case SURROGATE_ESCAPE:
        mpy__write_code_point(out, ESCAPED_BYTE_BASE + byte);
        return 1;
    default:
        if (!starts_beyond_unicode(how, text))
            mpy__raise(out->vm, &mpy__type_UnicodeError, "can't decode byte 0x%02x", byte);
        out->vm->has_beyond_unicode = true;
        mpy__write(out, mpy__text_part(text, 0, MPY__UTF8_MAX));
        return MPY__UTF8_MAX;
    }
}

static size_t encode_fault(codec how, mpy__text text, mpy__writer *out)
{
    uint32_t character = mpy__utf8_decode(text.bytes);
    if (starts_beyond_unicode(how, text))
        mpy__write_code_point(out, character);
    else if (how.policy == REPLACE)
        mpy__write_byte(out, '?');
    else if (how.policy == BACKSLASH_REPLACE)
        mpy__write_escape(out, character);
    else if (how.policy == XML_REPLACE)
        mpy__write_format(out, "&#%u;", character);
    else if (how.policy == SURROGATE_ESCAPE && (character & ~0x7FU) == ESCAPED_BYTE_BASE + 0x80)
        mpy__write_byte(out, (char)(character - ESCAPED_BYTE_BASE));
    else if (how.policy != IGNORE)
        mpy__raise(out->vm, &mpy__type_UnicodeError, "can't encode character U+%04X", character);
    return mpy__utf8_width(text.bytes[0]);
}

/* The result is `text` itself if that has no faults, and is otherwise in `out`. */
static mpy__text transcode(codec how, mpy__text text, fault_handler *handle, mpy__writer *out)
{
    mpy__charge_bytes(out->vm, text.size);
    for (size_t offset = 0; offset < text.size || offset == 0;) {
        size_t end = offset + clean_prefix(how, mpy__text_part(text, offset, text.size));
        if (offset == 0 && end == text.size)
            return text;
        mpy__write(out, mpy__text_part(text, offset, end));
        offset = end;
        if (end < text.size)
            offset += handle(how, mpy__text_part(text, end, text.size), out);
    }
    return mpy__writer_text(out);
}

static mpy__obj decode(mpy_vm *vm, codec how, mpy__text bytes)
{
    if (mpy__text_is_ascii(bytes))
        return mpy__str_of_length(vm, bytes, bytes.size);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    return mpy__str_new(vm, transcode(how, bytes, decode_fault, &out));
}

mpy__obj mpy__decode(mpy_vm *vm, mpy__text bytes, mpy__obj encoding, mpy__obj errors)
{
    return decode(vm, codec_of(vm, encoding, errors), bytes);
}

mpy__obj mpy__str_decode(mpy_vm *vm, mpy__text text)
{
    if (mpy__text_is_ascii(text))
        return mpy__str_of_length(vm, text, text.size);
    size_t size = mpy__utf8_valid_prefix(text, true);
    if (size != text.size)
        mpy__raise(vm, &mpy__type_UnicodeError, "can't decode byte 0x%02x",
                   (uint8_t)text.bytes[size]);
    return mpy__str_new(vm, text);
}

void mpy__check_within_unicode(mpy_vm *vm, mpy__text text)
{
    if (MPY__LIKELY(!vm->has_beyond_unicode))
        return;
    mpy__charge_bytes(vm, text.size);
    if (mpy__utf8_valid_prefix(text, true) != text.size)
        mpy__raise(vm, &mpy__type_UnicodeError, "character beyond U+10FFFF");
}

mpy__obj mpy__str_decode_lossy(mpy_vm *vm, mpy__text text)
{
    if (mpy__utf8_valid_prefix(text, true) == text.size)
        return mpy__str_new(vm, text);
    return decode(vm, (codec){ .policy = REPLACE }, text);
}

mpy__text mpy__encode(mpy__obj str, mpy__obj encoding, mpy__obj errors, mpy__writer *scratch)
{
    mpy_vm *vm = scratch->vm;
    mpy__text text = mpy__expect_str(vm, str);
    codec how = codec_of(vm, encoding, errors);
    return mpy__str_length(vm, str) == text.size ? text
                                                 : transcode(how, text, encode_fault, scratch);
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
