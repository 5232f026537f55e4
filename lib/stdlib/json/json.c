/* The json module: its arguments, streams and error. JSONEncoder and JSONDecoder are in Python. */
#include "stdlib/json/json.h"

#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/text/codec/codec.h"
#include "object/text/search.h"
#include "object/text/string_storage.h"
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

enum {
    SKIPKEYS,
    ENSURE_ASCII,
    CHECK_CIRCULAR,
    ALLOW_NAN,
    INDENT,
    SEPARATORS,
    DEFAULT,
    SORT_KEYS,
    OPTION_COUNT
};

/* The options of dump() and dumps(), which are all keywords. */
static const mpy__signature style_signature = {
    .keyword_only = OPTION_COUNT,
    .count = OPTION_COUNT,
    .names = { MPY_QSTR_skipkeys, MPY_QSTR_ensure_ascii, MPY_QSTR_check_circular,
               MPY_QSTR_allow_nan, MPY_QSTR_indent, MPY_QSTR_separators, MPY_QSTR_default,
               MPY_QSTR_sort_keys },
};

static const mpy__obj style_defaults[OPTION_COUNT] = {
    MPY__FALSE, MPY__TRUE, MPY__TRUE, MPY__TRUE, MPY__NONE, MPY__NONE, MPY__NONE, MPY__FALSE
};

static mpy__json_style style_of(mpy_vm *vm, const mpy__args *args)
{
    mpy__obj options[OPTION_COUNT];
    memcpy(options, style_defaults, sizeof options);
    mpy__bind_keywords(vm, args, &style_signature, options);
    mpy__json_style style = {
        .indent = indent_of(vm, options[INDENT]),
        .fallback = options[DEFAULT],
        .sorts_keys = mpy__is_true(vm, options[SORT_KEYS]),
        .is_ascii = mpy__is_true(vm, options[ENSURE_ASCII]),
        .skips_keys = mpy__is_true(vm, options[SKIPKEYS]),
        .allows_nan = mpy__is_true(vm, options[ALLOW_NAN]),
        .detects_cycles = mpy__is_true(vm, options[CHECK_CIRCULAR]),
    };
    set_separators(vm, &style, options[SEPARATORS]);
    return style;
}

/* The keywords of a call, but for `cls`, which names a class that is to do the work. */
typedef struct options {
    mpy__obj class; /* Or None. */
    mpy__args keywords;
} options;

/* Removes a keyword from arguments that are all keywords. MPY__NULL if it is not among them. */
static mpy__obj take_keyword(mpy_vm *vm, mpy__args *args, mpy__obj name)
{
    size_t count = args->keyword_count;
    if (MPY__LIKELY(count == 0))
        return MPY__NULL;
    mpy__charge(vm, count);
    size_t place = 0;
    while (place < count && args->keywords[place] != name)
        place++;
    if (place == count)
        return MPY__NULL;
    mpy__obj value = args->values[place];
    mpy__obj *others = mpy__new(vm, 2 * count * sizeof *others);
    for (size_t i = 0; i + 1 < count; i++) {
        others[i] = args->values[i + (i >= place)];
        others[count + i] = args->keywords[i + (i >= place)];
    }
    *args = (mpy__args){ 0, others, count - 1, others + count };
    return value;
}

/* An encoder's class is given every standard option, whether the caller named it or not. */
static mpy__obj encoder_new(mpy_vm *vm, const options *given)
{
    size_t room = OPTION_COUNT + given->keywords.keyword_count;
    mpy__obj *values = mpy__new(vm, 2 * room * sizeof *values);
    mpy__obj *names = values + room;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        values[i] = style_defaults[i];
        names[i] = style_signature.names[i];
    }
    size_t count = OPTION_COUNT;
    for (size_t k = 0; k < given->keywords.keyword_count; k++) {
        size_t i = 0;
        while (i < OPTION_COUNT && names[i] != given->keywords.keywords[k])
            i++;
        i = i < OPTION_COUNT ? i : count++;
        names[i] = given->keywords.keywords[k];
        values[i] = given->keywords.values[k];
    }
    return mpy__call_with(vm, given->class, &(mpy__args){ 0, values, count, names });
}

static void encode(mpy_vm *vm, mpy__obj value, const options *given, mpy__writer *out)
{
    mpy__json_style style = style_of(vm, &given->keywords);
    mpy__writer_start(vm, out);
    mpy__json_encode(vm, value, &style, out);
}

