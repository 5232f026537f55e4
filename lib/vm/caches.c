/*
 * Filling inline caches. An instruction whose guard fails comes back here, and is specialised again
 * for what it meets now.
 */
#include "object/class/module.h"
#include "object/class/special.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/import/import.h"
#include "vm/slow_paths.h"

static mpy__obj name_in(const mpy__instruction *instruction)
{
    return MPY__QSTR_VALUE(instruction->c);
}

static void become(mpy__instruction *instruction, mpy__op op)
{
    MPY__ASSERT(mpy__instructions[op].generic == mpy__instructions[instruction->op].generic);
    instruction->op = (uint8_t)op;
}

/* A dict gets a stamp only once a cache depends on it, so other dicts never pay for one. */
static uint64_t stamp_of(mpy_vm *vm, mpy__dict *dict)
{
    if (dict->stamp == 0)
        dict->stamp = ++vm->last_stamp;
    return dict->stamp;
}

mpy__obj mpy__execute_get_variable(mpy_vm *vm, mpy__instruction *instruction)
{
    mpy__name_cache *cache = mpy__payload(instruction);
    mpy__dict *globals = vm->frame->function->globals;
    mpy__dict *first = mpy__variables_of(vm->frame, instruction);
    /* Comparing with odd keys can run Python code, so a stamp counts only if it is taken first. */
    uint64_t stamp = stamp_of(vm, first);
    mpy__obj *where = mpy__dict_find(vm, first, name_in(instruction));
    if (!where && (first != globals || mpy__own_builtins(vm, globals)))
        return mpy__find_variable(vm, first, globals, name_in(instruction));
    bool is_builtin = !where;
    if (is_builtin)
        where = mpy__dict_find(vm, vm->roots.builtins, name_in(instruction));
    mpy__obj constant =
        where || vm->has_all_builtins ? 0 : vm->library->builtin(name_in(instruction));
    if (!where && constant == MPY__NULL)
        return mpy__find_variable(vm, NULL, globals, name_in(instruction));
    where = where ? where : &cache->constant;
    *cache = (mpy__name_cache){ stamp, where, stamp_of(vm, vm->roots.builtins), constant };
    mpy__stored(vm, &cache->constant, 1);
    if (mpy__instruction_has(instruction, MPY__USES_NAMES))
        become(instruction, is_builtin ? MPY__I_GET_NAME_BUILTIN : MPY__I_GET_NAME);
    else
        become(instruction, is_builtin ? MPY__I_GET_BUILTIN : MPY__I_GET_GLOBAL);
    return *where;
}

void mpy__execute_set_variable(mpy_vm *vm, mpy__instruction *instruction, mpy__obj value)
{
    mpy__dict *dict = mpy__variables_of(vm->frame, instruction);
    mpy__obj *where = mpy__dict_find(vm, dict, name_in(instruction));
    if (where) {
        MPY__STORE(vm, *where, value);
        *(mpy__name_cache *)mpy__payload(instruction) =
            (mpy__name_cache){ .stamp = stamp_of(vm, dict), .where = where };
        return;
    }
    mpy__store_variable(vm, dict, name_in(instruction), value);
}

static const mpy__shape *shape_of(mpy__obj object)
{
    return mpy__has_layout(object, MPY__LAYOUT_INSTANCE)
               ? ((const mpy__instance *)mpy__pointer(object))->shape
               : NULL;
}

/* The table is made once instructions have changed their shape often enough to deserve it. */
static void share(mpy_vm *vm, const mpy__instruction *instruction)
{
    enum { MISSES_BEFORE_TABLE = 64, SIZE = MPY__SHARED_CACHE_SIZE * sizeof(mpy__shared_cache) };
    const mpy__attribute_cache *cache = (const mpy__attribute_cache *)(instruction + 1);
    if (!cache->shape || cache->version != cache->type->version)
        return;
    if (!vm->roots.shared_caches && ++vm->shape_misses % MISSES_BEFORE_TABLE == 0 &&
        vm->heap.limit >= 16 * SIZE)
        vm->roots.shared_caches = mpy__gc_allocate(&vm->heap, SIZE, 0);
    if (vm->roots.shared_caches)
        MPY__STORE(vm,
                   *mpy__shared_cache_at(vm, cache->shape, instruction->c,
                                         mpy__instruction_has(instruction, MPY__STORES)),
                   ((mpy__shared_cache){ cache->shape, instruction->c, instruction->op,
                                         cache->version, cache->answer }));
}

