/* Python functions, and the cells of their closures. */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/native/native.h"

mpy__obj mpy__function_new(mpy_vm *vm, mpy__code *code, mpy__dict *globals,
                           const mpy__obj *defaults, const mpy__obj *cells)
{
    mpy__function *self = mpy__new(vm, sizeof *self + code->free_count * sizeof *cells);
    self->type = code->native ? &mpy__type_native_function : &mpy__type_function;
    self->code = code;
    self->globals = globals;
    self->defaults = &mpy__empty_tuple;
    if (defaults && defaults[0] != MPY__NULL)
        self->defaults = mpy__expect(vm, defaults[0], &mpy__type_tuple);
    if (defaults && defaults[1] != MPY__NULL)
        self->keyword_defaults = mpy__expect(vm, defaults[1], &mpy__type_dict);
    const mpy__prelude *prelude = &code->raw->prelude;
    bool fits = self->defaults->count == prelude->default_count &&
                code->free_count + prelude->default_count <= prelude->positional_count;
    if (!fits && code->raw->kind != MPY_CODE_VIPER) /* Which has no prelude, and uses none. */
        mpy__raise(vm, &mpy__type_TypeError, "the defaults don't fit the function");
    for (size_t i = 0; i < code->free_count; i++)
        self->cells[i] = MPY__OBJ(mpy__expect(vm, cells[i], &mpy__type_cell));
    return MPY__OBJ(self);
}

/* function(code, globals) */
static mpy__obj function_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 2, 2);
    mpy__code *code = mpy__expect(vm, args->values[0], &mpy__type_code);
    if (code->free_count != 0)
        mpy__raise(vm, &mpy__type_TypeError, "the code has free variables");
    return mpy__function_new(vm, code, mpy__expect(vm, args->values[1], &mpy__type_dict), NULL,
                             NULL);
}

static mpy__obj function_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    /* The subtype can get here through `function.__call__`. */
    if (MPY__UNLIKELY(mpy__is_exactly(self, &mpy__type_native_function)))
        return mpy__native_call(vm, self, args);
    mpy__charge(vm, 1);
    const mpy__function *function = mpy__pointer(self);
    bool is_direct = args->count == function->code->direct_count && args->count < MPY__NOT_DIRECT &&
                     args->keyword_count == 0;
    mpy__frame *frame =
        is_direct ? mpy__frame_push_with(vm, function, MPY__NULL, args->values, args->count)
                  : mpy__frame_call(vm, function, MPY__NULL, args);
    frame->exit |= MPY__EXIT_TO_C;
    return mpy__run(vm, MPY__NULL, false);
}

static mpy__obj function_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__function *function = mpy__pointer(self);
    mpy__obj own = function->attributes ? mpy__dict_get(vm, function->attributes, name) : MPY__NULL;
    if (own != MPY__NULL)
        return own;
    switch (name) {
    case MPY_QSTR___name__:
        return function->code->origin.name;
    case MPY_QSTR___globals__:
        return MPY__OBJ(function->globals);
    case MPY_QSTR___code__:
        return MPY__OBJ(function->code);
    case MPY_QSTR___module__:
        return mpy__dict_get(vm, function->globals, MPY_QSTR___name__);
    case MPY_QSTR___doc__:
        return MPY__NONE;
    default:
        return MPY__NULL;
    }
}

static bool function_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    mpy__function *function = mpy__pointer(self);
    if (name == MPY_QSTR___globals__ || name == MPY_QSTR___code__ || name == MPY_QSTR___class__)
        return false;
    if (name == MPY_QSTR___name__ && function->code->native) /* As in MicroPython. */
        return false;
    if (!function->attributes)
        function->attributes = mpy__dict_new(vm, 0);
    if (value == MPY__NULL)
        return mpy__dict_remove(vm, function->attributes, name) != MPY__NULL;
    mpy__dict_set(vm, function->attributes, name, value);
    return true;
}

static void function_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                           mpy__writer *out)
{
    const mpy__function *function = mpy__pointer(self);
    mpy__write_string(out, "<function ");
    mpy__write(out, mpy__str_text(vm, function->code->origin.name));
    mpy__write_format(out, " at 0x%zx>", (size_t)self);
}

#define FUNCTION_SLOTS                                                             \
    .type = &mpy__type_type, .name = MPY_QSTR_function, .flags = MPY__TYPE_BINDS,  \
    .make = function_make, .print = function_print, .get_attr = function_get_attr, \
    .set_attr = function_set_attr

const mpy__type mpy__type_function = { FUNCTION_SLOTS, .call = function_call };

const mpy__type mpy__type_native_function = {
    FUNCTION_SLOTS,
    .base = &mpy__type_function,
    .call = mpy__native_call,
};

const mpy__type mpy__type_cell = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_cell,
};
