/* The host's own functions, modules and classes. */
#include "api/host.h"
#include "object/class/class.h"
#include "object/class/module.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/catch.h"

/* The start of both kinds of object that hold user data. */
typedef struct holder {
    const mpy__type *type;
    void *userdata;
    mpy_finalise_fn finalise;
} holder;

typedef struct host_function {
    holder data;
    mpy_function_fn call;
    mpy__obj name;
    uint32_t arity;
    uint32_t flags;
} host_function;

typedef struct host_object {
    holder data;
    const void *tag;
    bool has_userdata;
} host_object;

static void holder_release(MPY__UNUSED mpy_vm *vm, void *self)
{
    const holder *data = self;
    if (data->finalise)
        data->finalise(data->userdata);
}

typedef struct invocation {
    const host_function *function;
    mpy_vm *vm;
    const mpy_value *arguments;
    size_t count;
    mpy_value keywords;
    mpy_value result;
    mpy_status status;
} invocation;

static void invoke(void *context)
{
    invocation *call = context;
    call->status = call->function->call(call->function->data.userdata, call->vm, call->arguments,
                                        call->count, call->keywords, &call->result);
}

MPY__RAISES static void raise_for(mpy_vm *vm, const host_function *function, mpy_status status)
{
    const mpy__host_state *state = &mpy__host_of(vm)->state;
    if (state->roots.exception != MPY__NULL && state->exception_status == status)
        mpy__throw(vm, state->roots.exception);
    if (status == MPY_ERR_NOMEM)
        mpy__raise_memory_error(vm);
    const mpy__type *type = status == MPY_ERR_TYPE    ? &mpy__type_TypeError
                            : status == MPY_ERR_RANGE ? &mpy__type_OverflowError
                                                      : &mpy__type_RuntimeError;
    mpy__raise(vm, type, "%s() failed: %s", mpy__str_c_string(vm, function->name),
               mpy_status_text(status));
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

static mpy__obj function_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    mpy_value few[8];
    invocation call = { .function = mpy__pointer(self), .vm = vm, .count = args->count };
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
    mpy__host_of(vm)->state.roots.exception = MPY__NULL;

    mpy__call_host(vm, invoke, &call);

    /* Raise only now. The callback's frames may be C++ or Rust, which a longjmp() must not skip. */
    const mpy__handle_slot *slot = mpy__handle_find(vm, call.result);
    mpy__obj result = slot ? slot->value : call.result == 0 ? MPY__NONE : MPY__NULL;
    mpy__handle_release(vm, call.result);
    for (size_t i = 0; i < args->count; i++)
        mpy__handle_release(vm, handles[i]);
    if (keywords != MPY__NULL)
        mpy__handle_release(vm, call.keywords);
    if (MPY__UNLIKELY(vm->stop != MPY_OK))
        mpy__stop(vm, vm->stop);
    mpy__heed_interrupt(vm);
    if (MPY__UNLIKELY(call.status != MPY_OK || result == MPY__NULL))
        raise_for(vm, call.function, call.status != MPY_OK ? call.status : MPY_ERR_HANDLE);
    return result;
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
    .release = holder_release,
    .print = function_print,
    .call = function_call,
    .get_attr = function_get_attr,
};

static mpy__obj make_function(mpy_vm *vm, const void *given)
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
    return mpy__produce(vm, make_function, options, function, error);
}

/* A name in a module or class, or with an `owner` of 0 a global of __main__. */
typedef struct place {
    mpy_value owner;
    const char *name;
} place;

static mpy__obj define(mpy_vm *vm, place where, mpy__obj value)
{
    mpy__obj name = mpy__host_name(vm, where.name);
    if (where.owner != 0)
        mpy__set_attr(vm, mpy__handle_object(vm, where.owner), name, value);
    else
        mpy__dict_set(vm, vm->roots.main_globals, name, value);
    return value;
}

typedef struct function_definition {
    place where;
    const mpy_function_options *options;
} function_definition;

static mpy__obj define_function(mpy_vm *vm, const void *arguments)
{
    const function_definition *job = arguments;
    return define(vm, job->where, make_function(vm, job->options));
}

