/*
 * The value of a CBOR item, from bytes that may be hostile.
 *
 * Time and memory stay in proportion to the input: a container gets room only for items that the
 * remaining bytes could hold, and nothing that is hashed has shared parts.
 */
#include "api/transfer/cbor.h"
#include "api/transfer/input.h"
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/container/set_table.h"
#include "object/number/number.h"
#include "runtime/key.h"

#include <math.h>

typedef struct decoder {
    mpy_vm *vm;
    mpy__input *in;
    size_t owed;      /* Items that the open containers have promised, and that have not begun. */
    size_t key_depth; /* Not 0 inside a key or an item of a set. */
    mpy__list *shareables; /* One that cannot be referred to yet is MPY__NOT_IMPLEMENTED. */
} decoder;

typedef struct head {
    const uint8_t *place;
    uint64_t argument; /* 0 for an indefinite length. */
    uint8_t major;
    uint8_t detail; /* The lowest five bits of the first byte. */
    bool is_shareable;
} head;

static mpy__obj decode_value(decoder *self);

/* Heads */

static bool is_indefinite(const head *item)
{
    return item->detail == MPY__CBOR_INDEFINITE;
}

static void read_head(decoder *self, head *item)
{
    mpy__charge(self->vm, 1);
    const uint8_t *first = mpy__input_take(self->in, 1);
    *item = (head){ .place = first,
                    .major = *first >> MPY__CBOR_MAJOR_SHIFT,
                    .detail = *first & MPY__CBOR_INDEFINITE };
    if (item->detail < MPY__CBOR_8_BITS) {
        item->argument = item->detail;
    } else if (item->detail <= MPY__CBOR_64_BITS) {
        for (const uint8_t *byte =
                 mpy__input_take(self->in, 1U << (item->detail - MPY__CBOR_8_BITS));
             byte < self->in->next; byte++)
            item->argument = item->argument << 8 | *byte;
    } else if (!is_indefinite(item) || item->major < MPY__CBOR_BYTES ||
               item->major > MPY__CBOR_MAP) {
        mpy__input_refuse(self->in, first, "no item starts with this byte");
    }
}

static head expect_head(decoder *self, mpy__cbor_major major)
{
    head item;
    read_head(self, &item);
    if (item.major != major)
        mpy__input_refuse(self->in, item.place, "this type of item cannot come here");
    return item;
}

static bool accept_break(decoder *self)
{
    bool is_break = self->in->next < self->in->end && *self->in->next == MPY__CBOR_BREAK;
    self->in->next += is_break;
    return is_break;
}

/* Strings */

/* A string of indefinite length is a series of definite ones. */
MPY__NOINLINE static mpy__text join_chunks(decoder *self, mpy__cbor_major major)
{
    mpy__writer joined;
    mpy__writer_start(self->vm, &joined);
    while (!accept_break(self)) {
        head chunk = expect_head(self, major);
        if (is_indefinite(&chunk))
            mpy__input_refuse(self->in, chunk.place, "a chunk has no length");
        mpy__text contents = mpy__input_text(self->in, chunk.argument);
        if (major == MPY__CBOR_TEXT)
            mpy__input_check_utf8(self->in, contents);
        mpy__write(&joined, contents);
    }
    return mpy__string_text(mpy__pointer(mpy__writer_bytes(&joined)));
}

static mpy__text read_bytes(decoder *self, const head *item)
{
    return is_indefinite(item) ? join_chunks(self, MPY__CBOR_BYTES)
                               : mpy__input_text(self->in, item->argument);
}

static mpy__obj decode_str(decoder *self, const head *item)
{
    if (is_indefinite(item))
        return mpy__str_new(self->vm, join_chunks(self, MPY__CBOR_TEXT));
    mpy__text text = mpy__input_text(self->in, item->argument);
    return self->key_depth == 0 ? mpy__input_str(self->in, text) : mpy__input_key(self->in, text);
}

/* Numbers */

static mpy__obj big_int(mpy_vm *vm, mpy__text digits, bool is_negative)
{
    const mpy__obj arguments[] = { MPY__OBJ(&mpy__type_int), mpy__bytes_new(vm, digits) };
    mpy__obj natural = mpy__int_from_bytes(vm, &(mpy__args){ .count = 2, .values = arguments });
    return is_negative ? mpy__int_binary(vm, MPY__OP_SUBTRACT, MPY__SMALL(-1), natural) : natural;
}

