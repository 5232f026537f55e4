/* The case and the classes of characters. bytes and bytearray know those of ASCII only. */
#include "object/text/string_methods.h"
#include "object/text/unicode.h"

enum { CAPITAL_SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2, ASCII_CASE_BIT = 0x20 };

typedef enum recasing { LOWER, UPPER, FOLD, SWAP, CAPITALIZE, TITLE } recasing;

MPY__INLINE unsigned read_traits(const mpy__string_view *string, size_t *offset)
{
    return mpy__character_traits(mpy__string_view_read(string, offset),
                                 string->kind == MPY__KIND_STR);
}

MPY__INLINE mpy__case target_case(recasing how, bool is_upper, bool is_first, bool follows_cased)
{
    switch (how) {
    case LOWER:
        return MPY__LOWER;
    case UPPER:
        return MPY__UPPER;
    case FOLD:
        return MPY__FOLDED;
    case SWAP:
        return is_upper ? MPY__LOWER : MPY__UPPER;
    case CAPITALIZE:
        return is_first ? MPY__TITLE : MPY__LOWER;
    default:
        return follows_cased ? MPY__LOWER : MPY__TITLE;
    }
}

MPY__INLINE bool is_ascii_letter(uint8_t byte)
{
    return (uint8_t)((byte | ASCII_CASE_BIT) - 'a') <= 'z' - 'a';
}

MPY__INLINE char recase_byte(uint8_t byte, mpy__case target)
{
    uint8_t from = target == MPY__LOWER || target == MPY__FOLDED ? 'A' : 'a';
    return (char)((uint8_t)(byte - from) <= 'z' - 'a' ? byte ^ ASCII_CASE_BIT : byte);
}

MPY__INLINE mpy__obj recase_narrow(mpy_vm *vm, const mpy__string_view *string, recasing how)
{
    const uint8_t *from = (const uint8_t *)string->text.bytes;
    size_t size = string->text.size;
    if (size == 1 && string->kind == MPY__KIND_STR) {
        mpy__case target = target_case(how, !(from[0] & ASCII_CASE_BIT), true, false);
        return mpy__str_of_ascii((uint8_t)recase_byte(from[0], target));
    }
    char *bytes;
    mpy__obj result = mpy__kind_allocate(vm, string->kind, size, size, &bytes);
    char *to = bytes;
    for (size_t i = 0; i < size;) {
        if (i > 0)
            mpy__refuel(vm);
        for (size_t end = MPY__MIN(size, i + MPY__PIECE_SIZE); i < end; i++) {
            bool follows_cased = i > 0 && is_ascii_letter(from[i - 1]);
            bool is_upper = !(from[i] & ASCII_CASE_BIT);
            to[i] = recase_byte(from[i], target_case(how, is_upper, i == 0, follows_cased));
        }
    }
    return result;
}

/* Is the nearest character in one direction that matters to case a cased one? */
static bool has_cased_neighbour(const mpy__string_view *string, size_t offset, bool is_after)
{
    while (offset != (is_after ? string->text.size : 0)) {
        uint32_t character = is_after ? mpy__string_view_read(string, &offset)
                                      : mpy__string_view_read_back(string, &offset);
        unsigned traits = mpy__character_traits(character, true);
        if (!(traits & MPY__TRAIT_CASE_IGNORABLE))
            return traits & MPY__TRAIT_CASED;
    }
    return false;
}

static void write_recased(mpy__writer *out, uint32_t character, mpy__case target)
{
    if (character < 0x80) {
        mpy__write_byte(out, recase_byte((uint8_t)character, target));
        return;
    }
    uint32_t result[MPY__CASE_MAX];
    size_t count = mpy__unicode_convert(character, target, result);
    for (size_t i = 0; i < count; i++)
        mpy__write_code_point(out, result[i]);
}

static mpy__obj recase_wide(mpy_vm *vm, const mpy__string_view *string, recasing how)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__writer_reserve(&out, string->text.size);
    unsigned traits = 0;
    for (size_t offset = 0, next = 0; offset < string->text.size; offset = next) {
        uint32_t character = mpy__string_view_read(string, &next);
        bool follows_cased = traits & MPY__TRAIT_CASED;
        traits = how == SWAP || how == TITLE ? mpy__character_traits(character, true) : 0;
        mpy__case target = target_case(how, traits & MPY__TRAIT_UPPER, offset == 0, follows_cased);
        if (how == SWAP && !(traits & (MPY__TRAIT_LOWER | MPY__TRAIT_UPPER)))
            mpy__write_code_point(&out, character);
        else if (character == CAPITAL_SIGMA && target == MPY__LOWER &&
                 has_cased_neighbour(string, offset, false) &&
                 !has_cased_neighbour(string, next, true))
            mpy__write_code_point(&out, FINAL_SIGMA);
        else
            write_recased(&out, character, target);
    }
    return mpy__writer_str(&out);
}

