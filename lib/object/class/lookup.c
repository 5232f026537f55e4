/* Searching the method resolution order, behind a cache that the versions of classes keep true. */
#include "object/class/lookup.h"

#include "object/class/special.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "runtime/exception/group.h"

typedef struct found {
    const mpy__obj *place;
    mpy__obj value;
} found;

const mpy__type *mpy__type_ancestor(const mpy__type *type, size_t position)
{
    if (type->flags & MPY__TYPE_CLASS) {
        const mpy__tuple *mro = ((const mpy__class *)type)->mro;
        return position < mro->count ? mpy__pointer(mro->items[position]) : NULL;
    }
    /* It is the one built-in type with a second base. */
    if (type == &mpy__type_ExceptionGroup && position >= 2)
        return mpy__type_ancestor(&mpy__type_Exception, position - 2);
    for (; position != 0; position--) {
        if (type == &mpy__type_object)
            return NULL;
        type = type->base ? type->base : &mpy__type_object;
    }
    return type;
}

bool mpy__is_subtype(const mpy__type *type, const mpy__type *ancestor)
{
    /* A class has one built-in base, unless it is an exception. */
    bool is_in_order =
        ancestor->flags & MPY__TYPE_CLASS || ancestor->layout == MPY__LAYOUT_EXCEPTION;
    if (type->flags & MPY__TYPE_CLASS && is_in_order) {
        const mpy__tuple *mro = ((const mpy__class *)type)->mro;
        /* An ancestor's own order follows it, which bounds how late it can come. */
        bool is_bounded =
            ancestor->flags & MPY__TYPE_CLASS && !((const mpy__class *)type)->is_reordered;
        size_t after = is_bounded ? ((const mpy__class *)ancestor)->mro->count : 1;
        for (size_t i = mro->count + 1; i-- > after;)
            if (mro->items[i - after] == MPY__OBJ(ancestor))
                return true;
        return false;
    }
    for (const mpy__type *each = type; each; each = each->base)
        if (each == ancestor)
            return true;
    return ancestor == &mpy__type_object ||
           (type == &mpy__type_ExceptionGroup && ancestor == &mpy__type_Exception);
}

static found find_in(mpy_vm *vm, const mpy__type *type, mpy__obj name)
{
    if (type->flags & MPY__TYPE_CLASS) {
        const mpy__obj *place = mpy__dict_find(vm, ((const mpy__class *)type)->members, name);
        return (found){ place, place ? *place : MPY__NULL };
    }
    for (const mpy__builtin *method = type->methods; method && method->type; method++)
        if (method->name == name)
            return (found){ NULL, MPY__OBJ(method) };
    if (name == MPY_QSTR___match_args__)
        return (found){ NULL, MPY__OBJ(type->match_args) };
    return (found){ NULL, mpy__special_method(vm, type, name) };
}

static found find_from(mpy_vm *vm, const mpy__type *type, size_t position, mpy__obj name)
{
    found result = { 0 };
    size_t start = position;
    for (const mpy__type *ancestor;
         result.value == MPY__NULL && (ancestor = mpy__type_ancestor(type, position)); position++)
        result = find_in(vm, ancestor, name);
    mpy__charge_later(vm, (position - start) / 8);
    return result;
}

/* The cache is a luxury, which small heaps and scripts without classes or loops go without. */
static bool has_cache(mpy_vm *vm)
{
    enum { MISSES_BEFORE_CACHE = 64, LEAST_HEAP = 16 * sizeof(struct mpy__lookup_cache) };
    if (!vm->roots.lookups && ++vm->lookup_misses % MISSES_BEFORE_CACHE == 0 &&
        vm->heap.limit >= LEAST_HEAP)
        vm->roots.lookups = mpy__gc_allocate(&vm->heap, sizeof *vm->roots.lookups, 0);
    return vm->roots.lookups;
}

static found find_and_remember(mpy_vm *vm, const mpy__type *type, mpy__obj name)
{
    found result = find_from(vm, type, 0, name);
    if (mpy__is_qstr(name) && has_cache(vm)) {
        mpy__lookup *entry = &vm->roots.lookups->entries[mpy__lookup_slot(type, name)];
        *entry = result.place
                     ? (mpy__lookup){ type, name, type->version, result.place, 0 }
                     : (mpy__lookup){ type, name, type->version, &entry->constant, result.value };
        mpy__gc_barrier(&vm->heap, entry, sizeof *entry);
    }
    return result;
}

mpy__obj mpy__type_find_slowly(mpy_vm *vm, const mpy__type *type, mpy__obj name)
{
    return find_and_remember(vm, type, name).value;
}

const mpy__obj *mpy__type_find_place(mpy_vm *vm, const mpy__type *type, mpy__obj name)
{
    if (vm->roots.lookups) {
        const mpy__lookup *entry = &vm->roots.lookups->entries[mpy__lookup_slot(type, name)];
        if (entry->type == type && entry->name == name && entry->version == type->version)
            return entry->where == &entry->constant ? NULL : entry->where;
    }
    return find_and_remember(vm, type, name).place;
}

mpy__obj mpy__type_find_after(mpy_vm *vm, const mpy__type *type, const mpy__type *passed,
                              mpy__obj name)
{
    size_t position = 0;
    for (const mpy__type *ancestor; (ancestor = mpy__type_ancestor(type, position++));)
        if (ancestor == passed) {
            mpy__charge_later(vm, position / 64);
            return find_from(vm, type, position, name).value;
        }
    return MPY__NULL;
}
