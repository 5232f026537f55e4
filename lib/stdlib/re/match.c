/* The match object. It holds byte offsets, and turns them into indices only when asked. */
#include "stdlib/re/re.h"

#include "base/utf8.h"
#include "object/class/type_hint.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/text/string_storage.h"

enum { LONGEST_MATCH_SHOWN = 50 };

static mpy__obj index_of(mpy_vm *vm, mpy__obj string, size_t offset)
{
    if (offset == MPY__RE_UNSET)
        return mpy__small(-1);
    return mpy__small((int64_t)(mpy__is_str(string) ? mpy__str_index(vm, string, offset) : offset));
}

mpy__text mpy__re_text(mpy_vm *vm, mpy__obj string, mpy__re_span span)
{
    mpy__text whole = mpy__expect_data(vm, string);
    size_t start = MPY__MIN(span.start, whole.size);
    return (mpy__text){ whole.bytes + start, MPY__MIN(span.end, whole.size) - start };
}

mpy__obj mpy__re_slice(mpy_vm *vm, mpy__obj string, mpy__re_span span)
{
    mpy__text part = mpy__re_text(vm, string, span);
    bool is_plain = mpy__is_exact_str(string) || mpy__is_exactly(string, &mpy__type_bytes);
    if (is_plain && part.size == mpy__expect_data(vm, string).size)
        return string;
    return mpy__is_str(string) ? mpy__str_new(vm, part) : mpy__bytes_new(vm, part);
}

mpy__obj mpy__re_group(mpy_vm *vm, const mpy__re_match *match, size_t group, mpy__obj otherwise)
{
    mpy__re_span span = match->groups[group];
    return span.start == MPY__RE_UNSET ? otherwise : mpy__re_slice(vm, match->string, span);
}

mpy__obj mpy__re_groups(mpy_vm *vm, const mpy__re_match *match, mpy__obj otherwise)
{
    mpy__tuple *groups = mpy__tuple_allocate(vm, match->pattern->group_count);
    mpy__charge(vm, groups->count);
    for (size_t i = 0; i < groups->count; i++)
        MPY__STORE(vm, groups->items[i], mpy__re_group(vm, match, i + 1, otherwise));
    return MPY__OBJ(groups);
}

static const mpy__re_match *expect_match(mpy_vm *vm, mpy__obj value)
{
    return mpy__expect(vm, value, &mpy__type_re_match);
}

/* The number of the group that `key` numbers or names. */
static size_t group_of(mpy_vm *vm, const mpy__re_match *self, mpy__obj key)
{
    bool is_number =
        mpy__is_int(key) || (!mpy__is_str(key) && mpy__find_attr(vm, key, MPY_QSTR___index__));
    mpy__obj number = is_number ? key : mpy__dict_get(vm, self->pattern->group_names, key);
    size_t group = number ? mpy__saturated_size(mpy__expect_clamped_int(vm, number)) : SIZE_MAX;
    if (group > self->pattern->group_count)
        mpy__raise(vm, &mpy__type_IndexError, "no such group");
    return group;
}

static mpy__obj match_get_item(mpy_vm *vm, mpy__obj match, mpy__obj key)
{
    const mpy__re_match *self = expect_match(vm, match);
    return mpy__re_group(vm, self, group_of(vm, self, key), MPY__NONE);
}

/* group(*groups) */
static mpy__obj match_group(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    if (argc <= 2)
        return match_get_item(vm, argv[0], argc == 2 ? argv[1] : MPY__SMALL(0));
    mpy__tuple *groups = mpy__tuple_allocate(vm, argc - 1);
    for (size_t i = 1; i < argc; i++) {
        mpy__charge(vm, 1);
        MPY__STORE(vm, groups->items[i - 1], match_get_item(vm, argv[0], argv[i]));
    }
    return MPY__OBJ(groups);
}

/* (self, default=None) */
static mpy__obj default_argument(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { 0, MPY_QSTR_default } };
    mpy__obj values[] = { MPY__NULL, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    return values[1];
}

static mpy__obj match_groups(mpy_vm *vm, const mpy__args *args)
{
    return mpy__re_groups(vm, expect_match(vm, args->values[0]), default_argument(vm, args));
}

static mpy__obj match_groupdict(mpy_vm *vm, const mpy__args *args)
{
    const mpy__re_match *self = expect_match(vm, args->values[0]);
    mpy__obj otherwise = default_argument(vm, args);
    mpy__dict *groups = mpy__dict_new(vm, 0);
    size_t position = 0;
    for (const mpy__dict_entry *name;
         (name = mpy__dict_next(self->pattern->group_names, &position));) {
        size_t group = (size_t)mpy__small_value(name->value);
        mpy__charge(vm, 1);
        mpy__dict_set(vm, groups, name->key, mpy__re_group(vm, self, group, otherwise));
    }
    return MPY__OBJ(groups);
}

