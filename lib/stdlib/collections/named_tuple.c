/*
 * collections.namedtuple. It makes an ordinary subclass of tuple. Its methods read `_fields` from
 * the class each time, where a script can put anything.
 */
#include "object/class/class.h"
#include "object/container/dict.h"
#include "object/container/items.h"
#include "runtime/key.h"
#include "stdlib/attributes.h"
#include "stdlib/collections/collections.h"
#include "vm/frame.h"

static const mpy__type *expect_tuple_class(mpy_vm *vm, mpy__obj value)
{
    if (!mpy__is_type(value) ||
        ((const mpy__type *)mpy__pointer(value))->layout != MPY__LAYOUT_TUPLE)
        mpy__raise(vm, &mpy__type_TypeError, "expected a subclass of tuple");
    return mpy__pointer(value);
}

static MPY__RAISES void raise_wrong_count(mpy_vm *vm, const mpy__type *type, size_t wanted,
                                          size_t given)
{
    mpy__raise(vm, &mpy__type_TypeError, "%s() takes %zu positional arguments but %zu were given",
               mpy__type_name(vm, type), wanted, given);
}

/* Keywords mostly come in the order of the fields, so the search starts at `guess`. */
static size_t field_index(mpy_vm *vm, const mpy__tuple *fields, mpy__obj name, size_t guess)
{
    if (guess < fields->count && fields->items[guess] == name)
        return guess;
    size_t index = mpy__items_find(vm, MPY__OBJ(fields), name, 0, SIZE_MAX);
    if (index == SIZE_MAX)
        mpy__raise(vm, &mpy__type_TypeError, "unexpected keyword argument '%s'",
                   mpy__str_c_string(vm, name));
    return index;
}

/* __new__. It is an object of its own, because programs set its __defaults__. */

typedef struct constructor {
    const mpy__type *type;
    const mpy__tuple *fields;
    const mpy__tuple *defaults; /* For the last fields, or NULL. */
    mpy__dict *attributes;
} constructor;

static void fill_from_keywords(mpy_vm *vm, mpy__tuple *values, const mpy__tuple *fields,
                               const mpy__args *args)
{
    for (size_t i = 0; i < args->keyword_count; i++) {
        size_t index = field_index(vm, fields, args->keywords[i], args->count - 1 + i);
        if (values->items[index])
            mpy__raise(vm, &mpy__type_TypeError, "function got multiple values for argument '%s'",
                       mpy__str_c_string(vm, args->keywords[i]));
        values->items[index] = args->values[args->count + i];
    }
}

/* False if a field is left without a value. */
static bool fill_from_defaults(mpy__tuple *values, const mpy__tuple *defaults)
{
    for (size_t from_end = 1; from_end <= values->count; from_end++) {
        mpy__obj *place = &values->items[values->count - from_end];
        if (!*place && defaults && from_end <= defaults->count)
            *place = defaults->items[defaults->count - from_end];
        if (!*place)
            return false;
    }
    return true;
}

/* __new__(cls, *values, **values) */
static mpy__obj constructor_call(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    const constructor *self = mpy__pointer(object);
    const mpy__type *type = expect_tuple_class(vm, args->count ? args->values[0] : MPY__NONE);
    size_t count = self->fields->count;
    size_t positional = args->count - 1;
    size_t given = positional + args->keyword_count;
    mpy__charge_items(vm, count);
    if (given > count)
        raise_wrong_count(vm, type, count, given);
    if (positional == count)
        return mpy__tuple_new_as(vm, type, count, args->values + 1);
    mpy__tuple *values = mpy__tuple_allocate(vm, count);
    mpy__items_copy(values->items, args->values + 1, positional);
    fill_from_keywords(vm, values, self->fields, args);
    if (!fill_from_defaults(values, self->defaults))
        raise_wrong_count(vm, type, count, given);
    return mpy__tuple_new_as(vm, type, count, values->items);
}

static mpy__obj constructor_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    constructor *self = mpy__pointer(object);
    if (name == MPY_QSTR___defaults__)
        return self->defaults ? MPY__OBJ(self->defaults) : MPY__NONE;
    if (name == MPY_QSTR___name__)
        return MPY_QSTR___new__;
    return mpy__attributes_get(vm, object, &self->attributes, name);
}

static bool constructor_set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value)
{
    constructor *self = mpy__pointer(object);
    if (name != MPY_QSTR___defaults__)
        return mpy__attributes_set(vm, object, &self->attributes, name, value);
    bool is_none = !value || value == MPY__NONE;
    MPY__STORE(vm, self->defaults, is_none ? NULL : mpy__expect(vm, value, &mpy__type_tuple));
    return true;
}

static const mpy__type constructor_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_function,
    .call = constructor_call,
    .get_attr = constructor_get_attr,
    .set_attr = constructor_set_attr,
};

/* Methods */

