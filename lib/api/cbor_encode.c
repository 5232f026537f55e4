/*
 * A value as CBOR, written to the host through a small buffer.
 *
 * The host may use the VM whenever it is written to, so a container is read afresh for each item.
 */
#include "api/cbor.h"
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/container/set.h"
#include "object/number/number.h"

enum { BUFFER_SIZE = 4096 };

typedef struct encoder {
    mpy_vm *vm;
    mpy_value root;
    uint32_t flags;
    mpy_write_fn write;
    void *userdata;
    mpy__writer handles; /* Each mpy_value that was made, to be released after a failure. */
    mpy__dict *numbers;  /* Those of the containers that can be referred to, by address. */
    size_t shareable_count;
    size_t key_depth; /* Not 0 inside a key or an item of a set. */
    size_t used;
    uint8_t *buffer;
} encoder;

static void encode_value(encoder *self, mpy__obj value);

/* Output */

typedef struct delivery {
    const encoder *self;
    mpy__text piece;
    mpy_status status;
} delivery;

static void call_write(void *context)
{
    delivery *job = context;
    job->status = job->self->write(job->self->userdata, job->piece.bytes, job->piece.size);
}

static void deliver(const encoder *self, mpy__text piece)
{
    delivery job = { self, piece, MPY_OK };
    mpy__heed_interrupt(self->vm);
    mpy__call_host(self->vm, call_write, &job);
    mpy__heed_interrupt(self->vm);
    if (job.status != MPY_OK)
        mpy__refuse(self->vm, job.status, "the encoding could not be written");
}

static void flush(encoder *self)
{
    if (self->used != 0)
        deliver(self, (mpy__text){ (const char *)self->buffer, self->used });
    self->used = 0;
}

/* A first byte, and the lowest `width` bytes of `argument`. */
static void put_wide(encoder *self, unsigned first, uint64_t argument, size_t width)
{
    if (BUFFER_SIZE - self->used < MPY__CBOR_LONGEST_HEAD)
        flush(self);
    uint8_t *head = self->buffer + self->used;
    head[0] = (uint8_t)first;
    for (size_t i = width; i > 0; i--, argument >>= 8)
        head[i] = (uint8_t)argument;
    self->used += 1 + width;
}

static void put_head(encoder *self, mpy__cbor_major major, uint64_t argument)
{
    unsigned first = (unsigned)major << MPY__CBOR_MAJOR_SHIFT;
    if (argument < MPY__CBOR_8_BITS) {
        put_wide(self, first | (unsigned)argument, 0, 0);
        return;
    }
    unsigned doublings = (argument > UINT8_MAX) + (argument > UINT16_MAX) + (argument > UINT32_MAX);
    put_wide(self, first | (MPY__CBOR_8_BITS + doublings), argument, (size_t)1 << doublings);
}

static void put_string(encoder *self, mpy__cbor_major major, mpy__text contents)
{
    mpy__charge_bytes(self->vm, contents.size);
    put_head(self, major, contents.size);
    if (contents.size <= BUFFER_SIZE - self->used) {
        memcpy(self->buffer + self->used, contents.bytes, contents.size);
        self->used += contents.size;
        return;
    }
    flush(self);
    while (contents.size > 0)
        deliver(self, mpy__take_piece(self->vm, &contents));
}

/* The tag of a type that CBOR lacks. */
static void put_type_tag(encoder *self, uint32_t tag)
{
    if (!(self->flags & MPY_TRANSFER_PLAIN))
        put_head(self, MPY__CBOR_TAG, tag);
}

/* Scalars */

static void encode_small(encoder *self, int64_t number)
{
    if (number < 0)
        put_head(self, MPY__CBOR_NEGATIVE, ~(uint64_t)number);
    else
        put_head(self, MPY__CBOR_UNSIGNED, (uint64_t)number);
}

static void encode_int(encoder *self, mpy__obj integer)
{
    bool is_negative = MPY__INT_VALUE(integer).is_negative;
    if (is_negative)
        integer = mpy__int_binary(self->vm, MPY__OP_SUBTRACT, MPY__SMALL(-1), integer);
    size_t size = (mpy__bigint_bit_length(MPY__INT_VALUE(integer)) + 7) / 8;
    if (size <= sizeof(uint64_t)) {
        put_head(self, is_negative ? MPY__CBOR_NEGATIVE : MPY__CBOR_UNSIGNED,
                 mpy__int_low_bits(integer));
        return;
    }
    const mpy__obj arguments[] = { integer, mpy__small((int64_t)size) };
    mpy__obj digits = mpy__int_to_bytes(self->vm, &(mpy__args){ .count = 2, .values = arguments });
    put_head(self, MPY__CBOR_TAG, is_negative ? MPY__CBOR_BIG_NEGATIVE : MPY__CBOR_BIG_UNSIGNED);
    put_string(self, MPY__CBOR_BYTES, mpy__string_text(mpy__pointer(digits)));
}

