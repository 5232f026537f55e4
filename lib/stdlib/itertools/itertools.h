/*
 * The iterators of itertools. Each holds cursors over its sources. A step of a cursor is charged
 * and checks the C stack, so neither an endless source nor a deep chain needs more care here.
 */
#pragma once

#include "object/container/items.h"
#include "object/number/int.h"
#include "stdlib/builtins/iterators.h"

/* infinite.c */
MPY__DECLARE_TYPE(count);
MPY__DECLARE_TYPE(cycle);
MPY__DECLARE_TYPE(repeat);

/* selecting.c */
MPY__DECLARE_TYPE(compress);
MPY__DECLARE_TYPE(dropwhile);
MPY__DECLARE_TYPE(filterfalse);
MPY__DECLARE_TYPE(islice);
MPY__DECLARE_TYPE(takewhile);

/* joining.c */
MPY__DECLARE_TYPE(accumulate);
MPY__DECLARE_TYPE(chain);
MPY__DECLARE_TYPE(starmap);
MPY__DECLARE_TYPE(zip_longest);

/* splitting.c */
MPY__DECLARE_TYPE(batched);
MPY__DECLARE_TYPE(groupby);
MPY__DECLARE_TYPE(pairwise);

/* itertools.tee(iterable, n=2) */
mpy__obj mpy__itertools_tee(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* combinatoric.c */
MPY__DECLARE_TYPE(combinations);
MPY__DECLARE_TYPE(combinations_with_replacement);
MPY__DECLARE_TYPE(permutations);
MPY__DECLARE_TYPE(product);
