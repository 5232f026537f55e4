/*
 * The functions behind LOAD_INTRINSIC. The verifier does not know what a module passes them, so
 * each checks its arguments as any built-in does.
 */
#include "vm/intrinsics.h"

#include "object/number/int.h"

static mpy__obj as_index(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (mpy__type_of(argv[0]) == &mpy__type_int)
        return argv[0];
    return mpy__int_new(vm, mpy__expect_int(vm, argv[0]));
}

const mpy__builtin mpy__intrinsics[MPY__INTRINSIC_COUNT] = {
    [MPY__INTRINSIC_INDEX] = MPY__FUNCTION(MPY_QSTR_index, as_index, 1, 1),
};
