/* Values to JSON text, spelled as CPython spells it. Depth is bounded by the VM's stack budget. */
#include "stdlib/json/json.h"

#include "base/float_text.h"
#include "base/utf8.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/number/int.h"

#include <math.h>

typedef struct encoder {
    mpy_vm *vm;
    const mpy__json_style *style;
    mpy__writer *out;
    bool takes_any_object; /* The dialect does, and the caller has no way of its own. */
    size_t depth;
    size_t open_count; /* Containers, and objects whose replacements are being written. */
    /* What was opened at the last count that was a power of two. A cycle comes back to it. */
    mpy__obj landmark;
} encoder;

static void encode_value(encoder *self, mpy__obj value);

static void write_unicode_escape(mpy__writer *out, uint32_t unit)
{
    char bytes[] = { (char)(unit >> 8), (char)unit };
    mpy__write(out, MPY__TEXT("\\u"));
    mpy__write_hex(out, (mpy__text){ bytes, sizeof bytes });
}

static void write_escape(mpy__writer *out, uint32_t character)
{
    static const char letters[] = { ['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                    ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't' };
    if (character < sizeof letters && letters[character]) {
        mpy__write(out, (mpy__text){ (char[]){ '\\', letters[character] }, 2 });
    } else if (character > 0xFFFF) {
        write_unicode_escape(out, 0xD800 | (character - 0x10000) >> 10);
        write_unicode_escape(out, 0xDC00 | (character & 0x3FF));
    } else {
        write_unicode_escape(out, character);
    }
}

static void encode_text(const encoder *self, mpy__text text)
{
    uint8_t last_plain = self->style->is_ascii ? '~' : UINT8_MAX;
    size_t start = 0;
    mpy__write_byte(self->out, '"');
    for (size_t i = 0; i < text.size;) {
        uint8_t byte = (uint8_t)text.bytes[i];
        if (MPY__LIKELY(byte >= ' ' && byte <= last_plain && byte != '"' && byte != '\\')) {
            mpy__pace(self->vm, i++);
            continue;
        }
        mpy__write(self->out, (mpy__text){ text.bytes + start, i - start });
        write_escape(self->out, mpy__utf8_decode(text.bytes + i));
        i += mpy__utf8_width(text.bytes[i]);
        start = i;
    }
    mpy__write(self->out, (mpy__text){ text.bytes + start, text.size - start });
    mpy__write_byte(self->out, '"');
}

static void encode_float(const encoder *self, double number)
{
    mpy__writer *out = self->out;
    char text[MPY__FLOAT_REPR_SIZE];
    if (isfinite(number))
        mpy__write(out, (mpy__text){ text, mpy__float_repr(number, text) });
    else if (!self->style->allows_nan)
        mpy__raise(self->vm, &mpy__type_ValueError,
                   "Out of range float values are not JSON compliant: %.*s",
                   (int)mpy__float_repr(number, text), text);
    else if (isnan(number))
        mpy__write(out, MPY__TEXT("NaN"));
    else
        mpy__write_string(out, number < 0 ? "-Infinity" : "Infinity");
}

/* None, a bool or a number, whatever a subclass would print. False for anything else. */
static bool encode_scalar(const encoder *self, mpy__obj value)
{
    if (value == MPY__NONE)
        mpy__write(self->out, MPY__TEXT("null"));
    else if (mpy__is_bool(value))
        mpy__write(self->out, value == MPY__TRUE ? MPY__TEXT("true") : MPY__TEXT("false"));
    else if (mpy__is_int(value))
        mpy__type_int.print(self->vm, value, MPY__PRINT_REPR, self->out);
    else if (mpy__is_float(value))
        encode_float(self, mpy__float_value(value));
    else
        return false;
    return true;
}

/* On a board, bytes count as the text that they encode. */
static bool encode_string(const encoder *self, mpy__obj value)
{
    if (mpy__is_bytes(value) && self->takes_any_object)
        value = mpy__str_decode(self->vm, mpy__expect_data(self->vm, value));
    else if (!mpy__is_str(value))
        return false;
    encode_text(self, mpy__str_text(self->vm, value));
    return true;
}

static void break_line(const encoder *self, size_t depth)
{
    if (MPY__LIKELY(!self->style->indent.bytes))
        return;
    mpy__write_byte(self->out, '\n');
    mpy__charge(self->vm, depth / 8); /* An empty indent writes nothing that could be charged. */
    for (size_t i = 0; i < depth; i++)
        mpy__write(self->out, self->style->indent);
}

static void start_item(const encoder *self, size_t index)
{
    if (index > 0)
        mpy__write(self->out, self->style->item_separator);
    break_line(self, self->depth);
}

static bool is_scalar(mpy__obj value)
{
    return value == MPY__NONE || mpy__is_int(value) || mpy__is_float(value);
}

/* A key that is no string becomes one. */
static MPY__NOINLINE void encode_other_key(const encoder *self, mpy__obj key)
{
    if (!is_scalar(key) && !self->takes_any_object)
        mpy__raise(self->vm, &mpy__type_TypeError,
                   "keys must be str, int, float, bool or None, not %s",
                   mpy__type_name_of(self->vm, key));
    mpy__writer text;
    mpy__writer_start(self->vm, &text);
    encoder inner = *self;
    inner.out = &text;
    encode_value(&inner, key);
    encode_text(self, mpy__writer_text(&text));
}

/* False if it is skipped. */
static bool encode_member(encoder *self, size_t index, mpy__obj key, mpy__obj value)
{
    if (self->style->skips_keys && !mpy__is_str(key) && !is_scalar(key)) {
        mpy__charge(self->vm, 1);
        return false;
    }
    start_item(self, index);
    if (!encode_string(self, key))
        encode_other_key(self, key);
    mpy__write(self->out, self->style->key_separator);
    encode_value(self, value);
    return true;
}

/* These three return the number of items that they wrote. */

static size_t encode_members(encoder *self, const mpy__dict *dict)
{
    size_t count = 0;
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(dict, &position));)
        count += encode_member(self, count, entry->key, entry->value);
    return count;
}