/* Returns the cache, for the caller to give its last word. */
static mpy__attribute_cache *specialise(mpy_vm *vm, mpy__instruction *instruction, mpy__op op,
                                        const mpy__type *type, const mpy__shape *shape)
{
    mpy__attribute_cache *cache = mpy__payload(instruction);
    if (mpy__instruction_has(instruction, MPY__CACHES_SHAPE))
        share(vm, instruction); /* What it is about to forget. */
    become(instruction, op);
    MPY__STORE(vm, cache->type, type);
    MPY__STORE(vm, cache->shape, shape);
    cache->version = type->version;
    return cache;
}

static void specialise_for_module(mpy_vm *vm, mpy__instruction *instruction, mpy__op op,
                                  mpy__obj module)
{
    mpy__dict *globals = ((const mpy__module_object *)mpy__pointer(module))->globals;
    const mpy__obj *where = mpy__dict_find(vm, globals, name_in(instruction));
    if (!where)
        return;
    mpy__attribute_cache *cache = specialise(vm, instruction, op, &mpy__type_module, NULL);
    cache->version = stamp_of(vm, globals);
    cache->where = where;
}

/* What a type holds under a name that it does not compute instead, or MPY__NULL. */
static mpy__obj member_of_type(mpy_vm *vm, mpy__obj type, mpy__obj name)
{
    const mpy__type *metaclass = mpy__pointer_type(type);
    mpy__obj inherited = mpy__type_find(vm, metaclass, name);
    if (mpy__type_computes(vm, name) || (inherited && mpy__is_data_descriptor(vm, inherited)))
        return MPY__NULL;
    return mpy__type_find(vm, mpy__pointer(type), name);
}

static void specialise_for_type(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object)
{
    mpy__obj found = member_of_type(vm, object, name_in(instruction));
    if (found == MPY__NULL || !(mpy__is_plain_value(vm, found) || mpy__is_plain_method(found)))
        return;
    const mpy__obj *where = mpy__type_find_place(vm, mpy__pointer(object), name_in(instruction));
    if (where)
        specialise(vm, instruction, MPY__I_GET_TYPE_VALUE, mpy__pointer(object), NULL)->where =
            where;
}

static void specialise_for_slot_member(mpy_vm *vm, mpy__instruction *instruction, mpy__op op,
                                       mpy__obj object, mpy__obj found)
{
    const mpy__slot_member *member = mpy__pointer(found);
    const mpy__type *type = mpy__pointer_type(object);
    if (type->layout == MPY__LAYOUT_INSTANCE && mpy__is_subtype(type, member->owner))
        specialise(vm, instruction, op, type, shape_of(object))->index = member->index;
}

/* Every look-up has to go through such a method, so nothing can be cached. */
static bool intercepts_reads(mpy_vm *vm, const mpy__type *type)
{
    return type->flags & MPY__TYPE_CLASS && mpy__class_facts(vm, type)->has_getattribute;
}

static void specialise_for_member(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object,
                                  mpy__obj found)
{
    const mpy__type *type = mpy__pointer_type(object);
    const mpy__property *property = mpy__pointer(found);
    if (mpy__is_exactly(found, &mpy__type_property)) {
        if (property->getter && mpy__is_exactly(property->getter, &mpy__type_function) &&
            !mpy__type_find(vm, type, MPY_QSTR___getattr__))
            MPY__STORE(vm, specialise(vm, instruction, MPY__I_GET_PROPERTY, type, NULL)->function,
                       property->getter);
    } else if (mpy__is_exactly(found, &mpy__type_member)) {
        specialise_for_slot_member(vm, instruction, MPY__I_GET_MEMBER, object, found);
    } else if (mpy__is_exactly(found, &mpy__type_tuple_field)) {
        if (mpy__is_tuple(object))
            specialise(vm, instruction, MPY__I_GET_TUPLE_FIELD, type, NULL)->index =
                ((const mpy__tuple_field *)mpy__pointer(found))->index;
    } else if (shape_of(object) && mpy__is_plain_value(vm, found)) {
        const mpy__obj *where = mpy__type_find_place(vm, type, name_in(instruction));
        if (where)
            specialise(vm, instruction, MPY__I_GET_CLASS_VALUE, type, shape_of(object))->where =
                where;
    }
}

