/*
 * The attributes of exceptions, and their str() and repr().
 *
 * What is particular to a class, such as StopIteration.value, is worked out from the arguments when
 * it is read. Assigning it makes an ordinary attribute of the instance, which is found first.
 */
#include "base/utf8.h"
#include "object/class/instance.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/exception/group.h"
#include "runtime/exception/os_error.h"

static mpy__obj or_none(mpy__obj value)
{
    return value ? value : MPY__NONE;
}

static mpy__obj item_or_none(const mpy__tuple *tuple, size_t index)
{
    return index < tuple->count ? tuple->items[index] : MPY__NONE;
}

/* The item of `values` that is at the same place as `name` in `names`, which ends with 0. */
static mpy__obj item_named(const mpy__tuple *values, const uint32_t *names, mpy__obj name)
{
    for (size_t i = 0; names[i] != 0; i++)
        if (names[i] == name)
            return item_or_none(values, i);
    return MPY__NULL;
}

/* SyntaxError(msg, (filename, lineno, offset, text, end_lineno, end_offset)) */
static mpy__obj syntax_error_attribute(const mpy__tuple *args, mpy__obj name)
{
    static const uint32_t names[] = {
        MPY_QSTR_filename,
        MPY_QSTR_lineno,
        MPY_QSTR_offset,
        MPY_QSTR_text,
        MPY_QSTR_end_lineno,
        MPY_QSTR_end_offset,
        MPY_QSTR_print_file_and_line,
        0,
    };
    if (name == MPY_QSTR_msg)
        return item_or_none(args, 0);
    bool has_place = args->count == 2 && mpy__is_tuple(args->items[1]);
    return item_named(has_place ? mpy__pointer(args->items[1]) : &mpy__empty_tuple, names, name);
}

static mpy__obj unicode_error_attribute(mpy__obj self, const mpy__tuple *args, mpy__obj name)
{
    static const uint32_t names[] = { MPY_QSTR_encoding, MPY_QSTR_object, MPY_QSTR_start,
                                      MPY_QSTR_end,      MPY_QSTR_reason, 0 };
    if (mpy__is_instance(self, &mpy__type_UnicodeTranslateError))
        return name == MPY_QSTR_encoding ? MPY__NONE : item_named(args, names + 1, name);
    if (!mpy__is_instance(self, &mpy__type_UnicodeDecodeError) &&
        !mpy__is_instance(self, &mpy__type_UnicodeEncodeError))
        return MPY__NULL;
    return item_named(args->count == MPY__COUNT(names) - 1 ? args : &mpy__empty_tuple, names, name);
}

static mpy__obj attribute_of_class(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__tuple *args = mpy__exception_of(self)->args;
    if (name == MPY_QSTR_value && (mpy__dialect_gives_exceptions_a_value(vm->dialect) ||
                                   mpy__is_instance(self, &mpy__type_StopIteration)))
        return item_or_none(args, 0);
    if (name == MPY_QSTR_code && mpy__is_instance(self, &mpy__type_SystemExit))
        return args->count > 1 ? MPY__OBJ(args) : item_or_none(args, 0);
    if (mpy__is_instance(self, &mpy__type_OSError))
        return mpy__os_error_attribute(vm, self, name);
    if (mpy__is_instance(self, &mpy__type_SyntaxError))
        return syntax_error_attribute(args, name);
    if (mpy__is_instance(self, &mpy__type_UnicodeError))
        return unicode_error_attribute(self, args, name);
    if (mpy__is_instance(self, &mpy__type_ImportError)) {
        if (name == MPY_QSTR_msg)
            return args->count == 1 ? args->items[0] : MPY__NONE;
        return name == MPY_QSTR_name || name == MPY_QSTR_path ? MPY__NONE : MPY__NULL;
    }
    if (mpy__is_instance(self, &mpy__type_AttributeError))
        return name == MPY_QSTR_name || name == MPY_QSTR_obj ? MPY__NONE : MPY__NULL;
    return name == MPY_QSTR_name && mpy__is_instance(self, &mpy__type_NameError) ? MPY__NONE
                                                                                 : MPY__NULL;
}

