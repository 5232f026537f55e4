/* The types generator and coroutine, and what `await` and `yield from` make of a value. */
#include "vm/generator/generator.h"

#include "object/class/special.h"
#include "object/class/type_hint.h"
#include "object/container/items.h"
#include "object/text/str.h"
#include "runtime/exception/warning.h"
#include "runtime/identity.h"
#include "vm/debug/frame_object.h"
#include "vm/introspect/introspect.h"
#include "vm/native/native.h"

static const mpy__type *type_for(const mpy_vm *vm, const mpy__code *code)
{
    uint32_t flags = mpy__code_flags(code->raw);
    bool is_board = mpy__dialect_awaits_by_iterating(vm->dialect);
    if (flags & MPY__CODE_ASYNC_GENERATOR)
        return is_board ? &mpy__type_board_async_generator : &mpy__type_async_generator;
    if (flags & MPY__CODE_COROUTINE)
        return is_board ? &mpy__type_board_coroutine : &mpy__type_coroutine;
    return &mpy__type_generator;
}

/* Does the instruction after the call that makes this coroutine await it? */
static bool is_awaited_at_once(const mpy__frame *frame)
{
    const mpy__frame *caller = frame->caller;
    return !(frame->exit & MPY__EXIT_TO_C) && !(caller->exit & MPY__EXIT_CONTINUATION) &&
           caller->pc[caller->pc->units].op == MPY__I_GET_AWAITABLE;
}

mpy__obj mpy__generator_new(mpy_vm *vm, const mpy__frame *frame)
{
    const mpy__code *code = frame->function->code;
    const mpy__type *type = type_for(vm, code);
    size_t size = sizeof(mpy__generator) + code->frame_size;
    if (type == &mpy__type_async_generator || type == &mpy__type_board_async_generator)
        size += sizeof(mpy__obj); /* For its finalizer hook. */
    bool has_finaliser =
        code->blocks || (type == &mpy__type_coroutine && !is_awaited_at_once(frame));
    mpy__generator *self = has_finaliser ? mpy__new_finalisable(vm, size) : mpy__new(vm, size);
    self->type = type;
    self->state = MPY__GENERATOR_FRESH;
    /* Only what is in use: stale words would keep garbage alive for as long as the generator. */
    mpy__frame *copy = mpy__generator_frame(self);
    copy->function = frame->function;
    copy->pc = frame->pc;
    copy->exit = MPY__EXIT_GENERATOR;
    copy->names = code->uses_names ? frame->names : NULL;
    mpy__items_copy(copy->registers, frame->registers,
                    (frame->pc->b - sizeof *frame) / sizeof(mpy__obj));
    return MPY__OBJ(self);
}

static bool is_suspended(const mpy__generator *self)
{
    return self->state == MPY__GENERATOR_SUSPENDED || self->state == MPY__GENERATOR_HANDLING;
}

static bool was_never_awaited(const mpy__generator *self)
{
    return self->type == &mpy__type_coroutine && self->state == MPY__GENERATOR_FRESH;
}

bool mpy__generator_needs_closing(mpy__generator *self)
{
    if (was_never_awaited(self))
        return true;
    return is_suspended(self) && mpy__frame_site(mpy__generator_frame(self)).block >= 0;
}

/* What it is waiting for in a `yield from` or `await`, or None. */
static mpy__obj delegate_in(mpy__generator *self)
{
    mpy__frame *frame = mpy__generator_frame(self);
    bool is_waiting = is_suspended(self) && self->type != &mpy__type_native_generator &&
                      frame->pc->op == MPY__I_YIELD_DELEGATED;
    return is_waiting ? *mpy__register(frame, frame->pc[1].b) : MPY__NONE;
}

void mpy__generator_discard(mpy__generator *self)
{
    while (self->state != MPY__GENERATOR_RUNNING && self->state != MPY__GENERATOR_FINISHED) {
        mpy__obj inner = delegate_in(self);
        self->state = MPY__GENERATOR_FINISHED;
        if (!mpy__has_layout(inner, MPY__LAYOUT_GENERATOR))
            return;
        self = mpy__pointer(inner);
    }
}

/* Attributes and text */

enum { CODE, FRAME, RUNNING, SUSPENDED, DELEGATE, ATTRIBUTE_COUNT };

