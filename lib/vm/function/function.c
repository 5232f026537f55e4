/* Python functions. Their attributes are in vm/introspect/function_attributes.c. */
#include "object/class/class.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/identity.h"
#include "vm/continuation.h"
#include "vm/introspect/introspect.h"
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
    /* Viper code has no prelude, and uses none. */
    if (code->free_count > code->raw->prelude.positional_count && code->raw->kind != MPY_CODE_VIPER)
        mpy__raise(vm, &mpy__type_TypeError, "the closure doesn't fit the function");
    for (size_t i = 0; i < code->free_count; i++)
        self->cells[i] = MPY__OBJ(mpy__expect(vm, cells[i], &mpy__type_cell));
    return MPY__OBJ(self);
}

mpy__function *mpy__function_copy(mpy_vm *vm, const mpy__function *function, mpy__code *code)
{
    MPY__ASSERT(code->free_count == function->code->free_count);
    mpy__obj defaults[] = { MPY__OBJ(function->defaults), MPY__OBJ(function->keyword_defaults) };
    return mpy__pointer(mpy__function_new(vm, code, function->globals, defaults, function->cells));
}

static const mpy__obj *cells_for(mpy_vm *vm, const mpy__code *code, mpy__obj closure)
{
    if (closure == MPY__NONE && code->free_count != 0)
        mpy__raise(vm, &mpy__type_TypeError, "the code has free variables");
    const mpy__tuple *cells =
        closure == MPY__NONE ? &mpy__empty_tuple : mpy__expect(vm, closure, &mpy__type_tuple);
    if (cells->count != code->free_count)
        mpy__raise(vm, &mpy__type_ValueError, "%s requires closure of length %u, not %zu",
                   mpy__str_c_string(vm, code->origin.name), code->free_count, cells->count);
    return cells->items;
}

/* function(code, globals, name=None, argdefs=None, closure=None, kwdefaults=None) */
static mpy__obj function_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    enum { CODE, GLOBALS, NAME, DEFAULTS, CLOSURE, KEYWORD_DEFAULTS };
    static const mpy__signature signature = {
        .required = 2,
        .count = 6,
        .names = { MPY_QSTR_code, MPY_QSTR_globals, MPY_QSTR_name, MPY_QSTR_argdefs,
                   MPY_QSTR_closure, MPY_QSTR_kwdefaults },
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NONE, MPY__NONE, MPY__NONE, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__code *code = mpy__expect(vm, values[CODE], &mpy__type_code);
    mpy__obj self = mpy__function_new(vm, code, mpy__expect(vm, values[GLOBALS], &mpy__type_dict),
                                      NULL, cells_for(vm, code, values[CLOSURE]));
    if (values[NAME] != MPY__NONE)
        mpy__set_attr(vm, self, MPY_QSTR___name__, values[NAME]);
    mpy__set_attr(vm, self, MPY_QSTR___defaults__, values[DEFAULTS]);
    mpy__set_attr(vm, self, MPY_QSTR___kwdefaults__, values[KEYWORD_DEFAULTS]);
    return self;
}

static mpy__obj function_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    /* A subtype can get here through `function.__call__`. */
    if (MPY__UNLIKELY(mpy__pointer_type(self) != &mpy__type_function))
        return mpy__pointer_type(self)->call(vm, self, args);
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

/* __get__(instance, owner=None) */
static mpy__obj function_get(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__expect(vm, argv[0], &mpy__type_function);
    return argv[1] == MPY__NONE ? argv[0] : mpy__bound_method_new(vm, argv[0], argv[1]);
}

static const mpy__builtin function_methods[] = {
    MPY__METHOD(MPY_QSTR___dir__, mpy__function_dir, 1, 1),
    MPY__METHOD(MPY_QSTR___get__, function_get, 2, 3),
    { 0 },
};

static void function_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                           mpy__writer *out)
{
    const mpy__function *function = mpy__pointer(self);
    mpy__write_string(out, "<function ");
    mpy__write(out, mpy__str_text(vm, mpy__function_qualified_name(vm, function)));
    mpy__write_format(out, " at 0x%zx>", (size_t)mpy__identity(vm, self));
}

/* No object has this type in word 0, so that calls need to test for only one. */
static const mpy__type generator_function_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_generator,
    .base = &mpy__type_function,
};

static const mpy__type *function_shown_subtype(mpy_vm *vm, mpy__obj self)
{
    const mpy__function *function = mpy__pointer(self);
    bool is_generator = function->code->raw->prelude.flags & MPY__SCOPE_GENERATOR;
    return is_generator && mpy__dialect_has_generator_function_type(vm->dialect)
               ? &generator_function_type
               : NULL;
}

#define FUNCTION_SLOTS                                                                  \
    .type = &mpy__type_type, .name = MPY_QSTR_function, .flags = MPY__TYPE_BINDS,       \
    .make = function_make, .print = function_print, .get_attr = mpy__function_get_attr, \
    .set_attr = mpy__function_set_attr, .shown_subtype = function_shown_subtype

const mpy__type mpy__type_function = {
    FUNCTION_SLOTS,
    .methods = function_methods,
    .call = function_call,
};

const mpy__type mpy__type_native_function = {
    FUNCTION_SLOTS,
    .base = &mpy__type_function,
    .call = mpy__native_call,
};

/*
 * Assigning __code__. Running frames and suspended generators find their code through their
 * function, so that field never changes. The function changes its type instead, which takes it off
 * the interpreter's fast paths, and each call goes to a copy that has the new code.
 */

static mpy__obj with_assigned_code(mpy_vm *vm, mpy__obj object)
{
    const mpy__function *self = mpy__pointer(object);
    mpy__function *copy = mpy__function_copy(vm, self, self->extras->code);
    copy->extras = self->extras;
    return MPY__OBJ(copy);
}

static mpy__obj redirected_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return mpy__call_with(vm, with_assigned_code(vm, self), args);
}

static mpy__obj redirected_begin_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return mpy__begin_call(vm, (mpy__method){ with_assigned_code(vm, self), MPY__NULL }, args);
}

static const mpy__type redirected_function = {
    FUNCTION_SLOTS,          .base = &mpy__type_function,         .shown_as = &mpy__type_function,
    .call = redirected_call, .begin_call = redirected_begin_call,
};

void mpy__function_replace_code(mpy_vm *vm, mpy__function *function, mpy__code *code)
{
    if (code->free_count != function->code->free_count)
        mpy__raise(vm, &mpy__type_ValueError,
                   "%s() requires a code object with %u free vars, not %u",
                   mpy__str_c_string(vm, mpy__function_name(function)), function->code->free_count,
                   code->free_count);
    mpy__function_extras *extras = mpy__function_extras_of(vm, function);
    MPY__STORE(vm, extras->code, code);
    function->type = &redirected_function;
    mpy__all_classes_changed(vm); /* A cache may know it for a plain function. */
}