static void encode_double(encoder *self, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    put_wide(self, MPY__CBOR_SIMPLE << MPY__CBOR_MAJOR_SHIFT | MPY__CBOR_64_BITS, bits,
             sizeof bits);
}

static void encode_complex(encoder *self, mpy__complex number)
{
    put_type_tag(self, MPY_TAG_COMPLEX);
    put_head(self, MPY__CBOR_ARRAY, 2);
    encode_double(self, number.real);
    encode_double(self, number.imag);
}

static void encode_str(encoder *self, mpy__obj str)
{
    mpy_vm *vm = self->vm;
    mpy__text text = mpy__str_text(vm, str);
    bool is_ascii = text.size == mpy__str_length(vm, str);
    if (!is_ascii && mpy__bulk_valid_prefix(vm, text, false) != text.size)
        mpy__raise(vm, &mpy__type_UnicodeError, "the str has a character that UTF-8 cannot encode");
    put_string(self, MPY__CBOR_TEXT, text);
}

MPY__RAISES MPY__NOINLINE static void refuse_type(mpy_vm *vm, mpy__obj value)
{
    mpy__writer message;
    mpy__writer_start(vm, &message);
    mpy__write_format(&message, "cannot encode '%s' object%c", mpy__type_name_of(vm, value), '\0');
    mpy__refuse(vm, MPY_ERR_TYPE, message.bytes);
}

static void encode_handle(encoder *self, mpy__obj value)
{
    if (!(self->flags & MPY_TRANSFER_HANDLES))
        refuse_type(self->vm, value);
    /* Nothing may raise between making the handle and recording it. */
    mpy__writer_grow(&self->handles, sizeof(mpy_value));
    mpy_value handle = mpy__handle_new(self->vm, value);
    mpy__write(&self->handles, (mpy__text){ (const char *)&handle, sizeof handle });
    put_head(self, MPY__CBOR_TAG, MPY_TAG_HANDLE);
    put_head(self, MPY__CBOR_UNSIGNED, handle);
}

/* Containers. The head has promised a count, which must hold. */

static void check_unchanged(const encoder *self, bool is_unchanged)
{
    if (!is_unchanged)
        mpy__raise(self->vm, &mpy__type_RuntimeError, "a container changed size during encoding");
}

static void encode_list(encoder *self, mpy__obj value)
{
    const mpy__list *list = mpy__pointer(value);
    size_t count = list->count;
    put_head(self, MPY__CBOR_ARRAY, count);
    for (size_t i = 0; i < count; i++) {
        check_unchanged(self, list->count == count);
        encode_value(self, list->items[i]);
    }
}

static void encode_tuple(encoder *self, mpy__obj value)
{
    const mpy__tuple *tuple = mpy__pointer(value);
    put_type_tag(self, MPY_TAG_TUPLE);
    put_head(self, MPY__CBOR_ARRAY, tuple->count);
    for (size_t i = 0; i < tuple->count; i++)
        encode_value(self, tuple->items[i]);
}

static void encode_key(encoder *self, mpy__obj key)
{
    self->key_depth++;
    encode_value(self, key);
    self->key_depth--;
}

static void encode_dict(encoder *self, mpy__obj value)
{
    const mpy__dict *dict = mpy__pointer(value);
    size_t count = dict->count;
    mpy__charge(self->vm, dict->used / MPY__SLOTS_PER_STEP);
    put_head(self, MPY__CBOR_MAP, count);
    for (size_t i = 0, position = 0; i < count; i++) {
        const mpy__dict_entry *entry = mpy__dict_next(dict, &position);
        check_unchanged(self, entry && dict->count == count);
        mpy__obj item = entry->value;
        encode_key(self, entry->key);
        encode_value(self, item);
    }
}

static void encode_set(encoder *self, mpy__obj value)
{
    const mpy__set *set = mpy__pointer(value);
    size_t count = set->count;
    mpy__charge(self->vm, set->capacity / MPY__SLOTS_PER_STEP);
    put_type_tag(self, set->type == &mpy__type_set ? MPY_TAG_SET : MPY_TAG_FROZEN_SET);
    put_head(self, MPY__CBOR_ARRAY, count);
    for (size_t i = 0, position = 0; i < count; i++) {
        const mpy__set_entry *entry = mpy__set_next(set, &position);
        check_unchanged(self, entry && set->count == count);
        encode_key(self, entry->key);
    }
}

static void encode_bytearray(encoder *self, mpy__obj value)
{
    const mpy__array *array = mpy__pointer(value);
    mpy__text contents = { (const char *)array->bytes, array->count };
    put_type_tag(self, MPY_TAG_BYTEARRAY);
    put_string(self, MPY__CBOR_BYTES, contents);
}

