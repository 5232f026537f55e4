/* The errno module. The numbers are the same on every host. */
#include "object/container/dict.h"
#include "object/text/str.h"
#include "runtime/exception/os_error.h"
#include "stdlib/modules.h"

typedef struct error_name {
    int number;
    const char *name;
} error_name;

#define ROW(name, text) { MPY__##name, #name },

/* Where two names share a number, `errorcode` gives the later one, as in CPython. */
static const error_name names[] = { MPY__ERRNO_NAMES(ROW){ MPY__EOPNOTSUPP, "ENOTSUP" } };

static void add_members(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict *codes = mpy__dict_new(vm, MPY__COUNT(names));
    for (size_t i = 0; i < MPY__COUNT(names); i++) {
        mpy__obj name = mpy__name_of(vm, mpy__str_new(vm, mpy__text_of(names[i].name)));
        mpy__dict_set(vm, globals, name, mpy__small(names[i].number));
        mpy__dict_set(vm, codes, mpy__small(names[i].number), name);
    }
    mpy__dict_set(vm, globals, MPY_QSTR_errorcode, MPY__OBJ(mpy__dict_read_only_copy(vm, codes)));
}

const mpy__module_definition mpy__module_errno = {
    .name = MPY_QSTR_errno,
    .add_members = add_members,
};
