/* Reading and writing name spaces, without a cache. */
#include "vm/variables.h"

#include "object/container/dict.h"
#include "object/text/str.h"
#include "vm/import/import.h"

typedef struct stand_in {
    mpy__dict empty;
    mpy__obj mapping;
} stand_in;

static const mpy__type stand_in_type = { .type = &mpy__type_type, .name = MPY_QSTR_dict };

mpy__dict *mpy__names_over(mpy_vm *vm, mpy__obj mapping)
{
    if (mpy__is_exactly(mapping, &mpy__type_dict))
        return mpy__pointer(mapping);
    if (mpy__is_type(mapping) || !mpy__find_attr(vm, mapping, MPY_QSTR___getitem__))
        mpy__raise(vm, &mpy__type_TypeError, "locals must be a mapping, not %s",
                   mpy__type_name_of(vm, mapping));
    stand_in *self = mpy__object_new(vm, &stand_in_type, sizeof *self);
    self->mapping = mapping;
    return &self->empty;
}

mpy__obj mpy__names_mapping(const mpy__dict *names)
{
    return names->type == &stand_in_type ? ((const stand_in *)names)->mapping : MPY__OBJ(names);
}

void mpy__raise_undefined(mpy_vm *vm, mpy__obj name)
{
    if (name == MPY_QSTR___build_class__)
        mpy__raise(vm, &mpy__type_NameError, "__build_class__ not found");
    mpy__raise_about(vm, &mpy__type_NameError, name, MPY__NULL, "name '%s' %s defined",
                     mpy__str_c_string(vm, name), mpy__wording(vm, "isn't", "is not"));
}

typedef struct access {
    mpy__obj mapping;
    mpy__obj name;
    mpy__obj value;
} access;

static void get_item(mpy_vm *vm, void *context)
{
    access *job = context;
    job->value = mpy__get_item(vm, job->mapping, job->name);
}

static void set_entry(mpy_vm *vm, void *context)
{
    const access *job = context;
    mpy__dict_set(vm, mpy__pointer(job->mapping), job->name, job->value);
}

static void delete_item(mpy_vm *vm, void *context)
{
    const access *job = context;
    mpy__set_item(vm, job->mapping, job->name, MPY__NULL);
}

mpy__obj mpy__find_in_names(mpy_vm *vm, const mpy__dict *names, mpy__obj name)
{
    if (names->type != &stand_in_type)
        return mpy__dict_get(vm, names, name);
    access job = { mpy__names_mapping(names), name, MPY__NULL };
    mpy__catch(vm, &mpy__type_KeyError, get_item, &job);
    return job.value;
}

mpy__obj mpy__own_builtins(mpy_vm *vm, const mpy__dict *globals)
{
    if (mpy__dialect_ignores_own_builtins(vm->dialect))
        return MPY__NULL;
    mpy__obj own = mpy__dict_get(vm, globals, MPY_QSTR___builtins__);
    if (own != MPY__NULL && mpy__has_layout(own, MPY__LAYOUT_MODULE))
        own = MPY__OBJ(mpy__module_members(vm, own));
    return own == MPY__OBJ(vm->roots.builtins) ? MPY__NULL : own;
}

mpy__obj mpy__builtins_of(mpy_vm *vm, const mpy__dict *globals)
{
    mpy__obj own = mpy__own_builtins(vm, globals);
    if (own != MPY__NULL)
        return own;
    vm->library->module(vm, MPY_QSTR_builtins, false); /* It fills the dict. */
    return MPY__OBJ(vm->roots.builtins);
}

/* Statements such as `assert` load these by name, where CPython needs no name. */
static bool is_implied(mpy__obj name)
{
    return name == MPY_QSTR_AssertionError || name == MPY_QSTR_BaseException ||
           name == MPY_QSTR_StopAsyncIteration || name == MPY_QSTR___template__ ||
           name == MPY_QSTR___repl_print__;
}

mpy__obj mpy__find_builtin_for(mpy_vm *vm, const mpy__dict *globals, mpy__obj name)
{
    if (name == MPY_QSTR___builtins__)
        return globals == vm->roots.main_globals ? vm->library->module(vm, MPY_QSTR_builtins, false)
                                                 : mpy__builtins_of(vm, globals);
    access job = { mpy__own_builtins(vm, globals), name, MPY__NULL };
    if (job.mapping == MPY__NULL || is_implied(name))
        return mpy__find_builtin(vm, name);
    mpy__catch(vm, &mpy__type_KeyError, get_item, &job);
    return job.value;
}

mpy__obj mpy__find_variable(mpy_vm *vm, const mpy__dict *names, const mpy__dict *globals,
                            mpy__obj name)
{
    mpy__obj value = names ? mpy__find_in_names(vm, names, name) : MPY__NULL;
    if (value == MPY__NULL)
        value = mpy__dict_get(vm, globals, name);
    if (value == MPY__NULL)
        value = mpy__find_builtin_for(vm, globals, name);
    if (value == MPY__NULL)
        mpy__raise_undefined(vm, name);
    return value;
}

void mpy__store_variable(mpy_vm *vm, mpy__dict *names, mpy__obj name, mpy__obj value)
{
    if (names->type == &stand_in_type) {
        mpy__set_item(vm, mpy__names_mapping(names), name, value);
        return;
    }
    mpy__ignore_heap_lock(vm, set_entry, &(access){ MPY__OBJ(names), name, value });
}

void mpy__delete_variable(mpy_vm *vm, mpy__dict *names, mpy__obj name)
{
    access job = { mpy__names_mapping(names), name, MPY__NULL };
    if (names->type == &stand_in_type ? mpy__catch(vm, &mpy__type_KeyError, delete_item, &job) != 0
                                      : mpy__dict_remove(vm, names, name) == MPY__NULL)
        mpy__raise_undefined(vm, name);
}
