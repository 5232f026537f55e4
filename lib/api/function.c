/* The host's own functions: calling them, and how they raise or answer later. */
#include "api/host.h"
#include "object/container/dict.h"
#include "object/text/str.h"
#include "runtime/catch.h"
#include "vm/task/promise.h"

typedef struct host_function {
    mpy__holder data;
    mpy_function_fn call;
    mpy__obj name;
    uint32_t arity;
    uint32_t flags;
} host_function;

void mpy__holder_release(MPY__UNUSED mpy_vm *vm, void *self)
{
    const mpy__holder *data = self;
    if (data->finalise)
        data->finalise(data->userdata);
}

typedef struct mpy__invocation {
    const host_function *function;
    mpy_vm *vm;
    const mpy_value *arguments;
    size_t count;
    mpy_value keywords;
    mpy_value result;
    mpy_status status;
    const mpy__catch_link *catch; /* The innermost protected call when it was made. */
    mpy__promise *promise;        /* If it answers later. */
    bool is_direct;               /* The interpreter made it, and so can take a frame from it. */
    bool waits;
} invocation;

static void invoke(void *context)
{
    invocation *call = context;
    call->status = call->function->call(call->function->data.userdata, call->vm, call->arguments,
                                        call->count, call->keywords, &call->result);
}

void mpy__raise_for_callback(mpy_vm *vm, const char *name, mpy_status status)
{
    const mpy__host_state *state = &mpy__host_of(vm)->state;
    if (state->roots.exception != MPY__NULL && state->exception_status == status)
        mpy__throw(vm, state->roots.exception);
    if (status == MPY_ERR_NOMEM)
        mpy__raise_memory_error(vm);
    const mpy__type *type = status == MPY_ERR_TYPE    ? &mpy__type_TypeError
                            : status == MPY_ERR_RANGE ? &mpy__type_OverflowError
                                                      : &mpy__type_RuntimeError;
    mpy__raise(vm, type, "%s() failed: %s", name, mpy_status_text(status));
}

static void check_arguments(mpy_vm *vm, const host_function *function, const mpy__args *args)
{
    if (args->keyword_count != 0 && !(function->flags & MPY_FUNCTION_KEYWORDS))
        mpy__raise(vm, &mpy__type_TypeError, "%s() doesn't take keyword arguments",
                   mpy__str_c_string(vm, function->name));
    bool is_variadic = function->flags & MPY_FUNCTION_VARIADIC;
    if (args->count < function->arity || (args->count > function->arity && !is_variadic))
        mpy__raise(vm, &mpy__type_TypeError,
                   "%s() takes %s%u positional arguments but %zu were given",
                   mpy__str_c_string(vm, function->name), is_variadic ? "at least " : "",
                   function->arity, args->count);
}

static mpy__obj keywords_dict(mpy_vm *vm, const mpy__args *args)
{
    mpy__dict *keywords = mpy__dict_new(vm, args->keyword_count);
    for (size_t i = 0; i < args->keyword_count; i++)
        mpy__dict_set(vm, keywords, args->keywords[i], args->values[args->count + i]);
    return MPY__OBJ(keywords);
}

MPY__INLINE mpy__obj call_host(mpy_vm *vm, mpy__obj self, const mpy__args *args, bool is_direct)
{
    mpy_value few[8];
    mpy__host_state *state = &mpy__host_of(vm)->state;
    invocation call = { .function = mpy__pointer(self),
                        .vm = vm,
                        .count = args->count,
                        .catch = vm->catch,
                        .is_direct = is_direct };
    check_arguments(vm, call.function, args);
    mpy__charge(vm, 1);
    mpy__heed_interrupt(vm);
    mpy__obj keywords = args->keyword_count != 0 ? keywords_dict(vm, args) : MPY__NULL;
    mpy_value *handles =
        args->count <= MPY__COUNT(few) ? few : mpy__new_bytes(vm, args->count * sizeof *handles);
    mpy__handles_reserve(vm, args->count + 1);
    for (size_t i = 0; i < args->count; i++)
        handles[i] = mpy__handle_new(vm, args->values[i]);
    call.arguments = handles;
    call.keywords = keywords ? mpy__handle_new(vm, keywords) : 0;
    state->roots.exception = MPY__NULL;
    invocation *outer = state->invocation;
    state->invocation = &call;

    mpy__call_host(vm, invoke, &call);

    state->invocation = outer;
    /* Raise only now. The callback's frames may be C++ or Rust, which a longjmp() must not skip. */
    const mpy__handle_slot *slot = mpy__handle_find(vm, call.result);
    mpy__obj result = slot ? slot->value : call.result == 0 || call.promise ? MPY__NONE : MPY__NULL;
    mpy__handle_release(vm, call.result);
    for (size_t i = 0; i < args->count; i++)
        mpy__handle_release(vm, handles[i]);
    if (keywords != MPY__NULL)
        mpy__handle_release(vm, call.keywords);
    if (MPY__UNLIKELY(vm->stop != MPY_OK))
        mpy__stop(vm, vm->stop);
    mpy__heed_interrupt(vm);
    if (MPY__UNLIKELY(call.status != MPY_OK || result == MPY__NULL))
        mpy__raise_for_callback(vm, mpy__str_c_string(vm, call.function->name),
                                call.status != MPY_OK ? call.status : MPY_ERR_HANDLE);
    if (MPY__UNLIKELY(call.promise))
        return call.waits ? mpy__begin_waiting_for(vm, call.promise) : MPY__OBJ(call.promise);
    return result;
}

