/* Taking a str, bytes or bytearray apart into a list, and joining one together. */
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/text/search.h"
#include "object/text/string_methods.h"
#include "object/text/unicode.h"

/*
 * Pieces gather on the stack, so that the usual short list is allocated once, at its final size.
 */
typedef struct piece_list {
    mpy_vm *vm;
    const mpy__string_view *string;
    mpy__list *list; /* NULL while they fit in `first`. */
    size_t count;
    mpy__obj first[16];
} piece_list;

MPY__INLINE void start_pieces(mpy_vm *vm, const mpy__string_view *string, piece_list *pieces)
{
    mpy__charge_bytes(vm, string->text.size);
    pieces->vm = vm;
    pieces->string = string;
    pieces->list = NULL;
    pieces->count = 0;
}

MPY__INLINE mpy__list *list_of(piece_list *pieces)
{
    if (!pieces->list)
        pieces->list = mpy__list_new(pieces->vm, pieces->count, pieces->first);
    return pieces->list;
}

MPY__INLINE void add_piece(piece_list *pieces, size_t start, size_t end)
{
    mpy__obj piece = mpy__string_view_piece(pieces->vm, pieces->string, start, end);
    mpy__charge(pieces->vm, 1);
    if (pieces->count < MPY__COUNT(pieces->first))
        pieces->first[pieces->count++] = piece;
    else
        mpy__list_append(pieces->vm, list_of(pieces), piece);
}

MPY__INLINE bool is_space(const mpy__string_view *string, uint32_t character)
{
    bool is_str = string->kind == MPY__KIND_STR;
    return mpy__character_traits(character, is_str) &
           (is_str ? MPY__TRAIT_SPACE : MPY__TRAIT_BYTE_SPACE);
}

/* The end of the run of white space, or of all else, that starts at `offset`. */
MPY__INLINE size_t skip_run(const mpy__string_view *string, size_t offset, bool of_spaces)
{
    for (size_t next = offset; offset < string->text.size; offset = next)
        if (is_space(string, mpy__string_view_read(string, &next)) != of_spaces)
            break;
    return offset;
}

static size_t skip_run_back(const mpy__string_view *string, size_t offset, bool of_spaces)
{
    for (size_t next = offset; offset > 0; offset = next)
        if (is_space(string, mpy__string_view_read_back(string, &next)) != of_spaces)
            break;
    return offset;
}

/* For text of one byte a character: words start and end where the bits for spaces change. */
static void split_all_words(piece_list *pieces)
{
    const mpy__string_view string = *pieces->string;
    size_t start = 0;
    unsigned after_space = 1;
    for (size_t block = 0; block <= string.text.size; block += MPY__SPACES_AT_ONCE) {
        mpy__pace(pieces->vm, block / MPY__SPACES_AT_ONCE);
        unsigned spaces = mpy__search_spaces(string.text, block, string.kind == MPY__KIND_STR);
        unsigned changes = (spaces ^ (spaces << 1 | after_space)) % (1U << MPY__SPACES_AT_ONCE);
        after_space = spaces >> (MPY__SPACES_AT_ONCE - 1);
        for (; changes != 0; changes &= changes - 1) {
            unsigned lane = (unsigned)__builtin_ctz(changes);
            if (spaces >> lane & 1)
                add_piece(pieces, start, block + lane);
            else
                start = block + lane;
        }
    }
}

static void split_words(piece_list *pieces, size_t limit)
{
    const mpy__string_view string = *pieces->string;
    if (limit >= string.length && !mpy__string_view_is_wide(&string)) {
        split_all_words(pieces);
        return;
    }
    for (size_t start, end = 0; (start = skip_run(&string, end, true)) < string.text.size;) {
        end = limit-- ? skip_run(&string, start, false) : string.text.size;
        add_piece(pieces, start, end);
    }
}

static void split_words_back(piece_list *pieces, size_t limit)
{
    const mpy__string_view *string = pieces->string;
    for (size_t start = string->text.size, end; (end = skip_run_back(string, start, true)) > 0;) {
        start = limit-- ? skip_run_back(string, end, false) : 0;
        add_piece(pieces, start, end);
    }
}

