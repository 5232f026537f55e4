/* _types: the types that have no built-in name, and what `typing` and its relatives need from C. */
#include "object/buffer/bytes.h"
#include "object/class/lookup.h"
#include "object/class/type_hint.h"
#include "stdlib/modules.h"
#include "vm/code.h"

/* inherited(cls, name, default): the attribute as the class or an ancestor stores it, unbound. */
static mpy__obj types_inherited(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__type *type = mpy__expect(vm, argv[0], &mpy__type_type);
    mpy__obj found = mpy__type_find(vm, type, mpy__name_of(vm, argv[1]));
    return found ? found : argv[2];
}

static mpy__obj types_hint_repr(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__type_argument_print(vm, argv[0], &out);
    return mpy__writer_str(&out);
}

static mpy__obj types_variables_in(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__type_variables_in(vm, argv[0]);
}

/* make_awaitable(code): `await` is to take the generators of this code. */
static mpy__obj types_make_awaitable(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    ((mpy__code *)mpy__expect(vm, argv[0], &mpy__type_code))->is_awaitable = true;
    return MPY__NONE;
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_hint_repr, types_hint_repr, 1, 1),
    MPY__FUNCTION(MPY_QSTR_inherited, types_inherited, 3, 3),
    MPY__FUNCTION(MPY_QSTR_make_awaitable, types_make_awaitable, 1, 1),
    MPY__FUNCTION(MPY_QSTR_variables_in, types_variables_in, 1, 1),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_GenericAlias, .object = &mpy__type_generic_alias },
    { MPY_QSTR_Union, .object = &mpy__type_union },
    { MPY_QSTR_array, .object = &mpy__type_array },
    { 0 },
};

const mpy__module_definition mpy__module_types = {
    .name = MPY_QSTR__types,
    .functions = functions,
    .members = members,
};
