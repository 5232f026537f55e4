/* Raising and catching in C. */
#include "object/class/instance.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/catch.h"

#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_MAX = 400, FORMAT_MAX = 320 };

MPY__NOINLINE void mpy__throw(mpy_vm *vm, mpy__obj exception)
{
    mpy__catch_link *link = vm->catch;
    link->exception = exception;
    if (link->jump)
        link->jump(vm, link);
    mpy__catch_point *point = (mpy__catch_point *)link;
    vm->printing = point->printing;
    mpy__long_jump(point->target, 1);
}

void mpy__stop(mpy_vm *vm, mpy_status reason)
{
    vm->stop = reason;
    mpy__drain_fuel(vm);
    mpy__throw(vm, MPY__STOP);
}

void mpy__raise_value(mpy_vm *vm, const mpy__type *type, mpy__obj value)
{
    mpy__throw(vm, mpy__exception_new(vm, type, value != MPY__NULL, &value));
}

/* vsnprintf() goes through all of a huge string, even to cut it off. So "%s" becomes "%.400s". */
static void limit_strings(const char *format, char limited[static FORMAT_MAX])
{
    static const char limit[] = ".400";
    size_t size = 0;
    for (bool is_directive = false; *format; limited[size++] = *format++) {
        MPY__ASSERT(size + sizeof limit < FORMAT_MAX);
        if (is_directive && *format == 's' && size + sizeof limit + strlen(format) <= FORMAT_MAX) {
            memcpy(limited + size, limit, sizeof limit - 1);
            size += sizeof limit - 1;
        }
        is_directive = !is_directive && *format == '%';
    }
    limited[size] = '\0';
}

MPY__PRINTF(3, 0)
static mpy__obj format_error(mpy_vm *vm, const mpy__type *type, const char *format,
                             va_list arguments)
{
    char message[MESSAGE_MAX];
    char limited[FORMAT_MAX];
    limit_strings(format, limited);
    int size = vsnprintf(message, sizeof message, limited, arguments);
    /* That leaves "%.*s". The next charge settles this. */
    vm->fuel -= MPY__MAX(size, 0) / 32;
    mpy__text text = { message, MPY__MIN((size_t)MPY__MAX(size, 0), sizeof message - 1) };
    return mpy__exception_with_message(vm, type, text);
}

void mpy__raise(mpy_vm *vm, const mpy__type *type, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mpy__obj error = format_error(vm, type, format, arguments);
    va_end(arguments);
    mpy__throw(vm, error);
}

void mpy__raise_about(mpy_vm *vm, const mpy__type *type, mpy__obj name, mpy__obj object,
                      const char *format, ...)
{
    bool may_allocate = vm->heap.locks == 0;
    va_list arguments;
    va_start(arguments, format);
    mpy__obj error = format_error(vm, type, format, arguments);
    va_end(arguments);
    if (may_allocate)
        mpy__set_own_attribute(vm, error, MPY_QSTR_name, name);
    if (may_allocate && object != MPY__NULL)
        mpy__set_own_attribute(vm, error, MPY_QSTR_obj, object);
    mpy__throw(vm, error);
}

void mpy__raise_memory_error(mpy_vm *vm)
{
    /* Only while the VM is being made is there none. */
    if (vm->roots.memory_error == MPY__NULL)
        mpy__stop(vm, MPY_ERR_NOMEM);
    mpy__exception *error = mpy__pointer(vm->roots.memory_error);
    mpy__spend_reserve(vm, MPY__RESERVE_FOR_SCRIPT);
    /* It gets no context, which could keep alive whatever filled the heap. */
    *error = (mpy__exception){ .type = error->type, .args = error->args, .was_raised = true };
    mpy__throw(vm, vm->roots.memory_error);
}

void mpy__raise_recursion_error(mpy_vm *vm)
{
    mpy__raise(vm, &mpy__type_RecursionError, "maximum recursion depth exceeded");
}

void mpy__raise_wrong_type(mpy_vm *vm, const mpy__type *expected, mpy__obj value)
{
    mpy__raise(vm, &mpy__type_TypeError, "must be %s, not %s", mpy__type_name(vm, expected),
               mpy__type_name_of(vm, value));
}

mpy__obj mpy__protect(mpy_vm *vm, mpy__protected_fn body, void *context)
{
    mpy__catch_point point;
    mpy__catch_enter(vm, &point);
    if (mpy__set_jump(point.target) == 0)
        body(vm, context);
    mpy__catch_leave(vm, &point);
    return point.link.exception;
}

mpy__obj mpy__catch(mpy_vm *vm, const mpy__type *type, mpy__protected_fn body, void *context)
{
    mpy__obj exception = mpy__protect(vm, body, context);
    if (exception != MPY__NULL && !mpy__is_instance(exception, type))
        mpy__throw(vm, exception);
    return exception;
}

static void refuel(mpy_vm *vm, MPY__UNUSED void *context)
{
    mpy__refuel(vm);
}

mpy__obj mpy__try_charge(mpy_vm *vm, size_t steps)
{
    vm->fuel -= (int64_t)steps;
    return vm->fuel < 0 ? mpy__protect(vm, refuel, NULL) : MPY__NULL;
}
