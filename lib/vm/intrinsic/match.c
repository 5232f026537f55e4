/* What sequence, mapping and class patterns do at run time. */
#include "vm/intrinsic/match.h"

#include "object/buffer/array.h"
#include "object/buffer/bytes.h"
#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/container/set.h"
#include "object/number/int.h"
#include "object/text/str.h"

/* The values of `_match_kind_`, by which collections.abc marks its subclasses and registered ones.
 */
typedef enum match_kind { NEITHER, SEQUENCE, MAPPING } match_kind;

/* The types of modules, which this layer cannot name, are told by their names. */
static match_kind kind_of_built_in(const mpy__type *type)
{
    if (type->layout == MPY__LAYOUT_LIST || type->layout == MPY__LAYOUT_TUPLE)
        return SEQUENCE;
    if (type->layout == MPY__LAYOUT_DICT)
        return MAPPING;
    if (type == &mpy__type_range || type == &mpy__type_array || type == &mpy__type_memoryview ||
        type->name == MPY_QSTR_deque)
        return SEQUENCE;
    return type == &mpy__type_mapping_proxy ? MAPPING : NEITHER;
}

static match_kind kind_of_ancestor(mpy_vm *vm, const mpy__type *type)
{
    if (!(type->flags & MPY__TYPE_CLASS))
        return kind_of_built_in(type);
    mpy__obj mark = mpy__dict_get(vm, mpy__type_members(vm, type), MPY_QSTR__match_kind_);
    return mark == MPY__SMALL(SEQUENCE)  ? SEQUENCE
           : mark == MPY__SMALL(MAPPING) ? MAPPING
                                         : NEITHER;
}

/* A class that derives from both a sequence and a mapping is whichever comes first. */
static match_kind kind_of(mpy_vm *vm, mpy__obj value)
{
    const mpy__type *type = mpy__type_of(value), *ancestor;
    if (!(type->flags & MPY__TYPE_CLASS))
        return kind_of_built_in(type);
    if (!mpy__type_find(vm, type, MPY_QSTR__match_kind_))
        return kind_of_built_in(type->base);
    match_kind kind = NEITHER;
    for (size_t i = 0; kind == NEITHER && (ancestor = mpy__type_ancestor(type, i)); i++) {
        mpy__charge(vm, 1);
        kind = kind_of_ancestor(vm, ancestor);
    }
    return kind;
}

static uint64_t expect_count(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_small(value) || mpy__small_value(value) < 0)
        mpy__raise_wrong_type(vm, &mpy__type_int, value);
    return (uint64_t)mpy__small_value(value);
}

static bool has_at_least(mpy_vm *vm, mpy__obj container, uint64_t count)
{
    return count == 0 || mpy__length(vm, container) >= count;
}

/* Sequences */

mpy__obj mpy__match_sequence(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (kind_of(vm, argv[0]) != SEQUENCE)
        return MPY__FALSE;
    size_t count = expect_count(vm, argv[1]);
    return mpy__bool(argv[2] == MPY__TRUE ? mpy__length(vm, argv[0]) == count
                                          : has_at_least(vm, argv[0], count));
}

mpy__obj mpy__match_item(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t index = (int64_t)mpy__length(vm, argv[0]) - (int64_t)expect_count(vm, argv[1]);
    return mpy__get_item(vm, argv[0], mpy__int_new(vm, index));
}

/* Mappings */

mpy__obj mpy__match_mapping(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bool(kind_of(vm, argv[0]) == MAPPING &&
                     has_at_least(vm, argv[0], expect_count(vm, argv[1])));
}

/* Whether `items[index]` equals an earlier item. */
static bool is_repeated(mpy_vm *vm, const mpy__obj *items, size_t index)
{
    mpy__charge(vm, index);
    for (size_t i = 0; i < index; i++) {
        bool are_interned = mpy__is_qstr(items[i]) && mpy__is_qstr(items[index]);
        if (are_interned ? items[i] == items[index] : mpy__equal(vm, items[i], items[index]))
            return true;
    }
    return false;
}

static const char *repr_of(mpy_vm *vm, mpy__obj value)
{
    return mpy__str_c_string(vm, mpy__to_str(vm, value, MPY__PRINT_REPR));
}

/* The value or MPY__NULL. It asks get(), so that a defaultdict gains no key. */
static mpy__obj find_value(mpy_vm *vm, mpy__obj mapping, mpy__obj key)
{
    if (mpy__is_exactly(mapping, &mpy__type_dict))
        return mpy__dict_get(vm, mpy__pointer(mapping), key);
    mpy__obj absent = mpy__call(vm, MPY__OBJ(&mpy__type_object), 0, NULL);
    mpy__obj value = mpy__call_method(vm, mapping, MPY_QSTR_get, 2, (mpy__obj[]){ key, absent });
    return value == absent ? MPY__NULL : value;
}

static mpy__tuple *tuple_of_none(mpy_vm *vm, size_t count)
{
    mpy__tuple *tuple = mpy__tuple_allocate(vm, count);
    mpy__charge(vm, count);
    for (size_t i = 0; i < count; i++)
        tuple->items[i] = MPY__NONE;
    return tuple;
}

