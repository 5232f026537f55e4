/* The entries through which a function checks and sorts out its arguments. */
#include "object/number/int.h"
#include "object/text/str.h"
#include "vm/c_module/runtime.h"

/* One parameter of a function that takes keywords. */
typedef struct parameter {
    uint16_t name;
    uint16_t flags;
    uintptr_t default_value;
} parameter;

enum { IS_BOOL = 1, IS_INT = 2, KIND_MASK = 0xFF, IS_REQUIRED = 0x100, IS_KEYWORD_ONLY = 0x200 };

void mpy__c_check_signature(mpy__c_runtime *runtime, size_t count, size_t keyword_count,
                            uint32_t signature)
{
    mpy__args args = { .count = count,
                       .keyword_count = signature & MPY__C_TAKES_KEYWORDS ? 0 : keyword_count };
    uint16_t most = (uint16_t)(signature >> MPY__NATIVE_MAX_ARGS_SHIFT);
    mpy__check_args(runtime->vm, &args, signature >> MPY__NATIVE_MIN_ARGS_SHIFT,
                    most == UINT16_MAX ? SIZE_MAX : most);
}

mpy__c_map mpy__c_map_over(mpy__c_value *pairs, size_t count)
{
    size_t flags = MPY__C_MAP_IS_FIXED | MPY__C_MAP_IS_ORDERED;
    return (mpy__c_map){ count << MPY__C_MAP_COUNT_SHIFT | flags, count, pairs };
}

static mpy__c_value find_keyword(const mpy__c_map *map, uint16_t name)
{
    for (size_t i = 0; map && i < mpy__c_map_extent(map); i++)
        if (map->pairs[2 * i] == mpy__c_name(name))
            return map->pairs[2 * i + 1];
    return 0;
}

static uintptr_t word_for(mpy__c_runtime *runtime, const parameter *wanted, mpy__c_value given)
{
    if (given == 0 && wanted->flags & IS_REQUIRED)
        mpy__raise(runtime->vm, &mpy__type_TypeError, "'%s' argument required",
                   mpy__str_c_string(runtime->vm, mpy__c_name(wanted->name)));
    if (given == 0)
        return wanted->default_value;
    if ((wanted->flags & KIND_MASK) == IS_BOOL)
        return mpy__is_true(runtime->vm, mpy__from_c(runtime, given));
    if ((wanted->flags & KIND_MASK) == IS_INT)
        return (uintptr_t)mpy__expect_int(runtime->vm, mpy__from_c(runtime, given));
    return given;
}

static void parse_with_map(mpy__c_runtime *runtime, size_t count, const mpy__c_value *values,
                           const mpy__c_map *keywords, size_t parameter_count,
                           const parameter *parameters, uintptr_t *words)
{
    size_t positions_taken = 0, keywords_taken = 0;
    for (size_t i = 0; i < parameter_count; i++) {
        if (i < count && parameters[i].flags & IS_KEYWORD_ONLY)
            break;
        mpy__c_value given = i < count ? values[i] : find_keyword(keywords, parameters[i].name);
        positions_taken += i < count;
        keywords_taken += i >= count && given != 0;
        words[i] = word_for(runtime, &parameters[i], given);
    }
    if (positions_taken < count)
        mpy__raise(runtime->vm, &mpy__type_TypeError, "extra positional arguments given");
    if (keywords && keywords_taken < keywords->flags_and_count >> MPY__C_MAP_COUNT_SHIFT)
        mpy__raise(runtime->vm, &mpy__type_TypeError, "extra keyword arguments given");
}

static void parse_with_pairs(mpy__c_runtime *runtime, size_t count, size_t keyword_count,
                             mpy__c_value *values, size_t parameter_count,
                             const parameter *parameters, uintptr_t *words)
{
    mpy__c_map keywords = mpy__c_map_over(keyword_count ? values + count : NULL, keyword_count);
    parse_with_map(runtime, count, values, &keywords, parameter_count, parameters, words);
}

void mpy__c_provide_parsing(mpy__c_runtime *runtime)
{
    MPY__C_PROVIDE(MPY__ENTRY_CHECK_ARGUMENTS, mpy__c_check_signature);
    MPY__C_PROVIDE(MPY__ENTRY_PARSE_WITH_MAP, parse_with_map);
    MPY__C_PROVIDE(MPY__ENTRY_PARSE_WITH_PAIRS, parse_with_pairs);
}