/* The leading parameters may be given by name too. Returns the options that remain. */
MPY__INLINE options bind_options(mpy_vm *vm, const mpy__args *args, const mpy__signature *signature,
                                 mpy__obj *leading)
{
    mpy__args rest = { 0, args->values + args->count, args->keyword_count, args->keywords };
    for (size_t i = 0; i < signature->count; i++) {
        leading[i] =
            i < args->count ? args->values[i] : take_keyword(vm, &rest, signature->names[i]);
        if (leading[i] == MPY__NULL)
            mpy__raise(vm, &mpy__type_TypeError, "'%s' argument required",
                       mpy__str_c_string(vm, signature->names[i]));
    }
    mpy__obj class = take_keyword(vm, &rest, MPY_QSTR_cls);
    return (options){ class ? class : MPY__NONE, rest };
}

/* dumps(obj, **options) */
static mpy__obj json_dumps(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { .count = 1, .names = { MPY_QSTR_obj } };
    mpy__obj value;
    options given = bind_options(vm, args, &signature, &value);
    if (given.class != MPY__NONE)
        return mpy__call_method(vm, encoder_new(vm, &given), MPY_QSTR_encode, 1, &value);
    mpy__writer out;
    encode(vm, value, &given, &out);
    return mpy__writer_str(&out);
}

/* dump(obj, fp, **options) */
static mpy__obj json_dump(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { .count = 2, .names = { MPY_QSTR_obj, MPY_QSTR_fp } };
    mpy__obj values[2];
    options given = bind_options(vm, args, &signature, values);
    mpy__stream *stream = mpy__stream_of(vm, values[1], false);
    if (given.class == MPY__NONE) {
        mpy__writer out;
        encode(vm, values[0], &given, &out);
        mpy__stream_write(vm, stream, mpy__writer_text(&out));
        return MPY__NONE;
    }
    mpy__obj chunks = mpy__call_method(vm, encoder_new(vm, &given), MPY_QSTR_iterencode, 1, values);
    mpy__cursor cursor = mpy__cursor_start(vm, chunks);
    for (mpy__obj chunk; (chunk = mpy__cursor_next(vm, &cursor));)
        mpy__stream_write(vm, stream, mpy__expect_str(vm, chunk));
    return MPY__NONE;
}

/* JSONDecodeError(msg, doc, pos) */
static mpy__obj error_init(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        4, 0, 4, { 0, MPY_QSTR_msg, MPY_QSTR_doc, MPY_QSTR_pos }
    };
    mpy__obj values[4];
    mpy__bind_args(vm, args, &signature, values);
    mpy__obj self = MPY__OBJ(mpy__expect(vm, values[0], &mpy__type_ValueError));
    int64_t index = mpy__expect_int(vm, values[3]);
    mpy__text before = mpy__expect_str(vm, values[2]);
    size_t length =
        MPY__MIN(mpy__saturated_size(MPY__MAX(index, 0)), mpy__str_length(vm, values[2]));
    before.size = mpy__str_offset(vm, values[2], length);
    mpy__charge_bytes(vm, before.size);
    int64_t line = 1 + (int64_t)mpy__search_count(vm, before, MPY__TEXT("\n"));
    before.size = line > 1 ? mpy__search_last(vm, before, MPY__TEXT("\n")) + 1 : 0;
    int64_t column = index - (int64_t)mpy__text_length(vm, before) + 1;
    mpy__writer text;
    mpy__writer_start(vm, &text);
    mpy__print(vm, values[1], MPY__PRINT_STR, &text);
    mpy__write_format(&text, ": line %lld column %lld (char %lld)", (long long)line,
                      (long long)column, (long long)index);
    mpy__type_ValueError.init(
        vm, self, &(mpy__args){ .count = 1, .values = &(mpy__obj){ mpy__writer_str(&text) } });
    for (size_t i = 1; i < signature.count; i++)
        mpy__set_attr(vm, self, signature.names[i], values[i]);
    mpy__set_attr(vm, self, MPY_QSTR_lineno, mpy__small(line));
    mpy__set_attr(vm, self, MPY_QSTR_colno, mpy__int_new(vm, column));
    return MPY__NONE;
}

static mpy__obj error_class(mpy_vm *vm)
{
    static const mpy__builtin init = MPY__KEYWORD_METHOD(MPY_QSTR___init__, error_init, 1, 4);
    static const mpy__error_class error = { MPY_QSTR_json, MPY_QSTR_JSONDecodeError,
                                            &mpy__type_ValueError, &init };
    return MPY__OBJ(mpy__error_class_of(vm, &error));
}

void mpy__json_raise(mpy_vm *vm, const char *message, mpy__obj document, size_t index)
{
    mpy__obj args[] = { mpy__str_new(vm, mpy__text_of(message)), document,
                        mpy__small((int64_t)index) };
    mpy__throw(vm, mpy__exception_from(vm, mpy__call(vm, error_class(vm), MPY__COUNT(args), args)));
}

