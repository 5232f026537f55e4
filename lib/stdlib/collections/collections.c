/*
 * The collections module, and namedtuple. That makes an ordinary subclass of tuple, whose methods
 * read `_fields` from the class each time: a script can put anything there.
 */
#include "object/class/class.h"
#include "object/container/dict.h"
#include "runtime/key.h"
#include "stdlib/collections/deque.h"
#include "stdlib/modules.h"

/* Instances */

static const mpy__type *expect_tuple_class(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_type(value) ||
        ((const mpy__type *)mpy__pointer(value))->layout != MPY__LAYOUT_TUPLE)
        mpy__raise(vm, &mpy__type_TypeError, "expected a subclass of tuple");
    return mpy__pointer(value);
}

static const mpy__tuple *class_tuple(mpy_vm *vm, const mpy__type *type, mpy__obj name)
{
    return mpy__expect(vm, mpy__get_attr(vm, MPY__OBJ(type), name), &mpy__type_tuple);
}

static MPY__RAISES void raise_wrong_count(mpy_vm *vm, const mpy__type *type, size_t wanted,
                                          size_t given)
{
    mpy__raise(vm, &mpy__type_TypeError, "%s() takes %zu positional arguments but %zu were given",
               mpy__type_name(vm, type), wanted, given);
}

/* The fields of the class of `self`, which has an item for each. */
static const mpy__tuple *fields_of(mpy_vm *vm, const mpy__tuple *self)
{
    const mpy__tuple *fields = class_tuple(vm, self->type, MPY_QSTR__fields);
    if (fields->count != self->count)
        raise_wrong_count(vm, self->type, fields->count, self->count);
    return fields;
}

static size_t field_index(mpy_vm *vm, const mpy__tuple *fields, mpy__obj name)
{
    mpy__charge(vm, fields->count);
    for (size_t i = 0; i < fields->count; i++) {
        if (mpy__key_equal(vm, fields->items[i], name))
            return i;
    }
    mpy__raise(vm, &mpy__type_TypeError, "unexpected keyword argument '%s'",
               mpy__str_c_string(vm, name));
}

static void fill_from_keywords(mpy_vm *vm, mpy__tuple *values, const mpy__tuple *fields,
                               const mpy__args *args)
{
    for (size_t i = 0; i < args->keyword_count; i++) {
        mpy__obj *place = &values->items[field_index(vm, fields, args->keywords[i])];
        if (*place)
            mpy__raise(vm, &mpy__type_TypeError, "function got multiple values for argument '%s'",
                       mpy__str_c_string(vm, args->keywords[i]));
        *place = args->values[args->count + i];
    }
}

static void fill_from_defaults(mpy_vm *vm, mpy__tuple *values, const mpy__tuple *fields,
                               const mpy__type *type, size_t given)
{
    const mpy__dict *defaults = mpy__expect(
        vm, mpy__get_attr(vm, MPY__OBJ(type), MPY_QSTR__field_defaults), &mpy__type_dict);
    for (size_t i = 0; i < values->count; i++) {
        if (!values->items[i])
            values->items[i] = mpy__dict_get(vm, defaults, fields->items[i]);
        if (!values->items[i])
            raise_wrong_count(vm, type, values->count, given);
    }
}

/* __new__(cls, *values, **values) */
static mpy__obj named_new(mpy_vm *vm, const mpy__args *args)
{
    const mpy__type *type = expect_tuple_class(vm, args->values[0]);
    const mpy__tuple *fields = class_tuple(vm, type, MPY_QSTR__fields);
    size_t positional = args->count - 1;
    size_t given = positional + args->keyword_count;
    if (given > fields->count)
        raise_wrong_count(vm, type, fields->count, given);
    if (positional == fields->count)
        return mpy__tuple_new_as(vm, type, positional, args->values + 1);
    mpy__tuple *values = mpy__tuple_allocate(vm, fields->count);
    memcpy(values->items, args->values + 1, positional * sizeof(mpy__obj));
    fill_from_keywords(vm, values, fields, args);
    if (given < fields->count)
        fill_from_defaults(vm, values, fields, type, given);
    return mpy__tuple_new_as(vm, type, values->count, values->items);
}

/* _make(cls, iterable) */
static mpy__obj named_make(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__type *type = expect_tuple_class(vm, argv[0]);
    const mpy__tuple *values = mpy__tuple_from(vm, argv[1]);
    size_t count = class_tuple(vm, type, MPY_QSTR__fields)->count;
    if (values->count != count)
        raise_wrong_count(vm, type, count, values->count);
    return mpy__tuple_new_as(vm, type, count, values->items);
}

/* _replace(self, **values) */
static mpy__obj named_replace(mpy_vm *vm, const mpy__args *args)
{
    const mpy__tuple *self = mpy__expect(vm, args->values[0], &mpy__type_tuple);
    const mpy__tuple *fields = fields_of(vm, self);
    mpy__tuple *result = mpy__pointer(mpy__tuple_new_as(vm, self->type, self->count, self->items));
    for (size_t i = 0; i < args->keyword_count; i++)
        result->items[field_index(vm, fields, args->keywords[i])] = args->values[1 + i];
    return MPY__OBJ(result);
}

