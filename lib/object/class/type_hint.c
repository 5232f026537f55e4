/* What generic aliases and unions share: printing their arguments and finding type variables. */
#include "object/class/type_hint.h"

#include "object/container/dict.h"
#include "object/text/str.h"

/* Classes and functions go by their names. False for anything else. */
static bool print_by_name(mpy_vm *vm, mpy__obj value, mpy__writer *out)
{
    const mpy__type *type = mpy__type_of(value);
    if (!mpy__is_type(value) && !(type->flags & MPY__TYPE_BINDS) && type != &mpy__type_builtin)
        return false;
    mpy__obj name = mpy__find_attr(vm, value, MPY_QSTR___qualname__);
    mpy__obj module = name ? mpy__find_attr(vm, value, MPY_QSTR___module__) : MPY__NULL;
    if (module == MPY__NULL || !mpy__is_str(module))
        return false;
    if (!mpy__str_equal(vm, module, MPY_QSTR_builtins)) {
        mpy__write(out, mpy__str_text(vm, module));
        mpy__write_byte(out, '.');
    }
    mpy__print(vm, name, MPY__PRINT_STR, out);
    return true;
}

void mpy__type_argument_print(mpy_vm *vm, mpy__obj value, mpy__writer *out)
{
    if (value == MPY__ELLIPSIS)
        mpy__write_string(out, "...");
    else if (value == MPY__OBJ(&mpy__type_none))
        mpy__write_string(out, "None");
    else if (!print_by_name(vm, value, out))
        mpy__print(vm, value, MPY__PRINT_REPR, out);
}

/* The keys of `found` keep the variables in order. */
static void find_variables(mpy_vm *vm, mpy__obj arguments, mpy__dict *found)
{
    mpy__check_stack(vm);
    mpy__cursor cursor = mpy__cursor_start(vm, arguments);
    for (mpy__obj argument; (argument = mpy__cursor_next(vm, &cursor));) {
        if (mpy__is_type(argument)) /* The variables of a bare generic class are its own. */
            continue;
        if (mpy__is_tuple(argument) || mpy__is_list(argument)) {
            find_variables(vm, argument, found);
        } else if (mpy__find_attr(vm, argument, MPY_QSTR___typing_subst__)) {
            mpy__dict_set(vm, found, argument, MPY__NONE);
        } else {
            mpy__obj inner = mpy__find_attr(vm, argument, MPY_QSTR___parameters__);
            if (inner != MPY__NULL && mpy__is_tuple(inner))
                find_variables(vm, inner, found);
        }
    }
}

mpy__obj mpy__type_variables_in(mpy_vm *vm, mpy__obj arguments)
{
    mpy__dict *found = mpy__dict_new(vm, 0);
    find_variables(vm, arguments, found);
    return MPY__OBJ(mpy__tuple_from(vm, MPY__OBJ(found)));
}

mpy__obj mpy__type_hint_parameters(mpy_vm *vm, mpy__obj hint)
{
    mpy__type_hint *self = mpy__pointer(hint);
    if (self->parameters == MPY__NULL)
        MPY__STORE(vm, self->parameters, mpy__type_variables_in(vm, MPY__OBJ(self->arguments)));
    return self->parameters;
}

mpy__obj mpy__type_hint_substitute(mpy_vm *vm, mpy__obj hint, mpy__obj key)
{
    const mpy__tuple *parameters = mpy__pointer(mpy__type_hint_parameters(vm, hint));
    if (parameters->count == 0)
        mpy__raise(vm, &mpy__type_TypeError, "%s is not a generic class",
                   mpy__str_c_string(vm, mpy__to_str(vm, hint, MPY__PRINT_REPR)));
    return mpy__call_typing(vm, MPY_QSTR__substitute, 2,
                            (mpy__obj[]){ hint, mpy__lasting_key(vm, key) });
}

mpy__obj mpy__lasting_key(mpy_vm *vm, mpy__obj key)
{
    const mpy__slice *slice = mpy__pointer(key);
    return mpy__is_slice(key) ? mpy__slice_new(vm, slice->start, slice->stop, slice->step) : key;
}

mpy__obj mpy__call_typing(mpy_vm *vm, mpy__obj name, size_t argc, const mpy__obj *argv)
{
    mpy__obj typing = vm->services->import_module(vm, MPY_QSTR_typing);
    return mpy__call_method(vm, typing, name, argc, argv);
}
