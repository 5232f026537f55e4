/*
 * The attributes of functions. Most are worked out from the code when they are asked for, so that
 * a function that nobody examines stays small.
 */
#include "object/class/annotations.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/introspect/introspect.h"
#include "vm/variables.h"

static const mpy__function_extras *extras_or_none(const mpy__function *function)
{
    static const mpy__function_extras none;
    return function->extras ? function->extras : &none;
}

mpy__function_extras *mpy__function_extras_of(mpy_vm *vm, mpy__function *function)
{
    if (!function->extras)
        MPY__STORE(vm, function->extras, mpy__new(vm, sizeof *function->extras));
    return function->extras;
}

mpy__obj mpy__function_name(const mpy__function *function)
{
    mpy__obj assigned = extras_or_none(function)->name;
    return assigned ? assigned : function->code->origin.name;
}

mpy__obj mpy__function_qualified_name(mpy_vm *vm, const mpy__function *function)
{
    mpy__obj assigned = extras_or_none(function)->qualified_name;
    return assigned ? assigned : mpy__code_qualified_name(vm, function->code);
}

/* Getting */

static mpy__obj or_none(mpy__obj value)
{
    return value ? value : MPY__NONE;
}

static mpy__obj docstring_of(mpy_vm *vm, mpy__function *function)
{
    const mpy__code_details *details = function->code->raw->details;
    if (!extras_or_none(function)->docstring && details && details->docstring.bytes) {
        mpy__function_extras *extras = mpy__function_extras_of(vm, function);
        MPY__STORE(vm, extras->docstring, mpy__str_decode(vm, details->docstring));
    }
    return or_none(extras_or_none(function)->docstring);
}

static mpy__dict *dict_of(mpy_vm *vm, mpy__function *function)
{
    mpy__function_extras *extras = mpy__function_extras_of(vm, function);
    if (!extras->dict)
        MPY__STORE(vm, extras->dict, mpy__dict_new(vm, 0));
    return extras->dict;
}

static mpy__obj annotate_of(mpy_vm *vm, mpy__function *function)
{
    mpy__function_extras *extras = mpy__function_extras_of(vm, function);
    if (!extras->annotate)
        MPY__STORE(vm, extras->annotate, mpy__annotate_from_code(vm, function));
    return extras->annotate;
}

static mpy__obj annotations_of(mpy_vm *vm, mpy__function *function)
{
    mpy__function_extras *extras = mpy__function_extras_of(vm, function);
    if (!extras->annotations)
        MPY__STORE(vm, extras->annotations,
                   mpy__evaluate_annotations(vm, annotate_of(vm, function)));
    return extras->annotations;
}

mpy__obj mpy__function_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    mpy__function *function = mpy__pointer(self);
    const mpy__function_extras *extras = extras_or_none(function);
    size_t cell_count = function->code->free_count;
    switch (name) {
    case MPY_QSTR___name__:
        return mpy__function_name(function);
    case MPY_QSTR___qualname__:
        return mpy__function_qualified_name(vm, function);
    case MPY_QSTR___module__:
        return extras->module ? extras->module
                              : or_none(mpy__dict_get(vm, function->globals, MPY_QSTR___name__));
    case MPY_QSTR___doc__:
        return docstring_of(vm, function);
    case MPY_QSTR___globals__:
        return MPY__OBJ(function->globals);
    case MPY_QSTR___code__:
        return MPY__OBJ(extras->code ? extras->code : function->code);
    case MPY_QSTR___builtins__:
        return mpy__builtins_of(vm, function->globals);
    case MPY_QSTR___defaults__:
        return function->defaults->count != 0 ? MPY__OBJ(function->defaults) : MPY__NONE;
    case MPY_QSTR___kwdefaults__:
        return or_none(MPY__OBJ(function->keyword_defaults));
    case MPY_QSTR___closure__:
        return cell_count != 0 ? mpy__tuple_new(vm, cell_count, function->cells) : MPY__NONE;
    case MPY_QSTR___dict__:
        return MPY__OBJ(dict_of(vm, function));
    case MPY_QSTR___annotate__:
        return annotate_of(vm, function);
    case MPY_QSTR___annotations__:
        return annotations_of(vm, function);
    case MPY_QSTR___type_params__:
        return extras->type_parameters ? extras->type_parameters : MPY__OBJ(&mpy__empty_tuple);
    default:
        return extras->dict ? mpy__dict_get(vm, extras->dict, name) : MPY__NULL;
    }
}

