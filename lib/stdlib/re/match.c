/* The match object. It holds byte offsets, and turns them into indices only when asked. */
#include "stdlib/re/re.h"

#include "base/utf8.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"

/* The place last converted, from which a walk through one string takes linear time in all. */
typedef struct bookmark {
    mpy__obj string;
    size_t index;
    size_t offset;
} bookmark;

static bool has_wide_characters(mpy_vm *vm, mpy__obj string)
{
    return mpy__is_str(string) && mpy__str_length(vm, string) != mpy__str_text(vm, string).size;
}

/* Moves the bookmark until its index or its offset, whichever is not SIZE_MAX, is the one given. */
static const bookmark *seek(mpy_vm *vm, mpy__obj string, size_t index, size_t offset)
{
    bookmark *place = mpy__vm_state(vm, &mpy__type_re_match, sizeof *place);
    if (place->string != string)
        *place = (bookmark){ string, 0, 0 };
    const char *bytes = mpy__str_text(vm, string).bytes;
    size_t distance = 0;
    for (; place->index < index && place->offset < offset; place->index++, distance++)
        place->offset += mpy__utf8_width(bytes[place->offset]);
    for (; place->index > index || place->offset > offset; place->index--, distance++) {
        while (mpy__utf8_is_continuation(bytes[--place->offset]))
            continue;
    }
    mpy__charge_bytes(vm, distance);
    return place;
}

size_t mpy__re_offset_of(mpy_vm *vm, mpy__obj string, size_t index)
{
    return has_wide_characters(vm, string) ? seek(vm, string, index, SIZE_MAX)->offset : index;
}

size_t mpy__re_index_of(mpy_vm *vm, mpy__obj string, size_t offset)
{
    return has_wide_characters(vm, string) ? seek(vm, string, SIZE_MAX, offset)->index : offset;
}

mpy__text mpy__re_expect_kind(mpy_vm *vm, const mpy__re_pattern *pattern, mpy__obj value)
{
    if (mpy__is_str(value) != pattern->is_text)
        mpy__raise_wrong_type(vm, pattern->is_text ? &mpy__type_str : &mpy__type_bytes, value);
    return mpy__expect_data(vm, value);
}

mpy__obj mpy__re_slice(mpy_vm *vm, mpy__obj string, size_t start, size_t end)
{
    mpy__text part = { mpy__expect_data(vm, string).bytes + start, end - start };
    return mpy__is_str(string) ? mpy__str_new(vm, part) : mpy__bytes_new(vm, part);
}

mpy__obj mpy__re_group(mpy_vm *vm, const mpy__re_match *match, size_t group, mpy__obj otherwise)
{
    mpy__re_span span = match->groups[group];
    return span.start == MPY__RE_UNSET ? otherwise
                                       : mpy__re_slice(vm, match->string, span.start, span.end);
}

mpy__obj mpy__re_groups(mpy_vm *vm, const mpy__re_match *match, mpy__obj otherwise)
{
    mpy__tuple *groups = mpy__tuple_allocate(vm, match->pattern->group_count);
    mpy__charge(vm, groups->count);
    for (size_t i = 0; i < groups->count; i++)
        groups->items[i] = mpy__re_group(vm, match, i + 1, otherwise);
    return MPY__OBJ(groups);
}

static void write_group(mpy_vm *vm, const mpy__re_match *match, int64_t group, mpy__writer *out)
{
    mpy__re_span span = match->groups[group];
    const char *bytes = mpy__expect_data(vm, match->string).bytes;
    if (span.start != MPY__RE_UNSET)
        mpy__write(out, (mpy__text){ bytes + span.start, span.end - span.start });
}

void mpy__re_expand(mpy_vm *vm, const mpy__re_match *match, mpy__obj parts, mpy__writer *out)
{
    const mpy__list *list = mpy__pointer(parts);
    mpy__charge(vm, list->count);
    for (size_t i = 0; i < list->count; i++) {
        if (mpy__is_small(list->items[i]))
            write_group(vm, match, mpy__small_value(list->items[i]), out);
        else
            mpy__write(out, mpy__string_text(mpy__pointer(list->items[i])));
    }
}

static const mpy__re_match *expect_match(mpy_vm *vm, mpy__obj value)
{
    return mpy__expect(vm, value, &mpy__type_re_match);
}