mpy__obj mpy__exception_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__exception *exception = mpy__exception_of(self);
    switch (name) {
    case MPY_QSTR_args:
        return MPY__OBJ(exception->args);
    case MPY_QSTR___cause__:
        return or_none(exception->cause);
    case MPY_QSTR___context__:
        return or_none(exception->context);
    case MPY_QSTR___suppress_context__:
        return mpy__bool(exception->hides_context);
    case MPY_QSTR___traceback__:
        return or_none(MPY__OBJ(exception->traceback));
    default:
        return attribute_of_class(vm, self, name);
    }
}

mpy__obj mpy__exception_field(mpy_vm *vm, mpy__obj exception, mpy__obj name)
{
    mpy__obj own = mpy__own_attribute(vm, exception, name);
    return own ? own : or_none(attribute_of_class(vm, exception, name));
}

/* `value` as a field that holds an instance of `type`, or MPY__NULL for None. */
static mpy__obj optional(mpy_vm *vm, mpy__obj name, mpy__obj value, const mpy__type *type)
{
    if (value == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "%s may not be deleted", mpy__str_c_string(vm, name));
    if (value != MPY__NONE && !mpy__is_instance(value, type))
        mpy__raise(vm, &mpy__type_TypeError, "%s must be a %s or None", mpy__str_c_string(vm, name),
                   mpy__type_name(vm, type));
    return value == MPY__NONE ? MPY__NULL : value;
}

bool mpy__exception_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    mpy__exception *exception = mpy__pointer(self);
    switch (name) {
    case MPY_QSTR_args:
        if (value == MPY__NULL)
            mpy__raise(vm, &mpy__type_TypeError, "args may not be deleted");
        MPY__STORE(vm, exception->args, mpy__tuple_from(vm, value));
        return true;
    case MPY_QSTR___cause__:
        mpy__exception_set_cause(vm, self, optional(vm, name, value, &mpy__type_BaseException));
        return true;
    case MPY_QSTR___context__:
        MPY__STORE(vm, exception->context, optional(vm, name, value, &mpy__type_BaseException));
        return true;
    case MPY_QSTR___suppress_context__:
        exception->hides_context = optional(vm, name, value, &mpy__type_bool) == MPY__TRUE;
        return true;
    case MPY_QSTR___traceback__:
        MPY__STORE(vm, exception->traceback,
                   mpy__pointer(optional(vm, name, value, &mpy__type_traceback)));
        return true;
    default:
        return false;
    }
}

/* `invalid syntax (main.py, line 3)` */
static void print_syntax_error(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    mpy__obj file = mpy__exception_field(vm, self, MPY_QSTR_filename);
    mpy__obj line = mpy__exception_field(vm, self, MPY_QSTR_lineno);
    mpy__print(vm, mpy__exception_field(vm, self, MPY_QSTR_msg), MPY__PRINT_STR, out);
    if (!mpy__is_str(file) && !mpy__is_small(line))
        return;
    mpy__write_string(out, " (");
    if (mpy__is_str(file)) {
        mpy__text path = mpy__str_text(vm, file);
        size_t start = path.size;
        mpy__charge_bytes(vm, path.size);
        while (start != 0 && path.bytes[start - 1] != '/')
            start--;
        mpy__write(out, (mpy__text){ path.bytes + start, path.size - start });
    }
    if (mpy__is_small(line))
        mpy__write_format(out, "%sline %lld", mpy__is_str(file) ? ", " : "",
                          (long long)mpy__small_value(line));
    mpy__write_byte(out, ')');
}

