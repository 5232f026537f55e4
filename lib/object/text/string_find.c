/* The methods of str, bytes and bytearray that look for a substring. */
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "object/text/search.h"
#include "object/text/string_methods.h"

/* The part of the view that the optional arguments `start` and `end` select. */
typedef struct window {
    mpy__text text;
    size_t start; /* In characters. */
    size_t end;   /* If it is before `start`, even the empty string is not found. */
} window;

MPY__INLINE size_t bound_of(mpy_vm *vm, mpy__obj value, size_t length)
{
    int64_t index =
        mpy__is_small(value) ? mpy__small_value(value) : mpy__expect_clamped_int(vm, value);
    return mpy__saturated_size(index >= 0 ? index : MPY__MAX(index + (int64_t)length, 0));
}

MPY__INLINE window window_of(mpy_vm *vm, const mpy__string_view *string, size_t argc,
                             const mpy__obj *argv)
{
    window part = { string->text, 0, string->length };
    if (argc <= 2)
        return part;
    if (argv[2] != MPY__NONE)
        part.start = bound_of(vm, argv[2], string->length);
    if (argc > 3 && argv[3] != MPY__NONE) {
        size_t end = bound_of(vm, argv[3], string->length);
        part.end = MPY__MIN(end, string->length);
    }
    if (part.start <= part.end)
        part.text = mpy__text_part(string->text, mpy__string_view_offset(vm, string, part.start),
                                   mpy__string_view_offset(vm, string, part.end));
    return part;
}

/* What to look for. In bytes that may be given as a number, which is then kept in `*byte`. */
MPY__INLINE mpy__text needle_of(mpy_vm *vm, const mpy__string_view *string, mpy__obj value,
                                char *byte)
{
    if (string->kind == MPY__KIND_STR)
        return mpy__expect_str(vm, value);
    mpy__view view;
    if (!mpy__is_small(value) && mpy__try_view(vm, value, &view))
        return mpy__view_text(view);
    *byte = (char)mpy__expect_byte(vm, value);
    return (mpy__text){ byte, 1 };
}

MPY__INLINE size_t search(mpy_vm *vm, mpy__text haystack, mpy__text needle, bool from_end)
{
    size_t place =
        from_end ? mpy__search_last(vm, haystack, needle) : mpy__search_first(vm, haystack, needle);
    size_t distance = from_end ? haystack.size - place : place + needle.size;
    mpy__charge_bytes(vm, place == MPY__NOT_FOUND ? haystack.size : distance);
    return place;
}

/* The left operand of `in`. False for one that a board looks for in vain, where CPython raises. */
static bool try_member(mpy_vm *vm, const mpy__string_view *string, mpy__obj item, char *byte,
                       mpy__text *needle)
{
    if (string->kind == MPY__KIND_STR)
        mpy__raise(vm, &mpy__type_TypeError,
                   "'in <string>' requires string as left operand, not %s",
                   mpy__type_name_of(vm, item));
    mpy__view view;
    if (!mpy__is_small(item) && mpy__try_data_view(vm, item, &view)) {
        *needle = mpy__view_text(view);
        return true;
    }
    mpy__obj number = mpy__is_small(item) ? item : mpy__try_lenient_index(vm, item);
    bool is_byte = mpy__is_small(number) && number <= mpy__small(UINT8_MAX);
    if (!is_byte && mpy__dialect_str_is_buffer(vm->dialect))
        return false;
    if (number == MPY__NULL)
        mpy__expect_view(vm, item);
    *needle = needle_of(vm, string, number, byte);
    return true;
}

bool mpy__string_view_contains(mpy_vm *vm, mpy__obj self, mpy__obj item)
{
    mpy__string_view string = mpy__string_view_of(vm, self);
    char byte;
    mpy__text needle;
    if (MPY__LIKELY(string.kind == MPY__KIND_STR && mpy__is_str(item)))
        needle = mpy__str_text(vm, item);
    else if (!try_member(vm, &string, item, &byte, &needle))
        return false;
    return search(vm, string.text, needle, false) != MPY__NOT_FOUND;
}

/* The index, or -1. */
MPY__INLINE int64_t find(mpy_vm *vm, size_t argc, const mpy__obj *argv, bool from_end)
{
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    char byte;
    mpy__text needle = needle_of(vm, &string, argv[1], &byte);
    window part = window_of(vm, &string, argc, argv);
    size_t place = part.start > part.end ? MPY__NOT_FOUND : search(vm, part.text, needle, from_end);
    if (place == MPY__NOT_FOUND)
        return -1;
    /* Counting only what the search passed over keeps a loop of searches linear. */
    size_t base = (size_t)(part.text.bytes - string.text.bytes);
    if (from_end)
        return (int64_t)(part.end -
                         mpy__string_view_count(&string, base + place, base + part.text.size));
    return (int64_t)(part.start + mpy__string_view_count(&string, base, base + place));
}

mpy__obj mpy__string_find(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__small(find(vm, argc, argv, false));
}

mpy__obj mpy__string_rfind(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__small(find(vm, argc, argv, true));
}