/* Does the instance keep its attributes in a dict, which the DICT instructions can find? */
static bool uses_dict(mpy__obj object)
{
    const mpy__type *type = mpy__type_of(object);
    return type->flags & MPY__TYPE_CLASS && !shape_of(object) && !mpy__lacks_dict(type) &&
           type->layout != MPY__LAYOUT_TYPE && type->layout != MPY__LAYOUT_MODULE &&
           type->get_attr != mpy__type_super.get_attr;
}

/* Instances that were filled in the same way have a name in the same entry. */
static void specialise_for_entry(mpy_vm *vm, mpy__instruction *instruction, mpy__op op,
                                 mpy__obj object)
{
    enum { MOST_ENTRIES = 64 };
    const mpy__dict *dict = mpy__attribute_dict(vm, object);
    for (size_t i = 0; dict && i < MPY__MIN(dict->used, MOST_ENTRIES); i++) {
        if (dict->table->entries[i].key == name_in(instruction)) {
            specialise(vm, instruction, op, mpy__pointer_type(object), NULL)->index = i;
            return;
        }
    }
}

mpy__obj mpy__execute_get_attr(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object)
{
    mpy__obj name = name_in(instruction);
    const mpy__type *type = mpy__type_of(object);
    if (intercepts_reads(vm, type))
        return mpy__get_attr(vm, object, name);
    if (type->layout == MPY__LAYOUT_TYPE) {
        specialise_for_type(vm, instruction, object);
    } else if (type->flags & MPY__TYPE_CLASS) {
        mpy__obj found = mpy__type_find(vm, type, name);
        const mpy__shape *shape = shape_of(object);
        int32_t slot = shape ? mpy__shape_find(shape, name) : -1;
        if (slot >= 0 && !(found && mpy__is_data_descriptor(vm, found))) {
            specialise(vm, instruction, MPY__I_GET_SLOT, type, shape)->index = (size_t)slot;
            return ((const mpy__instance *)mpy__pointer(object))->slots[slot];
        }
        if (uses_dict(object) && !(found && mpy__is_data_descriptor(vm, found)))
            specialise_for_entry(vm, instruction, MPY__I_GET_DICT_VALUE, object);
        if (found != MPY__NULL)
            specialise_for_member(vm, instruction, object, found);
        else if (shape && name == MPY_QSTR___class__)
            specialise(vm, instruction, MPY__I_GET_CLASS, type, shape);
        const mpy__attribute_cache *cache = mpy__payload(instruction);
        if (instruction->op == MPY__I_GET_PROPERTY && cache->version == type->version)
            return mpy__begin_call(vm, (mpy__method){ cache->function, object }, &(mpy__args){ 0 });
    } else if (type == &mpy__type_module) {
        specialise_for_module(vm, instruction, MPY__I_GET_MODULE_VALUE, object);
    }
    return mpy__get_attr(vm, object, name);
}

static bool is_method_of_instances(mpy__obj found, mpy__obj name)
{
    return found != MPY__NULL && mpy__is_plain_method(found) && name != MPY_QSTR___new__ &&
           !mpy__slot_owner(found, MPY_QSTR___new__);
}

static void specialise_for_type_method(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object)
{
    const mpy__type *type = mpy__pointer(object);
    mpy__obj found = member_of_type(vm, object, name_in(instruction));
    if (found == MPY__NULL || mpy__is_plain_value(vm, found) ||
        !(mpy__is_plain_method(found) || mpy__is_exactly(found, &mpy__type_builtin) ||
          mpy__is_exactly(found, &mpy__type_staticmethod) ||
          mpy__is_exactly(found, &mpy__type_classmethod)))
        return;
    mpy__method method = mpy__bind(vm, found, MPY__NULL, type);
    mpy__attribute_cache *cache = specialise(vm, instruction, MPY__I_GET_TYPE_METHOD, type, NULL);
    MPY__STORE(vm, cache->function, method.function);
    MPY__STORE(vm, cache->partner, method.self);
}