typedef void (*container_encoder)(encoder *self, mpy__obj value);

/* A decoder has a list or dict before it has the items, so only those can be inside themselves. */
static void encode_shareable(encoder *self, mpy__obj value, container_encoder encode)
{
    mpy__obj address = mpy__small((int64_t)(value / sizeof value));
    mpy__obj number = mpy__dict_get(self->vm, self->numbers, address);
    put_head(self, MPY__CBOR_TAG, number ? MPY_TAG_SHARED : MPY_TAG_SHAREABLE);
    if (number) {
        encode_small(self, mpy__small_value(number));
        return;
    }
    number = mpy__small((int64_t)self->shareable_count++);
    if (!mpy__is_tuple(value))
        mpy__dict_set(self->vm, self->numbers, address, number);
    encode(self, value);
    if (mpy__is_tuple(value))
        mpy__dict_set(self->vm, self->numbers, address, number);
}

static container_encoder encoder_for(const mpy__type *type, uint32_t flags)
{
    if (type->layout == MPY__LAYOUT_DICT)
        return encode_dict;
    if (type->layout == MPY__LAYOUT_LIST)
        return encode_list;
    if (type->layout == MPY__LAYOUT_TUPLE)
        return encode_tuple;
    if (type == &mpy__type_frozenset || (type == &mpy__type_set && !(flags & MPY_TRANSFER_NO_SETS)))
        return encode_set;
    if (type == &mpy__type_bytearray && !(flags & MPY_TRANSFER_NO_BYTEARRAYS))
        return encode_bytearray;
    return NULL;
}

static void encode_other(encoder *self, mpy__obj value)
{
    mpy__check_stack(self->vm);
    container_encoder encode = encoder_for(mpy__type_of(value), self->flags);
    if (encode && self->numbers && self->key_depth == 0)
        encode_shareable(self, value, encode);
    else if (encode)
        encode(self, value);
    else if (mpy__is_bytes(value))
        put_string(self, MPY__CBOR_BYTES, mpy__string_text(mpy__pointer(value)));
    else if (mpy__is_int(value))
        encode_int(self, value);
    else if (mpy__is_exactly(value, &mpy__type_complex))
        encode_complex(self, mpy__complex_value(self->vm, value));
    else
        encode_handle(self, value);
}

static void encode_value(encoder *self, mpy__obj value)
{
    mpy__charge(self->vm, 1);
    if (mpy__is_small(value))
        encode_small(self, mpy__small_value(value));
    else if (mpy__is_str(value))
        encode_str(self, value);
    else if (mpy__is_float(value))
        encode_double(self, mpy__float_value(value));
    else if (mpy__is_bool(value))
        put_head(self, MPY__CBOR_SIMPLE, value == MPY__TRUE ? MPY__CBOR_TRUE : MPY__CBOR_FALSE);
    else if (value == MPY__NONE)
        put_head(self, MPY__CBOR_SIMPLE, MPY__CBOR_NULL);
    else
        encode_other(self, value);
}

/* The call */

static void encode_root(mpy_vm *vm, void *context)
{
    encoder *self = context;
    mpy__check_transfer_flags(vm, self->flags);
    if (!self->write)
        mpy__refuse(vm, MPY_ERR_INVALID, "write is NULL");
    mpy__obj root = mpy__handle_object(vm, self->root);
    if (self->flags & MPY_TRANSFER_SHARING)
        self->numbers = mpy__dict_new(vm, 0);
    encode_value(self, root);
    flush(self);
}

static mpy__obj encode_or_release(mpy_vm *vm, const void *arguments)
{
    /* A copy, because the collector scans the stack only from where the VM was entered. */
    encoder self = *(const encoder *)arguments;
    uint8_t buffer[BUFFER_SIZE];
    self.buffer = buffer;
    mpy__writer_start(vm, &self.handles);
    mpy__obj exception = mpy__protect(vm, encode_root, &self);
    if (exception == MPY__NULL)
        return MPY__NULL;
    for (size_t offset = 0; offset < self.handles.size; offset += sizeof(mpy_value)) {
        mpy_value handle;
        memcpy(&handle, self.handles.bytes + offset, sizeof handle);
        mpy__handle_release(vm, handle);
    }
    mpy__throw(vm, exception);
}

mpy_status mpy_value_encode(mpy_vm *vm, mpy_value value, uint32_t flags, mpy_write_fn write,
                            void *userdata, mpy_error **error)
{
    encoder job = { .vm = vm, .root = value, .flags = flags, .write = write, .userdata = userdata };
    return mpy__perform(vm, encode_or_release, &job, error);
}
