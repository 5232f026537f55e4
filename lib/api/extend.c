/* The host's own modules and classes, and the user data of their instances. */
#include "api/host.h"
#include "object/class/lookup.h"
#include "object/class/module.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "vm/task/task.h"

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
    return define(vm, job->where, mpy__host_function_new(vm, job->options));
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

/* Classes */

typedef struct host_object {
    mpy__holder data;
    const void *tag;
    mpy__dict *references; /* Or NULL. */
    bool has_userdata;
} host_object;

static mpy__obj object_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(mpy__object_new(vm, type, sizeof(host_object)));
}

static const mpy__type object_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_host_object,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .make = object_make,
    .release = mpy__holder_release,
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

static mpy__class *class_of(mpy_vm *vm, mpy_value handle)
{
    mpy__obj object = mpy__handle_object(vm, handle);
    mpy__class *self = mpy__pointer(object);
    if (!mpy__is_type(object) || !(self->type.flags & MPY__TYPE_CLASS))
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is not a class of the host or of a script");
    return self;
}

typedef struct property_definition {
    place where;
    mpy_function_fn accessors[2];
    void *userdata;
} property_definition;

static mpy__obj define_property(mpy_vm *vm, const void *arguments)
{
    const property_definition *job = arguments;
    class_of(vm, job->where.owner);
    mpy__obj functions[2];
    uint32_t count = job->accessors[1] ? 2 : 1;
    for (uint32_t i = 0; i < count; i++) {
        mpy_function_options options = { sizeof options, job->where.name, job->accessors[i],
                                         job->userdata, .arity = i + 1 };
        functions[i] = mpy__host_function_new(vm, &options);
    }
    return define(vm, job->where, mpy__call(vm, MPY__OBJ(&mpy__type_property), count, functions));
}

mpy_status mpy_vm_define_property(mpy_vm *vm, mpy_value owner, const char *name,
                                  mpy_function_fn get, mpy_function_fn set, void *userdata,
                                  mpy_error **error)
{
    property_definition job = { { owner, name }, { get, set }, userdata };
    return mpy__perform(vm, define_property, &job, error);
}

typedef struct sealing {
    mpy_value sealed;
    uint32_t flags;
} sealing;

static mpy__obj seal_class(mpy_vm *vm, const void *arguments)
{
    const sealing *job = arguments;
    mpy__class *self = class_of(vm, job->sealed);
    if (job->flags & ~(uint32_t)(MPY_SEAL_INSTANCES | MPY_SEAL_SUBCLASSES))
        mpy__refuse(vm, MPY_ERR_INVALID, "a flag is unknown");
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(self->members, &position));)
        if (mpy__is_instance(entry->value, &mpy__type_property))
            ((mpy__property *)mpy__pointer(entry->value))->is_sealed = true;
    self->is_sealed = true;
    self->lacks_dict |= job->flags & MPY_SEAL_INSTANCES;
    if (job->flags & MPY_SEAL_SUBCLASSES)
        self->type.flags &= (uint16_t)~MPY__TYPE_SUBCLASSABLE;
    mpy__class_changed(vm, self);
    return MPY__NULL;
}

mpy_status mpy_vm_seal_class(mpy_vm *vm, mpy_value sealed, uint32_t flags, mpy_error **error)
{
    return mpy__perform(vm, seal_class, &(sealing){ sealed, flags }, error);
}

/* User data */

/* A task keeps its user data in such an object too. */
static host_object *object_of(mpy_vm *vm, mpy_value handle)
{
    mpy__obj instance = mpy__handle_object(vm, handle);
    if (mpy__is_exactly(instance, &mpy__type_task)) {
        mpy__task_extras *extras = mpy__task_extras_of(vm, mpy__pointer(instance));
        if (!extras->host_data)
            MPY__STORE(vm, extras->host_data, object_make(vm, &object_type, NULL));
        instance = extras->host_data;
    }
    if (!mpy__is_instance(instance, &object_type))
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is not of a class that holds user data");
    return mpy__pointer(instance);
}

typedef struct attachment {
    mpy_value instance;
    const void *tag;
    void *userdata;
    mpy_finalise_fn finalise;
} attachment;

static mpy__obj set_userdata(mpy_vm *vm, const void *arguments)
{
    const attachment *job = arguments;
    host_object *self = object_of(vm, job->instance);
    if (self->has_userdata)
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is already initialised");
    self->data.userdata = job->userdata;
    self->data.finalise = job->finalise;
    self->tag = job->tag;
    self->has_userdata = true;
    return MPY__NULL;
}

mpy_status mpy_value_set_userdata(mpy_vm *vm, mpy_value instance, const void *tag, void *userdata,
                                  mpy_finalise_fn finalise, mpy_error **error)
{
    return mpy__perform(vm, set_userdata, &(attachment){ instance, tag, userdata, finalise },
                        error);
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

typedef struct reference {
    mpy_value instance;
    int64_t key;
    mpy_value value;
} reference;

static mpy__obj set_reference(mpy_vm *vm, const void *arguments)
{
    const reference *job = arguments;
    host_object *self = object_of(vm, job->instance);
    mpy__obj key = mpy__int_new(vm, job->key);
    if (!self->references)
        MPY__STORE(vm, self->references, mpy__dict_new(vm, 1));
    if (job->value != 0)
        mpy__dict_set(vm, self->references, key, mpy__handle_object(vm, job->value));
    else
        mpy__dict_remove(vm, self->references, key);
    return MPY__NULL;
}

mpy_status mpy_value_set_reference(mpy_vm *vm, mpy_value instance, int64_t key, mpy_value value,
                                   mpy_error **error)
{
    return mpy__perform(vm, set_reference, &(reference){ instance, key, value }, error);
}

static mpy__obj get_reference(mpy_vm *vm, const void *arguments)
{
    const reference *job = arguments;
    const mpy__dict *references = object_of(vm, job->instance)->references;
    return references ? mpy__dict_get(vm, references, mpy__int_new(vm, job->key)) : MPY__NULL;
}

mpy_status mpy_value_get_reference(mpy_vm *vm, mpy_value instance, int64_t key, mpy_value *value,
                                   mpy_error **error)
{
    return mpy__produce(vm, get_reference, &(reference){ instance, key, 0 }, value, error);
}
