/* The itertools module. */
#include "stdlib/itertools/itertools.h"

#include "stdlib/modules.h"

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_tee, mpy__itertools_tee, 1, 2),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_accumulate, MPY__OBJ(&mpy__type_accumulate) },
    { MPY_QSTR_batched, MPY__OBJ(&mpy__type_batched) },
    { MPY_QSTR_chain, MPY__OBJ(&mpy__type_chain) },
    { MPY_QSTR_combinations, MPY__OBJ(&mpy__type_combinations) },
    { MPY_QSTR_combinations_with_replacement, MPY__OBJ(&mpy__type_combinations_with_replacement) },
    { MPY_QSTR_compress, MPY__OBJ(&mpy__type_compress) },
    { MPY_QSTR_count, MPY__OBJ(&mpy__type_count) },
    { MPY_QSTR_cycle, MPY__OBJ(&mpy__type_cycle) },
    { MPY_QSTR_dropwhile, MPY__OBJ(&mpy__type_dropwhile) },
    { MPY_QSTR_filterfalse, MPY__OBJ(&mpy__type_filterfalse) },
    { MPY_QSTR_groupby, MPY__OBJ(&mpy__type_groupby) },
    { MPY_QSTR_islice, MPY__OBJ(&mpy__type_islice) },
    { MPY_QSTR_pairwise, MPY__OBJ(&mpy__type_pairwise) },
    { MPY_QSTR_permutations, MPY__OBJ(&mpy__type_permutations) },
    { MPY_QSTR_product, MPY__OBJ(&mpy__type_product) },
    { MPY_QSTR_repeat, MPY__OBJ(&mpy__type_repeat) },
    { MPY_QSTR_starmap, MPY__OBJ(&mpy__type_starmap) },
    { MPY_QSTR_takewhile, MPY__OBJ(&mpy__type_takewhile) },
    { MPY_QSTR_zip_longest, MPY__OBJ(&mpy__type_zip_longest) },
    { 0 },
};

const mpy__module_definition mpy__module_itertools = {
    .name = MPY_QSTR_itertools,
    .functions = functions,
    .members = members,
};