/* CPython looks only in the type, and for __exit__ first. */
static mpy__obj find_for_with(mpy_vm *vm, const mpy__type *type, mpy__obj name)
{
    mpy__obj missing = mpy__type_find(vm, type, MPY_QSTR___exit__) ? name : MPY_QSTR___exit__;
    mpy__obj found = mpy__type_find(vm, type, missing);
    if (found == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError,
                   "'%s' object does not support the context manager protocol (missed %s method)",
                   mpy__type_name(vm, type), mpy__str_c_string(vm, missing));
    return found;
}

mpy__method mpy__execute_get_method(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object)
{
    mpy__obj name = name_in(instruction);
    const mpy__type *type = mpy__type_of(object);
    const mpy__shape *shape = shape_of(object);
    if (instruction->is_for_with && !mpy__dialect_finds_protocols_as_attributes(vm->dialect)) {
        mpy__obj found = find_for_with(vm, type, name);
        if (type->flags & MPY__TYPE_CLASS &&
            (!shape || mpy__shape_find(shape, name) >= 0 || intercepts_reads(vm, type)))
            return mpy__bind(vm, found, object, type);
    }
    if (intercepts_reads(vm, type))
        return mpy__get_method(vm, object, name);
    if (type->layout == MPY__LAYOUT_TYPE) {
        specialise_for_type_method(vm, instruction, object);
    } else if (type == &mpy__type_module) {
        specialise_for_module(vm, instruction, MPY__I_GET_MODULE_METHOD, object);
    } else if (shape && mpy__shape_find(shape, name) >= 0) {
        mpy__obj found = mpy__type_find(vm, type, name);
        if (!found || !mpy__is_data_descriptor(vm, found))
            specialise(vm, instruction, MPY__I_GET_SLOT_METHOD, type, shape)->index =
                (size_t)mpy__shape_find(shape, name);
    } else if (uses_dict(object)) {
        mpy__obj found = mpy__type_find(vm, type, name);
        if (is_method_of_instances(found, name))
            MPY__STORE(vm,
                       specialise(vm, instruction, MPY__I_GET_DICT_METHOD, type, NULL)->function,
                       found);
    } else if (shape || (!mpy__has_own_attributes(type) && type != &mpy__type_super)) {
        mpy__obj found = mpy__type_find(vm, type, name);
        if (is_method_of_instances(found, name)) {
            mpy__op op = shape ? MPY__I_GET_INSTANCE_METHOD : MPY__I_GET_BUILTIN_METHOD;
            MPY__STORE(vm, specialise(vm, instruction, op, type, shape)->function, found);
            return (mpy__method){ found, object };
        }
        if (shape && found &&
            (mpy__is_exactly(found, &mpy__type_staticmethod) ||
             mpy__is_exactly(found, &mpy__type_classmethod))) {
            mpy__method method = mpy__bind(vm, found, object, type);
            mpy__op op = method.self ? MPY__I_GET_CLASS_METHOD : MPY__I_GET_STATIC_METHOD;
            MPY__STORE(vm, specialise(vm, instruction, op, type, shape)->function, method.function);
            return method;
        }
    }
    return mpy__get_method(vm, object, name);
}

mpy__method mpy__execute_get_super(mpy_vm *vm, mpy__instruction *instruction, mpy__obj passed,
                                   mpy__obj object)
{
    mpy__obj name = name_in(instruction);
    const mpy__type *type = mpy__type_of(object);
    mpy__obj found = type->flags & MPY__TYPE_CLASS && mpy__is_type(passed) && !mpy__is_type(object)
                         ? mpy__type_find_after(vm, type, mpy__pointer(passed), name)
                         : MPY__NULL;
    if (!is_method_of_instances(found, name))
        return mpy__super_method(vm, passed, object, name);
    mpy__attribute_cache *cache = specialise(vm, instruction, MPY__I_GET_SUPER_METHOD, type, NULL);
    MPY__STORE(vm, cache->partner, passed);
    MPY__STORE(vm, cache->function, found);
    return (mpy__method){ found, object };
}