/* The fields of `type`, of which there must be `count`. */
static const mpy__tuple *fields_of(mpy_vm *vm, const mpy__type *type, size_t count)
{
    const mpy__tuple *fields =
        mpy__expect(vm, mpy__get_attr(vm, MPY__OBJ(type), MPY_QSTR__fields), &mpy__type_tuple);
    if (fields->count != count)
        raise_wrong_count(vm, type, fields->count, count);
    mpy__charge(vm, count);
    return fields;
}

/* _make(cls, iterable) */
static mpy__obj named_make(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 2, { 0, MPY_QSTR_iterable } };
    mpy__obj given[2];
    mpy__bind_args(vm, args, &signature, given);
    const mpy__type *type = expect_tuple_class(vm, given[0]);
    const mpy__tuple *values = mpy__tuple_from(vm, given[1]);
    return mpy__tuple_new_as(vm, type, fields_of(vm, type, values->count)->count, values->items);
}

/* _replace(self, **values) */
static mpy__obj named_replace(mpy_vm *vm, const mpy__args *args)
{
    const mpy__tuple *self = mpy__expect(vm, args->values[0], &mpy__type_tuple);
    const mpy__tuple *fields = fields_of(vm, self->type, self->count);
    mpy__tuple *result = mpy__pointer(mpy__tuple_new_as(vm, self->type, self->count, self->items));
    for (size_t i = 0; i < args->keyword_count; i++)
        result->items[field_index(vm, fields, args->keywords[i], i)] = args->values[1 + i];
    return MPY__OBJ(result);
}

static mpy__obj named_asdict(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *self = mpy__expect(vm, argv[0], &mpy__type_tuple);
    const mpy__tuple *fields = fields_of(vm, self->type, self->count);
    mpy__dict *dict = mpy__dict_new(vm, self->count);
    for (size_t i = 0; i < self->count; i++)
        mpy__dict_set(vm, dict, fields->items[i], self->items[i]);
    return MPY__OBJ(dict);
}

static mpy__obj named_repr(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *self = mpy__expect(vm, argv[0], &mpy__type_tuple);
    const mpy__tuple *fields = fields_of(vm, self->type, self->count);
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

static mpy__obj named_getnewargs(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(mpy__tuple_from(vm, argv[0]));
}

static const mpy__builtin named_methods[] = {
    MPY__METHOD(MPY_QSTR___getnewargs__, named_getnewargs, 1, 1),
    MPY__KEYWORD_METHOD(MPY_QSTR___replace__, named_replace, 1, 1),
    MPY__METHOD(MPY_QSTR___repr__, named_repr, 1, 1),
    MPY__METHOD(MPY_QSTR__asdict, named_asdict, 1, 1),
    MPY__BUILTIN(MPY__BIND_CLASS, MPY_QSTR__make, NULL, named_make, 1, 2),
    MPY__KEYWORD_METHOD(MPY_QSTR__replace, named_replace, 1, 1),
};

/* Classes */

static mpy__dict *defaults_by_name(mpy_vm *vm, const mpy__tuple *fields, const mpy__tuple *defaults)
{
    size_t count = defaults ? defaults->count : 0;
    if (count > fields->count)
        mpy__raise(vm, &mpy__type_TypeError, "got more default values than field names");
    mpy__dict *by_name = mpy__dict_new(vm, count);
    for (size_t i = 0; i < count; i++)
        mpy__dict_set(vm, by_name, fields->items[fields->count - count + i], defaults->items[i]);
    return by_name;
}

/* Such as "Point(x, y)". */
static mpy__obj docstring(mpy_vm *vm, mpy__obj name, const mpy__tuple *fields)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write(&out, mpy__str_text(vm, name));
    mpy__write_byte(&out, '(');
    for (size_t i = 0; i < fields->count; i++) {
        mpy__write_string(&out, i ? ", " : "");
        mpy__write(&out, mpy__str_text(vm, fields->items[i]));
    }
    mpy__write_string(&out, fields->count == 1 ? ",)" : ")");
    return mpy__writer_str(&out);
}

const mpy__type *mpy__named_tuple_class(mpy_vm *vm, mpy__obj module, mpy__obj name,
                                        const mpy__tuple *fields, const mpy__tuple *defaults)
{
    constructor *make = mpy__new(vm, sizeof *make);
    *make = (constructor){ &constructor_type, fields, defaults, NULL };
    const mpy__obj attributes[][2] = {
        { MPY_QSTR___module__, module },
        { MPY_QSTR___doc__, docstring(vm, name, fields) },
        { MPY_QSTR___slots__, MPY__OBJ(&mpy__empty_tuple) },
        { MPY_QSTR___match_args__, MPY__OBJ(fields) },
        { MPY_QSTR___new__, MPY__OBJ(make) },
        { MPY_QSTR__fields, MPY__OBJ(fields) },
        { MPY_QSTR__field_defaults, MPY__OBJ(defaults_by_name(vm, fields, defaults)) },
    };
    mpy__dict *members = mpy__dict_new(vm, 0);
    for (size_t i = 0; i < MPY__COUNT(attributes); i++)
        mpy__dict_set(vm, members, attributes[i][0], attributes[i][1]);
    for (size_t i = 0; i < MPY__COUNT(named_methods); i++)
        mpy__dict_set(vm, members, named_methods[i].name, MPY__OBJ(&named_methods[i]));
    for (size_t i = 0; i < fields->count; i++, mpy__charge(vm, 1)) {
        if (mpy__dict_find(vm, members, fields->items[i]))
            mpy__raise(vm, &mpy__type_ValueError, "field name '%s' is already in use",
                       mpy__str_c_string(vm, fields->items[i]));
        mpy__dict_set(vm, members, fields->items[i], mpy__tuple_field_new(vm, i));
    }
    mpy__obj bases = mpy__tuple_new(vm, 1, (mpy__obj[]){ MPY__OBJ(&mpy__type_tuple) });
    return mpy__class_new(vm, name, bases, members);
}