static void split_at(piece_list *pieces, mpy__text separator, size_t limit)
{
    mpy__text text = pieces->string->text;
    size_t places[64];
    size_t start = 0;
    for (size_t found = MPY__COUNT(places); found == MPY__COUNT(places) && limit; limit -= found) {
        size_t base = start;
        found = mpy__search_many(pieces->vm, mpy__text_part(text, base, text.size), separator,
                                 places, MPY__MIN(limit, MPY__COUNT(places)));
        for (size_t i = 0; i < found; i++) {
            add_piece(pieces, start, base + places[i]);
            start = base + places[i] + separator.size;
        }
    }
    add_piece(pieces, start, text.size);
}

static void split_at_back(piece_list *pieces, mpy__text separator, size_t limit)
{
    mpy__text rest = pieces->string->text;
    for (size_t place;
         limit-- && (place = mpy__search_last(pieces->vm, rest, separator)) != MPY__NOT_FOUND;) {
        add_piece(pieces, place + separator.size, rest.size);
        rest.size = place;
    }
    add_piece(pieces, 0, rest.size);
}

/* `method(sep=None, maxsplit=-1)`, with the pieces in the order in which they are found. */
MPY__INLINE mpy__list *split(mpy_vm *vm, size_t argc, const mpy__obj *argv, bool from_end)
{
    size_t limit = argc > 2 ? mpy__saturated_size(mpy__expect_int(vm, argv[2])) : SIZE_MAX;
    mpy__string_view string = mpy__string_view_of(vm, argv[0]);
    piece_list pieces;
    start_pieces(vm, &string, &pieces);
    if (argc < 2 || argv[1] == MPY__NONE) {
        (from_end ? split_words_back : split_words)(&pieces, limit);
        return list_of(&pieces);
    }
    mpy__text separator = mpy__string_view_operand(vm, &string, argv[1]);
    if (separator.size == 0)
        mpy__raise(vm, &mpy__type_ValueError, "empty separator");
    (from_end ? split_at_back : split_at)(&pieces, separator, limit);
    return list_of(&pieces);
}

mpy__obj mpy__string_split(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(split(vm, argc, argv, false));
}

mpy__obj mpy__string_rsplit(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__list *list = split(vm, argc, argv, true);
    for (size_t i = 0; i < list->count / 2; i++) {
        mpy__obj item = list->items[i];
        list->items[i] = list->items[list->count - 1 - i];
        list->items[list->count - 1 - i] = item;
    }
    return MPY__OBJ(list);
}

static mpy__obj split_with_keywords(mpy_vm *vm, const mpy__args *args, mpy__c_method *method)
{
    static const mpy__signature signature = {
        .required = 1,
        .count = 3,
        .names = { 0, MPY_QSTR_sep, MPY_QSTR_maxsplit },
    };
    mpy__obj values[] = { MPY__NULL, MPY__NONE, MPY__SMALL(-1) };
    mpy__bind_args(vm, args, &signature, values);
    return method(vm, MPY__COUNT(values), values);
}

mpy__obj mpy__string_split_with_keywords(mpy_vm *vm, const mpy__args *args)
{
    return split_with_keywords(vm, args, mpy__string_split);
}

mpy__obj mpy__string_rsplit_with_keywords(mpy_vm *vm, const mpy__args *args)
{
    return split_with_keywords(vm, args, mpy__string_rsplit);
}

static bool breaks_line(uint32_t character, mpy__string_kind kind)
{
    if (character == '\n' || character == '\r')
        return true;
    return kind == MPY__KIND_STR &&
           (character == '\v' || character == '\f' || (character >= 0x1C && character <= 0x1E) ||
            character == 0x85 || character == 0x2028 || character == 0x2029);
}

/* Moves past printable ASCII, a word at a time, and so perhaps not past all of it. */
static size_t skip_printable(mpy_vm *vm, mpy__text text, size_t offset)
{
    for (; text.size - offset >= sizeof(uint64_t); offset += sizeof(uint64_t)) {
        mpy__pace(vm, offset / sizeof(uint64_t));
        uint64_t word = mpy__word_at(text.bytes + offset);
        if ((word | (word - ' ' * MPY__EACH_BYTE)) & 0x80 * MPY__EACH_BYTE)
            break;
    }
    return offset;
}