mpy__obj mpy__match_keys(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *keys = mpy__expect(vm, argv[1], &mpy__type_tuple);
    mpy__tuple *values = tuple_of_none(vm, keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        if (is_repeated(vm, keys->items, i))
            mpy__raise(vm, &mpy__type_ValueError, "mapping pattern checks duplicate key (%s)",
                       repr_of(vm, keys->items[i]));
        mpy__obj value = find_value(vm, argv[0], keys->items[i]);
        if (value == MPY__NULL)
            return MPY__NONE;
        MPY__STORE(vm, values->items[i], value);
    }
    return MPY__OBJ(values);
}

mpy__obj mpy__match_rest(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *keys = mpy__expect(vm, argv[1], &mpy__type_tuple);
    mpy__dict *rest = mpy__dict_new(vm, 0);
    mpy__dict_update(vm, rest, argv[0]);
    mpy__charge(vm, keys->count);
    for (size_t i = 0; i < keys->count; i++)
        mpy__dict_remove(vm, rest, keys->items[i]);
    return MPY__OBJ(rest);
}

/* Classes */

static bool is_instance_of(mpy_vm *vm, mpy__obj value, mpy__obj class)
{
    if (!mpy__is_type(class))
        mpy__raise(vm, &mpy__type_TypeError, "called match pattern must be a class");
    if (MPY__OBJ(mpy__type_of(value)) == class)
        return true;
    mpy__obj answer = mpy__is_exactly(class, &mpy__type_type)
                          ? MPY__NULL
                          : mpy__call_special(vm, class, MPY_QSTR___instancecheck__, 1, &value);
    return answer ? mpy__is_true(vm, answer) : mpy__is_instance(value, mpy__pointer(class));
}

/* Whether the one positional sub-pattern stands for the whole subject, as in `int(n)`. */
static bool matches_itself(const mpy__type *type)
{
    if (type->layout >= MPY__LAYOUT_INT && type->layout <= MPY__LAYOUT_DICT)
        return true;
    return mpy__is_subtype(type, &mpy__type_bytearray) || mpy__is_subtype(type, &mpy__type_set) ||
           mpy__is_subtype(type, &mpy__type_frozenset);
}

/* The class's __match_args__, which has room for `count`, or NULL if the class matches itself. */
static const mpy__tuple *positional_names(mpy_vm *vm, const mpy__type *class, size_t count)
{
    mpy__obj found = mpy__find_attr(vm, MPY__OBJ(class), MPY_QSTR___match_args__);
    if (found && !mpy__is_exactly(found, &mpy__type_tuple))
        mpy__raise(vm, &mpy__type_TypeError, "%s.__match_args__ must be a tuple (got %s)",
                   mpy__type_name(vm, class), mpy__type_name_of(vm, found));
    const mpy__tuple *names = mpy__pointer(found);
    size_t allowed = names ? names->count : matches_itself(class);
    if (count > allowed)
        mpy__raise(vm, &mpy__type_TypeError,
                   "%s() accepts %zu positional sub-pattern%s (%zu given)",
                   mpy__type_name(vm, class), allowed, allowed == 1 ? "" : "s", count);
    return names;
}

static mpy__obj expect_attribute_name(mpy_vm *vm, mpy__obj name)
{
    if (mpy__is_qstr(name))
        return name;
    if (!mpy__is_exact_str(name))
        mpy__raise(vm, &mpy__type_TypeError, "__match_args__ elements must be strings (got %s)",
                   mpy__type_name_of(vm, name));
    return mpy__name_of(vm, name);
}

/* Fills `values` with the names of the attributes, and with None for the subject itself. */
static void list_attributes(mpy_vm *vm, const mpy__type *class, const mpy__tuple *positional,
                            const mpy__args *keywords, mpy__tuple *values)
{
    size_t count = values->count - keywords->count;
    for (size_t i = positional ? 0 : count; i < values->count; i++) {
        mpy__obj name = i < count ? positional->items[i] : keywords->values[i - count];
        MPY__STORE(vm, values->items[i], expect_attribute_name(vm, name));
        if (is_repeated(vm, values->items, i))
            mpy__raise(vm, &mpy__type_TypeError, "%s() got multiple sub-patterns for attribute %s",
                       mpy__type_name(vm, class), repr_of(vm, name));
    }
}

mpy__obj mpy__match_class(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj subject = argv[0];
    if (!is_instance_of(vm, subject, argv[1]))
        return MPY__NONE;
    const mpy__type *class = mpy__pointer(argv[1]);
    size_t count = expect_count(vm, argv[2]);
    const mpy__args keywords = { .count = argc - 3, .values = argv + 3 };
    if (count + keywords.count == 0)
        return MPY__OBJ(&mpy__empty_tuple);
    const mpy__tuple *positional = count != 0 ? positional_names(vm, class, count) : NULL;
    mpy__tuple *values = tuple_of_none(vm, count + keywords.count);
    list_attributes(vm, class, positional, &keywords, values);
    for (size_t i = 0; i < values->count; i++) {
        mpy__obj name = values->items[i];
        mpy__obj value = name == MPY__NONE ? subject : mpy__find_attr(vm, subject, name);
        if (value == MPY__NULL)
            return MPY__NONE;
        MPY__STORE(vm, values->items[i], value);
    }
    return MPY__OBJ(values);
}