mpy_status mpy_vm_define_function(mpy_vm *vm, mpy_value owner, const char *name, uint32_t arity,
                                  mpy_function_fn call, void *userdata, mpy_error **error)
{
    mpy_function_options options = { sizeof options, name, call, userdata, .arity = arity };
    function_definition job = { { owner, name }, &options };
    return mpy__perform(vm, define_function, &job, error);
}

static mpy__obj define_module(mpy_vm *vm, const void *spelling)
{
    mpy__obj name = mpy__host_name(vm, spelling);
    mpy__obj module = MPY__OBJ(mpy__module_object_new(vm, name));
    mpy__dict_set(vm, vm->roots.modules, name, module);
    return module;
}

mpy_status mpy_vm_define_module(mpy_vm *vm, const char *name, mpy_value *module, mpy_error **error)
{
    return mpy__produce(vm, define_module, name, module, error);
}

static mpy__obj object_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(host_object)));
}

static const mpy__type object_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_host_object,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .make = object_make,
    .release = holder_release,
};

typedef struct class_definition {
    place where;
    mpy_value base;
} class_definition;

static mpy__obj define_class(mpy_vm *vm, const void *arguments)
{
    const class_definition *job = arguments;
    mpy__obj base = job->base != 0 ? mpy__handle_object(vm, job->base) : MPY__OBJ(&object_type);
    const mpy__type *type = mpy__class_new(vm, mpy__host_name(vm, job->where.name),
                                           mpy__tuple_new(vm, 1, &base), mpy__dict_new(vm, 0));
    return define(vm, job->where, MPY__OBJ(type));
}

mpy_status mpy_vm_define_class(mpy_vm *vm, mpy_value owner, const char *name, mpy_value base,
                               mpy_value *new_class, mpy_error **error)
{
    class_definition job = { { owner, name }, base };
    return mpy__produce(vm, define_class, &job, new_class, error);
}

static host_object *object_of(mpy_vm *vm, mpy_value handle)
{
    mpy__obj instance = mpy__handle_object(vm, handle);
    if (!mpy__is_instance(instance, &object_type))
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is not of a class that holds user data");
    return mpy__pointer(instance);
}

typedef struct attachment {
    mpy_value instance;
    host_object contents;
} attachment;

static mpy__obj set_userdata(mpy_vm *vm, const void *arguments)
{
    const attachment *job = arguments;
    host_object *self = object_of(vm, job->instance);
    if (self->has_userdata)
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is already initialised");
    const mpy__type *type = self->data.type;
    *self = job->contents;
    self->data.type = type;
    return MPY__NULL;
}

mpy_status mpy_value_set_userdata(mpy_vm *vm, mpy_value instance, const void *tag, void *userdata,
                                  mpy_finalise_fn finalise, mpy_error **error)
{
    host_object contents = { { NULL, userdata, finalise }, tag, true };
    return mpy__perform(vm, set_userdata, &(attachment){ instance, contents }, error);
}

typedef struct retrieval {
    mpy_value instance;
    const void *tag;
    void **userdata;
} retrieval;

static mpy__obj get_userdata(mpy_vm *vm, const void *arguments)
{
    const retrieval *job = arguments;
    mpy__require(vm, (const void *)job->userdata, "userdata");
    const host_object *self = object_of(vm, job->instance);
    if (!self->has_userdata || self->tag != job->tag)
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is of another kind, or is not initialised");
    *job->userdata = self->data.userdata;
    return MPY__NULL;
}

mpy_status mpy_value_get_userdata(mpy_vm *vm, mpy_value instance, const void *tag, void **userdata,
                                  mpy_error **error)
{
    if (userdata)
        *userdata = NULL;
    retrieval job = { instance, tag, userdata };
    return mpy__perform(vm, get_userdata, &job, error);
}

typedef struct named_error {
    const char *kind;
    const char *message;
} named_error;

static mpy__obj raise_named(mpy_vm *vm, const void *arguments)
{
    const named_error *job = arguments;
    mpy__require(vm, job->kind, "kind");
    const mpy__type *type = mpy__exception_type_named(vm, mpy__text_of(job->kind));
    if (!type)
        mpy__refuse(vm, MPY_ERR_INVALID, "no built-in exception has that name");
    const char *message = job->message;
    mpy__raise_value(vm, type, message ? mpy__str_decode_lossy(vm, mpy__text_of(message)) : 0);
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
