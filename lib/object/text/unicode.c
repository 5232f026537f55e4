/* Binary searches in the tables that unicode_data.py generates. */
#include "object/text/unicode.h"

#include <stdlib.h>

/* Every `step`th character from `first` to `last` converts to the one `distance` further on. */
typedef struct case_range {
    uint32_t first;
    uint32_t last : 24;
    uint32_t step : 8;
    int32_t distance;
} case_range;

/* A character that converts to several. */
typedef struct case_expansion {
    uint16_t code_point;
    uint16_t result[MPY__CASE_MAX];
} case_expansion;

#include "object/text/unicode_data.inc"

typedef struct case_table {
    const case_range *ranges;
    size_t range_count;
    const case_expansion *expansions;
    size_t expansion_count;
} case_table;

#define CASE_TABLE(name)                                                                           \
    {                                                                                              \
        name##_ranges, MPY__COUNT(name##_ranges), name##_expansions, MPY__COUNT(name##_expansions) \
    }

/* The last two list only how they differ from upper and lower case. */
static const case_table case_tables[] = {
    [MPY__LOWER] = CASE_TABLE(lower),
    [MPY__UPPER] = CASE_TABLE(upper),
    [MPY__TITLE] = CASE_TABLE(title),
    [MPY__FOLDED] = CASE_TABLE(casefold),
};

static const uint32_t *run_of(uint32_t code_point)
{
    uint32_t key = code_point << 8 | 0xFF;
    const uint32_t *run = trait_runs;
    for (size_t count = MPY__COUNT(trait_runs); count > 1; count -= count / 2)
        run += run[count / 2] <= key ? count / 2 : 0;
    return run;
}

unsigned mpy__unicode_traits(uint32_t code_point)
{
    return trait_sets[*run_of(code_point) & 0xFF];
}

/* Unicode promises that decimal digits come in rows from 0 to 9. */
unsigned mpy__unicode_decimal_value(uint32_t code_point)
{
    return (code_point - (*run_of(code_point) >> 8)) % 10;
}

uint32_t mpy__unicode_run_end(uint32_t code_point)
{
    const uint32_t *next = run_of(code_point) + 1;
    return next < trait_runs + MPY__COUNT(trait_runs) ? *next >> 8 : UINT32_MAX;
}

static int compare_with_range(const void *key, const void *element)
{
    uint32_t code_point = *(const uint32_t *)key;
    const case_range *range = element;
    return code_point < range->first ? -1 : code_point > range->last;
}

static int compare_with_expansion(const void *key, const void *element)
{
    return (int)*(const uint32_t *)key - ((const case_expansion *)element)->code_point;
}

/* 0 if the table does not list the character. */
static size_t look_up(const case_table *table, uint32_t code_point, uint32_t *result)
{
    const case_range *range =
        bsearch(&code_point, table->ranges, table->range_count, sizeof *range, compare_with_range);
    if (range && (code_point - range->first) % range->step == 0) {
        result[0] = code_point + (uint32_t)range->distance;
        return 1;
    }
    const case_expansion *expansion =
        bsearch(&code_point, table->expansions, table->expansion_count, sizeof *expansion,
                compare_with_expansion);
    size_t count = 0;
    for (; expansion && count < MPY__CASE_MAX && expansion->result[count]; count++)
        result[count] = expansion->result[count];
    return count;
}

size_t mpy__unicode_convert(uint32_t code_point, mpy__case target, uint32_t result[MPY__CASE_MAX])
{
    size_t count = look_up(&case_tables[target], code_point, result);
    if (count == 0 && target >= MPY__TITLE)
        count = look_up(&case_tables[target == MPY__TITLE ? MPY__UPPER : MPY__LOWER], code_point,
                        result);
    if (count == 0)
        result[count++] = code_point;
    return count;
}