static mpy__obj decode_int(const decoder *self, const head *item)
{
    bool is_negative = item->major == MPY__CBOR_NEGATIVE;
    if (item->argument > (uint64_t)MPY__SMALL_MAX)
        return big_int(self->vm, (mpy__text){ (const char *)item->place + 1, sizeof(uint64_t) },
                       is_negative);
    return mpy__small(is_negative ? -1 - (int64_t)item->argument : (int64_t)item->argument);
}

/* IEEE 754's binary16: a sign, five bits of exponent and ten of fraction. */
static double half_float(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1F);
    int fraction = (int)(bits & 0x3FF);
    double magnitude = exponent == 0      ? ldexp(fraction, -24)
                       : exponent != 0x1F ? ldexp(fraction + 0x400, exponent - 25)
                       : fraction == 0    ? (double)INFINITY
                                          : (double)NAN;
    return bits >> 15 ? -magnitude : magnitude;
}

static double float_value(const decoder *self, const head *item)
{
    if (item->detail < MPY__CBOR_16_BITS)
        mpy__input_refuse(self->in, item->place, "this simple value cannot come here");
    if (item->detail == MPY__CBOR_16_BITS)
        return half_float(item->argument);
    if (item->detail == MPY__CBOR_32_BITS) {
        float single;
        memcpy(&single, &(uint32_t){ (uint32_t)item->argument }, sizeof single);
        return (double)single;
    }
    double number;
    memcpy(&number, &item->argument, sizeof number);
    return number;
}

static mpy__obj decode_simple(const decoder *self, const head *item)
{
    if (item->detail == MPY__CBOR_FALSE || item->detail == MPY__CBOR_TRUE)
        return mpy__bool(item->detail == MPY__CBOR_TRUE);
    if (item->detail == MPY__CBOR_NULL || item->detail == MPY__CBOR_UNDEFINED)
        return MPY__NONE;
    return mpy__float_new(self->vm, float_value(self, item));
}

/* Containers */

/* Checks that there is a byte for each of the items promised so far. Returns the count. */
static size_t promise(decoder *self, const head *container)
{
    size_t remaining = mpy__input_remaining(self->in);
    if (container->argument > remaining - MPY__MIN(self->owed, remaining))
        mpy__input_refuse(self->in, container->place, "there are too few bytes for so many items");
    self->owed += (size_t)container->argument;
    return (size_t)container->argument;
}

/* Does the container have another item, or pair? This counts `argument` down. */
static bool has_more(decoder *self, head *container)
{
    if (container->argument == 0)
        return is_indefinite(container) && !accept_break(self);
    container->argument--;
    self->owed--;
    return true;
}

/* A list or dict can be referred to from inside itself. It is the latest shareable item. */
static void share_early(const decoder *self, const head *item, mpy__obj container)
{
    if (item->is_shareable)
        MPY__STORE(self->vm, self->shareables->items[self->shareables->count - 1], container);
}

static mpy__obj decode_key(decoder *self)
{
    self->key_depth++;
    mpy__obj key = decode_value(self);
    self->key_depth--;
    return key;
}

static mpy__list *decode_list(decoder *self, head *item)
{
    mpy__list *list = mpy__list_new(self->vm, promise(self, item), NULL);
    list->count = 0;
    share_early(self, item, MPY__OBJ(list));
    while (has_more(self, item))
        mpy__list_append(self->vm, list, decode_value(self));
    return list;
}

static mpy__obj decode_tuple(decoder *self, head item)
{
    item.is_shareable = false;
    const mpy__list *items = decode_list(self, &item);
    return mpy__tuple_new(self->vm, items->count, items->items);
}

static void check_not_key(const decoder *self, const head *item)
{
    if (self->key_depth != 0)
        mpy__input_refuse(self->in, item->place, "this cannot be in a key or a set");
}

static mpy__obj decode_dict(decoder *self, head *item)
{
    check_not_key(self, item);
    mpy__dict *dict = mpy__dict_new(self->vm, promise(self, item));
    share_early(self, item, MPY__OBJ(dict));
    while (has_more(self, item)) {
        mpy__obj key = decode_key(self);
        mpy__dict_set(self->vm, dict, key, decode_value(self));
    }
    return MPY__OBJ(dict);
}

/* Tags */

static mpy__obj decode_set(decoder *self, const mpy__type *type)
{
    head items = expect_head(self, MPY__CBOR_ARRAY);
    promise(self, &items);
    mpy__set *set = mpy__set_from(self->vm, type, MPY__NULL);
    while (has_more(self, &items)) {
        mpy__obj key = decode_key(self);
        mpy__set_insert(self->vm, set,
                        (mpy__set_entry){ key, mpy__set_element_hash(self->vm, key) });
    }
    return MPY__OBJ(set);
}

