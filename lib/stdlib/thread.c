/* The module _thread: starting threads, and the lock that all waiting for each other is built on.
 */
#include "vm/thread.h"

#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "stdlib/modules.h"

#include <math.h>

enum { LONGEST_TIMEOUT = 1000 * 1000 * 1000 }; /* In seconds. */

static const mpy__type lock_type;

static mpy__obj acquire(mpy_vm *vm, mpy__obj object, bool blocks, double timeout)
{
    mpy__lock *self = mpy__expect(vm, object, &lock_type);
    if (!self->is_locked) {
        self->is_locked = true;
        return MPY__TRUE;
    }
    if (!blocks || timeout == 0)
        return MPY__FALSE;
    return mpy__begin_wait(vm, self,
                           timeout < 0 ? MPY__NO_DEADLINE : mpy__deadline_in(vm, timeout * 1e9));
}

/* acquire(blocking=True, timeout=-1) */
static mpy__obj lock_acquire(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 3, { 0, MPY_QSTR_blocking, MPY_QSTR_timeout } };
    mpy__obj values[] = { MPY__NULL, MPY__TRUE, mpy__small(-1) };
    mpy__bind_args(vm, args, &signature, values);
    bool blocks = mpy__is_true(vm, values[1]);
    double timeout = mpy__expect_float(vm, values[2]);
    if (isnan(timeout) || (timeout < 0 && timeout != -1))
        mpy__raise(vm, &mpy__type_ValueError, "timeout value must be a non-negative number");
    if (timeout > LONGEST_TIMEOUT)
        mpy__raise(vm, &mpy__type_OverflowError, "timeout value is too large");
    return acquire(vm, values[0], blocks, timeout);
}

static mpy__obj lock_enter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return acquire(vm, argv[0], true, -1);
}

static mpy__obj lock_release(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__lock *self = mpy__expect(vm, argv[0], &lock_type);
    if (!self->is_locked)
        mpy__raise(vm, &mpy__type_RuntimeError, "release unlocked lock");
    self->is_locked = false;
    return MPY__NONE;
}

static mpy__obj lock_locked(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bool(((const mpy__lock *)mpy__expect(vm, argv[0], &lock_type))->is_locked);
}

static mpy__obj allocate_lock(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return MPY__OBJ(mpy__object_new(vm, &lock_type, sizeof(mpy__lock)));
}

static mpy__obj lock_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 0, 0);
    return allocate_lock(vm, 0, NULL);
}

static const mpy__builtin lock_methods[] = {
    { &mpy__type_pushing_method, NULL, lock_acquire, MPY_QSTR_acquire, 1, 3, MPY__BIND_INSTANCE },
    MPY__PUSHING_METHOD(MPY_QSTR___enter__, lock_enter, 1, 1),
    MPY__METHOD(MPY_QSTR_release, lock_release, 1, 1),
    MPY__METHOD(MPY_QSTR___exit__, lock_release, 1, 4),
    MPY__METHOD(MPY_QSTR_locked, lock_locked, 1, 1),
    { 0 },
};

static const mpy__type lock_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_lock,
    .flags = MPY__TYPE_NO_POINTERS,
    .methods = lock_methods,
    .make = lock_make,
};

/* start_new_thread(function, arguments[, keywords]) -> its identity */
static mpy__obj start_new_thread(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (!mpy__is_callable(vm, argv[0]))
        mpy__raise(vm, &mpy__type_TypeError, "first arg must be callable");
    mpy__obj arguments = MPY__OBJ(mpy__tuple_from(vm, argv[1]));
    mpy__dict *keywords =
        argc > 2 ? mpy__dict_copy(vm, mpy__expect(vm, argv[2], &mpy__type_dict)) : NULL;
    return mpy__small(mpy__thread_start(vm, argv[0], arguments, keywords));
}

static mpy__obj get_ident(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    return mpy__small(mpy__thread_number(vm));
}

static mpy__obj thread_exit(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy__raise_value(vm, &mpy__type_SystemExit, MPY__NULL);
}

/* stack_size(size=0) -> the one before. Frames grow as they are needed, so it is only remembered.
 */
static mpy__obj stack_size(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    int64_t wanted = argc > 0 ? mpy__expect_int(vm, argv[0]) : 0;
    int64_t *size = mpy__vm_state(vm, &mpy__module_thread, sizeof *size);
    int64_t before = *size;
    if (wanted < 0)
        mpy__raise(vm, &mpy__type_ValueError, "size must be 0 or a positive value");
    *size = wanted;
    return mpy__int_new(vm, before);
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_allocate_lock, allocate_lock, 0, 0),
    MPY__FUNCTION(MPY_QSTR_exit, thread_exit, 0, 0),
    MPY__FUNCTION(MPY_QSTR_get_ident, get_ident, 0, 0),
    MPY__FUNCTION(MPY_QSTR_stack_size, stack_size, 0, 1),
    MPY__FUNCTION(MPY_QSTR_start_new_thread, start_new_thread, 2, 3),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_LockType, .object = &lock_type },
    { MPY_QSTR_error, .object = &mpy__type_RuntimeError },
    { MPY_QSTR_TIMEOUT_MAX, .value = MPY__SMALL(LONGEST_TIMEOUT) },
    { 0 },
};

const mpy__module_definition mpy__module_thread = {
    .name = MPY_QSTR__thread,
    .functions = functions,
    .members = members,
};