/* (self, group=0) */
static mpy__re_span span_argument(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const mpy__re_match *self = expect_match(vm, argv[0]);
    return self->groups[argc > 1 ? group_of(vm, self, argv[1]) : 0];
}

static mpy__obj indices_of(mpy_vm *vm, mpy__obj string, mpy__re_span span)
{
    mpy__obj start = index_of(vm, string, span.start);
    return mpy__tuple2(vm, start, index_of(vm, string, span.end));
}

static mpy__obj match_start(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return index_of(vm, expect_match(vm, argv[0])->string, span_argument(vm, argc, argv).start);
}

static mpy__obj match_end(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return index_of(vm, expect_match(vm, argv[0])->string, span_argument(vm, argc, argv).end);
}

static mpy__obj match_span(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return indices_of(vm, expect_match(vm, argv[0])->string, span_argument(vm, argc, argv));
}

/* expand(template) */
static mpy__obj match_expand(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 2, { 0, MPY_QSTR_template } };
    mpy__obj values[2];
    mpy__bind_args(vm, args, &signature, values);
    const mpy__re_match *self = expect_match(vm, values[0]);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__re_expand(vm, self, mpy__re_parse_template(vm, self->pattern, values[1]), &out);
    return self->pattern->is_text ? mpy__writer_str(&out) : mpy__writer_bytes(&out);
}

static mpy__obj name_of_group(mpy_vm *vm, const mpy__re_pattern *pattern, size_t group)
{
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(pattern->group_names, &position));) {
        mpy__charge(vm, 1);
        if (entry->value == mpy__small((int64_t)group))
            return entry->key;
    }
    return MPY__NONE;
}

static mpy__obj all_spans(mpy_vm *vm, const mpy__re_match *self)
{
    mpy__tuple *spans = mpy__tuple_allocate(vm, self->pattern->group_count + 1);
    mpy__charge(vm, spans->count);
    for (size_t i = 0; i < spans->count; i++)
        MPY__STORE(vm, spans->items[i], indices_of(vm, self->string, self->groups[i]));
    return MPY__OBJ(spans);
}

static mpy__obj match_get_attr(mpy_vm *vm, mpy__obj match, mpy__obj name)
{
    const mpy__re_match *self = mpy__pointer(match);
    switch (name) {
    case MPY_QSTR_string:
        return self->string;
    case MPY_QSTR_re:
        return MPY__OBJ(self->pattern);
    case MPY_QSTR_pos:
        return index_of(vm, self->string, self->range.start);
    case MPY_QSTR_endpos:
        return index_of(vm, self->string, self->range.end);
    case MPY_QSTR_regs:
        return all_spans(vm, self);
    case MPY_QSTR_lastindex:
        return self->last_group ? mpy__small((int64_t)self->last_group) : MPY__NONE;
    case MPY_QSTR_lastgroup:
        return name_of_group(vm, self->pattern, self->last_group);
    default:
        return MPY__NULL;
    }
}

static void match_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    mpy__write_string(out, "<re.Match object; span=");
    mpy__print(vm, match_span(vm, 1, &self), MPY__PRINT_REPR, out);
    mpy__write_string(out, ", match=");
    mpy__text shown =
        mpy__str_text(vm, mpy__to_str(vm, match_group(vm, 1, &self), MPY__PRINT_REPR));
    mpy__write(out,
               (mpy__text){ shown.bytes, mpy__skip_characters(vm, shown, 0, LONGEST_MATCH_SHOWN) });
    mpy__write_byte(out, '>');
}

static const mpy__builtin match_methods[] = {
    MPY__METHOD(MPY_QSTR_group, match_group, 1, MPY__ANY_COUNT),
    MPY__KEYWORD_METHOD(MPY_QSTR_groups, match_groups, 1, 2),
    MPY__KEYWORD_METHOD(MPY_QSTR_groupdict, match_groupdict, 1, 2),
    MPY__METHOD(MPY_QSTR_start, match_start, 1, 2),
    MPY__METHOD(MPY_QSTR_end, match_end, 1, 2),
    MPY__METHOD(MPY_QSTR_span, match_span, 1, 2),
    MPY__KEYWORD_METHOD(MPY_QSTR_expand, match_expand, 1, 2),
    MPY__GENERIC_TYPE_METHOD,
    MPY__METHOD(MPY_QSTR___copy__, mpy__re_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___deepcopy__, mpy__re_copy, 2, 2),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_re_match = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_Match,
    .module = MPY_QSTR_re,
    .methods = match_methods,
    .print = match_print,
    .get_item = match_get_item,
    .get_attr = match_get_attr,
};
