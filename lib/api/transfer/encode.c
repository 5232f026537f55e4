/*
 * The walk through a value that is being encoded.
 *
 * The host may change the value whenever it is written to. So a container is read afresh for each
 * item, and must keep the count that was announced for it.
 */
#include "api/transfer/output.h"
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/container/set.h"

enum { BYTES_PER_VALUE = 8 };

typedef struct encoder {
    mpy_vm *vm;
    mpy__output *out;
    const mpy__value_format *format;
    const mpy_transfer_options *options;
    mpy__obj root;
    uint64_t copy_size;
    size_t depth;
    size_t key_depth;   /* Not 0 inside a key or an item of a set. */
    mpy__dict *numbers; /* Those of the containers that can be referred to, by address. */
    size_t shareable_count;
    mpy__writer handles; /* Each mpy_value that was made, to be released after a failure. */
} encoder;

static void encode_value(encoder *self, mpy__obj value);

/* Limits */

MPY__RAISES MPY__NOINLINE static void refuse_size(mpy_vm *vm, const char *what, size_t limit,
                                                  const char *unit)
{
    mpy__writer message;
    mpy__writer_start(vm, &message);
    mpy__write_format(&message, "%s than %zu %s%c", what, limit, unit, '\0');
    mpy__refuse(vm, MPY_ERR_RANGE, message.bytes);
}

static void count_bytes(encoder *self, size_t size)
{
    size_t limit = self->options->size_limit;
    self->copy_size += size;
    if (limit != 0 && self->copy_size > limit)
        refuse_size(self->vm, "a copy of the value would be larger", limit, "bytes");
}

static mpy__text counted(encoder *self, mpy__text contents)
{
    count_bytes(self, contents.size);
    mpy__charge_bytes(self->vm, contents.size);
    return contents;
}

static void count_value(encoder *self)
{
    count_bytes(self, BYTES_PER_VALUE);
    mpy__charge(self->vm, 1);
}

/* Values without parts */

static mpy__text checked_text(encoder *self, mpy__obj str)
{
    mpy_vm *vm = self->vm;
    mpy__text text = counted(self, mpy__str_text(vm, str));
    bool is_ascii = text.size == mpy__str_length(vm, str);
    if (!is_ascii && mpy__bulk_valid_prefix(vm, text, false) != text.size)
        mpy__raise(vm, &mpy__type_UnicodeError, "the str has a character that UTF-8 cannot encode");
    return text;
}

static void encode_big_int(encoder *self, mpy__obj integer)
{
    count_bytes(self, mpy__bigint_bit_length(MPY__INT_VALUE(integer)) / 8);
    self->format->integer(self->out, mpy__int_exact(self->vm, integer));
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
    if (!(self->options->flags & MPY_TRANSFER_HANDLES))
        refuse_type(self->vm, value);
    /* Nothing may raise between making the handle and recording it. */
    mpy__writer_grow(&self->handles, sizeof(mpy_value));
    mpy_value handle = mpy__handle_new(self->vm, value);
    mpy__write(&self->handles, (mpy__text){ (const char *)&handle, sizeof handle });
    self->format->handle(self->out, handle);
}

/* Containers */

static void open_container(encoder *self, mpy__container_kind kind, size_t count)
{
    size_t limit = self->options->depth_limit;
    if (++self->depth > limit && limit != 0)
        refuse_size(self->vm, "the value is cyclic, or nested more", limit, "deep");
    mpy__check_stack(self->vm);
    self->format->open(self->out, kind, count);
}

static void close_container(encoder *self, mpy__container_kind kind)
{
    self->format->close(self->out, kind);
    self->depth--;
}

static void check_unchanged(const encoder *self, bool is_unchanged)
{
    if (!is_unchanged)
        mpy__raise(self->vm, &mpy__type_RuntimeError, "a container changed size during encoding");
}

static void encode_list(encoder *self, mpy__obj value)
{
    const mpy__list *list = mpy__pointer(value);
    size_t count = list->count;
    open_container(self, MPY__AS_LIST, count);
    for (size_t i = 0; i < count; i++) {
        check_unchanged(self, list->count == count);
        encode_value(self, list->items[i]);
    }
    close_container(self, MPY__AS_LIST);
}

static void encode_tuple(encoder *self, mpy__obj value)
{
    const mpy__tuple *tuple = mpy__pointer(value);
    open_container(self, MPY__AS_TUPLE, tuple->count);
    for (size_t i = 0; i < tuple->count; i++)
        encode_value(self, tuple->items[i]);
    close_container(self, MPY__AS_TUPLE);
}