/* By way of items(), which a subclass may override. */
static size_t encode_listed_members(encoder *self, mpy__obj dict)
{
    mpy_vm *vm = self->vm;
    mpy__list *pairs = mpy__list_from(vm, mpy__call_method(vm, dict, MPY_QSTR_items, 0, NULL));
    if (self->style->sorts_keys)
        mpy__list_sort(vm, pairs, MPY__NONE, false);
    size_t count = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const mpy__tuple *pair = mpy__expect(vm, pairs->items[i], &mpy__type_tuple);
        if (pair->count != 2)
            mpy__raise(vm, &mpy__type_ValueError, "items must return 2-tuples");
        count += encode_member(self, count, pair->items[0], pair->items[1]);
    }
    return count;
}

static size_t encode_elements(encoder *self, mpy__obj sequence)
{
    size_t count = 0;
    mpy__cursor cursor = mpy__cursor_start(self->vm, sequence);
    for (mpy__obj item; (item = mpy__cursor_next(self->vm, &cursor));) {
        start_item(self, count++);
        encode_value(self, item);
    }
    return count;
}

static void encode_container(encoder *self, mpy__obj container)
{
    self->depth++;

    bool is_dict = mpy__is_dict(container);
    mpy__write_byte(self->out, is_dict ? '{' : '[');
    size_t count;
    if (!is_dict)
        count = encode_elements(self, container);
    else if (self->style->sorts_keys || mpy__pointer_type(container)->flags & MPY__TYPE_CLASS)
        count = encode_listed_members(self, container);
    else
        count = encode_members(self, mpy__pointer(container));

    self->depth--;
    if (count > 0)
        break_line(self, self->depth);
    mpy__write_byte(self->out, is_dict ? '}' : ']');
}

static mpy__obj call_fallback(const encoder *self, mpy__obj value)
{
    if (self->style->fallback == MPY__NONE)
        mpy__raise(self->vm, &mpy__type_TypeError, "Object of type %s is not JSON serializable",
                   mpy__type_name_of(self->vm, value));
    return mpy__call(self->vm, self->style->fallback, 1, &value);
}

static void encode_compound(encoder *self, mpy__obj value)
{
    mpy__check_stack(self->vm);
    mpy__obj outer_landmark = self->landmark;
    if (value == outer_landmark && self->style->detects_cycles)
        mpy__raise(self->vm, &mpy__type_ValueError, "Circular reference detected");
    if ((self->open_count & (self->open_count - 1)) == 0)
        self->landmark = value;
    self->open_count++;
    if (mpy__is_dict(value) || mpy__is_list(value) || mpy__is_tuple(value))
        encode_container(self, value);
    else if (self->takes_any_object)
        mpy__print(self->vm, value, MPY__PRINT_REPR, self->out);
    else
        encode_value(self, call_fallback(self, value));
    self->open_count--;
    self->landmark = outer_landmark;
}

static void encode_value(encoder *self, mpy__obj value)
{
    mpy__charge(self->vm, 1);
    if (!encode_string(self, value) && !encode_scalar(self, value))
        encode_compound(self, value);
}

void mpy__json_encode(mpy_vm *vm, mpy__obj value, const mpy__json_style *style, mpy__writer *out)
{
    bool takes_any =
        mpy__dialect_json_writes_any_object(vm->dialect) && style->fallback == MPY__NONE;
    encode_value(&(encoder){ .vm = vm, .style = style, .out = out, .takes_any_object = takes_any },
                 value);
}
