/*
 * Template and Interpolation, the values of t-strings, and the built-in __template__() that a
 * t-string compiles to. string/templatelib.py takes the types from here, so that a t-string needs
 * no import and works in a program that has a `string` module of its own.
 */
#include "object/class/type_hint.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "stdlib/modules.h"

/* The parts of an interpolation, in the order of its arguments. */
enum { VALUE, EXPRESSION, CONVERSION, FORMAT_SPEC, PART_COUNT };

typedef struct interpolation {
    const mpy__type *type;
    mpy__obj parts[PART_COUNT];
} interpolation;

/* There is a string before and after each interpolation. */
typedef struct template
{
    const mpy__type *type;
    const mpy__tuple *strings;
    const mpy__tuple *interpolations;
}
template;

static const mpy__type interpolation_type;
static const mpy__type template_type;

/* Interpolation */

static const mpy__signature interpolation_signature = {
    .required = 1,
    .count = PART_COUNT,
    .names = { MPY_QSTR_value, MPY_QSTR_expression, MPY_QSTR_conversion, MPY_QSTR_format_spec },
};

_Static_assert(PART_COUNT % 2 == 0, "a constant tuple has no word to keep its hash in");

static const mpy__tuple part_names = {
    &mpy__type_tuple,
    PART_COUNT,
    { MPY_QSTR_value, MPY_QSTR_expression, MPY_QSTR_conversion, MPY_QSTR_format_spec },
};

static const mpy__builtin generic_methods[] = { MPY__GENERIC_TYPE_METHOD, { 0 } };

static void check_conversion(mpy_vm *vm, mpy__obj conversion)
{
    if (conversion == MPY__NONE)
        return;
    mpy__text text = mpy__expect_str(vm, conversion);
    if (text.size != 1 || (text.bytes[0] != 's' && text.bytes[0] != 'a' && text.bytes[0] != 'r'))
        mpy__raise(vm, &mpy__type_ValueError,
                   "Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'");
}

static mpy__obj interpolation_new(mpy_vm *vm, const mpy__obj parts[PART_COUNT])
{
    mpy__expect_str(vm, parts[EXPRESSION]);
    check_conversion(vm, parts[CONVERSION]);
    mpy__expect_str(vm, parts[FORMAT_SPEC]);
    interpolation *self = mpy__new(vm, sizeof *self);
    self->type = &interpolation_type;
    memcpy(self->parts, parts, sizeof self->parts);
    return MPY__OBJ(self);
}

/* Interpolation(value, expression="", conversion=None, format_spec="") */
static mpy__obj interpolation_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type,
                                   const mpy__args *args)
{
    mpy__obj parts[] = { MPY__NULL, MPY__EMPTY_STR, MPY__NONE, MPY__EMPTY_STR };
    mpy__bind_args(vm, args, &interpolation_signature, parts);
    return interpolation_new(vm, parts);
}

static void interpolation_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                                mpy__writer *out)
{
    const interpolation *each = mpy__pointer(self);
    mpy__write_string(out, "Interpolation");
    mpy__print(vm, mpy__tuple_new(vm, PART_COUNT, each->parts), MPY__PRINT_REPR, out);
}

static mpy__obj interpolation_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    for (size_t i = 0; i < PART_COUNT; i++)
        if (name == interpolation_signature.names[i])
            return ((const interpolation *)mpy__pointer(self))->parts[i];
    return MPY__NULL;
}

static const mpy__type interpolation_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_Interpolation,
    .methods = generic_methods,
    .make = interpolation_make,
    .print = interpolation_print,
    .get_attr = interpolation_get_attr,
    .match_args = &part_names,
};

/* Template */

/* A template under construction. Adjacent strings are joined. */
typedef struct builder {
    mpy__list *strings;
    mpy__list *interpolations;
    mpy__obj pending;
} builder;

static builder start_template(mpy_vm *vm)
{
    return (builder){ mpy__list_new(vm, 0, NULL), mpy__list_new(vm, 0, NULL), MPY__EMPTY_STR };
}

static void add_part(mpy_vm *vm, builder *build, mpy__obj part)
{
    mpy__charge(vm, 1);
    if (mpy__is_str(part)) {
        build->pending = mpy__str_concat(vm, build->pending, part);
        return;
    }
    if (!mpy__is_exactly(part, &interpolation_type))
        mpy__raise(vm, &mpy__type_TypeError,
                   "Template.__new__ *args need to be of type 'str' or 'Interpolation', got %s",
                   mpy__type_name_of(vm, part));
    mpy__list_append(vm, build->strings, build->pending);
    mpy__list_append(vm, build->interpolations, part);
    build->pending = MPY__EMPTY_STR;
}

static mpy__obj template_new(mpy_vm *vm, const mpy__tuple *strings,
                             const mpy__tuple *interpolations)
{
    MPY__ASSERT(strings->count == interpolations->count + 1);
    template *self = mpy__new(vm, sizeof *self);
    *self = (template){ &template_type, strings, interpolations };
    return MPY__OBJ(self);
}