/* The number of the group that `key` numbers or names. */
static size_t group_of(mpy_vm *vm, const mpy__re_match *self, mpy__obj key)
{
    mpy__obj number = mpy__is_str(key) ? mpy__dict_get(vm, self->pattern->group_names, key) : key;
    size_t group = number ? (size_t)mpy__expect_clamped_int(vm, number) : SIZE_MAX;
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
    for (size_t i = 1; i < argc; i++)
        groups->items[i - 1] = match_get_item(vm, argv[0], argv[i]);
    return MPY__OBJ(groups);
}

/* groups(default=None) */
static mpy__obj match_groups(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__re_groups(vm, expect_match(vm, argv[0]), argc > 1 ? argv[1] : MPY__NONE);
}

/* groupdict(default=None) */
static mpy__obj match_groupdict(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const mpy__re_match *self = expect_match(vm, argv[0]);
    mpy__dict *groups = mpy__dict_copy(vm, self->pattern->group_names);
    size_t position = 0;
    for (mpy__dict_entry *entry; (entry = mpy__dict_next(groups, &position));) {
        size_t group = (size_t)mpy__small_value(entry->value);
        entry->value = mpy__re_group(vm, self, group, argc > 1 ? argv[1] : MPY__NONE);
    }
    return MPY__OBJ(groups);
}

static mpy__obj edge(mpy_vm *vm, size_t argc, const mpy__obj *argv, bool is_end)
{
    const mpy__re_match *self = expect_match(vm, argv[0]);
    mpy__re_span span = self->groups[argc > 1 ? group_of(vm, self, argv[1]) : 0];
    if (span.start == MPY__RE_UNSET)
        return mpy__small(-1);
    return mpy__small((int64_t)mpy__re_index_of(vm, self->string, is_end ? span.end : span.start));
}

static mpy__obj match_start(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return edge(vm, argc, argv, false);
}

static mpy__obj match_end(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return edge(vm, argc, argv, true);
}

static mpy__obj match_span(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj start = match_start(vm, argc, argv);
    return mpy__tuple2(vm, start, match_end(vm, argc, argv));
}

static mpy__obj match_expand(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__re_match *self = expect_match(vm, argv[0]);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__re_expand(vm, self, mpy__re_parse_template(vm, self->pattern, argv[1]), &out);
    return self->pattern->is_text ? mpy__writer_str(&out) : mpy__writer_bytes(&out);
}

/* The group that closed last, or 0. Of those that end together, the first encloses the others. */
static size_t last_group(const mpy__re_match *self)
{
    size_t last = 0;
    for (size_t i = 1; i <= self->pattern->group_count; i++) {
        if (self->groups[i].start != MPY__RE_UNSET &&
            (last == 0 || self->groups[i].end > self->groups[last].end))
            last = i;
    }
    return last;
}

static mpy__obj name_of_group(const mpy__re_pattern *pattern, size_t group)
{
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(pattern->group_names, &position));) {
        if (entry->value == mpy__small((int64_t)group))
            return entry->key;
    }
    return MPY__NONE;
}

static mpy__obj match_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj match, mpy__obj name)
{
    const mpy__re_match *self = mpy__pointer(match);
    switch (name) {
    case MPY_QSTR_string:
        return self->string;
    case MPY_QSTR_re:
        return MPY__OBJ(self->pattern);
    case MPY_QSTR_lastindex:
        return last_group(self) ? mpy__small((int64_t)last_group(self)) : MPY__NONE;
    case MPY_QSTR_lastgroup:
        return name_of_group(self->pattern, last_group(self));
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
    mpy__print(vm, match_group(vm, 1, &self), MPY__PRINT_REPR, out);
    mpy__write_byte(out, '>');
}

static const mpy__builtin match_methods[] = {
    MPY__METHOD(MPY_QSTR_group, match_group, 1, MPY__ANY_COUNT),
    MPY__METHOD(MPY_QSTR_groups, match_groups, 1, 2),
    MPY__METHOD(MPY_QSTR_groupdict, match_groupdict, 1, 2),
    MPY__METHOD(MPY_QSTR_start, match_start, 1, 2),
    MPY__METHOD(MPY_QSTR_end, match_end, 1, 2),
    MPY__METHOD(MPY_QSTR_span, match_span, 1, 2),
    MPY__METHOD(MPY_QSTR_expand, match_expand, 2, 2),
    { 0 },
};

const mpy__type mpy__type_re_match = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_Match,
    .methods = match_methods,
    .print = match_print,
    .get_item = match_get_item,
    .get_attr = match_get_attr,
};