static mpy__obj named_asdict(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *self = mpy__expect(vm, argv[0], &mpy__type_tuple);
    const mpy__tuple *fields = fields_of(vm, self);
    mpy__dict *dict = mpy__dict_new(vm, self->count);
    mpy__charge(vm, self->count);
    for (size_t i = 0; i < self->count; i++)
        mpy__dict_set(vm, dict, fields->items[i], self->items[i]);
    return MPY__OBJ(dict);
}

static mpy__obj named_repr(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *self = mpy__expect(vm, argv[0], &mpy__type_tuple);
    const mpy__tuple *fields = fields_of(vm, self);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_format(&out, "%s(", mpy__type_name(vm, self->type));
    for (size_t i = 0; i < self->count; i++) {
        mpy__write_string(&out, i ? ", " : "");
        mpy__print(vm, fields->items[i], MPY__PRINT_STR, &out);
        mpy__write_byte(&out, '=');
        mpy__print(vm, self->items[i], MPY__PRINT_REPR, &out);
    }
    mpy__write_byte(&out, ')');
    return mpy__writer_str(&out);
}

static const mpy__builtin named_methods[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR___new__, named_new, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR___repr__, named_repr, 1, 1),
    MPY__METHOD(MPY_QSTR__asdict, named_asdict, 1, 1),
    MPY__CLASS_METHOD(MPY_QSTR__make, named_make, 2, 2),
    MPY__KEYWORD_METHOD(MPY_QSTR__replace, named_replace, 1, 1),
};

/* Classes */

/* From an iterable of names, or one str with spaces or commas between them. */
static const mpy__tuple *parse_fields(mpy_vm *vm, mpy__obj names)
{
    if (mpy__is_str(names)) {
        mpy__obj comma_to_space[] = { mpy__str_of_ascii(','), mpy__str_of_ascii(' ') };
        names = mpy__call_method(vm, names, MPY_QSTR_replace, 2, comma_to_space);
        names = mpy__call_method(vm, names, MPY_QSTR_split, 0, NULL);
    }
    mpy__list *fields = mpy__list_from(vm, names);
    for (size_t i = 0; i < fields->count; i++)
        fields->items[i] = mpy__name_of(vm, fields->items[i]);
    return mpy__tuple_from(vm, MPY__OBJ(fields));
}

/* The defaults are for the last fields. */
static mpy__dict *pair_defaults(mpy_vm *vm, const mpy__tuple *fields, mpy__obj defaults)
{
    const mpy__tuple *values =
        defaults == MPY__NONE ? &mpy__empty_tuple : mpy__tuple_from(vm, defaults);
    if (values->count > fields->count)
        mpy__raise(vm, &mpy__type_TypeError, "got more default values than field names");
    mpy__dict *by_name = mpy__dict_new(vm, values->count);
    for (size_t i = 0; i < values->count; i++)
        mpy__dict_set(vm, by_name, fields->items[fields->count - values->count + i],
                      values->items[i]);
    return by_name;
}

static void add_fields(mpy_vm *vm, mpy__dict *members, const mpy__tuple *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        mpy__charge(vm, 1);
        if (mpy__dict_find(vm, members, fields->items[i]))
            mpy__raise(vm, &mpy__type_ValueError, "field name '%s' is already in use",
                       mpy__str_c_string(vm, fields->items[i]));
        mpy__dict_set(vm, members, fields->items[i], mpy__tuple_field_new(vm, i));
    }
}

/* namedtuple(typename, field_names, *, defaults=None) */
static mpy__obj namedtuple(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 1, 3, { MPY_QSTR_typename, MPY_QSTR_field_names, MPY_QSTR_defaults }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj name = mpy__name_of(vm, values[0]);
    const mpy__tuple *fields = parse_fields(vm, values[1]);

    mpy__dict *members = mpy__dict_new(vm, 0);
    for (size_t i = 0; i < MPY__COUNT(named_methods); i++)
        mpy__dict_set(vm, members, named_methods[i].name, MPY__OBJ(&named_methods[i]));
    mpy__dict_set(vm, members, MPY_QSTR__fields, MPY__OBJ(fields));
    mpy__dict_set(vm, members, MPY_QSTR__field_defaults,
                  MPY__OBJ(pair_defaults(vm, fields, values[2])));
    add_fields(vm, members, fields);
    mpy__obj bases = mpy__tuple_new(vm, 1, (mpy__obj[]){ MPY__OBJ(&mpy__type_tuple) });
    return MPY__OBJ(mpy__class_new(vm, name, bases, members));
}

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_namedtuple, namedtuple, 0, 2),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_deque, MPY__OBJ(&mpy__type_deque) },
    { MPY_QSTR_OrderedDict, MPY__OBJ(&mpy__type_ordered_dict) },
    { 0 },
};

const mpy__module_definition mpy__module_collections = {
    .name = MPY_QSTR_collections,
    .functions = functions,
    .members = members,
};
