/* types.GenericAlias, such as list[int]. It stands in for its origin wherever it can. */
#include "object/class/type_hint.h"

typedef struct generic_alias {
    mpy__type_hint hint;
    mpy__obj origin;
    bool is_unpacked; /* As *tuple[int, str] is. */
} generic_alias;

static generic_alias *alias_new(mpy_vm *vm, const mpy__type *type, mpy__obj origin, mpy__obj key)
{
    key = mpy__lasting_key(vm, key);
    mpy__obj arguments = mpy__is_tuple(key) ? key : mpy__tuple_new(vm, 1, &key);
    generic_alias *self = mpy__object_new(vm, type, sizeof *self);
    self->hint.arguments = mpy__pointer(arguments);
    self->origin = origin;
    return self;
}

mpy__obj mpy__generic_alias_new(mpy_vm *vm, mpy__obj origin, mpy__obj key)
{
    return MPY__OBJ(alias_new(vm, &mpy__type_generic_alias, origin, key));
}

mpy__obj mpy__generic_alias_method(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__generic_alias_new(vm, argv[0], argv[1]);
}

static mpy__obj alias_make(mpy_vm *vm, const mpy__type *type, const mpy__args *args)
{
    mpy__check_args(vm, args, 2, 2);
    return MPY__OBJ(alias_new(vm, type, args->values[0], args->values[1]));
}

/* A list among them gives the parameters of a callable. */
static void print_arguments(mpy_vm *vm, mpy__obj arguments, mpy__writer *out)
{
    mpy__check_stack(vm);
    mpy__write_byte(out, '[');
    const char *separator = "";
    mpy__cursor cursor = mpy__cursor_start(vm, arguments);
    for (mpy__obj argument; (argument = mpy__cursor_next(vm, &cursor)); separator = ", ") {
        mpy__write_string(out, separator);
        if (mpy__is_exactly(argument, &mpy__type_list))
            print_arguments(vm, argument, out);
        else
            mpy__type_argument_print(vm, argument, out);
    }
    mpy__write_byte(out, ']');
}

static void alias_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    const generic_alias *alias = mpy__pointer(self);
    if (alias->is_unpacked)
        mpy__write_byte(out, '*');
    mpy__type_argument_print(vm, alias->origin, out);
    if (alias->hint.arguments->count == 0)
        mpy__write_string(out, "[()]");
    else
        print_arguments(vm, MPY__OBJ(alias->hint.arguments), out);
}

static int64_t alias_hash(mpy_vm *vm, mpy__obj self)
{
    const generic_alias *alias = mpy__pointer(self);
    return mpy__hash(vm, alias->origin) ^ mpy__hash(vm, MPY__OBJ(alias->hint.arguments));
}

static mpy__obj alias_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if ((op != MPY__OP_EQUAL && op != MPY__OP_NOT_EQUAL) ||
        !mpy__is_instance(other, &mpy__type_generic_alias))
        return MPY__NOT_IMPLEMENTED;
    const generic_alias *left = mpy__pointer(self);
    const generic_alias *right = mpy__pointer(other);
    bool is_same = left->is_unpacked == right->is_unpacked &&
                   mpy__equal(vm, left->origin, right->origin) &&
                   mpy__equal(vm, MPY__OBJ(left->hint.arguments), MPY__OBJ(right->hint.arguments));
    return mpy__bool(is_same == (op == MPY__OP_EQUAL));
}

/* `context` is the instance and the alias that made it. */
static void record_alias(mpy_vm *vm, void *context)
{
    const mpy__obj *pair = context;
    mpy__set_attr(vm, pair[0], MPY_QSTR___orig_class__, pair[1]);
}

static mpy__obj alias_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    const generic_alias *alias = mpy__pointer(self);
    mpy__obj instance = mpy__call_with(vm, alias->origin, args);
    /* Many instances take no such attribute, each with an error of its own choice. */
    if (mpy__type_of(instance)->flags & MPY__TYPE_CLASS)
        mpy__catch(vm, &mpy__type_Exception, record_alias, (mpy__obj[]){ instance, self });
    return instance;
}

static mpy__obj alias_get_item(mpy_vm *vm, mpy__obj self, mpy__obj key)
{
    const generic_alias *alias = mpy__pointer(self);
    mpy__obj arguments = mpy__type_hint_substitute(vm, self, key);
    generic_alias *result = alias_new(vm, &mpy__type_generic_alias, alias->origin, arguments);
    result->is_unpacked = alias->is_unpacked;
    return MPY__OBJ(result);
}

