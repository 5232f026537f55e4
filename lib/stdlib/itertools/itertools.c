/* The itertools module. */
#include "stdlib/itertools/itertools.h"

#include "stdlib/modules.h"

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_tee, mpy__itertools_tee, 1, 2),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_accumulate, .object = &mpy__type_accumulate },
    { MPY_QSTR_batched, .object = &mpy__type_batched },
    { MPY_QSTR_chain, .object = &mpy__type_chain },
    { MPY_QSTR_combinations, .object = &mpy__type_combinations },
    { MPY_QSTR_combinations_with_replacement, .object = &mpy__type_combinations_with_replacement },
    { MPY_QSTR_compress, .object = &mpy__type_compress },
    { MPY_QSTR_count, .object = &mpy__type_count },
    { MPY_QSTR_cycle, .object = &mpy__type_cycle },
    { MPY_QSTR_dropwhile, .object = &mpy__type_dropwhile },
    { MPY_QSTR_filterfalse, .object = &mpy__type_filterfalse },
    { MPY_QSTR_groupby, .object = &mpy__type_groupby },
    { MPY_QSTR_islice, .object = &mpy__type_islice },
    { MPY_QSTR_pairwise, .object = &mpy__type_pairwise },
    { MPY_QSTR_permutations, .object = &mpy__type_permutations },
    { MPY_QSTR_product, .object = &mpy__type_product },
    { MPY_QSTR_repeat, .object = &mpy__type_repeat },
    { MPY_QSTR_starmap, .object = &mpy__type_starmap },
    { MPY_QSTR_takewhile, .object = &mpy__type_takewhile },
    { MPY_QSTR_zip_longest, .object = &mpy__type_zip_longest },
    { 0 },
};

const mpy__module_definition mpy__module_itertools = {
    .name = MPY_QSTR_itertools,
    .functions = functions,
    .members = members,
};