/* Each kind has the same attributes under a prefix of its own. A board's types have two sets. */
static size_t attribute_named(const mpy__type *type, mpy__obj name)
{
    static const uint32_t names[][ATTRIBUTE_COUNT] = {
        { MPY_QSTR_gi_code, MPY_QSTR_gi_frame, MPY_QSTR_gi_running, MPY_QSTR_gi_suspended,
          MPY_QSTR_gi_yieldfrom },
        { MPY_QSTR_cr_code, MPY_QSTR_cr_frame, MPY_QSTR_cr_running, MPY_QSTR_cr_suspended,
          MPY_QSTR_cr_await },
        { MPY_QSTR_ag_code, MPY_QSTR_ag_frame, MPY_QSTR_ag_running, MPY_QSTR_ag_suspended,
          MPY_QSTR_ag_await },
    };
    const bool has_set[] = {
        type->next != NULL,
        type == &mpy__type_coroutine || type == &mpy__type_board_coroutine,
        type == &mpy__type_async_generator || type == &mpy__type_board_async_generator,
    };
    for (size_t set = 0; set < MPY__COUNT(names); set++)
        for (size_t i = 0; has_set[set] && i < ATTRIBUTE_COUNT; i++)
            if (names[set][i] == name)
                return i;
    return ATTRIBUTE_COUNT;
}

mpy__obj mpy__generator_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    mpy__generator *self = mpy__pointer(object);
    const mpy__function *function = mpy__generator_frame(self)->function;
    switch (attribute_named(self->type, name)) {
    case CODE:
        return MPY__OBJ(function->code);
    case FRAME:
        return self->state == MPY__GENERATOR_FINISHED
                   ? MPY__NONE
                   : MPY__OBJ(mpy__frame_object_for(vm, mpy__generator_frame(self)));
    case RUNNING:
        return mpy__bool(self->state == MPY__GENERATOR_RUNNING || self->is_awaited);
    case SUSPENDED:
        return mpy__bool(is_suspended(self));
    case DELEGATE:
        return delegate_in(self);
    default:
        return name == MPY_QSTR___name__       ? mpy__function_name(function)
               : name == MPY_QSTR___qualname__ ? mpy__function_qualified_name(vm, function)
                                               : MPY__NULL;
    }
}

/* Its names are those of its function, so it gets a function of its own to hold new ones. */
bool mpy__generator_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    if (name != MPY_QSTR___name__ && name != MPY_QSTR___qualname__)
        return false;
    mpy__frame *frame = mpy__generator_frame(mpy__pointer(object));
    const mpy__function *function = frame->function;
    mpy__function *own = mpy__function_copy(vm, function, function->code);
    mpy__function_extras *extras = mpy__function_extras_of(vm, own);
    if (function->extras) {
        MPY__STORE(vm, extras->name, function->extras->name);
        MPY__STORE(vm, extras->qualified_name, function->extras->qualified_name);
    }
    if (!mpy__function_set_attr(vm, MPY__OBJ(own), name, value))
        return false;
    MPY__STORE(vm, frame->function, own);
    return true;
}

void mpy__generator_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                          mpy__writer *out)
{
    bool as_cpython = mpy__dialect_prints_objects_as_cpython(vm->dialect);
    mpy__obj name =
        mpy__generator_get_attr(vm, self, as_cpython ? MPY_QSTR___qualname__ : MPY_QSTR___name__);
    mpy__write_format(out, "<%s object %s", mpy__type_name_of(vm, self), as_cpython ? "" : "'");
    mpy__write(out, mpy__str_text(vm, name));
    mpy__write_format(out, "%s%zx>", as_cpython ? " at 0x" : "' at ",
                      (size_t)mpy__identity(vm, self));
}

/* Awaiting */

/* In a module for a board, `await` is `yield from`. */
static bool may_delegate_to_coroutine(const mpy__code *code)
{
    return code->is_awaitable || !code->loaded->module->is_for_libmpy ||
           mpy__code_flags(code->raw) & (MPY__CODE_COROUTINE | MPY__CODE_ASYNC_GENERATOR);
}

mpy__obj mpy__delegate_of(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_exactly(value, &mpy__type_coroutine_wrapper))
        return ((const mpy__coroutine_wrapper *)mpy__pointer(value))->coroutine;
    if (!mpy__is_exactly(value, &mpy__type_coroutine))
        return mpy__iter(vm, value);
    if (!may_delegate_to_coroutine(vm->frame->function->code))
        mpy__raise(vm, &mpy__type_TypeError,
                   "cannot 'yield from' a coroutine object in a non-coroutine generator");
    return value;
}

static bool is_awaitable_generator(mpy__obj value)
{
    return mpy__is_exactly(value, &mpy__type_generator) &&
           mpy__generator_frame(mpy__pointer(value))->function->code->is_awaitable;
}