/* Names */

static bool is_keyword(mpy__text name)
{
    static const char keywords[] =
        "False None True and as assert async await break class continue def del elif else except "
        "finally for from global if import in is lambda nonlocal not or pass raise return try "
        "while with yield ";
    for (const char *word = keywords; *word; word = strchr(word, ' ') + 1)
        if (mpy__text_equal(name, (mpy__text){ word, (size_t)(strchr(word, ' ') - word) }))
            return true;
    return false;
}

/* What is wrong with a name, or NULL. For a field, `earlier` has those before it. */
static const char *fault_of(mpy_vm *vm, mpy__obj name, const mpy__dict *earlier)
{
    if (!mpy__is_true(vm, mpy__call_method(vm, name, MPY_QSTR_isidentifier, 0, NULL)))
        return "Type names and field names must be valid identifiers";
    if (is_keyword(mpy__str_text(vm, name)))
        return "Type names and field names cannot be a keyword";
    if (earlier && mpy__str_text(vm, name).bytes[0] == '_')
        return "Field names cannot start with an underscore";
    return earlier && mpy__dict_find(vm, earlier, name) ? "Encountered duplicate field name" : NULL;
}

static void check_name(mpy_vm *vm, mpy__obj name, const mpy__dict *earlier)
{
    const char *fault =
        mpy__dialect_checks_field_names(vm->dialect) ? fault_of(vm, name, earlier) : NULL;
    if (fault)
        mpy__raise(vm, &mpy__type_ValueError, "%s: '%s'", fault, mpy__str_c_string(vm, name));
}

static mpy__obj name_of_position(mpy_vm *vm, size_t position)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_format(&out, "_%zu", position);
    return mpy__writer_str(&out);
}

/* From an iterable of names, or one str with spaces or commas between them. */
static const mpy__tuple *parse_fields(mpy_vm *vm, mpy__obj names, bool renames)
{
    if (mpy__is_str(names)) {
        mpy__obj comma_to_space[] = { mpy__str_of_ascii(','), mpy__str_of_ascii(' ') };
        names = mpy__call_method(vm, names, MPY_QSTR_replace, 2, comma_to_space);
        names = mpy__call_method(vm, names, MPY_QSTR_split, 0, NULL);
    }
    mpy__list *fields = mpy__list_from(vm, names);
    mpy__dict *earlier = mpy__dict_new(vm, fields->count);
    for (size_t i = 0; i < fields->count; i++, mpy__charge(vm, 1)) {
        mpy__obj name = fields->items[i];
        if (renames || mpy__dialect_checks_field_names(vm->dialect))
            name = mpy__to_str(vm, name, MPY__PRINT_STR);
        if (!renames)
            check_name(vm, name, earlier);
        else if (fault_of(vm, name, earlier))
            name = name_of_position(vm, i);
        MPY__STORE(vm, fields->items[i], mpy__name_of(vm, name));
        mpy__dict_set(vm, earlier, fields->items[i], MPY__NONE);
    }
    return mpy__tuple_from(vm, MPY__OBJ(fields));
}

static mpy__obj calling_module(mpy_vm *vm)
{
    mpy__obj name = mpy__dict_get(vm, mpy__current_globals(vm), MPY_QSTR___name__);
    return name ? name : MPY_QSTR___main__;
}

/* namedtuple(typename, field_names, *, rename=False, defaults=None, module=None) */
mpy__obj mpy__collections_namedtuple(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2,
                                              3,
                                              5,
                                              { MPY_QSTR_typename, MPY_QSTR_field_names,
                                                MPY_QSTR_rename, MPY_QSTR_defaults,
                                                MPY_QSTR_module } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__FALSE, MPY__NONE, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj name = mpy__name_of(vm, values[0]);
    check_name(vm, name, NULL);
    const mpy__tuple *fields = parse_fields(vm, values[1], mpy__is_true(vm, values[2]));
    const mpy__tuple *defaults = values[3] == MPY__NONE ? NULL : mpy__tuple_from(vm, values[3]);
    mpy__obj module = values[4] == MPY__NONE ? calling_module(vm) : values[4];
    return MPY__OBJ(mpy__named_tuple_class(vm, module, name, fields, defaults));
}