static mpy__json_hooks hooks_of(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        .keyword_only = 6,
        .count = 6,
        .names = { MPY_QSTR_object_hook, MPY_QSTR_object_pairs_hook, MPY_QSTR_parse_int,
                   MPY_QSTR_parse_float, MPY_QSTR_parse_constant, MPY_QSTR_strict },
    };
    mpy__obj strict = mpy__bool(!mpy__dialect_json_reads_loosely(vm->dialect));
    mpy__obj values[] = { MPY__NONE, MPY__NONE, MPY__NONE, MPY__NONE, MPY__NONE, strict };
    mpy__bind_keywords(vm, args, &signature, values);
    return (mpy__json_hooks){ values[0], values[1], values[2],
                              values[3], values[4], !mpy__is_true(vm, values[5]) };
}

/* A document starts with ASCII or a byte order mark, so its first bytes tell how it is encoded. */
static mpy__encoding encoding_of(mpy_vm *vm, mpy__text data)
{
    const uint8_t *bytes = (const uint8_t *)data.bytes;
    if (data.size < 2 || mpy__dialect_has_only_utf8_and_ascii(vm->dialect))
        return MPY__UTF8_SIG;
    bool is_wide = data.size >= 4 && (bytes[2] | bytes[3]) == 0;
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] == 0xFE && bytes[1] == 0xFF))
        return is_wide ? MPY__UTF32 : MPY__UTF16;
    if (bytes[0] == 0 && bytes[1] == 0)
        return data.size >= 4 && bytes[2] == 0xFE ? MPY__UTF32 : MPY__UTF32_BE;
    if (bytes[0] == 0)
        return MPY__UTF16_BE;
    return bytes[1] != 0 ? MPY__UTF8_SIG : is_wide ? MPY__UTF32_LE : MPY__UTF16_LE;
}

static mpy__obj text_of(mpy_vm *vm, mpy__obj document)
{
    if (mpy__is_str(document)) {
        if (mpy__str_length(vm, document) > 0 &&
            mpy__utf8_decode(mpy__str_text(vm, document).bytes) == MPY__BYTE_ORDER_MARK)
            mpy__json_raise(vm, "Unexpected UTF-8 BOM (decode using utf-8-sig)", document, 0);
        return document;
    }
    mpy__view view;
    if (!mpy__try_view(vm, document, &view))
        mpy__raise(vm, &mpy__type_TypeError,
                   "the JSON object must be str, bytes or bytearray, not %s",
                   mpy__type_name_of(vm, document));
    mpy__text data = { (const char *)view.bytes, view.size };
    return mpy__codec_str(vm, (mpy__codec){ encoding_of(vm, data), MPY_QSTR_surrogatepass }, data);
}

static mpy__obj decode(mpy_vm *vm, mpy__obj document, options given)
{
    document = text_of(vm, document);
    if (given.class != MPY__NONE)
        return mpy__call_method(vm, mpy__call_with(vm, given.class, &given.keywords),
                                MPY_QSTR_decode, 1, &document);
    mpy__json_hooks hooks = hooks_of(vm, &given.keywords);
    return mpy__json_decode(vm, document, &hooks);
}

/* loads(s, **options) */
static mpy__obj json_loads(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { .count = 1, .names = { MPY_QSTR_s } };
    mpy__obj document;
    options given = bind_options(vm, args, &signature, &document);
    return decode(vm, document, given);
}

/* load(fp, **options) */
static mpy__obj json_load(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { .count = 1, .names = { MPY_QSTR_fp } };
    mpy__obj file;
    options given = bind_options(vm, args, &signature, &file);
    mpy__obj read = mpy__find_attr(vm, file, MPY_QSTR_read);
    mpy__obj document = read ? mpy__call(vm, read, 0, NULL)
                             : mpy__stream_read_all(vm, mpy__stream_of(vm, file, true));
    return decode(vm, document, given);
}

/* _load_at(text, index, **options) -> (value, end), for JSONDecoder. */
static mpy__obj json_load_at(mpy_vm *vm, const mpy__args *args)
{
    mpy__expect_str(vm, args->values[0]);
    int64_t start = mpy__expect_clamped_int(vm, args->values[1]);
    if (start < 0)
        mpy__raise(vm, &mpy__type_ValueError, "idx cannot be negative");
    mpy__json_hooks hooks = hooks_of(vm, args);
    size_t index = mpy__saturated_size(start);
    mpy__obj value = mpy__json_decode_at(vm, args->values[0], &index, &hooks);
    return mpy__tuple2(vm, value, mpy__small((int64_t)index));
}

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_dump, json_dump, 0, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_dumps, json_dumps, 0, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_load, json_load, 0, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_loads, json_loads, 0, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR__load_at, json_load_at, 2, 2),
    { 0 },
};

static void add_error(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_JSONDecodeError, error_class(vm));
}

const mpy__module_definition mpy__module_json = {
    .name = MPY_QSTR_json,
    .functions = functions,
    .add_members = add_error,
};
