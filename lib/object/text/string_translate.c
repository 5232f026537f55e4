/* maketrans() and translate(), which work with a mapping for str and with a table for bytes. */
#include "object/container/dict.h"
#include "object/number/int.h"
#include "object/text/string_methods.h"

enum { BYTE_VALUES = 256, ASCII_VALUES = 128 };

static mpy__string_view str_view(mpy_vm *vm, mpy__obj value)
{
    mpy__expect_str(vm, value);
    return mpy__string_view_of(vm, value);
}

static mpy__obj read_ordinal(mpy_vm *vm, const mpy__string_view *string, size_t *offset)
{
    mpy__charge(vm, 1);
    return mpy__small(mpy__string_view_read(string, offset));
}

static mpy__obj ordinal_of_key(mpy_vm *vm, mpy__obj key)
{
    if (mpy__is_int(key))
        return key;
    mpy__string_view character = str_view(vm, key);
    if (character.length != 1)
        mpy__raise(vm, &mpy__type_ValueError, "string keys must be of length 1");
    return mpy__small(mpy__utf8_decode(character.text.bytes));
}

static void map_keys(mpy_vm *vm, mpy__dict *table, const mpy__dict *source)
{
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(source, &position));) {
        mpy__charge(vm, 1);
        mpy__dict_set(vm, table, ordinal_of_key(vm, entry->key), entry->value);
    }
}

static void check_same_length(mpy_vm *vm, size_t from, size_t to)
{
    if (from != to)
        mpy__raise(vm, &mpy__type_ValueError, "maketrans arguments must have the same length");
}

static void map_characters(mpy_vm *vm, mpy__dict *table, size_t argc, const mpy__obj *argv)
{
    mpy__string_view from = str_view(vm, argv[0]);
    mpy__string_view to = str_view(vm, argv[1]);
    mpy__string_view deleted = str_view(vm, argc > 2 ? argv[2] : MPY__EMPTY_STR);
    check_same_length(vm, from.length, to.length);
    for (size_t from_offset = 0, to_offset = 0; from_offset < from.text.size;)
        mpy__dict_set(vm, table, read_ordinal(vm, &from, &from_offset),
                      read_ordinal(vm, &to, &to_offset));
    for (size_t offset = 0; offset < deleted.text.size;)
        mpy__dict_set(vm, table, read_ordinal(vm, &deleted, &offset), MPY__NONE);
}

mpy__obj mpy__str_maketrans(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__dict *table = mpy__dict_new(vm, 0);
    if (argc == 1)
        map_keys(vm, table, mpy__expect(vm, argv[0], &mpy__type_dict));
    else
        map_characters(vm, table, argc, argv);
    return MPY__OBJ(table);
}

typedef struct lookup {
    mpy__obj table;
    mpy__obj value; /* The key, until what it maps to is found. */
} lookup;

static void look_up(mpy_vm *vm, void *context)
{
    lookup *request = context;
    request->value = mpy__get_item(vm, request->table, request->value);
}

static mpy__obj translation_of(mpy_vm *vm, mpy__obj table, mpy__obj ordinal)
{
    if (mpy__is_exactly(table, &mpy__type_dict)) {
        mpy__obj value = mpy__dict_get(vm, mpy__pointer(table), ordinal);
        return value ? value : ordinal;
    }
    lookup request = { table, ordinal };
    mpy__catch(vm, &mpy__type_LookupError, look_up, &request);
    return request.value;
}

static void write_translation(mpy_vm *vm, mpy__obj translation, mpy__writer *out)
{
    if (mpy__is_int(translation)) {
        int64_t code_point = mpy__expect_clamped_int(vm, translation);
        if (code_point < 0 || code_point > MPY__CODE_POINT_MAX)
            mpy__raise(vm, &mpy__type_ValueError, "character mapping must be in range(0x110000)");
        mpy__write_code_point(out, (uint32_t)code_point);
    } else if (translation != MPY__NONE) {
        mpy__write_short(out, mpy__expect_str(vm, translation));
    }
}

mpy__obj mpy__str_translate(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__string_view string = str_view(vm, argv[0]);
    mpy__obj known[ASCII_VALUES] = { MPY__NULL };
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t offset = 0; offset < string.text.size;) {
        mpy__obj ordinal = read_ordinal(vm, &string, &offset);
        mpy__obj unknown = MPY__NULL;
        int64_t character = mpy__small_value(ordinal);
        mpy__obj *translation = character < ASCII_VALUES ? &known[character] : &unknown;
        if (*translation == MPY__NULL)
            *translation = translation_of(vm, argv[1], ordinal);
        write_translation(vm, *translation, &out);
    }
    return mpy__writer_str(&out);
}

mpy__obj mpy__bytes_maketrans(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__view from = mpy__expect_view(vm, argv[0]);
    mpy__view to = mpy__expect_view(vm, argv[1]);
    check_same_length(vm, from.size, to.size);
    mpy__charge_bytes(vm, from.size);
    mpy__string *table = mpy__bytes_allocate(vm, BYTE_VALUES);
    for (size_t i = 0; i < BYTE_VALUES; i++)
        table->bytes[i] = (char)i;
    for (size_t i = 0; i < from.size; i++) {
        mpy__pace(vm, i);
        table->bytes[from.bytes[i]] = (char)to.bytes[i];
    }
    return MPY__OBJ(table);
}

/* NULL for None, which changes nothing. */
static const uint8_t *byte_table_of(mpy_vm *vm, mpy__obj value)
{
    if (value == MPY__NONE)
        return NULL;
    mpy__view table = mpy__expect_view(vm, value);
    if (table.size != BYTE_VALUES)
        mpy__raise(vm, &mpy__type_ValueError, "translation table must be 256 characters long");
    return table.bytes;
}

static void translate_bytes(mpy__view from, const uint8_t *table, mpy__view deleted,
                            mpy__writer *out)
{
    mpy__charge_bytes(out->vm, from.size + deleted.size);
    bool is_deleted[BYTE_VALUES] = { false };
    for (size_t i = 0; i < deleted.size; i++) {
        mpy__pace(out->vm, i);
        is_deleted[deleted.bytes[i]] = true;
    }
    mpy__writer_reserve(out, from.size);
    for (size_t i = 0; i < from.size; i++) {
        mpy__pace(out->vm, i);
        if (!is_deleted[from.bytes[i]])
            mpy__write_byte(out, (char)(table ? table[from.bytes[i]] : from.bytes[i]));
    }
}

mpy__obj mpy__bytes_translate(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        .required = 2,
        .count = 3,
        .names = { [2] = MPY_QSTR_delete },
    };
    mpy__obj values[3] = { MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    mpy__view deleted = values[2] ? mpy__expect_view(vm, values[2]) : (mpy__view){ 0 };
    mpy__writer out;
    mpy__writer_start(vm, &out);
    translate_bytes(mpy__expect_view(vm, values[0]), byte_table_of(vm, values[1]), deleted, &out);
    return mpy__kind_of_writer(mpy__binary_string_view_of(vm, values[0]).kind, &out);
}
