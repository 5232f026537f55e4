/* Running code with globals other than those of __main__. */
#include "api/host.h"
#include "object/class/module.h"
#include "object/container/dict.h"
#include "vm/import/import.h"
#include "vm/import/load.h"
#include "vm/native/native.h"

static mpy__dict *globals_of(mpy_vm *vm, mpy_value name_space)
{
    mpy__obj object = mpy__handle_object(vm, name_space);
    if (mpy__has_layout(object, MPY__LAYOUT_MODULE))
        return ((const mpy__module_object *)mpy__pointer(object))->globals;
    if (!mpy__is_exactly(object, &mpy__type_dict))
        mpy__refuse(vm, MPY_ERR_TYPE, "a name space is a module or a dict");
    return mpy__pointer(object);
}

static mpy__obj new_namespace(mpy_vm *vm, const void *name)
{
    return MPY__OBJ(mpy__module_object_new(vm, mpy__host_name(vm, name)));
}

mpy_status mpy_vm_new_namespace(mpy_vm *vm, const char *name, mpy_value *module, mpy_error **error)
{
    return mpy__produce(vm, new_namespace, name, module, error);
}

typedef struct placed_source {
    mpy_value name_space;
    mpy__source_text source;
} placed_source;

static mpy__obj run_in(mpy_vm *vm, const void *arguments)
{
    const placed_source *job = arguments;
    mpy__dict *globals = globals_of(vm, job->name_space);
    mpy__code *code = mpy__compile_for_host(vm, &job->source);
    mpy__heed_interrupt(vm);
    mpy__allow_gc_steps(vm);
    mpy__obj result = mpy__run_code(vm, code, globals, globals);
    mpy__heed_interrupt(vm);
    return result;
}

mpy_status mpy_vm_run_in(mpy_vm *vm, mpy_value name_space, const char *source, size_t size,
                         const char *path, mpy_source_kind kind, mpy_value *result,
                         mpy_error **error)
{
    placed_source job = { name_space, { { source, size }, path, kind } };
    return result ? mpy__produce(vm, run_in, &job, result, error)
                  : mpy__perform(vm, run_in, &job, error);
}

static mpy__obj bind(mpy_vm *vm, const void *arguments)
{
    const mpy_value *handles = arguments;
    mpy__obj object = mpy__handle_object(vm, handles[0]);
    mpy__dict *globals = globals_of(vm, handles[1]);
    if (!mpy__is_exactly(object, &mpy__type_function) &&
        !mpy__is_exactly(object, &mpy__type_native_function))
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is no Python function");
    const mpy__function *function = mpy__pointer(object);
    mpy__function *copy = mpy__function_copy(vm, function, function->code);
    copy->globals = globals;
    return MPY__OBJ(copy);
}

mpy_status mpy_vm_bind(mpy_vm *vm, mpy_value function, mpy_value name_space, mpy_value *bound,
                       mpy_error **error)
{
    return mpy__produce(vm, bind, (mpy_value[]){ function, name_space }, bound, error);
}

static mpy__obj reload(mpy_vm *vm, const void *arguments)
{
    mpy__obj module = mpy__handle_object(vm, *(const mpy_value *)arguments);
    if (!mpy__has_layout(module, MPY__LAYOUT_MODULE))
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is no module");
    mpy__heed_interrupt(vm);
    mpy__reload(vm, module);
    mpy__heed_interrupt(vm);
    return MPY__NULL;
}

mpy_status mpy_vm_reload(mpy_vm *vm, mpy_value module, mpy_error **error)
{
    return mpy__perform(vm, reload, &module, error);
}