static mpy__obj expect_found(mpy_vm *vm, mpy__obj self, mpy__obj index)
{
    if (mpy__small_value(index) < 0)
        mpy__raise(vm, &mpy__type_ValueError, "%s not found",
                   mpy__is_str(self) ? "substring" : "subsection");
    return index;
}

mpy__obj mpy__string_index(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return expect_found(vm, argv[0], mpy__string_find(vm, argc, argv));
}

mpy__obj mpy__string_rindex(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return expect_found(vm, argv[0], mpy__string_rfind(vm, argc, argv));
}

mpy__obj mpy__string_count(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    char byte;
    mpy__text needle = needle_of(vm, &string, argv[1], &byte);
    window part = window_of(vm, &string, argc, argv);
    if (part.start > part.end)
        return mpy__small(0);
    mpy__charge_bytes(vm, part.text.size);
    size_t count =
        needle.size ? mpy__search_count(vm, part.text, needle) : part.end - part.start + 1;
    return mpy__small((int64_t)count);
}

MPY__INLINE bool has_affix(mpy_vm *vm, mpy__text text, mpy__text affix, bool at_end)
{
    if (affix.size == 0 || affix.size > text.size)
        return affix.size == 0;
    const char *bytes = at_end ? text.bytes + text.size - affix.size : text.bytes;
    if (bytes[0] != affix.bytes[0])
        return false;
    mpy__charge_bytes(vm, affix.size);
    return affix.size == 1 || mpy__bulk_compare(vm, bytes, affix.bytes, affix.size) == 0;
}

/* A board lets an affix be str or bytes, whichever the string is. */
static MPY__NOINLINE mpy__text unlike_affix(mpy_vm *vm, const mpy__string_view *string,
                                            mpy__obj affix, bool at_end)
{
    mpy__view view;
    bool is_str = string->kind == MPY__KIND_STR;
    if ((!is_str || mpy__dialect_str_is_buffer(vm->dialect)) &&
        mpy__try_data_view(vm, affix, &view))
        return mpy__view_text(view);
    const char *kind = is_str ? "str" : "bytes";
    mpy__raise(vm, &mpy__type_TypeError, "%s first arg must be %s or a tuple of %s, not %s",
               at_end ? "endswith" : "startswith", kind, kind, mpy__type_name_of(vm, affix));
}

MPY__INLINE mpy__obj has_any_affix(mpy_vm *vm, size_t argc, const mpy__obj *argv, bool at_end)
{
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    window part = window_of(vm, &string, argc, argv);
    const mpy__obj *affixes = &argv[1];
    size_t count = 1;
    if (mpy__is_tuple(argv[1])) {
        const mpy__tuple *tuple = mpy__pointer(argv[1]);
        affixes = tuple->items;
        count = tuple->count;
        mpy__charge(vm, count);
    }
    for (size_t i = 0; i < count; i++) {
        mpy__pace(vm, i);
        bool is_alike =
            string.kind == MPY__KIND_STR ? mpy__is_str(affixes[i]) : mpy__is_bytes(affixes[i]);
        mpy__text affix = is_alike ? mpy__str_text(vm, affixes[i])
                                   : unlike_affix(vm, &string, affixes[i], at_end);
        if (part.start <= part.end && has_affix(vm, part.text, affix, at_end))
            return MPY__TRUE;
    }
    return MPY__FALSE;
}

mpy__obj mpy__string_startswith(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return has_any_affix(vm, argc, argv, false);
}

mpy__obj mpy__string_endswith(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return has_any_affix(vm, argc, argv, true);
}

static mpy__obj remove_affix(mpy_vm *vm, const mpy__obj *argv, bool at_end)
{
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    mpy__text affix = mpy__string_view_operand(vm, &string, argv[1]);
    size_t size = has_affix(vm, string.text, affix, at_end) ? affix.size : 0;
    size_t start = at_end ? 0 : size;
    return mpy__string_view_piece(vm, &string, start, start + string.text.size - size);
}

mpy__obj mpy__string_removeprefix(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return remove_affix(vm, argv, false);
}

mpy__obj mpy__string_removesuffix(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return remove_affix(vm, argv, true);
}

static mpy__obj partition(mpy_vm *vm, const mpy__obj *argv, bool from_end)
{
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    mpy__text separator = mpy__string_view_operand(vm, &string, argv[1]);
    if (separator.size == 0)
        mpy__raise(vm, &mpy__type_ValueError, "empty separator");
    size_t place = search(vm, string.text, separator, from_end);
    if (place == MPY__NOT_FOUND) {
        place = from_end ? 0 : string.text.size;
        separator.size = 0;
    }
    size_t cuts[] = { 0, place, place + separator.size, string.text.size };
    mpy__obj parts[3];
    for (size_t i = 0; i < MPY__COUNT(parts); i++)
        parts[i] = mpy__string_view_piece(vm, &string, cuts[i], cuts[i + 1]);
    return mpy__tuple_new(vm, MPY__COUNT(parts), parts);
}

mpy__obj mpy__string_partition(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return partition(vm, argv, false);
}

mpy__obj mpy__string_rpartition(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return partition(vm, argv, true);
}