static mpy__obj function_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return call_host(vm, self, args, false);
}

static mpy__obj function_begin_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy__obj result = call_host(vm, self, args, true);
    /* It may have ended the slice or asked for a step, and neither should wait for a jump. */
    if (MPY__UNLIKELY(vm->pause_at == 0 || vm->is_tracing) && result != MPY__NULL)
        return mpy__begin_return(vm, result);
    return result;
}

bool mpy__is_called_plainly(const mpy_vm *vm)
{
    const invocation *call = mpy__host_of(vm)->state.invocation;
    return call && call->is_direct && call->catch == vm->catch->outer &&
           call->catch->outer == vm->plain_catch;
}

static mpy__obj answer_later(mpy_vm *vm, const void *arguments)
{
    mpy_later how = *(const mpy_later *)arguments;
    invocation *call = mpy__host_of(vm)->state.invocation;
    if (!call || call->catch != vm->catch->outer || call->promise || how > MPY_LATER_AWAITABLE)
        mpy__refuse(vm, MPY_ERR_INVALID,
                    "only a host function can answer later, once, in a known way");
    const mpy__task *task = vm->roots.task;
    if (how == MPY_LATER_CALL && !task)
        mpy__refuse(vm, MPY_ERR_CANNOT_WAIT, "cannot wait for the host outside a task");
    if (how == MPY_LATER_CALL && !(call->is_direct && call->catch->outer == task->base))
        mpy__refuse(vm, MPY_ERR_CANNOT_WAIT,
                    "cannot wait for the host under a built-in or callback");
    mpy__handles_reserve(vm, 1);
    call->promise = mpy__promise_new(vm);
    call->waits = how == MPY_LATER_CALL;
    return MPY__OBJ(call->promise);
}

mpy_status mpy_vm_answer_later(mpy_vm *vm, mpy_later how, mpy_value *promise, mpy_error **error)
{
    return mpy__produce(vm, answer_later, &how, promise, error);
}

static mpy__obj function_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return name == MPY_QSTR___name__ ? ((const host_function *)mpy__pointer(self))->name
                                     : MPY__NULL;
}

static void function_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                           mpy__writer *out)
{
    mpy__write_string(out, "<function ");
    mpy__write(out, mpy__str_text(vm, ((const host_function *)mpy__pointer(self))->name));
    mpy__write_byte(out, '>');
}

static const mpy__type function_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_function,
    .flags = MPY__TYPE_BINDS,
    .release = mpy__holder_release,
    .print = function_print,
    .call = function_call,
    .begin_call = function_begin_call,
    .get_attr = function_get_attr,
};

mpy__obj mpy__host_function_new(mpy_vm *vm, const void *given)
{
    mpy_function_options options;
    if (mpy__options_copy(&options, sizeof options, given, NULL) != MPY_OK ||
        options.flags & ~(uint32_t)(MPY_FUNCTION_VARIADIC | MPY_FUNCTION_KEYWORDS))
        mpy__refuse(vm, MPY_ERR_INVALID, "the options have a wrong size or an unknown flag");
    if (!options.call)
        mpy__refuse(vm, MPY_ERR_INVALID, "call is NULL");
    /* Once the function exists its finaliser will run, so nothing may fail after that. */
    mpy__obj name = mpy__host_name(vm, options.name ? options.name : "function");
    mpy__handles_reserve(vm, 1);
    host_function *self = mpy__object_new(vm, &function_type, sizeof *self);
    *self = (host_function){ { &function_type, options.userdata, options.finalise },
                             options.call,
                             name,
                             options.arity,
                             options.flags };
    return MPY__OBJ(self);
}

mpy_status mpy_value_new_function(mpy_vm *vm, const mpy_function_options *options,
                                  mpy_value *function, mpy_error **error)
{
    return mpy__produce(vm, mpy__host_function_new, options, function, error);
}

typedef struct named_error {
    const char *kind;
    const char *message;
} named_error;

static mpy__obj make_named(mpy_vm *vm, const void *arguments)
{
    const named_error *job = arguments;
    mpy__require(vm, job->kind, "kind");
    const mpy__type *type = mpy__exception_type_named(vm, mpy__text_of(job->kind));
    if (!type)
        mpy__refuse(vm, MPY_ERR_INVALID, "no built-in exception has that name");
    mpy__obj message = job->message ? mpy__str_decode_lossy(vm, mpy__text_of(job->message)) : 0;
    return mpy__exception_new(vm, type, message != MPY__NULL, &message);
}

mpy_status mpy_value_new_exception(mpy_vm *vm, const char *kind, const char *message,
                                   mpy_value *value, mpy_error **error)
{
    return mpy__produce(vm, make_named, &(named_error){ kind, message }, value, error);
}

static mpy__obj raise_named(mpy_vm *vm, const void *arguments)
{
    mpy__throw(vm, make_named(vm, arguments));
}

mpy_status mpy_vm_raise(mpy_vm *vm, const char *kind, const char *message)
{
    return mpy__perform(vm, raise_named, &(named_error){ kind, message }, NULL);
}

static mpy__obj raise_value(mpy_vm *vm, const void *arguments)
{
    const mpy_value *exception = arguments;
    mpy__throw(vm, mpy__exception_from(vm, mpy__handle_object(vm, *exception)));
}

mpy_status mpy_vm_raise_value(mpy_vm *vm, mpy_value exception)
{
    return mpy__perform(vm, raise_value, &exception, NULL);
}
