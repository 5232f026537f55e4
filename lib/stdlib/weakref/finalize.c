/* weakref.finalize: a call that is made once, at the latest when an object has been collected. */
#include "runtime/identity.h"
#include "stdlib/saved_call.h"
#include "stdlib/weakref/weakref.h"

typedef struct finalizer {
    mpy__weak_ref weak;
    mpy__obj function; /* MPY__NULL unless it is alive. */
    mpy__saved_call arguments;
    bool runs_at_exit;
} finalizer;

/* The live finalizers, oldest first. Being here keeps them from being collected themselves. */
static mpy__dict *registry(mpy_vm *vm)
{
    mpy__dict *live = mpy__vm_state(vm, &mpy__type_finalize, sizeof *live);
    live->type = &mpy__type_dict;
    return live;
}

/* A subclass may have its own idea of equality, so the key is the address. */
static mpy__obj key_of(const finalizer *self)
{
    return mpy__small((int64_t)((uintptr_t)self / MPY__BLOCK_SIZE));
}

/* Returns it as it was while alive. */
static finalizer retire(mpy_vm *vm, finalizer *self)
{
    finalizer before = *self;
    mpy__dict_remove(vm, registry(vm), key_of(self));
    self->function = self->weak.callback = MPY__NULL;
    self->arguments = (mpy__saved_call){ 0 };
    return before;
}

static mpy__obj run(mpy_vm *vm, finalizer *self)
{
    if (!self->function)
        return MPY__NONE;
    finalizer due = retire(vm, self);
    mpy__items positional = mpy__items_of(MPY__OBJ(due.arguments.positional));
    mpy__args args = mpy__args_of(vm, positional, due.arguments.keywords);
    return mpy__call_with(vm, due.function, &args);
}

static mpy__obj on_collection(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return run(vm, mpy__pointer(argv[0]));
}

static void run_if_wanted(mpy_vm *vm, void *context)
{
    finalizer *self = context;
    if (self->runs_at_exit)
        run(vm, self);
    else
        retire(vm, self);
}

void mpy__run_exit_finalizers(mpy_vm *vm)
{
    if (!vm->roots.weak)
        return;
    mpy__obj first_error = MPY__NULL;
    for (mpy__dict *live = registry(vm); live->count != 0; mpy__charge(vm, 1)) {
        mpy__obj newest = mpy__dict_remove_end(vm, live, true).value;
        mpy__obj error = mpy__protect(vm, run_if_wanted, mpy__pointer(newest));
        if (error && vm->stop != MPY_OK)
            mpy__throw(vm, error);
        first_error = first_error ? first_error : error;
    }
    if (first_error)
        mpy__throw(vm, first_error);
}

static mpy__obj finalize_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(finalizer)));
}

/* finalize(object, function, *args, **keywords) */
static void finalize_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    static const mpy__builtin callback = MPY__FUNCTION(MPY_QSTR_finalize, on_collection, 1, 1);
    finalizer *self = mpy__pointer(object);
    mpy__check_args(vm, &(mpy__args){ .count = args->count }, 2, SIZE_MAX);
    mpy__check_weak_target(vm, args->values[0]);
    if (self->function || mpy__weak_target(&self->weak))
        mpy__raise(vm, &mpy__type_RuntimeError, "finalize object is already initialised");
    MPY__STORE(vm, self->arguments, mpy__save_call(vm, args, 2));
    mpy__weak_attach(vm, &self->weak, args->values[0]);
    mpy__dict_set(vm, registry(vm), key_of(self), object);
    MPY__STORE(vm, self->function, args->values[1]);
    self->weak.callback = MPY__OBJ(&callback);
    self->weak.is_urgent = mpy__dialect_has_board_weak_references(vm->dialect);
    self->runs_at_exit = !mpy__dialect_has_board_weak_references(vm->dialect);
}

/* It takes and ignores one argument, so that it can be the callback of a reference. */
static mpy__obj finalize_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 1);
    return run(vm, mpy__pointer(self));
}

/* (object, function, args, keywords) or None */
static mpy__obj finalize_peek(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const finalizer *self = mpy__expect(vm, argv[0], &mpy__type_finalize);
    mpy__obj parts[] = { mpy__weak_target(&self->weak), self->function,
                         MPY__OBJ(self->arguments.positional), MPY__OBJ(self->arguments.keywords) };
    return parts[0] && parts[1] ? mpy__tuple_new(vm, MPY__COUNT(parts), parts) : MPY__NONE;
}

static mpy__obj finalize_detach(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj parts = finalize_peek(vm, argc, argv);
    if (parts != MPY__NONE)
        retire(vm, mpy__pointer(argv[0]));
    return parts;
}

static void finalize_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                           mpy__writer *out)
{
    const finalizer *self = mpy__pointer(object);
    mpy__obj target = self->function ? mpy__weak_target(&self->weak) : MPY__NULL;
    mpy__write_format(out, "<%s object at 0x%zx; ", mpy__type_name_of(vm, object),
                      (size_t)mpy__identity(vm, object));
    if (target)
        mpy__write_format(out, "for '%s' at 0x%zx>", mpy__type_name_of(vm, target),
                          (size_t)mpy__identity(vm, target));
    else
        mpy__write_string(out, "dead>");
}

static mpy__obj finalize_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const finalizer *self = mpy__pointer(object);
    if (name == MPY_QSTR_atexit)
        return mpy__bool(self->function && self->runs_at_exit);
    return name == MPY_QSTR_alive ? mpy__bool(self->function) : MPY__NULL;
}

static bool finalize_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    if (name != MPY_QSTR_atexit || !value)
        return false;
    ((finalizer *)mpy__pointer(object))->runs_at_exit = mpy__is_true(vm, value);
    return true;
}

static const mpy__builtin finalize_methods[] = {
    MPY__METHOD(MPY_QSTR_detach, finalize_detach, 1, 1),
    MPY__METHOD(MPY_QSTR_peek, finalize_peek, 1, 1),
    { 0 },
};

const mpy__type mpy__type_finalize = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_finalize,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = finalize_methods,
    .make = finalize_make,
    .init = finalize_init,
    .print = finalize_print,
    .call = finalize_call,
    .get_attr = finalize_get_attr,
    .set_attr = finalize_set_attr,
};