static void specialise_store(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object)
{
    const mpy__type *type = mpy__pointer_type(object);
    const mpy__shape *shape = shape_of(object);
    mpy__obj name = name_in(instruction);
    mpy__obj found = mpy__type_find(vm, type, name);
    if (mpy__class_facts(vm, type)->has_setattr)
        return;
    const mpy__property *property = mpy__pointer(found);
    if (found && mpy__is_exactly(found, &mpy__type_property) && property->setter &&
        mpy__will_take_directly(vm, property->setter, 2))
        MPY__STORE(vm, specialise(vm, instruction, MPY__I_SET_PROPERTY, type, NULL)->function,
                   property->setter);
    if (found && mpy__is_exactly(found, &mpy__type_member))
        specialise_for_slot_member(vm, instruction, MPY__I_SET_MEMBER, object, found);
    if (found && mpy__is_data_descriptor(vm, found))
        return;
    int32_t slot = mpy__shape_find(shape, name);
    const mpy__shape *next = slot < 0 ? mpy__shape_next(shape, name) : NULL;
    if (slot >= 0)
        specialise(vm, instruction, MPY__I_SET_SLOT, type, shape)->index = (size_t)slot;
    else if (next)
        MPY__STORE(vm, specialise(vm, instruction, MPY__I_ADD_SLOT, type, shape)->next_shape, next);
}

bool mpy__execute_set_attr(mpy_vm *vm, mpy__instruction *instruction, mpy__obj object,
                           mpy__obj value)
{
    if (shape_of(object) && value != MPY__NULL) {
        specialise_store(vm, instruction, object);
        const mpy__attribute_cache *cache = mpy__payload(instruction);
        if (instruction->op == MPY__I_SET_PROPERTY &&
            cache->version == mpy__pointer_type(object)->version) {
            mpy__frame_push_with(vm, mpy__pointer(cache->function), object, &value, 1)->exit |=
                MPY__EXIT_STORE;
            return true;
        }
    } else if (value != MPY__NULL && uses_dict(object)) {
        const mpy__type *type = mpy__pointer_type(object);
        if (!type->set_attr && !mpy__class_facts(vm, type)->has_setattr &&
            !mpy__type_find(vm, type, name_in(instruction)) &&
            name_in(instruction) != MPY_QSTR___class__ && name_in(instruction) != MPY_QSTR___dict__)
            specialise_for_entry(vm, instruction, MPY__I_SET_DICT_VALUE, object);
    }
    mpy__set_attr(vm, object, name_in(instruction), value);
    return false;
}

void mpy__specialise_making(mpy__instruction *instruction, mpy__obj type)
{
    if (mpy__instructions[instruction->op].generic != MPY__I_CALL ||
        instruction->c > MPY__SHORT_CALL ||
        ((const mpy__type *)mpy__pointer(type))->flags & MPY__TYPE_CLASS)
        return;
    ((mpy__short_call *)mpy__payload(instruction))->builtin = type;
    bool asks_for_type = type == MPY__OBJ(&mpy__type_type) && instruction->c == 1;
    become(instruction, asks_for_type ? MPY__I_CALL_TYPE_OF : MPY__I_CALL_MAKE);
}

void mpy__specialise_call(mpy__instruction *instruction, mpy__obj builtin, size_t count)
{
    mpy__function_fn function = ((const mpy__builtin *)mpy__pointer(builtin))->function;
    bool is_method = mpy__instruction_has(instruction, MPY__HAS_SELF);
    if (instruction->c + is_method > MPY__SHORT_CALL)
        return;
    ((mpy__short_call *)mpy__payload(instruction))->builtin = builtin;
    if (!is_method)
        become(instruction, function == mpy__len_function ? MPY__I_CALL_LEN : MPY__I_CALL_BUILTIN);
    else if (count == instruction->c) /* There is no `self`, as for a function of a module. */
        become(instruction, MPY__I_CALL_BUILTIN_ATTRIBUTE);
    else
        become(instruction, function == mpy__list_append_method ? MPY__I_CALL_APPEND
                                                                : MPY__I_CALL_BUILTIN_METHOD);
}
