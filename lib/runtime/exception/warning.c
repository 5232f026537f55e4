/* Warnings and exceptions that nobody can catch. Python code decides what becomes of both. */
#include "runtime/exception/warning.h"

#include "object/class/module.h"
#include "object/container/dict.h"

static void import_warnings(mpy_vm *vm, void *context)
{
    *(mpy__obj *)context = vm->services->import_module(vm, MPY_QSTR_warnings);
}

static void call_warnings(mpy_vm *vm, mpy__obj name, size_t argc, const mpy__obj *argv)
{
    mpy__obj module = MPY__NULL;
    mpy__catch(vm, &mpy__type_ImportError, import_warnings, &module);
    /* A program's own module of that name may have less. */
    mpy__obj function = module ? mpy__find_attr(vm, module, name) : MPY__NULL;
    if (function != MPY__NULL)
        mpy__call(vm, function, argc, argv);
}

void mpy__warn(mpy_vm *vm, const mpy__type *category, mpy__obj message)
{
    call_warnings(vm, MPY_QSTR_warn, 2, (mpy__obj[]){ message, MPY__OBJ(category) });
}

void mpy__warn_at(mpy_vm *vm, const mpy__type *category, mpy__obj message, mpy__obj file,
                  uint32_t line)
{
    mpy__obj values[] = { message, MPY__OBJ(category), file, mpy__small(line) };
    call_warnings(vm, MPY_QSTR_warn_explicit, MPY__COUNT(values), values);
}

bool mpy__call_unraisable_hook(mpy_vm *vm, mpy__obj exception, mpy__obj source)
{
    static const mpy__obj fields[] = { MPY_QSTR_exc_type, MPY_QSTR_exc_value,
                                       MPY_QSTR_exc_traceback, MPY_QSTR_err_msg, MPY_QSTR_object };
    const mpy__module_object *sys = mpy__pointer(vm->roots.sys);
    mpy__obj hook = sys ? mpy__dict_get(vm, sys->globals, MPY_QSTR_unraisablehook) : MPY__NULL;
    if (hook == MPY__NULL || hook == MPY__NONE ||
        hook == mpy__dict_get(vm, sys->globals, MPY_QSTR___unraisablehook__))
        return false;
    mpy__obj values[] = { MPY__NONE, MPY__NONE, MPY__NONE, MPY__NONE, source };
    mpy__exception_parts(exception, values);
    mpy__obj record = mpy__get_attr(vm, vm->services->import_module(vm, MPY_QSTR_types),
                                    MPY_QSTR_SimpleNamespace);
    mpy__obj details =
        mpy__call_with(vm, record, &(mpy__args){ 0, values, MPY__COUNT(fields), fields });
    mpy__call(vm, hook, 1, &details);
    return true;
}