static mpy__obj finish_template(mpy_vm *vm, const builder *build)
{
    mpy__list_append(vm, build->strings, build->pending);
    return template_new(vm, mpy__tuple_from(vm, MPY__OBJ(build->strings)),
                        mpy__tuple_from(vm, MPY__OBJ(build->interpolations)));
}

/* Template(*parts) */
static mpy__obj template_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    if (args->keyword_count != 0)
        mpy__raise(vm, &mpy__type_TypeError, "Template.__new__ only accepts *args arguments");
    builder build = start_template(vm);
    for (size_t i = 0; i < args->count; i++)
        add_part(vm, &build, args->values[i]);
    return finish_template(vm, &build);
}

/* The interpolations, and the strings that are not empty. */
static mpy__obj template_iter(mpy_vm *vm, mpy__obj object)
{
    const template *self = mpy__pointer(object);
    mpy__list *parts = mpy__list_new(vm, 0, NULL);
    mpy__charge(vm, self->strings->count);
    for (size_t i = 0; i < self->strings->count; i++) {
        if (mpy__str_length(vm, self->strings->items[i]) != 0)
            mpy__list_append(vm, parts, self->strings->items[i]);
        if (i < self->interpolations->count)
            mpy__list_append(vm, parts, self->interpolations->items[i]);
    }
    return mpy__iter(vm, MPY__OBJ(parts));
}

static mpy__obj template_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj self, mpy__obj other)
{
    if (op != MPY__OP_ADD || !mpy__is_exactly(other, &template_type))
        return MPY__NOT_IMPLEMENTED;
    builder build = start_template(vm);
    const mpy__obj operands[] = { self, other };
    for (size_t i = 0; i < MPY__COUNT(operands); i++) {
        mpy__cursor cursor = mpy__cursor_start(vm, operands[i]);
        for (mpy__obj part; (part = mpy__cursor_next(vm, &cursor));)
            add_part(vm, &build, part);
    }
    return finish_template(vm, &build);
}

static void template_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                           mpy__writer *out)
{
    const template *self = mpy__pointer(object);
    mpy__write_string(out, "Template(strings=");
    mpy__print(vm, MPY__OBJ(self->strings), MPY__PRINT_REPR, out);
    mpy__write_string(out, ", interpolations=");
    mpy__print(vm, MPY__OBJ(self->interpolations), MPY__PRINT_REPR, out);
    mpy__write_byte(out, ')');
}

static mpy__obj values_of(mpy_vm *vm, const mpy__tuple *interpolations)
{
    mpy__charge(vm, interpolations->count);
    mpy__tuple *values = mpy__tuple_allocate(vm, interpolations->count);
    for (size_t i = 0; i < values->count; i++)
        values->items[i] =
            ((const interpolation *)mpy__pointer(interpolations->items[i]))->parts[VALUE];
    return MPY__OBJ(values);
}

static mpy__obj template_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const template *self = mpy__pointer(object);
    switch (name) {
    case MPY_QSTR_strings:
        return MPY__OBJ(self->strings);
    case MPY_QSTR_interpolations:
        return MPY__OBJ(self->interpolations);
    case MPY_QSTR_values:
        return values_of(vm, self->interpolations);
    default:
        return MPY__NULL;
    }
}

static const mpy__type template_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_Template,
    .operators = MPY__OPERATOR(MPY__OP_ADD),
    .methods = generic_methods,
    .make = template_make,
    .print = template_print,
    .binary = template_binary,
    .iter = template_iter,
    .get_attr = template_get_attr,
};

/* __template__(strings, *parts), or with all the parts in one tuple, as for many fields */
static mpy__obj builtin_template(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const mpy__tuple *strings = mpy__tuple_from(vm, argv[0]);
    const mpy__tuple *packed = argc == 2 ? mpy__expect(vm, argv[1], &mpy__type_tuple) : NULL;
    const mpy__obj *parts = packed ? packed->items : argv + 1;
    size_t count = packed ? packed->count : argc - 1;
    if (count % PART_COUNT != 0 || strings->count != count / PART_COUNT + 1)
        mpy__raise(vm, &mpy__type_ValueError, "a template needs a string around each field");
    mpy__charge(vm, strings->count);
    for (size_t i = 0; i < strings->count; i++)
        mpy__expect_str(vm, strings->items[i]);
    mpy__list *interpolations = mpy__list_new(vm, 0, NULL);
    for (size_t i = 0; i < count; i += PART_COUNT)
        mpy__list_append(vm, interpolations, interpolation_new(vm, parts + i));
    return template_new(vm, strings, mpy__tuple_from(vm, MPY__OBJ(interpolations)));
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR___template__, builtin_template, 1, MPY__ANY_COUNT),
    { 0 },
};

const mpy__module_definition mpy__builtins_template = {
    .name = MPY_QSTR_builtins,
    .functions = functions,
};

static const mpy__member members[] = {
    { MPY_QSTR_Interpolation, .object = &interpolation_type },
    { MPY_QSTR_Template, .object = &template_type },
    { 0 },
};

const mpy__module_definition mpy__module_templatelib = {
    .name = MPY_QSTR__templatelib,
    .members = members,
};