mpy__obj mpy__function_dir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    static const mpy__obj computed[] = {
        MPY_QSTR___annotate__,    MPY_QSTR___annotations__, MPY_QSTR___closure__,
        MPY_QSTR___code__,        MPY_QSTR___defaults__,    MPY_QSTR___dict__,
        MPY_QSTR___doc__,         MPY_QSTR___globals__,     MPY_QSTR___kwdefaults__,
        MPY_QSTR___module__,      MPY_QSTR___name__,        MPY_QSTR___qualname__,
        MPY_QSTR___type_params__,
    };
    mpy__dict *names =
        mpy__dict_copy(vm, dict_of(vm, mpy__expect(vm, argv[0], &mpy__type_function)));
    for (size_t i = 0; i < MPY__COUNT(computed); i++)
        mpy__dict_set(vm, names, computed[i], MPY__NONE);
    mpy__cursor cursor = mpy__cursor_start(vm, mpy__dir(vm, argv[0]));
    for (mpy__obj name; (name = mpy__cursor_next(vm, &cursor));)
        mpy__dict_set(vm, names, name, MPY__NONE);
    return MPY__OBJ(mpy__list_from(vm, MPY__OBJ(names)));
}

/* Setting. A `value` of MPY__NULL deletes. */

/* Returns `value`, which must be an instance of `type`. */
static mpy__obj required(mpy_vm *vm, mpy__obj name, mpy__obj value, const mpy__type *type)
{
    if (value == MPY__NULL || !mpy__is_instance(value, type))
        mpy__raise(vm, &mpy__type_TypeError, "%s must be set to a %s object",
                   mpy__str_c_string(vm, name),
                   type == &mpy__type_str ? "string" : mpy__type_name(vm, type));
    return value;
}

/* The same, but None and deleting give MPY__NULL. */
static mpy__obj optional(mpy_vm *vm, mpy__obj name, mpy__obj value, const mpy__type *type)
{
    return or_none(value) == MPY__NONE ? MPY__NULL : required(vm, name, value, type);
}

static bool set_in_dict(mpy_vm *vm, mpy__function *function, mpy__obj name, mpy__obj value)
{
    if (value == MPY__NULL)
        return mpy__dict_remove(vm, dict_of(vm, function), name) != MPY__NULL;
    mpy__dict_set(vm, dict_of(vm, function), name, value);
    return true;
}

static bool set_extra(mpy_vm *vm, mpy__function *function, mpy__obj name, mpy__obj value)
{
    mpy__function_extras *extras = mpy__function_extras_of(vm, function);
    switch (name) {
    case MPY_QSTR___name__:
        MPY__STORE(vm, extras->name, required(vm, name, value, &mpy__type_str));
        return true;
    case MPY_QSTR___qualname__:
        MPY__STORE(vm, extras->qualified_name, required(vm, name, value, &mpy__type_str));
        return true;
    case MPY_QSTR___module__:
        MPY__STORE(vm, extras->module, or_none(value));
        return true;
    case MPY_QSTR___doc__:
        MPY__STORE(vm, extras->docstring, or_none(value));
        return true;
    case MPY_QSTR___dict__:
        MPY__STORE(vm, extras->dict, mpy__pointer(required(vm, name, value, &mpy__type_dict)));
        return true;
    case MPY_QSTR___annotate__:
        MPY__STORE(vm, extras->annotate, mpy__expect_annotate(vm, value));
        if (value != MPY__NONE)
            extras->annotations = MPY__NULL;
        return true;
    case MPY_QSTR___annotations__:
        MPY__STORE(vm, extras->annotations, optional(vm, name, value, &mpy__type_dict));
        extras->annotate = MPY__NONE;
        return true;
    case MPY_QSTR___type_params__:
        MPY__STORE(vm, extras->type_parameters, required(vm, name, value, &mpy__type_tuple));
        return true;
    default:
        return set_in_dict(vm, function, name, value);
    }
}

bool mpy__function_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    mpy__function *function = mpy__pointer(self);
    switch (name) {
    case MPY_QSTR___class__:
        return false;
    case MPY_QSTR___code__:
        mpy__function_replace_code(vm, function,
                                   mpy__pointer(required(vm, name, value, &mpy__type_code)));
        return true;
    case MPY_QSTR___builtins__:
    case MPY_QSTR___globals__:
    case MPY_QSTR___closure__:
        mpy__raise(vm, &mpy__type_AttributeError, "readonly attribute");
    case MPY_QSTR___defaults__:
        value = optional(vm, name, value, &mpy__type_tuple);
        MPY__STORE(vm, function->defaults, value ? mpy__pointer(value) : &mpy__empty_tuple);
        return true;
    case MPY_QSTR___kwdefaults__:
        MPY__STORE(vm, function->keyword_defaults,
                   mpy__pointer(optional(vm, name, value, &mpy__type_dict)));
        return true;
    default:
        /* MicroPython refuses any name for native code, with AttributeError. */
        if (name == MPY_QSTR___name__ && function->code->native && !mpy__is_str(or_none(value)))
            return false;
        return set_extra(vm, function, name, value);
    }
}
