/* The json module: its arguments and streams. */
#include "stdlib/json/json.h"

#include "object/container/sequence.h"
#include "object/number/int.h"
#include "stdlib/io/stream.h"
#include "stdlib/modules.h"

static mpy__text indent_of(mpy_vm *vm, mpy__obj indent)
{
    if (indent == MPY__NONE)
        return (mpy__text){ NULL, 0 };
    if (mpy__is_int(indent))
        indent = mpy__binary(vm, MPY__OP_MULTIPLY, mpy__str_of_ascii(' '), indent);
    return mpy__expect_str(vm, indent);
}

static void set_separators(mpy_vm *vm, mpy__json_style *style, mpy__obj separators)
{
    style->item_separator = style->indent.bytes ? MPY__TEXT(",") : MPY__TEXT(", ");
    style->key_separator = MPY__TEXT(": ");
    if (separators == MPY__NONE)
        return;
    const mpy__tuple *pair = mpy__tuple_from(vm, separators);
    if (pair->count != 2)
        mpy__raise(vm, &mpy__type_ValueError, "separators must be a pair");
    style->item_separator = mpy__expect_str(vm, pair->items[0]);
    style->key_separator = mpy__expect_str(vm, pair->items[1]);
}

/* Reads the options of dump() and dumps(), which are all keywords. */
static mpy__json_style style_of(mpy_vm *vm, const mpy__args *args)
{
    enum { INDENT, SEPARATORS, DEFAULT, SORT_KEYS, ENSURE_ASCII };
    static const mpy__signature signature = { 0,
                                              5,
                                              5,
                                              { MPY_QSTR_indent, MPY_QSTR_separators,
                                                MPY_QSTR_default, MPY_QSTR_sort_keys,
                                                MPY_QSTR_ensure_ascii } };
    mpy__obj options[] = { MPY__NONE, MPY__NONE, MPY__NONE, MPY__FALSE, MPY__TRUE };
    mpy__bind_keywords(vm, args, &signature, options);
    mpy__json_style style = {
        .indent = indent_of(vm, options[INDENT]),
        .fallback = options[DEFAULT],
        .sorts_keys = mpy__is_true(vm, options[SORT_KEYS]),
        .is_ascii = mpy__is_true(vm, options[ENSURE_ASCII]),
    };
    set_separators(vm, &style, options[SEPARATORS]);
    return style;
}

static void encode(mpy_vm *vm, const mpy__args *args, mpy__writer *out)
{
    mpy__json_style style = style_of(vm, args);
    mpy__writer_start(vm, out);
    mpy__json_encode(vm, args->values[0], &style, out);
}

/* dumps(value, **options) */
static mpy__obj json_dumps(mpy_vm *vm, const mpy__args *args)
{
    mpy__writer out;
    encode(vm, args, &out);
    return mpy__writer_str(&out);
}

/* dump(value, file, **options) */
static mpy__obj json_dump(mpy_vm *vm, const mpy__args *args)
{
    mpy__stream *stream = mpy__stream_of(vm, args->values[1], false);
    mpy__writer out;
    encode(vm, args, &out);
    mpy__stream_write(vm, stream, mpy__writer_text(&out));
    return MPY__NONE;
}

static mpy__obj decode(mpy_vm *vm, mpy__obj document, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 1, 1, { MPY_QSTR_object_hook } };
    mpy__obj object_hook = MPY__NONE;
    mpy__bind_keywords(vm, args, &signature, &object_hook);
    if (!mpy__is_str(document))
        document = mpy__str_decode(vm, mpy__expect_data(vm, document));
    return mpy__json_decode(vm, document, object_hook);
}

/* loads(text, *, object_hook=None) */
static mpy__obj json_loads(mpy_vm *vm, const mpy__args *args)
{
    return decode(vm, args->values[0], args);
}

/* load(file, *, object_hook=None) */
static mpy__obj json_load(mpy_vm *vm, const mpy__args *args)
{
    mpy__obj read = mpy__find_attr(vm, args->values[0], MPY_QSTR_read);
    mpy__obj document = read ? mpy__call(vm, read, 0, NULL)
                             : mpy__stream_read_all(vm, mpy__stream_of(vm, args->values[0], true));
    return decode(vm, document, args);
}

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_dump, json_dump, 2, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_dumps, json_dumps, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_load, json_load, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_loads, json_loads, 1, 1),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_JSONDecodeError, MPY__OBJ(&mpy__type_ValueError) },
    { 0 },
};

const mpy__module_definition mpy__module_json = {
    .name = MPY_QSTR_json,
    .functions = functions,
    .members = members,
};