/* `*alias` gives one item: the alias, marked as unpacked. */
static mpy__obj alias_iter(mpy_vm *vm, mpy__obj self)
{
    const generic_alias *alias = mpy__pointer(self);
    generic_alias *unpacked =
        alias_new(vm, &mpy__type_generic_alias, alias->origin, MPY__OBJ(alias->hint.arguments));
    unpacked->is_unpacked = true;
    return mpy__iter(vm, mpy__tuple_new(vm, 1, (mpy__obj[]){ MPY__OBJ(unpacked) }));
}

static mpy__obj alias_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const generic_alias *alias = mpy__pointer(self);
    switch (name) {
    case MPY_QSTR___origin__:
        return alias->origin;
    case MPY_QSTR___args__:
        return MPY__OBJ(alias->hint.arguments);
    case MPY_QSTR___parameters__:
        return mpy__type_hint_parameters(vm, self);
    case MPY_QSTR___unpacked__:
        return mpy__bool(alias->is_unpacked);
    case MPY_QSTR___class__: /* These would make it pass for its origin, or be copied as that. */
    case MPY_QSTR___bases__:
    case MPY_QSTR___copy__:
    case MPY_QSTR___deepcopy__:
        return MPY__NULL;
    default:
        mpy__check_stack(vm);
        return mpy__find_attr(vm, alias->origin, name);
    }
}

static const generic_alias *expect_alias(mpy_vm *vm, mpy__obj self)
{
    return mpy__expect(vm, self, &mpy__type_generic_alias);
}

static mpy__obj alias_mro_entries(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__tuple_new(vm, 1, &expect_alias(vm, argv[0])->origin);
}

static mpy__obj alias_dir(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    static const mpy__obj own[] = { MPY_QSTR___args__, MPY_QSTR___origin__, MPY_QSTR___parameters__,
                                    MPY_QSTR___unpacked__ };
    mpy__list *names = mpy__list_from(vm, mpy__dir(vm, expect_alias(vm, argv[0])->origin));
    for (size_t i = 0; i < MPY__COUNT(own); i++)
        if (!mpy__contains(vm, MPY__OBJ(names), own[i]))
            mpy__list_append(vm, names, own[i]);
    return MPY__OBJ(names);
}

static mpy__obj alias_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const generic_alias *alias = expect_alias(vm, argv[0]);
    if (!alias->is_unpacked)
        return mpy__tuple2(vm, MPY__OBJ(alias->hint.type),
                           mpy__tuple2(vm, alias->origin, MPY__OBJ(alias->hint.arguments)));
    mpy__obj next = mpy__get_attr(vm, alias_iter(vm, argv[0]), MPY_QSTR___next__);
    return mpy__tuple2(vm, next, MPY__OBJ(&mpy__empty_tuple));
}

static mpy__obj alias_instance_check(mpy_vm *vm, MPY__UNUSED size_t argc,
                                     MPY__UNUSED const mpy__obj *argv)
{
    mpy__raise(vm, &mpy__type_TypeError,
               "isinstance() argument 2 cannot be a parameterized generic");
}

static mpy__obj alias_subclass_check(mpy_vm *vm, MPY__UNUSED size_t argc,
                                     MPY__UNUSED const mpy__obj *argv)
{
    mpy__raise(vm, &mpy__type_TypeError,
               "issubclass() argument 2 cannot be a parameterized generic");
}

static const mpy__builtin alias_methods[] = {
    MPY__METHOD(MPY_QSTR___dir__, alias_dir, 1, 1),
    MPY__METHOD(MPY_QSTR___instancecheck__, alias_instance_check, 2, 2),
    MPY__METHOD(MPY_QSTR___mro_entries__, alias_mro_entries, 2, 2),
    MPY__METHOD(MPY_QSTR___reduce__, alias_reduce, 1, 1),
    MPY__METHOD(MPY_QSTR___subclasscheck__, alias_subclass_check, 2, 2),
    { 0 },
};

const mpy__type mpy__type_generic_alias = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_GenericAlias,
    .module = MPY_QSTR_types,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .operators = MPY__OPERATOR(MPY__OP_OR),
    .methods = alias_methods,
    .make = alias_make,
    .print = alias_print,
    .hash = alias_hash,
    .call = alias_call,
    .compare = alias_compare,
    .binary = mpy__type_hint_or,
    .reflected = mpy__type_hint_reflected_or,
    .get_item = alias_get_item,
    .iter = alias_iter,
    .get_attr = alias_get_attr,
};
