/* Sets of characters, as sorted ranges. */
#include "stdlib/re/charset.h"

#include "base/utf8.h"
#include "object/text/unicode.h"

enum { ASCII_MAX = 0x7F, FIRST_CAPACITY = 4, STEPS_PER_FOLD = 2 };

/* The index of the first range that ends at `character` or after it. */
static size_t find(const mpy__re_set *set, uint32_t character)
{
    size_t low = 0;
    for (size_t high = set->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (set->ranges[middle].last < character)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool contains(const mpy__re_set *set, uint32_t character)
{
    size_t index = find(set, character);
    return index < set->count && set->ranges[index].first <= character;
}

static void grow(mpy_vm *vm, mpy__re_set *set)
{
    uint32_t capacity = MPY__MAX(2 * set->capacity, (uint32_t)FIRST_CAPACITY);
    mpy__re_range *ranges = mpy__new_bytes(vm, capacity * sizeof *ranges);
    if (set->count > 0)
        memcpy(ranges, set->ranges, set->count * sizeof *ranges);
    MPY__STORE(vm, set->ranges, ranges);
    set->capacity = capacity;
}

void mpy__re_set_add(mpy_vm *vm, mpy__re_set *set, uint32_t first, uint32_t last)
{
    if (set->count == set->capacity)
        grow(vm, set);
    /* One range takes the place of all that it overlaps or touches. */
    size_t start = find(set, first - (first > 0));
    size_t end = start;
    for (; end < set->count && set->ranges[end].first <= last + 1; end++) {
        first = MPY__MIN(first, set->ranges[end].first);
        last = MPY__MAX(last, set->ranges[end].last);
    }
    size_t tail = (set->count - end) * sizeof *set->ranges;
    memmove(set->ranges + start + 1, set->ranges + end, tail);
    set->ranges[start] = (mpy__re_range){ first, last };
    set->count = (uint32_t)(set->count - (end - start) + 1);
    mpy__charge_bytes(vm, tail);
}

/* Each list ends with a range whose `last` is 0. */
static const mpy__re_range digits[] = { { '0', '9' }, { 0 } };
static const mpy__re_range words[] = {
    { '0', '9' }, { 'A', 'Z' }, { '_', '_' }, { 'a', 'z' }, { 0 }
};
static const mpy__re_range ascii_spaces[] = { { '\t', '\r' }, { ' ', ' ' }, { 0 } };
static const mpy__re_range unicode_spaces[] = {
    { '\t', '\r' },
    { 0x1C, ' ' },
    { 0x85, 0x85 },
    { 0xA0, 0xA0 },
    { 0x1680, 0x1680 },
    { 0x2000, 0x200A },
    { 0x2028, 0x2029 },
    { 0x202F, 0x202F },
    { 0x205F, 0x205F },
    { 0x3000, 0x3000 },
    { 0 },
};

/* Connector punctuation but for '_', which is the one part of that category in \w. */
static const mpy__re_range connectors[] = {
    { 0x203F, 0x2040 }, { 0x2054, 0x2054 }, { 0xFE33, 0xFE34 },
    { 0xFE4D, 0xFE4F }, { 0xFF3F, 0xFF3F }, { 0 },
};

static void add_all(mpy_vm *vm, mpy__re_set *set, const mpy__re_range *list)
{
    for (; list->last != 0; list++)
        mpy__re_set_add(vm, set, list->first, list->last);
}

static void add_all_but(mpy_vm *vm, mpy__re_set *set, const mpy__re_range *list, uint32_t highest)
{
    uint32_t first = 0;
    for (; list->last != 0; first = list++->last + 1)
        mpy__re_set_add(vm, set, first, list->first - 1);
    mpy__re_set_add(vm, set, first, highest);
}

void mpy__re_set_add_class(mpy_vm *vm, mpy__re_set *set, char letter, uint32_t flags)
{
    bool is_unicode = flags & MPY__RE_UNICODE;
    bool is_complement = letter < 'a';
    char kind = (char)(letter | 0x20);
    const mpy__re_range *spaces = is_unicode ? unicode_spaces : ascii_spaces;
    const mpy__re_range *list = kind == 'd' ? digits : kind == 'w' ? words : spaces;
    bool is_listed = kind == 's' || !is_unicode;
    if (is_complement)
        add_all_but(vm, set, list, is_listed ? MPY__CODE_POINT_MAX : ASCII_MAX);
    else
        add_all(vm, set, list);
    if (is_listed)
        return;
    if (kind == 'd')
        set->classes |= is_complement ? MPY__RE_NON_DIGITS : MPY__RE_DIGITS;
    else
        set->classes |= is_complement ? MPY__RE_NON_WORDS : MPY__RE_WORDS;
    if (letter == 'W')
        add_all(vm, set, connectors);
}

/*
 * Two characters are the same but for case if lower() and then upper() makes them equal. Mostly one
 * is the lower, upper or title case of the other. These are the families in which that is not so.
 */
static const uint16_t irregular_families[][4] = {
    { 0x49, 0x69, 0x130, 0x131 },
    { 0x4B, 0x6B, 0x212A },
    { 0x53, 0x73, 0x17F },
    { 0xB5, 0x39C, 0x3BC },
    { 0xC5, 0xE5, 0x212B },
    { 0xDF, 0x1E9E },
    { 0x345, 0x399, 0x3B9, 0x1FBE },
    { 0x390, 0x1FD3 },
    { 0x392, 0x3B2, 0x3D0 },
    { 0x395, 0x3B5, 0x3F5 },
    { 0x398, 0x3B8, 0x3D1, 0x3F4 },
    { 0x39A, 0x3BA, 0x3F0 },
    { 0x3A0, 0x3C0, 0x3D6 },
    { 0x3A1, 0x3C1, 0x3F1 },
    { 0x3A3, 0x3C2, 0x3C3 },
    { 0x3A6, 0x3C6, 0x3D5 },
    { 0x3A9, 0x3C9, 0x2126 },
    { 0x3B0, 0x1FE3 },
    { 0x412, 0x432, 0x1C80 },
    { 0x414, 0x434, 0x1C81 },
    { 0x41E, 0x43E, 0x1C82 },
    { 0x421, 0x441, 0x1C83 },
    { 0x422, 0x442, 0x1C84, 0x1C85 },
    { 0x42A, 0x44A, 0x1C86 },
    { 0x462, 0x463, 0x1C87 },
    { 0x1C88, 0xA64A, 0xA64B },
    { 0x1E60, 0x1E61, 0x1E9B },
    { 0xFB05, 0xFB06 },
};

static void add_irregular_cases(mpy_vm *vm, mpy__re_set *folded, const mpy__re_set *set)
{
    enum { SIZE = MPY__COUNT(irregular_families[0]) };
    for (size_t row = 0; row < MPY__COUNT(irregular_families); row++) {
        const uint16_t *family = irregular_families[row];
        bool is_in_set = false;
        for (size_t i = 0; i < SIZE && family[i] != 0; i++)
            is_in_set |= contains(set, family[i]);
        for (size_t i = 0; i < SIZE && family[i] != 0 && is_in_set; i++)
            mpy__re_set_add(vm, folded, family[i], family[i]);
    }
    mpy__charge(vm, STEPS_PER_FOLD);
}

static void add_cases_of(mpy_vm *vm, mpy__re_set *folded, uint32_t character)
{
    static const mpy__case cases[] = { MPY__LOWER, MPY__UPPER, MPY__TITLE };
    mpy__charge(vm, STEPS_PER_FOLD);
    for (size_t i = 0; i < MPY__COUNT(cases); i++) {
        uint32_t other[MPY__CASE_MAX];
        if (mpy__unicode_convert(character, cases[i], other) == 1 && !contains(folded, other[0]))
            mpy__re_set_add(vm, folded, other[0], other[0]);
    }
}

/* Only a few thousand characters have a case, so it leaps over the runs of those that do not. */
static void add_unicode_cases(mpy_vm *vm, mpy__re_set *folded, mpy__re_range range)
{
    for (uint32_t character = MPY__MAX(range.first, ASCII_MAX + 1); character <= range.last;) {
        mpy__charge(vm, 1);
        if (mpy__unicode_traits(character) & MPY__TRAIT_CASED)
            add_cases_of(vm, folded, character++);
        else
            character = mpy__unicode_run_end(character);
    }
}

/* For the letters of the range from `a` to 25 after it. */
static void add_ascii_cases(mpy_vm *vm, mpy__re_set *folded, mpy__re_range range, uint32_t a)
{
    uint32_t first = MPY__MAX(range.first, a);
    uint32_t last = MPY__MIN(range.last, a + 25);
    if (first <= last)
        mpy__re_set_add(vm, folded, first ^ 0x20, last ^ 0x20);
}

void mpy__re_set_fold(mpy_vm *vm, mpy__re_set *set, uint32_t flags)
{
    mpy__re_set folded = { .classes = set->classes, .is_negated = set->is_negated };
    for (size_t i = 0; i < set->count; i++) {
        mpy__charge(vm, 1);
        mpy__re_set_add(vm, &folded, set->ranges[i].first, set->ranges[i].last);
        add_ascii_cases(vm, &folded, set->ranges[i], 'a');
        add_ascii_cases(vm, &folded, set->ranges[i], 'A');
        if (flags & MPY__RE_UNICODE)
            add_unicode_cases(vm, &folded, set->ranges[i]);
    }
    if (flags & MPY__RE_UNICODE)
        add_irregular_cases(vm, &folded, set);
    *set = folded;
    MPY__STORE(vm, set->ranges, folded.ranges);
}

bool mpy__re_is_word(uint32_t character)
{
    enum {
        ALPHANUMERIC = MPY__TRAIT_ALPHA | MPY__TRAIT_DECIMAL | MPY__TRAIT_DIGIT | MPY__TRAIT_NUMERIC
    };
    return character == '_' || mpy__character_traits(character, true) & ALPHANUMERIC;
}
