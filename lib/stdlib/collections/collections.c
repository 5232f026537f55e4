/* The collections module. Counter, ChainMap and the User classes are in its Python part. */
#include "stdlib/collections/collections.h"

#include "object/class/lookup.h"
#include "object/container/items.h"
#include "runtime/key.h"
#include "stdlib/modules.h"
#include "vm/fast_paths.h"

static mpy__obj plus_one(mpy_vm *vm, mpy__obj count)
{
    return mpy__fast_add(count, MPY__SMALL(1), &count)
               ? count
               : mpy__binary(vm, MPY__OP_ADD, count, MPY__SMALL(1));
}

static void count_in_dict(mpy_vm *vm, mpy__dict *counts, mpy__obj key)
{
    int64_t hash = mpy__dict_key_hash(vm, key);
    mpy__dict_entry *entry = mpy__dict_find_hashed(vm, counts, key, hash);
    if (entry && !counts->table->is_read_only &&
        mpy__fast_add(entry->value, MPY__SMALL(1), &entry->value))
        return;
    mpy__obj count = entry ? plus_one(vm, entry->value) : MPY__SMALL(1);
    mpy__dict_set_hashed(vm, counts, (mpy__dict_entry){ key, count, hash });
}

static void count_in_mapping(mpy_vm *vm, mpy__obj counts, mpy__obj key)
{
    mpy__obj count =
        mpy__call_method(vm, counts, MPY_QSTR_get, 2, (mpy__obj[]){ key, MPY__SMALL(0) });
    mpy__set_item(vm, counts, key, plus_one(vm, count));
}

/* _count_elements(mapping, iterable): Counter's loop, which adds one for each item. */
static mpy__obj count_elements(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__type *type = mpy__type_of(argv[0]);
    bool is_plain = mpy__is_dict(argv[0]) && !mpy__type_find_place(vm, type, MPY_QSTR_get) &&
                    !mpy__type_find_place(vm, type, MPY_QSTR___setitem__);
    mpy__cursor cursor = mpy__cursor_start(vm, argv[1]);
    for (mpy__obj key; (key = mpy__cursor_step(vm, &cursor));) {
        if (is_plain)
            count_in_dict(vm, mpy__pointer(argv[0]), key);
        else
            count_in_mapping(vm, argv[0], key);
    }
    return MPY__NONE;
}

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_namedtuple, mpy__collections_namedtuple, 0, 2),
    MPY__FUNCTION(MPY_QSTR__count_elements, count_elements, 2, 2),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_defaultdict, .object = &mpy__type_default_dict },
    { MPY_QSTR_deque, .object = &mpy__type_deque },
    { MPY_QSTR_OrderedDict, .object = &mpy__type_ordered_dict },
    { 0 },
};

const mpy__module_definition mpy__module_collections = {
    .name = MPY_QSTR_collections,
    .functions = functions,
    .members = members,
};