/* The one byte or character at `start`, if the error is about just that. */
static bool print_culprit(mpy_vm *vm, mpy__obj object, int64_t start, mpy__writer *out)
{
    mpy__view view;
    if (start < 0)
        return false;
    if (mpy__is_str(object) && (uint64_t)start < mpy__str_length(vm, object)) {
        mpy__obj character = mpy__str_at(vm, object, (size_t)start);
        uint32_t code = mpy__utf8_decode(mpy__str_text(vm, character).bytes);
        mpy__write_format(out, "character '\\%c%0*x'",
                          code <= 0xFF     ? 'x'
                          : code <= 0xFFFF ? 'u'
                                           : 'U',
                          code <= 0xFF     ? 2
                          : code <= 0xFFFF ? 4
                                           : 8,
                          code);
        return true;
    }
    if (mpy__is_str(object) || !mpy__try_view(vm, object, &view) || (uint64_t)start >= view.size)
        return false;
    mpy__write_format(out, "byte 0x%02x", view.bytes[start]);
    return true;
}

/* `'ascii' codec can't decode byte 0xe9 in position 3: ordinal not in range(128)` */
static bool print_unicode_error(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    mpy__obj first = mpy__exception_field(vm, self, MPY_QSTR_start);
    mpy__obj limit = mpy__exception_field(vm, self, MPY_QSTR_end);
    if (!mpy__is_small(first) || !mpy__is_small(limit))
        return false;
    long long start = mpy__small_value(first);
    long long last = mpy__small_value(limit) - 1;
    bool decodes = mpy__is_instance(self, &mpy__type_UnicodeDecodeError);
    if (mpy__is_instance(self, &mpy__type_UnicodeTranslateError)) {
        mpy__write_string(out, "can't translate ");
    } else {
        mpy__write_byte(out, '\'');
        mpy__print(vm, mpy__exception_field(vm, self, MPY_QSTR_encoding), MPY__PRINT_STR, out);
        mpy__write_format(out, "' codec can't %scode ", decodes ? "de" : "en");
    }
    if (start == last &&
        print_culprit(vm, mpy__exception_field(vm, self, MPY_QSTR_object), start, out))
        mpy__write_format(out, " in position %lld: ", start);
    else
        mpy__write_format(out, "%s in position %lld-%lld: ", decodes ? "bytes" : "characters",
                          start, last);
    mpy__print(vm, mpy__exception_field(vm, self, MPY_QSTR_reason), MPY__PRINT_STR, out);
    return true;
}

static void print_group(mpy_vm *vm, const mpy__exception_group *group, mpy__writer *out)
{
    mpy__print(vm, group->message, MPY__PRINT_STR, out);
    mpy__write_format(out, " (%zu sub-exception%s)", group->members->count,
                      group->members->count == 1 ? "" : "s");
}

static void print_message(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    const mpy__tuple *args = mpy__exception_of(self)->args;
    bool as_cpython = mpy__dialect_prints_exceptions_as_cpython(vm->dialect);
    if ((mpy__is_instance(self, &mpy__type_OSError) && mpy__os_error_print(vm, self, out)) ||
        (mpy__is_instance(self, &mpy__type_UnicodeError) && print_unicode_error(vm, self, out)))
        return;
    if (mpy__group_of(self))
        print_group(vm, mpy__group_of(self), out);
    else if (as_cpython && mpy__is_instance(self, &mpy__type_SyntaxError))
        print_syntax_error(vm, self, out);
    else if (as_cpython && args->count == 1 && mpy__is_instance(self, &mpy__type_KeyError))
        mpy__print(vm, args->items[0], MPY__PRINT_REPR, out);
    else if (args->count != 0)
        mpy__print(vm, args->count == 1 ? args->items[0] : MPY__OBJ(args), MPY__PRINT_STR, out);
}

void mpy__exception_to_text(mpy_vm *vm, mpy__obj self, mpy__print_style style, mpy__writer *out)
{
    const mpy__tuple *args = mpy__exception_of(self)->args;
    if (style == MPY__PRINT_STR) {
        print_message(vm, self, out);
        return;
    }
    mpy__print(vm, mpy__type_of(self)->name, MPY__PRINT_STR, out);
    if (args->count == 1 && mpy__dialect_prints_exceptions_as_cpython(vm->dialect)) {
        mpy__write_byte(out, '(');
        mpy__print(vm, args->items[0], MPY__PRINT_REPR, out);
        mpy__write_byte(out, ')');
    } else {
        mpy__print(vm, MPY__OBJ(args), MPY__PRINT_REPR, out);
    }
}