static void encode_key(encoder *self, mpy__obj key)
{
    if (mpy__is_exact_str(key)) {
        count_value(self);
        checked_text(self, key);
        self->format->key(self->out, key);
        return;
    }
    self->key_depth++;
    encode_value(self, key);
    self->key_depth--;
}

static void encode_dict(encoder *self, mpy__obj value)
{
    const mpy__dict *dict = mpy__pointer(value);
    size_t count = dict->count;
    mpy__charge(self->vm, dict->used / MPY__SLOTS_PER_STEP);
    open_container(self, MPY__AS_DICT, count);
    for (size_t i = 0, position = 0; i < count; i++) {
        const mpy__dict_entry *entry = mpy__dict_next(dict, &position);
        check_unchanged(self, entry && dict->count == count);
        mpy__obj item = entry->value;
        encode_key(self, entry->key);
        encode_value(self, item);
    }
    close_container(self, MPY__AS_DICT);
}

static void encode_set(encoder *self, mpy__obj value)
{
    const mpy__set *set = mpy__pointer(value);
    mpy__container_kind kind = set->type == &mpy__type_set ? MPY__AS_SET : MPY__AS_FROZEN_SET;
    size_t count = set->count;
    mpy__charge(self->vm, set->capacity / MPY__SLOTS_PER_STEP);
    open_container(self, kind, count);
    for (size_t i = 0, position = 0; i < count; i++) {
        const mpy__set_entry *entry = mpy__set_next(set, &position);
        check_unchanged(self, entry && set->count == count);
        encode_key(self, entry->key);
    }
    close_container(self, kind);
}

static void encode_bytearray(encoder *self, mpy__obj value)
{
    const mpy__array *array = mpy__pointer(value);
    mpy__text contents = { (const char *)array->bytes, array->count };
    self->format->string(self->out, MPY__AS_BYTEARRAY, counted(self, contents));
}

typedef void (*container_encoder)(encoder *self, mpy__obj value);

/* A reader has a list or dict before it has the items, so only those can be inside themselves. */
static void encode_shareable(encoder *self, mpy__obj value, container_encoder encode)
{
    mpy__obj address = mpy__small((int64_t)(value / sizeof value));
    mpy__obj number = mpy__dict_get(self->vm, self->numbers, address);
    if (number) {
        self->format->shared(self->out, (size_t)mpy__small_value(number));
        return;
    }
    self->format->shareable(self->out);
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

/* Any value */

static void encode_other(encoder *self, mpy__obj value)
{
    container_encoder encode = encoder_for(mpy__type_of(value), self->options->flags);
    if (encode && self->numbers && self->key_depth == 0)
        encode_shareable(self, value, encode);
    else if (encode)
        encode(self, value);
    else if (mpy__is_bytes(value))
        self->format->string(self->out, MPY__AS_BYTES,
                             counted(self, mpy__string_text(mpy__pointer(value))));
    else if (mpy__is_int(value))
        encode_big_int(self, value);
    else if (mpy__is_exactly(value, &mpy__type_complex))
        self->format->complex_number(self->out, mpy__complex_value(self->vm, value));
    else
        encode_handle(self, value);
}

static void encode_value(encoder *self, mpy__obj value)
{
    count_value(self);
    if (mpy__is_small(value))
        self->format->integer(self->out, value);
    else if (mpy__is_str(value))
        self->format->string(self->out, MPY__AS_STR, checked_text(self, value));
    else if (mpy__is_float(value))
        self->format->real(self->out, mpy__float_value(value));
    else if (value == MPY__NONE || mpy__is_bool(value))
        self->format->constant(self->out, value);
    else
        encode_other(self, value);
}

static void encode_root(mpy_vm *vm, void *context)
{
    encoder *self = context;
    if (self->options->flags & MPY_TRANSFER_SHARING)
        self->numbers = mpy__dict_new(vm, 0);
    mpy__output_text(self->out, self->format->prologue);
    encode_value(self, self->root);
    mpy__output_text(self->out, self->format->epilogue);
    mpy__output_flush(self->out);
}

void mpy__output_value(mpy__output *out, const mpy__value_format *format,
                       const mpy_transfer_options *options, mpy__obj value)
{
    mpy_vm *vm = out->vm;
    encoder self = { .vm = vm, .out = out, .format = format, .options = options, .root = value };
    mpy__writer_start(vm, &self.handles);
    mpy__obj exception = mpy__protect(vm, encode_root, &self);
    if (exception == MPY__NULL)
        return;
    for (size_t offset = 0; offset < self.handles.size; offset += sizeof(mpy_value)) {
        mpy_value handle;
        memcpy(&handle, self.handles.bytes + offset, sizeof handle);
        mpy__handle_release(vm, handle);
    }
    mpy__throw(vm, exception);
}
