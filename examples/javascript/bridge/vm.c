/* What vm.js needs besides libmpy's own functions. */
#include "bridge.h"

/* The user data of a function is its number in JavaScript. */
IMPORT(call)
mpy_status host_call(void *function, mpy_vm *vm, const mpy_value *arguments, size_t count,
                     mpy_value keywords, mpy_value *result);
IMPORT(forget) void host_forget(void *function);
IMPORT(read) mpy_status host_read(void *userdata, char *bytes, size_t capacity, size_t *size);
IMPORT(wall) int64_t host_wall(void *userdata);
IMPORT(monotonic) int64_t host_monotonic(void *userdata);
IMPORT(sleep) mpy_status host_sleep(void *userdata, int64_t nanoseconds);

EXPORT(new_vm)
mpy_status new_vm(size_t heap_limit, uint32_t grants, uint32_t flags, mpy_dialect dialect,
                  uint64_t hash_seed, void *output_channel, void *error_channel, mpy_vm **vm,
                  mpy_error **error)
{
    mpy_vm_options options = {
        .size = sizeof options,
        .heap_limit = heap_limit,
        .write_output = host_write,
        .output_userdata = output_channel,
        .write_error = host_write,
        .error_userdata = error_channel,
        .read_input = host_read,
        .hash_seed = hash_seed,
        .grants = grants,
        .flags = flags,
        .dialect = dialect,
    };
    return mpy_vm_new(&options, vm, error);
}

EXPORT(give_clock) mpy_status give_clock(mpy_vm *vm, mpy_error **error)
{
    mpy_clock clock = {
        .size = sizeof clock,
        .wall = host_wall,
        .monotonic = host_monotonic,
        .sleep = host_sleep,
    };
    return mpy_vm_set_clock(vm, &clock, error);
}

EXPORT(new_function)
mpy_status new_function(mpy_vm *vm, const char *name, void *number, mpy_value *function,
                        mpy_error **error)
{
    mpy_function_options options = {
        .size = sizeof options,
        .name = name,
        .call = host_call,
        .userdata = number,
        .finalise = host_forget,
        .flags = MPY_FUNCTION_VARIADIC | MPY_FUNCTION_KEYWORDS,
    };
    return mpy_value_new_function(vm, &options, function, error);
}

EXPORT(encode)
mpy_status encode(mpy_vm *vm, mpy_value value, size_t size_limit, size_t depth_limit,
                  mpy_write_fn write, void *channel, mpy_error **error)
{
    mpy_transfer_options options = {
        .size = sizeof options,
        .size_limit = size_limit,
        .depth_limit = depth_limit,
        .flags = MPY_TRANSFER_HANDLES,
    };
    return mpy_value_encode(vm, value, &options, write, channel, error);
}

EXPORT(decode)
mpy_status decode(mpy_vm *vm, const void *bytes, size_t size, mpy_value *value, mpy_error **error)
{
    mpy_transfer_options options = { .size = sizeof options, .flags = MPY_TRANSFER_HANDLES };
    return mpy_value_decode(vm, bytes, size, &options, value, error);
}
