/* The module array. */
#include "object/buffer/bytes.h"
#include "stdlib/modules.h"

static const mpy__member members[] = {
    { MPY_QSTR_array, MPY__OBJ(&mpy__type_array) },
    { 0 },
};

const mpy__module_definition mpy__module_array = { .name = MPY_QSTR_array, .members = members };
