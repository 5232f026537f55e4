/* __reduce__ for the containers. */
#include "object/container/reduce.h"

#include "object/container/sequence.h"

static mpy__obj state_of(mpy_vm *vm, mpy__obj object)
{
    mpy__obj state = mpy__call_special(vm, object, MPY_QSTR___getstate__, 0, NULL);
    if (state)
        return state;
    state = mpy__find_attr(vm, object, MPY_QSTR___dict__);
    return state && mpy__is_true(vm, state) ? state : MPY__NONE;
}

mpy__obj mpy__reduce(mpy_vm *vm, mpy__obj object, mpy__recipe recipe)
{
    mpy__obj parts[] = { MPY__OBJ(mpy__type_of(object)),
                         mpy__tuple_new(vm, recipe.argc, recipe.argv), MPY__NONE, MPY__NONE,
                         MPY__NONE };
    parts[2] = state_of(vm, object);
    if (recipe.items)
        parts[3] = mpy__iter(vm, recipe.items);
    if (recipe.pairs)
        parts[4] = mpy__iter(vm, recipe.pairs);
    return mpy__tuple_new(vm, recipe.pairs ? 5 : recipe.items ? 4 : 3, parts);
}