/* Returns where the line at `*offset` ends, and moves that to the next line. */
static size_t read_line(const mpy__string_view *string, size_t *offset)
{
    mpy__text text = string->text;
    for (size_t end = skip_printable(string->vm, text, *offset); end < text.size; end++) {
        mpy__pace(string->vm, end);
        if ((uint8_t)(text.bytes[end] - ' ') < 0xC0 - ' ')
            continue; /* Printable ASCII, or the middle of a character. */
        *offset = end;
        uint32_t character = mpy__string_view_read(string, offset);
        if (breaks_line(character, string->kind)) {
            *offset += character == '\r' && *offset < text.size && text.bytes[*offset] == '\n';
            return end;
        }
    }
    *offset = text.size;
    return text.size;
}

mpy__obj mpy__string_splitlines(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        .required = 1,
        .count = 2,
        .names = { 0, MPY_QSTR_keepends },
    };
    mpy__obj values[] = { MPY__NULL, MPY__FALSE };
    mpy__bind_args(vm, args, &signature, values);
    bool keeps_ends = mpy__is_true(vm, values[1]);
    mpy__string_view string = mpy__string_view_of(vm, values[0]);
    piece_list pieces;
    start_pieces(vm, &string, &pieces);
    for (size_t start = 0, next = 0; start < string.text.size; start = next) {
        size_t end = read_line(&string, &next);
        add_piece(&pieces, start, keeps_ends ? next : end);
    }
    return MPY__OBJ(list_of(&pieces));
}

MPY__RAISES static void raise_unjoinable(mpy_vm *vm, size_t index, mpy__obj item, bool is_str)
{
    mpy__raise(vm, &mpy__type_TypeError, "sequence item %zu: expected %s, %s found", index,
               is_str ? "str instance" : "a bytes-like object", mpy__type_name_of(vm, item));
}

/*
 * No Python code runs in here, so the second pass sees what the first one measured. `is_str` is a
 * constant, which makes a version for each.
 */
MPY__INLINE mpy__obj join(mpy_vm *vm, mpy__string_view separator, size_t count,
                          const mpy__obj *items, bool is_str)
{
    size_t size = mpy__array_size(0, count - 1, separator.text.size);
    size_t length = (count - 1) * separator.length;
    for (size_t i = 0; i < count && size <= PTRDIFF_MAX; i++) {
        mpy__pace(vm, i);
        if (MPY__UNLIKELY(is_str ? !mpy__is_str(items[i]) : !mpy__type_of(items[i])->view))
            raise_unjoinable(vm, i, items[i], is_str);
        mpy__text text = is_str ? mpy__str_text(vm, items[i]) : mpy__binary_text(vm, items[i]);
        length += is_str ? mpy__str_length(vm, items[i]) : text.size;
        size += text.size;
    }
    char *bytes;
    mpy__obj result = mpy__kind_allocate(vm, separator.kind, size, length, &bytes);
    size_t total = count, next_pause = MPY__PIECE_SIZE;
    for (char *to = bytes;; items++) {
        to = mpy__copy_text(vm, to,
                            is_str ? mpy__str_text(vm, *items) : mpy__binary_text(vm, *items));
        if (--count == 0)
            return result;
        mpy__pace_to(vm, (size_t)(to - bytes) + total - count, &next_pause);
        if (separator.text.size == 1)
            *to++ = separator.text.bytes[0];
        else if (separator.text.size != 0)
            to = mpy__copy_text(vm, to, separator.text);
    }
}

static const mpy__obj *items_of(mpy_vm *vm, mpy__obj iterable, size_t *count)
{
    if (mpy__is_exactly(iterable, &mpy__type_tuple)) {
        const mpy__tuple *tuple = mpy__pointer(iterable);
        *count = tuple->count;
        return tuple->items;
    }
    mpy__list *list = mpy__pointer(iterable);
    if (!mpy__is_exactly(iterable, &mpy__type_list)) {
        list = mpy__list_new(vm, 0, NULL);
        mpy__list_extend(vm, list, iterable);
    }
    *count = list->count;
    return list->items;
}

mpy__obj mpy__string_join(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    size_t count;
    const mpy__obj *items = items_of(vm, argv[1], &count);
    mpy__string_view separator = mpy__string_view_of(vm, argv[0]);
    mpy__charge(vm, count);
    if (count == 0)
        return mpy__kind_new(vm, separator.kind, MPY__TEXT(""), 0);
    if (separator.kind != MPY__KIND_STR)
        return join(vm, separator, count, items, false);
    if (count == 1 && mpy__is_exact_str(items[0]))
        return items[0];
    return join(vm, separator, count, items, true);
}
