/*
 * The names of characters, for \N{...}. The whole list is over 1 MB, so the table has only the
 * common blocks.
 *
 * The names are sorted, in groups of 64 that are one string each. Numbers are in lower-case
 * letters, which no name has:
 *
 *     entry: shared rest code
 *
 * `shared` is how much of the name before it repeats: 26 for each "~", and one digit in base 26.
 * `code` is the code point, as four such digits.
 */
#include "base/bigint.h"
#include "compile/parse/string_literal.h"

enum { BASE = 26, CODE_DIGITS = 4, LONGEST_NAME = 127, IDEOGRAPH_DIGITS = 4 };

static const char *const groups[] = {
#include "compile/parse/character_names.inc"
};

typedef struct entry {
    char name[LONGEST_NAME + 1];
    int32_t code;
} entry;

/* Replaces `current` by the entry at `next`, and returns where that ends. */
static const char *read_entry(const char *next, entry *current)
{
    size_t size = 0;
    for (; *next == '~'; next++)
        size += BASE;
    size += (size_t)(*next++ - 'a');
    while (*next < 'a')
        current->name[size++] = *next++;
    current->name[size] = '\0';
    current->code = 0;
    for (int i = 0; i < CODE_DIGITS; i++)
        current->code = current->code * BASE + (*next++ - 'a');
    return next;
}

static int32_t find_in_table(const char *name)
{
    entry current = { 0 };
    size_t low = 0, high = MPY__COUNT(groups);
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        read_entry(groups[middle], &current);
        *(strcmp(current.name, name) <= 0 ? &low : &high) = middle;
    }
    for (const char *next = groups[low]; *next != '\0';) {
        next = read_entry(next, &current);
        if (strcmp(current.name, name) == 0)
            return current.code;
    }
    return -1;
}

/* The main block of ideographs is named by number. */
static int32_t find_ideograph(const char *name)
{
    static const char prefix[] = "CJK UNIFIED IDEOGRAPH-";
    const size_t prefix_size = sizeof prefix - 1;
    if (strlen(name) != prefix_size + IDEOGRAPH_DIGITS || memcmp(name, prefix, prefix_size) != 0)
        return -1;
    int32_t code = 0;
    for (const char *digit = name + prefix_size; *digit != '\0'; digit++) {
        if (mpy__digit_value(*digit) >= 16)
            return -1;
        code = code * 16 + (int32_t)mpy__digit_value(*digit);
    }
    return code >= 0x4E00 && code <= 0x9FFF ? code : -1;
}

int32_t mpy__character_named(mpy__text name)
{
    char upper[LONGEST_NAME + 1] = { 0 };
    if (name.size > LONGEST_NAME)
        return -1;
    for (size_t i = 0; i < name.size; i++) {
        char letter = name.bytes[i];
        upper[i] = (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    }
    int32_t code = find_ideograph(upper);
    return code >= 0 ? code : find_in_table(upper);
}