MPY__INLINE mpy__obj recase(mpy_vm *vm, mpy__obj self, recasing how)
{
    mpy__string_view string = mpy__string_view_of(vm, self);
    return mpy__string_view_is_wide(&string) ? recase_wide(vm, &string, how)
                                             : recase_narrow(vm, &string, how);
}

/* Does the first character have one of the traits `first`, and each other one of `rest`? */
MPY__INLINE mpy__obj has_traits(const mpy__string_view *string, unsigned first, unsigned rest)
{
    size_t offset = 0;
    bool is_match = string->length != 0 && read_traits(string, &offset) & first;
    while (is_match && offset < string->text.size)
        is_match = read_traits(string, &offset) & rest;
    return mpy__bool(is_match);
}

static MPY__NOINLINE mpy__obj has_only(mpy_vm *vm, mpy__obj self, unsigned traits)
{
    mpy__string_view string = mpy__string_view_of(vm, self);
    return has_traits(&string, traits, traits);
}

/* A tokeniser asks about one character at a time. */
static mpy__obj is_all(mpy_vm *vm, mpy__obj self, unsigned traits)
{
    mpy__text text = mpy__is_qstr(self) ? mpy__str_text(vm, self) : MPY__TEXT("");
    return text.size == 1
               ? mpy__bool(mpy__character_traits((uint8_t)*text.bytes & INT8_MAX, true) & traits)
               : has_only(vm, self, traits);
}

static mpy__obj is_name(mpy_vm *vm, mpy__obj self)
{
    mpy__string_view string = mpy__string_view_of(vm, self);
    return has_traits(&string, MPY__TRAIT_NAME_START, MPY__TRAIT_NAME_PART);
}

/* Are there cased characters, with `initial` at the start of a word and `inner` elsewhere? */
static mpy__obj is_cased_as(mpy_vm *vm, mpy__obj self, unsigned initial, unsigned inner)
{
    mpy__string_view string = mpy__string_view_of(vm, self);
    unsigned seen = 0;
    unsigned allowed = initial;
    for (size_t offset = 0; offset < string.text.size;) {
        unsigned traits = read_traits(&string, &offset) & MPY__TRAIT_CASED;
        if (traits & ~allowed)
            return MPY__FALSE;
        seen |= traits;
        allowed = traits ? inner : initial;
    }
    return mpy__bool(seen != 0);
}

static mpy__obj is_ascii(mpy_vm *vm, mpy__obj self)
{
    mpy__string_view string = mpy__string_view_of(vm, self);
    if (string.kind == MPY__KIND_STR)
        return mpy__bool(!mpy__string_view_is_wide(&string));
    mpy__charge_bytes(vm, string.text.size);
    while (string.text.size > 0)
        if (!mpy__text_is_ascii(mpy__take_piece(vm, &string.text)))
            return MPY__FALSE;
    return MPY__TRUE;
}

static mpy__obj is_printable(mpy_vm *vm, mpy__obj self)
{
    return mpy__string_view_length(vm, self) ? is_all(vm, self, MPY__TRAIT_PRINTABLE) : MPY__TRUE;
}

/* Defines a method without arguments as an expression of `vm` and `self`. */
#define METHOD(name, result)                                                               \
    mpy__obj mpy__string_##name(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv) \
    {                                                                                      \
        mpy__obj self = argv[0];                                                           \
        return result;                                                                     \
    }

METHOD(lower, recase(vm, self, LOWER))
METHOD(upper, recase(vm, self, UPPER))
METHOD(casefold, recase(vm, self, FOLD))
METHOD(swapcase, recase(vm, self, SWAP))
METHOD(capitalize, recase(vm, self, CAPITALIZE))
METHOD(title, recase(vm, self, TITLE))
METHOD(islower, is_cased_as(vm, self, MPY__TRAIT_LOWER, MPY__TRAIT_LOWER))
METHOD(isupper, is_cased_as(vm, self, MPY__TRAIT_UPPER, MPY__TRAIT_UPPER))
METHOD(istitle, is_cased_as(vm, self, MPY__TRAIT_UPPER | MPY__TRAIT_TITLE, MPY__TRAIT_LOWER))
METHOD(isalpha, is_all(vm, self, MPY__TRAIT_ALPHA))
METHOD(isalnum, is_all(vm, self, MPY__TRAIT_ALPHA | MPY__TRAIT_NUMERIC))
METHOD(isdecimal, is_all(vm, self, MPY__TRAIT_DECIMAL))
METHOD(isdigit, is_all(vm, self, MPY__TRAIT_DIGIT))
METHOD(isnumeric, is_all(vm, self, MPY__TRAIT_NUMERIC))
METHOD(isspace, is_all(vm, self, mpy__is_str(self) ? MPY__TRAIT_SPACE : MPY__TRAIT_BYTE_SPACE))
METHOD(isprintable, is_printable(vm, self))
METHOD(isidentifier, is_name(vm, self))
METHOD(isascii, is_ascii(vm, self))