static mpy__obj decode_complex(decoder *self)
{
    head pair = expect_head(self, MPY__CBOR_ARRAY);
    const mpy__tuple *parts = mpy__pointer(decode_tuple(self, pair));
    double numbers[2];
    for (size_t i = 0; i < MPY__COUNT(numbers); i++) {
        /* JavaScript's encoders write a whole float as an int. */
        if (parts->count != 2 ||
            !(mpy__is_float(parts->items[i]) || mpy__is_small(parts->items[i])))
            mpy__input_refuse(self->in, pair.place, "a complex number needs two floats");
        numbers[i] = mpy__expect_float(self->vm, parts->items[i]);
    }
    return mpy__complex_new(self->vm, (mpy__complex){ numbers[0], numbers[1] });
}

static mpy__obj decode_shared(decoder *self)
{
    head number = expect_head(self, MPY__CBOR_UNSIGNED);
    const mpy__list *known = self->shareables;
    if (!known || number.argument >= known->count ||
        known->items[number.argument] == MPY__NOT_IMPLEMENTED)
        mpy__input_refuse(self->in, number.place, "no finished item has this number");
    return known->items[number.argument];
}

static mpy__obj decode_item(decoder *self, head *item);

static mpy__obj decode_shareable(decoder *self)
{
    if (!self->shareables)
        self->shareables = mpy__list_new(self->vm, 0, NULL);
    size_t number = self->shareables->count;
    mpy__list_append(self->vm, self->shareables, MPY__NOT_IMPLEMENTED);
    head item;
    read_head(self, &item);
    item.is_shareable = true;
    mpy__obj value = decode_item(self, &item);
    MPY__STORE(self->vm, self->shareables->items[number], value);
    return value;
}

static mpy__text expect_bytes(decoder *self)
{
    head item = expect_head(self, MPY__CBOR_BYTES);
    return read_bytes(self, &item);
}

static mpy__obj decode_tagged(decoder *self, const head *tag)
{
    switch (tag->argument) {
    case MPY__CBOR_BIG_UNSIGNED:
    case MPY__CBOR_BIG_NEGATIVE:
        return big_int(self->vm, expect_bytes(self), tag->argument == MPY__CBOR_BIG_NEGATIVE);
    case MPY__CBOR_SELF_DESCRIBED:
        return decode_value(self);
    case MPY_TAG_SHAREABLE:
        return decode_shareable(self);
    case MPY_TAG_SHARED:
        check_not_key(self, tag);
        return decode_shared(self);
    case MPY_TAG_SET:
        return decode_set(self, self->key_depth == 0 ? &mpy__type_set : &mpy__type_frozenset);
    case MPY_TAG_FROZEN_SET:
        return decode_set(self, &mpy__type_frozenset);
    case MPY_TAG_COMPLEX:
        return decode_complex(self);
    case MPY_TAG_BYTEARRAY:
        check_not_key(self, tag);
        return mpy__input_bytearray(self->in, expect_bytes(self));
    case MPY_TAG_TUPLE:
        return decode_tuple(self, expect_head(self, MPY__CBOR_ARRAY));
    case MPY_TAG_HANDLE:
        return mpy__input_handle(self->in, tag->place,
                                 expect_head(self, MPY__CBOR_UNSIGNED).argument);
    default:
        mpy__input_refuse(self->in, tag->place, "the tag is unknown");
    }
}

/* Items */

static mpy__obj decode_item(decoder *self, head *item)
{
    mpy__check_stack(self->vm);
    switch (item->major) {
    case MPY__CBOR_UNSIGNED:
    case MPY__CBOR_NEGATIVE:
        return decode_int(self, item);
    case MPY__CBOR_BYTES:
        return mpy__bytes_new(self->vm, read_bytes(self, item));
    case MPY__CBOR_TEXT:
        return decode_str(self, item);
    case MPY__CBOR_ARRAY:
        return self->key_depth == 0 ? MPY__OBJ(decode_list(self, item)) : decode_tuple(self, *item);
    case MPY__CBOR_MAP:
        return decode_dict(self, item);
    case MPY__CBOR_TAG:
        return decode_tagged(self, item);
    default:
        return decode_simple(self, item);
    }
}

static mpy__obj decode_value(decoder *self)
{
    head item;
    read_head(self, &item);
    return decode_item(self, &item);
}

mpy__obj mpy__read_cbor(mpy__input *in)
{
    return decode_value(&(decoder){ .vm = in->vm, .in = in });
}