typedef struct replacement {
    mpy__text old;
    mpy__text new;
    size_t growth; /* In characters for each occurrence, modulo 2**64. */
    size_t limit;
} replacement;

static void copy_replacing(char *restrict to, const char *restrict from, size_t size, char old,
                           char new)
{
    for (size_t i = 0; i < size; i++)
        to[i] = (char)(from[i] == old ? new : from[i]);
}

static mpy__obj replace_every_byte(mpy_vm *vm, const mpy__string_view *string, char old, char new)
{
    mpy__text text = string->text;
    if (search(vm, text, (mpy__text){ &old, 1 }, false) == MPY__NOT_FOUND)
        return mpy__string_view_unchanged(vm, string);
    char *bytes;
    mpy__obj result = mpy__kind_allocate(vm, string->kind, text.size, string->length, &bytes);
    while (text.size > 0) {
        mpy__text piece = mpy__take_piece(vm, &text);
        copy_replacing(bytes, piece.bytes, piece.size, old, new);
        bytes += piece.size;
    }
    return result;
}

MPY__INLINE mpy__obj allocate_replaced(mpy_vm *vm, const mpy__string_view *string,
                                       const replacement *change, size_t count, char **bytes)
{
    mpy__charge(vm, count);
    size_t kept = string->text.size - count * change->old.size;
    return mpy__kind_allocate(vm, string->kind, mpy__array_size(kept, count, change->new.size),
                              string->length + count * change->growth, bytes);
}

/* The empty string occurs before each character, and at the end. */
static mpy__obj replace_empty(mpy_vm *vm, const mpy__string_view *string, const replacement *change)
{
    size_t count = MPY__MIN(string->length + 1, change->limit);
    char *to;
    mpy__obj result = allocate_replaced(vm, string, change, count, &to);
    for (size_t offset = 0, next = 0; count-- > 0; offset = next) {
        if (count > 0)
            mpy__string_view_read(string, &next);
        else
            next = string->text.size;
        to = mpy__copy_text(vm, to, change->new);
        to = mpy__copy_text(vm, to, mpy__text_part(string->text, offset, next));
    }
    return result;
}

enum { BATCH_SIZE = 128 };

/* Some occurrences in what remains of the view. A short one is searched only once. */
typedef struct batch {
    mpy__text rest;
    size_t count;
    size_t places[BATCH_SIZE];
} batch;

static void fill_batch(mpy_vm *vm, batch *found, mpy__text old, size_t limit)
{
    found->count =
        limit ? mpy__search_many(vm, found->rest, old, found->places, MPY__MIN(limit, BATCH_SIZE))
              : 0;
}

static char *replace_batch(mpy_vm *vm, char *to, batch *found, mpy__text old, mpy__text new)
{
    mpy__text text = found->rest;
    size_t offset = 0;
    for (size_t i = 0, count = found->count; i < count; i++) {
        size_t place = found->places[i];
        to = mpy__copy_text(vm, mpy__copy_text(vm, to, mpy__text_part(text, offset, place)), new);
        offset = place + old.size;
    }
    found->rest = mpy__text_part(text, offset, text.size);
    return to;
}

static mpy__obj replace(mpy_vm *vm, const mpy__string_view *string, const replacement *change)
{
    mpy__charge_bytes(vm, string->text.size);
    batch found;
    found.rest = string->text;
    fill_batch(vm, &found, change->old, change->limit);
    if (found.count == 0)
        return mpy__string_view_unchanged(vm, string);
    size_t count =
        found.count < BATCH_SIZE ? found.count : mpy__search_count(vm, string->text, change->old);
    count = MPY__MIN(count, change->limit);
    char *to;
    mpy__obj result = allocate_replaced(vm, string, change, count, &to);
    for (; found.count != 0; fill_batch(vm, &found, change->old, count)) {
        to = replace_batch(vm, to, &found, change->old, change->new);
        count -= found.count;
        if (count > 0)
            mpy__refuel(vm);
    }
    mpy__copy_text(vm, to, found.rest);
    return result;
}

mpy__obj mpy__string_replace(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    replacement change = { .limit = argc > 3 ? mpy__saturated_size(mpy__expect_int(vm, argv[3]))
                                             : SIZE_MAX };
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    change.old = mpy__string_view_operand(vm, &string, argv[1]);
    change.new = mpy__string_view_operand(vm, &string, argv[2]);
    change.growth =
        mpy__operand_length(vm, argv[2], change.new) - mpy__operand_length(vm, argv[1], change.old);
    if (change.old.size == 1 && change.new.size == 1 && change.limit >= string.text.size)
        return replace_every_byte(vm, &string, change.old.bytes[0], change.new.bytes[0]);
    if (change.old.size == 0 && change.limit != 0)
        return replace_empty(vm, &string, &change);
    return replace(vm, &string, &change);
}

mpy__obj mpy__string_replace_with_keywords(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        .required = 3,
        .count = 4,
        .names = { [3] = MPY_QSTR_count },
    };
    mpy__obj values[4] = { [3] = MPY__SMALL(-1) };
    mpy__bind_args(vm, args, &signature, values);
    return mpy__string_replace(vm, MPY__COUNT(values), values);
}
