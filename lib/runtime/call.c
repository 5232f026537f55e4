/* Calling from C, and the functions that are written in it. */
#include "object/class/lookup.h"
#include "object/class/special.h"
#include "object/text/str.h"

bool mpy__is_callable(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    return type->flags & MPY__TYPE_CLASS ? mpy__type_find(vm, type, MPY_QSTR___call__) != MPY__NULL
                                         : type->call != NULL;
}

MPY__INLINE mpy__obj call_slot(mpy_vm *vm, mpy__obj callable, const mpy__args *args)
{
    const mpy__type *type = mpy__type_of(callable);
    if (!type->call)
        mpy__raise_unable(vm, callable, "is not callable");
    mpy__check_stack(vm);
    return type->call(vm, callable, args);
}

mpy__obj mpy__call_with(mpy_vm *vm, mpy__obj callable, const mpy__args *args)
{
    return call_slot(vm, callable, args);
}

mpy__obj mpy__call(mpy_vm *vm, mpy__obj callable, size_t argc, const mpy__obj *argv)
{
    return call_slot(vm, callable, &(mpy__args){ .count = argc, .values = argv });
}

mpy__obj mpy__method_call(mpy_vm *vm, mpy__method method, const mpy__args *args)
{
    if (method.self == MPY__NULL)
        return call_slot(vm, method.function, args);
    mpy__obj few[10];
    size_t count = args->count + args->keyword_count;
    mpy__obj *values = count < MPY__COUNT(few) ? few : mpy__new(vm, (count + 1) * sizeof *values);
    values[0] = method.self;
    for (size_t i = 0; i < count; i++)
        values[i + 1] = args->values[i];
    mpy__args all = { args->count + 1, values, args->keyword_count, args->keywords };
    return call_slot(vm, method.function, &all);
}

mpy__obj mpy__call_method(mpy_vm *vm, mpy__obj object, mpy__obj name, size_t argc,
                          const mpy__obj *argv)
{
    return mpy__method_call(vm, mpy__get_method(vm, object, name),
                            &(mpy__args){ .count = argc, .values = argv });
}

mpy__obj mpy__call_found(mpy_vm *vm, mpy__obj found, size_t argc, const mpy__obj *argv)
{
    if (mpy__is_plain_method(found))
        return call_slot(vm, found, &(mpy__args){ .count = argc, .values = argv });
    return mpy__method_call(vm, mpy__bind(vm, found, argv[0], mpy__type_of(argv[0])),
                            &(mpy__args){ .count = argc - 1, .values = argv + 1 });
}

mpy__obj mpy__call_special(mpy_vm *vm, mpy__obj object, mpy__obj name, size_t argc,
                           const mpy__obj *argv)
{
    const mpy__type *type = mpy__type_of(object);
    mpy__obj found = mpy__type_find(vm, type, name);
    if (found == MPY__NULL)
        return MPY__NULL;
    mpy__obj result = mpy__method_call(vm, mpy__bind(vm, found, object, type),
                                       &(mpy__args){ .count = argc, .values = argv });
    bool declines =
        result == MPY__NOT_IMPLEMENTED && mpy__type_of(found)->flags & MPY__TYPE_MAY_DECLINE;
    return declines ? MPY__NULL : result;
}

static void check_count(mpy_vm *vm, size_t count, size_t min_args, size_t max_args)
{
    if (MPY__LIKELY(count >= min_args && count <= max_args))
        return;
    if (min_args == max_args)
        mpy__raise(vm, &mpy__type_TypeError,
                   "function takes %zu positional arguments but %zu were given", min_args, count);
    if (count < min_args)
        mpy__raise(vm, &mpy__type_TypeError, "function missing %zu required positional arguments",
                   min_args - count);
    mpy__raise(vm, &mpy__type_TypeError, "function expected at most %zu arguments, got %zu",
               max_args, count);
}

static void check_no_keywords(mpy_vm *vm, const mpy__args *args)
{
    if (args->keyword_count != 0)
        mpy__raise(vm, &mpy__type_TypeError, "function doesn't take keyword arguments");
}

void mpy__check_args(mpy_vm *vm, const mpy__args *args, size_t min_args, size_t max_args)
{
    check_no_keywords(vm, args);
    check_count(vm, args->count, min_args, max_args);
}

void mpy__check_make_args(mpy_vm *vm, const mpy__type *type, const mpy__args *args, size_t min_args,
                          size_t max_args)
{
    if (args->keyword_count != 0 && !mpy__type_find_place(vm, type, MPY_QSTR___init__))
        check_no_keywords(vm, args);
    check_count(vm, args->count, min_args, max_args);
}

static size_t parameter_named(mpy_vm *vm, const mpy__signature *signature, mpy__obj name)
{
    for (size_t i = 0; i < signature->count; i++)
        if (signature->names[i] == name)
            return i;
    mpy__raise(vm, &mpy__type_TypeError, "unexpected keyword argument '%s'",
               mpy__str_c_string(vm, name));
}

void mpy__bind_args(mpy_vm *vm, const mpy__args *args, const mpy__signature *signature,
                    mpy__obj *values)
{
    check_count(vm, args->count, 0, (size_t)signature->count - signature->keyword_only);
    for (size_t i = 0; i < args->count; i++)
        values[i] = args->values[i];
    unsigned given = (1U << args->count) - 1;
    for (size_t k = 0; k < args->keyword_count; k++) {
        size_t i = parameter_named(vm, signature, args->keywords[k]);
        if (given >> i & 1)
            mpy__raise(vm, &mpy__type_TypeError, "function got multiple values for argument '%s'",
                       mpy__str_c_string(vm, args->keywords[k]));
        given |= 1U << i;
        values[i] = args->values[args->count + k];
    }
    size_t missing = (size_t)__builtin_ctz(~given);
    if (missing >= signature->required)
        return;
    if (signature->names[missing] != 0)
        mpy__raise(vm, &mpy__type_TypeError, "'%s' argument required",
                   mpy__str_c_string(vm, signature->names[missing]));
    check_count(vm, missing, signature->required, SIZE_MAX);
}

mpy__obj mpy__builtin_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    const mpy__builtin *builtin = mpy__pointer(self);
    if (!builtin->keyword_function)
        check_no_keywords(vm, args);
    check_count(vm, args->count, builtin->min_args,
                builtin->max_args == MPY__ANY_COUNT ? SIZE_MAX : builtin->max_args);
    return builtin->function && args->keyword_count == 0
               ? builtin->function(vm, args->count, args->values)
               : builtin->keyword_function(vm, args);
}

mpy__obj mpy__builtin_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    bool is_name = name == MPY_QSTR___name__ || name == MPY_QSTR___qualname__;
    return is_name ? ((const mpy__builtin *)mpy__pointer(self))->name : MPY__NULL;
}

void mpy__builtin_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    if (mpy__dialect_prints_objects_as_cpython(vm->dialect))
        mpy__write_format(out, "<built-in function %s>",
                          mpy__str_c_string(vm, ((const mpy__builtin *)mpy__pointer(self))->name));
    else
        mpy__write_string(out, "<function>");
}

static mpy__obj builtin_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    /* A subtype can get here through `function.__call__`. */
    const mpy__type *type = mpy__pointer_type(self);
    return MPY__LIKELY(type == &mpy__type_builtin) ? mpy__builtin_call(vm, self, args)
                                                   : type->call(vm, self, args);
}

/* For the static pool, which sees no header: MPY_QSTR_builtin_function_or_method. */
const mpy__type mpy__type_builtin = { MPY__BUILTIN_SLOTS, .call = builtin_call };
