/* What Unicode says about a character: its classes and its other cases. */
#pragma once

#include "base/base.h"

/* unicode_data.py lists these in the same order. */
enum {
    MPY__TRAIT_ALPHA = 1 << 0,
    MPY__TRAIT_DECIMAL = 1 << 1,
    MPY__TRAIT_DIGIT = 1 << 2,
    MPY__TRAIT_NUMERIC = 1 << 3,
    MPY__TRAIT_SPACE = 1 << 4,
    MPY__TRAIT_LOWER = 1 << 5,
    MPY__TRAIT_UPPER = 1 << 6,
    MPY__TRAIT_TITLE = 1 << 7,
    MPY__TRAIT_PRINTABLE = 1 << 8,
    MPY__TRAIT_NAME_START = 1 << 9,
    MPY__TRAIT_NAME_PART = 1 << 10,
    MPY__TRAIT_CASE_IGNORABLE = 1 << 11,
    MPY__TRAIT_BYTE_SPACE = 1 << 12, /* The fewer characters that bytes count as white space. */

    MPY__TRAIT_CASED = MPY__TRAIT_LOWER | MPY__TRAIT_UPPER | MPY__TRAIT_TITLE,
};

/* None for the bytes beyond ASCII. */
extern const uint16_t mpy__byte_traits[256] __attribute__((visibility("hidden")));

unsigned mpy__unicode_traits(uint32_t code_point);

/* The first character after this one whose traits may differ, or UINT32_MAX. */
uint32_t mpy__unicode_run_end(uint32_t code_point);

/* 0 to 9, for a character with MPY__TRAIT_DECIMAL. */
unsigned mpy__unicode_decimal_value(uint32_t code_point);

/* For a character of a str, or else a byte. */
MPY__INLINE unsigned mpy__character_traits(uint32_t character, bool is_str)
{
    return character < 0x80 || !is_str ? mpy__byte_traits[character]
                                       : mpy__unicode_traits(character);
}

typedef enum mpy__case { MPY__LOWER, MPY__UPPER, MPY__TITLE, MPY__FOLDED } mpy__case;

enum { MPY__CASE_MAX = 3 };

/* Stores what a character becomes, as the "SS" of a sharp s, and returns how many those are. */
size_t mpy__unicode_convert(uint32_t code_point, mpy__case target, uint32_t result[MPY__CASE_MAX]);
