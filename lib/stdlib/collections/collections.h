/* The parts of the collections module. */
#pragma once

#include "object/container/sequence.h"

MPY__DECLARE_TYPE(default_dict);
MPY__DECLARE_TYPE(deque);
MPY__DECLARE_TYPE(ordered_dict);

/* collections.namedtuple() */
mpy__obj mpy__collections_namedtuple(mpy_vm *vm, const mpy__args *args);

/* The class that it makes. The fields are distinct names, and `defaults` may be NULL. */
const mpy__type *mpy__named_tuple_class(mpy_vm *vm, mpy__obj module, mpy__obj name,
                                        const mpy__tuple *fields, const mpy__tuple *defaults);