mpy__obj mpy__awaitable_of(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value);
    if (type == &mpy__type_coroutine && delegate_in(mpy__pointer(value)) != MPY__NONE)
        mpy__raise(vm, &mpy__type_RuntimeError, "coroutine is being awaited already");
    if (type == &mpy__type_coroutine || type == &mpy__type_board_coroutine ||
        type == &mpy__type_async_step || type == &mpy__type_native_generator)
        return value;
    if (mpy__dialect_awaits_by_iterating(vm->dialect) || is_awaitable_generator(value))
        return mpy__iter(vm, value);
    mpy__obj iterator = mpy__call_special(vm, value, MPY_QSTR___await__, 0, NULL);
    if (iterator == MPY__NULL)
        mpy__raise_unable(vm, value, "can't be awaited");
    if (!mpy__is_iterator(vm, iterator))
        mpy__raise(vm, &mpy__type_TypeError, "__await__() returned %s of type '%s'",
                   mpy__is_exactly(iterator, &mpy__type_coroutine) ? "a coroutine" : "non-iterator",
                   mpy__type_name_of(vm, iterator));
    return mpy__is_exactly(iterator, &mpy__type_coroutine_wrapper) ? mpy__delegate_of(vm, iterator)
                                                                   : iterator;
}

static mpy__obj coroutine_await(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (mpy__is_exactly(argv[0], &mpy__type_board_coroutine))
        return argv[0];
    mpy__expect(vm, argv[0], &mpy__type_coroutine);
    mpy__coroutine_wrapper *wrapper =
        mpy__object_new(vm, &mpy__type_coroutine_wrapper, sizeof *wrapper);
    wrapper->coroutine = argv[0];
    return MPY__OBJ(wrapper);
}

static mpy__obj coroutine_finalise(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (mpy__is_exactly(argv[0], &mpy__type_coroutine) &&
        was_never_awaited(mpy__pointer(argv[0]))) {
        mpy__writer out;
        mpy__writer_start(vm, &out);
        mpy__write_string(&out, "coroutine ");
        mpy__print(vm, mpy__generator_get_attr(vm, argv[0], MPY_QSTR___qualname__), MPY__PRINT_REPR,
                   &out);
        mpy__write_string(&out, " was never awaited");
        mpy__warn(vm, &mpy__type_RuntimeWarning, mpy__writer_str(&out));
    }
    return mpy__close_method(vm, argc, argv);
}

/* pend_throw(exception or None) -> the one that was pending */
static mpy__obj generator_pend_throw(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__generator *self = mpy__expect(vm, argv[0], &mpy__type_generator);
    if (self->state == MPY__GENERATOR_RUNNING)
        mpy__raise(vm, &mpy__type_ValueError, "generator already executing");
    mpy__obj previous = self->pending;
    MPY__STORE(vm, self->pending, argv[1] == MPY__NONE ? MPY__NULL : argv[1]);
    return previous ? previous : MPY__NONE;
}

#define RESUMING_METHODS                                              \
    MPY__PUSHING_METHOD(MPY_QSTR_send, mpy__send_method, 2, 2),       \
        MPY__PUSHING_METHOD(MPY_QSTR_throw, mpy__throw_method, 2, 4), \
        MPY__PUSHING_METHOD(MPY_QSTR_close, mpy__close_method, 1, 1)

static const mpy__builtin generator_methods[] = {
    RESUMING_METHODS,
    MPY__PUSHING_METHOD(MPY_QSTR___next__, mpy__send_method, 1, 1),
    MPY__PUSHING_METHOD(MPY_QSTR___del__, mpy__close_method, 1, 1),
    MPY__METHOD(MPY_QSTR_pend_throw, generator_pend_throw, 2, 2),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_generator = {
    MPY__GENERATOR_SLOTS(MPY_QSTR_generator),
    .layout = MPY__LAYOUT_GENERATOR,
    .methods = generator_methods,
    .next = mpy__generator_next,
};

/* Its frame holds the state of machine code, so the interpreter must never enter it. */
const mpy__type mpy__type_native_generator = { MPY__BOARD_GENERATOR_SLOTS };

static const mpy__builtin coroutine_methods[] = {
    RESUMING_METHODS,
    MPY__PUSHING_METHOD(MPY_QSTR___del__, coroutine_finalise, 1, 1),
    MPY__METHOD(MPY_QSTR___await__, coroutine_await, 1, 1),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_coroutine = {
    MPY__GENERATOR_SLOTS(MPY_QSTR_coroutine),
    .layout = MPY__LAYOUT_GENERATOR,
    .methods = coroutine_methods,
};

const mpy__type mpy__type_board_coroutine = {
    MPY__BOARD_GENERATOR_SLOTS,
    .layout = MPY__LAYOUT_GENERATOR,
    .methods = coroutine_methods,
};

static const mpy__builtin wrapper_methods[] = { RESUMING_METHODS, { 0 } };

const mpy__type mpy__type_coroutine_wrapper = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_coroutine_wrapper,
    .methods = wrapper_methods,
    .next = mpy__generator_next,
};
