/* The replacement templates of sub() and Match.expand(). */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "stdlib/re/reader.h"

enum { NO_GROUP = -1 };

/* '<' (number | name) '>' */
static int64_t read_bracketed_group(mpy__re_reader *in, const mpy__re_pattern *pattern)
{
    if (!mpy__re_accept(in, "<"))
        mpy__re_fail(in, in->next, "missing <");
    mpy__obj name = mpy__re_read_group_name(in, '>', true);
    mpy__obj number =
        mpy__is_small(name) ? name : mpy__dict_get(in->vm, pattern->group_names, name);
    if (!number)
        mpy__raise(in->vm, &mpy__type_IndexError, "unknown group name '%s'",
                   mpy__str_c_string(in->vm, name));
    return mpy__small_value(number);
}

/* After a backslash: the group that it refers to, or NO_GROUP having read nothing. */
static int64_t read_group(mpy__re_reader *in, const mpy__re_pattern *pattern)
{
    const char *first = in->next;
    int64_t group = NO_GROUP;
    if (mpy__re_accept(in, "g")) {
        first = in->next + 1;
        group = read_bracketed_group(in, pattern);
    } else if (mpy__re_is_at_group_number(in)) {
        group = mpy__re_read_number(in, 10, 2);
    } else if (in->is_lenient && (unsigned)mpy__re_peek(in, 1) - '0' >= 8 &&
               mpy__re_accept(in, "0")) {
        group = 0;
    }
    if (group > (int64_t)pattern->group_count)
        mpy__re_fail(in, first, "invalid group reference %lld", (long long)group);
    return group;
}

/* After a backslash that refers to no group. Before punctuation, it stands for itself. */
static void write_escape(mpy__re_reader *in, mpy__writer *out)
{
    int next = mpy__re_peek(in, 0);
    if (next == MPY__RE_END && in->is_lenient)
        return;
    if (next != MPY__RE_END && !mpy__re_is_letter((uint32_t)next) &&
        !mpy__re_is_at(in, "\\0123456789"))
        mpy__write_byte(out, '\\');
    else if (in->is_text)
        mpy__write_code_point(out, mpy__re_read_escape(in, true));
    else
        mpy__write_byte(out, (char)mpy__re_read_escape(in, true));
}

static void end_literal(mpy__writer *literal, mpy__list *parts)
{
    if (literal->size > 0)
        mpy__list_append(literal->vm, parts, mpy__writer_bytes(literal));
    mpy__writer_start(literal->vm, literal);
}

mpy__obj mpy__re_parse_template(mpy_vm *vm, const mpy__re_pattern *pattern, mpy__obj template)
{
    mpy__re_reader in = mpy__re_reader_of(vm, mpy__re_expect_kind(vm, pattern, template));
    mpy__list *parts = mpy__list_new(vm, 0, NULL);
    mpy__writer literal;
    mpy__writer_start(vm, &literal);
    while (in.next < in.end) {
        mpy__charge(vm, 1);
        if (*in.next++ != '\\') {
            mpy__write_byte(&literal, in.next[-1]);
            continue;
        }
        int64_t group = read_group(&in, pattern);
        if (group == NO_GROUP) {
            write_escape(&in, &literal);
        } else {
            end_literal(&literal, parts);
            mpy__list_append(vm, parts, mpy__small(group));
        }
    }
    end_literal(&literal, parts);
    return MPY__OBJ(parts);
}

void mpy__re_expand(mpy_vm *vm, const mpy__re_match *match, mpy__obj parts, mpy__writer *out)
{
    const mpy__list *list = mpy__pointer(parts);
    for (size_t i = 0; i < list->count; i++) {
        mpy__obj part = list->items[i];
        mpy__charge(vm, 1);
        if (mpy__is_small(part))
            mpy__write(out, mpy__re_text(vm, match->string, match->groups[mpy__small_value(part)]));
        else
            mpy__write(out, mpy__string_text(mpy__pointer(part)));
    }
}
