/* The host's importer, clock and entropy. */
#include "api/system.h"

#include "object/text/str.h"
#include "runtime/catch.h"
#include "runtime/identity.h"

typedef struct sources {
    mpy_import_source_fn importer;
    void *importer_userdata;
    mpy_entropy_fn entropy;
    void *entropy_userdata;
    mpy_clock clock;
} sources;

/* It allocates only the first time, which is when one of them is set. */
static sources *sources_of(mpy_vm *vm)
{
    static const char key;
    return mpy__vm_state(vm, &key, sizeof(sources));
}

mpy__obj mpy__ask_host(mpy_vm *vm, void (*callback)(void *context), void *context,
                       const mpy_status *status)
{
    mpy__host_state *state = &mpy__host_of(vm)->state;
    state->roots.exception = MPY__NULL;
    mpy__call_host(vm, callback, context);
    return *status != MPY_OK && state->exception_status == *status ? state->roots.exception
                                                                   : MPY__NULL;
}

void mpy__heed_stop(mpy_vm *vm)
{
    if (vm->stop != MPY_OK)
        mpy__stop(vm, vm->stop);
    mpy__heed_interrupt(vm);
}

/* The importer */

typedef struct import_call {
    const sources *host;
    mpy_vm *vm;
    const char *name;
    mpy_value module;
    uint32_t flags;
    mpy_status status;
} import_call;

static void call_importer(void *context)
{
    import_call *call = context;
    call->status = call->host->importer(call->host->importer_userdata, call->vm, call->name,
                                        &call->module, &call->flags);
}

/* Hosts make paths and keys of names, so they get none with an empty part, a separator or NUL. */
static bool is_module_name(mpy__text name)
{
    char previous = '.';
    for (size_t i = 0; i < name.size; previous = name.bytes[i++]) {
        char byte = name.bytes[i];
        if (byte == '/' || byte == '\\' || byte == '\0' || (byte == '.' && previous == '.'))
            return false;
    }
    return previous != '.';
}

mpy__obj mpy__ask_importer(mpy_vm *vm, mpy__obj name, bool *is_package)
{
    mpy__text text = mpy__str_text(vm, name);
    mpy__charge(vm, MPY__FILE_CALL_STEPS + text.size / 16);
    if (!is_module_name(text))
        return MPY__NULL;
    import_call call = { .host = sources_of(vm), .vm = vm, .name = mpy__str_c_string(vm, name) };
    mpy__heed_stop(vm);
    mpy__obj exception = mpy__ask_host(vm, call_importer, &call, &call.status);
    const mpy__handle_slot *slot = mpy__handle_find(vm, call.module);
    mpy__obj module = slot ? slot->value : MPY__NULL;
    mpy__handle_release(vm, call.module);
    mpy__heed_stop(vm);
    *is_package = call.flags & MPY_IMPORT_PACKAGE;
    if (call.status == MPY_ERR_NOT_FOUND)
        return MPY__NULL;
    if (exception)
        mpy__throw(vm, exception);
    if (call.status == MPY_ERR_NOMEM)
        mpy__raise_memory_error(vm);
    if (call.status != MPY_OK || !module)
        mpy__raise_about(vm, &mpy__type_ImportError, name, MPY__NULL,
                         "the host could not supply '%s': %s", call.name,
                         mpy_status_text(call.status != MPY_OK ? call.status : MPY_ERR_HANDLE));
    return module;
}

static mpy__obj set_importer(mpy_vm *vm, const void *arguments)
{
    const sources *given = arguments;
    sources *host = sources_of(vm);
    host->importer = given->importer;
    host->importer_userdata = given->importer_userdata;
    vm->has_importer = host->importer;
    return MPY__NULL;
}

mpy_status mpy_vm_set_importer(mpy_vm *vm, mpy_import_source_fn importer, void *userdata,
                               mpy_error **error)
{
    sources given = { .importer = importer, .importer_userdata = userdata };
    return mpy__perform(vm, set_importer, &given, error);
}

/* The clock */

/* Deadlines are sums of a time and a wait, each of at most 62 bits. */
int64_t mpy__read_host_clock(mpy_vm *vm, bool is_wall)
{
    const mpy_clock *clock = &sources_of(vm)->clock;
    bool was_sealed = mpy__seal(vm);
    int64_t time = (is_wall || !clock->monotonic ? clock->wall : clock->monotonic)(clock->userdata);
    mpy__unseal(vm, was_sealed);
    if (mpy__has_interrupt(vm))
        mpy__drain_fuel(vm);
    return is_wall ? time : MPY__MIN(MPY__MAX(time, (int64_t)0), INT64_MAX / 2 - 1);
}

static void finish_sealed(mpy_vm *vm, bool was_sealed, mpy_status status)
{
    mpy__unseal(vm, was_sealed);
    mpy__heed_stop(vm);
    mpy__check_errno(vm, status == MPY_OK ? 0 : MPY__EIO);
}

void mpy__sleep_on_host_clock(mpy_vm *vm, int64_t nanoseconds)
{
    const mpy_clock *clock = &sources_of(vm)->clock;
    if (!clock->sleep)
        mpy__raise_os_error(vm, MPY__EPERM);
    mpy__heed_stop(vm);
    bool was_sealed = mpy__seal(vm);
    finish_sealed(vm, was_sealed, clock->sleep(clock->userdata, nanoseconds));
}

static mpy__obj set_clock(mpy_vm *vm, const void *given)
{
    mpy_clock clock;
    if (mpy__options_copy(&clock, sizeof clock, given, NULL) != MPY_OK)
        mpy__refuse(vm, MPY_ERR_INVALID, "the clock has a wrong size or an unknown field");
    if (given && !clock.wall)
        mpy__refuse(vm, MPY_ERR_INVALID, "wall is NULL");
    sources_of(vm)->clock = clock;
    vm->has_host_clock = given;
    return MPY__NULL;
}

mpy_status mpy_vm_set_clock(mpy_vm *vm, const mpy_clock *clock, mpy_error **error)
{
    return mpy__perform(vm, set_clock, clock, error);
}

/* Entropy */

void mpy__read_host_entropy(mpy_vm *vm, void *bytes, size_t size)
{
    const sources *host = sources_of(vm);
    mpy__heed_stop(vm);
    bool was_sealed = mpy__seal(vm);
    finish_sealed(vm, was_sealed, host->entropy(host->entropy_userdata, bytes, size));
}

static mpy__obj set_entropy(mpy_vm *vm, const void *arguments)
{
    const sources *given = arguments;
    sources *host = sources_of(vm);
    if (given->entropy)
        mpy__count_identities(vm);
    host->entropy = given->entropy;
    host->entropy_userdata = given->entropy_userdata;
    vm->has_host_entropy = host->entropy;
    return MPY__NULL;
}

mpy_status mpy_vm_set_entropy(mpy_vm *vm, mpy_entropy_fn entropy, void *userdata, mpy_error **error)
{
    sources given = { .entropy = entropy, .entropy_userdata = userdata };
    return mpy__perform(vm, set_entropy, &given, error);
}
