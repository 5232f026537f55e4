/* Says why the arguments of a call do not fit the parameters. */
#include "vm/function/argument_errors.h"

#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/introspect/introspect.h"

static void start_message(const mpy__binding_call *call, mpy__writer *out)
{
    mpy_vm *vm = call->vm;
    mpy__writer_start(vm, out);
    mpy__write(out, mpy__str_text(vm, mpy__function_qualified_name(vm, call->function)));
    mpy__write_string(out, "() ");
}

MPY__RAISES static void raise_message(const mpy__binding_call *call, mpy__writer *out)
{
    mpy__raise_value(call->vm, &mpy__type_TypeError, mpy__writer_str(out));
}

static void write_quoted(const mpy__binding_call *call, mpy__writer *out, mpy__obj name)
{
    mpy__write_byte(out, '\'');
    mpy__write(out, mpy__str_text(call->vm, name));
    mpy__write_byte(out, '\'');
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Unlike `parameter_names`, this knows the names of positional-only parameters. */
static mpy__obj parameter_name(const mpy__binding_call *call, size_t index)
{
    const mpy__code *code = call->function->code;
    return mpy__code_local_names(call->vm, code)->items[code->free_count + index];
}

static size_t count_missing(const mpy__binding_call *call, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        count += call->values[i] == MPY__NULL;
    return count;
}

void mpy__raise_too_many_arguments(const mpy__binding_call *call, size_t given)
{
    size_t most = call->positional_count,
           optional = MPY__MIN(call->function->defaults->count, most);
    size_t by_keyword = call->named_count - most - count_missing(call, most, call->named_count);
    mpy__writer out;
    start_message(call, &out);
    if (optional != 0)
        mpy__write_format(&out, "takes from %zu to %zu positional arguments", most - optional,
                          most);
    else
        mpy__write_format(&out, "takes %zu positional argument%s", most, plural(most));
    mpy__write_format(&out, " but %zu", given);
    if (by_keyword != 0)
        mpy__write_format(&out, " positional argument%s (and %zu keyword-only argument%s)",
                          plural(given), by_keyword, plural(by_keyword));
    bool is_one = given == 1 && by_keyword == 0 && !mpy__dialect_says_one_were(call->vm->dialect);
    mpy__write_string(&out, is_one ? " was given" : " were given");
    raise_message(call, &out);
}

void mpy__raise_missing_arguments(const mpy__binding_call *call)
{
    bool are_positional = count_missing(call, 0, call->positional_count) != 0;
    size_t end = are_positional ? call->positional_count : call->named_count;
    size_t count = count_missing(call, 0, end);
    mpy__writer out;
    start_message(call, &out);
    mpy__write_format(&out, "missing %zu required %s argument%s: ", count,
                      are_positional ? "positional" : "keyword-only", plural(count));
    for (size_t i = 0, written = 0; i < end; i++) {
        if (call->values[i] != MPY__NULL)
            continue;
        if (written++ != 0)
            mpy__write_string(&out, written < count ? ", " : count == 2 ? " and " : ", and ");
        write_quoted(call, &out, parameter_name(call, i));
    }
    raise_message(call, &out);
}

static bool has_keyword(mpy_vm *vm, const mpy__args *args, mpy__obj name)
{
    mpy__charge(vm, args->keyword_count);
    for (size_t k = 0; k < args->keyword_count; k++)
        if (mpy__is_str(args->keywords[k]) && mpy__str_equal(vm, args->keywords[k], name))
            return true;
    return false;
}

/* Returns whether any keyword names a positional-only parameter. */
static bool write_positional_only(const mpy__binding_call *call, const mpy__args *args,
                                  mpy__writer *out)
{
    const mpy__code_details *details = call->function->code->raw->details;
    size_t count = details ? MPY__MIN(details->positional_only_count, call->positional_count) : 0;
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        if (!has_keyword(call->vm, args, parameter_name(call, i)))
            continue;
        mpy__write_string(
            out,
            has_any ? ", " : "got some positional-only arguments passed as keyword arguments: '");
        mpy__write(out, mpy__str_text(call->vm, parameter_name(call, i)));
        has_any = true;
    }
    mpy__write_string(out, has_any ? "'" : "");
    return has_any;
}

void mpy__raise_unexpected_keyword(const mpy__binding_call *call, const mpy__args *args,
                                   mpy__obj name)
{
    mpy__writer out;
    start_message(call, &out);
    if (!write_positional_only(call, args, &out)) {
        mpy__write_string(&out, "got an unexpected keyword argument ");
        write_quoted(call, &out, name);
    }
    raise_message(call, &out);
}

void mpy__raise_repeated_argument(const mpy__binding_call *call, const char *kind, mpy__obj name)
{
    mpy__writer out;
    start_message(call, &out);
    mpy__write_format(&out, "got multiple values for %s ", kind);
    write_quoted(call, &out, name);
    raise_message(call, &out);
}
