/* Expanding the *args and **keywords of a call. */
#include "object/container/items.h"
#include "vm/slow_paths.h"

static void add_keyword(mpy_vm *vm, mpy__dict *keywords, mpy__obj name, mpy__obj value)
{
    if (!mpy__is_str(name))
        mpy__raise(vm, &mpy__type_TypeError, "keywords must be strings");
    size_t count = keywords->count;
    mpy__dict_set(vm, keywords, mpy__name_of(vm, name), value);
    if (keywords->count == count)
        mpy__raise(vm, &mpy__type_TypeError, "function got multiple values for argument '%s'",
                   mpy__str_c_string(vm, name));
}

static void add_mapping(mpy_vm *vm, mpy__dict *keywords, mpy__obj mapping)
{
    if (mpy__is_dict(mapping)) {
        size_t position = 0;
        for (const mpy__dict_entry *entry;
             (entry = mpy__dict_next(mpy__pointer(mapping), &position));) {
            mpy__charge(vm, 1);
            add_keyword(vm, keywords, entry->key, entry->value);
        }
        return;
    }
    mpy__obj keys = mpy__find_attr(vm, mapping, MPY_QSTR_keys);
    if (keys == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "argument after ** must be a mapping, not %s",
                   mpy__type_name_of(vm, mapping));
    mpy__cursor cursor = mpy__cursor_start(vm, mpy__call(vm, keys, 0, NULL));
    for (mpy__obj key; (key = mpy__cursor_next(vm, &cursor));)
        add_keyword(vm, keywords, key, mpy__get_item(vm, mapping, key));
}

/* The `count` pairs as one dict whose keys are names. */
static const mpy__dict *merge_keywords(mpy_vm *vm, const mpy__obj *pairs, size_t count)
{
    mpy__dict *keywords = mpy__dict_new(vm, 0);
    for (size_t i = 0; i < count; i++, pairs += 2) {
        if (pairs[0] == MPY__NULL)
            add_mapping(vm, keywords, pairs[1]);
        else
            add_keyword(vm, keywords, pairs[0], pairs[1]);
    }
    return keywords;
}

/* A lone **keywords that can be used as it is, as when a function passes on its own. Or NULL. */
static const mpy__dict *ready_keywords(const mpy__obj *pairs, size_t count)
{
    enum { MAX_EXAMINED = 16 };
    if (count != 1 || pairs[0] != MPY__NULL || !mpy__is_exactly(pairs[1], &mpy__type_dict))
        return NULL;
    const mpy__dict *keywords = mpy__pointer(pairs[1]);
    if (keywords->used > MAX_EXAMINED)
        return NULL;
    for (size_t i = 0; i < keywords->used; i++)
        if (!mpy__is_qstr(keywords->table->entries[i].key))
            return NULL;
    return keywords;
}

/* They are a tuple, or a list that no Python code can reach. */
static mpy__items spread_positional(mpy_vm *vm, const mpy__obj *slots, size_t count,
                                    uint64_t starred)
{
    if (count == 1 && starred == 1 && mpy__is_exactly(slots[0], &mpy__type_tuple))
        return mpy__items_of(slots[0]);
    mpy__list *values = mpy__list_new(vm, 0, NULL);
    for (size_t i = 0; i < count; i++, starred >>= 1) {
        if (starred & 1)
            mpy__list_extend(vm, values, slots[i]);
        else
            mpy__list_append(vm, values, slots[i]);
    }
    return mpy__items_of(MPY__OBJ(values));
}

static mpy__args with_keywords(mpy_vm *vm, mpy__items positional, const mpy__dict *keywords)
{
    mpy__obj *values =
        mpy__new(vm, (positional.count + 2 * (size_t)keywords->count) * sizeof *values);
    mpy__obj *names = values + positional.count + keywords->count;
    mpy__charge_items(vm, positional.count);
    mpy__items_copy(values, positional.values, positional.count);
    size_t position = 0;
    size_t count = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(keywords, &position)); count++) {
        names[count] = entry->key;
        values[positional.count + count] = entry->value;
    }
    return (mpy__args){ positional.count, values, count, names };
}

mpy__args mpy__spread_arguments(mpy_vm *vm, const mpy__obj *slots, uint32_t operand)
{
    size_t count = operand & 0xFF;
    size_t pair_count = operand >> 8;
    mpy__obj map = slots[count + 2 * pair_count];
    if (!mpy__is_small(map))
        mpy__raise_wrong_type(vm, &mpy__type_int, map);
    mpy__items positional = spread_positional(vm, slots, count, (uint64_t)mpy__small_value(map));
    const mpy__dict *keywords = ready_keywords(slots + count, pair_count);
    if (!keywords && pair_count != 0)
        keywords = merge_keywords(vm, slots + count, pair_count);
    if (keywords && keywords->count != 0)
        return with_keywords(vm, positional, keywords);
    return (mpy__args){ .count = positional.count, .values = positional.values };
}
