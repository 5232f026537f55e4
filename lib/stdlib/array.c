/* The module array. */
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "stdlib/modules.h"

static const mpy__member members[] = {
    { MPY_QSTR_array, .object = &mpy__type_array },
    { MPY_QSTR_ArrayType, .object = &mpy__type_array },
    { 0 },
};

static void add_typecodes(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_typecodes,
                  mpy__str_new(vm, MPY__TEXT(MPY__ARRAY_TYPECODES)));
}

const mpy__module_definition mpy__module_array = {
    .name = MPY_QSTR_array,
    .members = members,
    .add_members = add_typecodes,
};
