/* The module struct. As in MicroPython, its errors are ValueError and missing values pack as zeros.
 */
#include "object/buffer/bytes.h"
#include "object/buffer/typecode.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "stdlib/modules.h"

#include <math.h>

enum {
    HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
    PASCAL_MAX_LENGTH = 255,
    LOCAL_FIELDS = 32,
};

/* One code of a format, with its count. */
typedef struct field {
    size_t offset;
    size_t size;   /* Of one value. */
    size_t values; /* How many it holds. */
    char code;
    bool is_swapped;
} field;

/* A format that has been read. */
typedef struct layout {
    size_t size;
    size_t values;
    field *fields;
    field *end;
    field local_fields[LOCAL_FIELDS];
} layout;

static MPY__RAISES void raise_error(mpy_vm *vm, const char *message)
{
    mpy__raise(vm, &mpy__type_ValueError, "%s", message);
}

static size_t size_of_code(mpy_vm *vm, char code, bool is_native)
{
    size_t size = mpy__typecode_size(code);
    if (code == 'l' || code == 'L')
        return is_native ? size : 4;
    if (size > 0)
        return size;
    if (code == 'x' || code == 'c' || code == '?' || code == 's' || code == 'p')
        return 1;
    if (is_native && (code == 'n' || code == 'N'))
        return sizeof(size_t);
    raise_error(vm, "bad typecode");
}

/* Reads the count, if there is one, and leaves `*at` at its code. */
static size_t read_count(mpy_vm *vm, const char **at, const char *end)
{
    size_t count = **at < '0' || **at > '9';
    for (; **at >= '0' && **at <= '9'; ++*at) {
        count = mpy__array_size((size_t)(**at - '0'), count, 10);
        if (*at + 1 == end)
            raise_error(vm, "bad typecode");
    }
    return count;
}

/* A native field has the host's size and alignment. */
static void add_field(mpy_vm *vm, layout *format, char code, size_t count, bool is_native,
                      bool is_swapped)
{
    size_t size = size_of_code(vm, code, is_native);
    size_t offset = is_native ? mpy__round_up(format->size, size) : format->size;
    bool is_string = code == 's' || code == 'p';
    size_t values = is_string ? 1 : code == 'x' ? 0 : count;
    *format->end++ = (field){ offset, is_string ? count : size, values, code, is_swapped };
    format->values += values;
    format->size = mpy__array_size(offset, count, size);
    if (format->size > MPY__SMALL_MAX)
        raise_error(vm, "total struct size too long");
}

static void read_format(mpy_vm *vm, mpy__obj source, layout *format)
{
    mpy__text text = mpy__is_bytes(source) ? mpy__string_text(mpy__pointer(source))
                                           : mpy__expect_str(vm, source);
    mpy__charge(vm, text.size);
    format->size = format->values = 0;
    format->fields = format->end = text.size <= LOCAL_FIELDS
                                       ? format->local_fields
                                       : mpy__new_bytes(vm, text.size * sizeof(field));

    char order = (char)(text.size > 0 ? text.bytes[0] : 0);
    bool is_big = order == '>' || order == '!';
    bool is_standard = is_big || order == '<' || order == '=';
    bool is_swapped = HOST_IS_BIG_ENDIAN ? order == '<' : is_big;
    const char *end = text.bytes + text.size;
    for (const char *at = text.bytes + (is_standard || order == '@'); at < end; at++) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r'))
            continue;
        size_t count = read_count(vm, &at, end);
        add_field(vm, format, *at, count, !is_standard, is_swapped);
    }
}

static uint64_t in_order(const field *at, uint64_t bits)
{
    return at->is_swapped ? __builtin_bswap64(bits) >> (64 - 8 * at->size) : bits;
}

static uint64_t encode_int(mpy_vm *vm, const field *at, mpy__obj value)
{
    mpy__bigint integer =
        MPY__INT_VALUE(mpy__is_small(value) ? value : mpy__expect_index(vm, value));
    uint64_t greatest = UINT64_MAX >> (64 - 8 * at->size);
    uint64_t limit = integer.is_negative ? 0 : greatest;
    if (at->code >= 'a') /* The signed codes. */
        limit = greatest / 2 + integer.is_negative;
    if (integer.size > 1 || (integer.size == 1 && integer.limbs[0] > limit))
        mpy__raise(vm, &mpy__type_ValueError, "int out of range for format '%c'", at->code);
    return mpy__bigint_low_bits(integer);
}

static uint64_t encode_float(mpy_vm *vm, const field *at, mpy__obj value)
{
    double number = mpy__expect_float(vm, value);
    uint64_t bits = mpy__typecode_encode(vm, at->code, mpy__float_new(vm, number));
    if (at->code != 'd' && isfinite(number) &&
        isinf(mpy__float_value(mpy__typecode_decode(vm, at->code, at->size, bits))))
        mpy__raise(vm, &mpy__type_OverflowError, "float too large for format '%c'", at->code);
    return bits;
}

/* As in MicroPython, a str stands for its UTF-8. */
static mpy__text expect_bytes(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_str(value))
        return mpy__str_text(vm, value);
    mpy__view view = mpy__expect_view(vm, value);
    return (mpy__text){ (const char *)view.bytes, view.size };
}

static uint64_t encode_character(mpy_vm *vm, mpy__obj value)
{
    mpy__text text = expect_bytes(vm, value);
    if (text.size != 1)
        raise_error(vm, "format 'c' needs one byte");
    return (uint8_t)text.bytes[0];
}

static uint64_t encode(mpy_vm *vm, const field *at, mpy__obj value)
{
    switch (at->code) {
    case '?':
        return mpy__is_true(vm, value);
    case 'c':
        return encode_character(vm, value);
    case 'e':
    case 'f':
    case 'd':
        return encode_float(vm, at, value);
    case 'O':
    case 'P':
    case 'S':
        return mpy__typecode_encode(vm, at->code, value);
    default:
        return encode_int(vm, at, value);
    }
}

/* `place` is zeroed. */
static void pack_value(mpy_vm *vm, const field *at, mpy__obj value, uint8_t *place)
{
    if (at->code != 's' && at->code != 'p') {
        mpy__element_write(place, at->size, in_order(at, encode(vm, at, value)));
        return;
    }
    mpy__text text = expect_bytes(vm, value);
    size_t header = at->code == 'p' && at->size > 0;
    size_t length = MPY__MIN(text.size, at->size - header);
    if (header)
        *place = (uint8_t)MPY__MIN(length, PASCAL_MAX_LENGTH);
    if (length > 0)
        memcpy(place + header, text.bytes, length);
}

static mpy__obj unpack_value(mpy_vm *vm, const field *at, const uint8_t *place)
{
    const char *text = (const char *)place;
    switch (at->code) {
    case '?':
        return mpy__bool(*place != 0);
    case 'p':
        if (at->size > 0)
            return mpy__bytes_new(vm, (mpy__text){ text + 1, MPY__MIN(*place, at->size - 1) });
        MPY__FALLTHROUGH;
    case 'c':
    case 's':
        return mpy__bytes_new(vm, (mpy__text){ text, at->size });
    default:
        return mpy__typecode_decode(vm, at->code, at->size,
                                    in_order(at, mpy__element_read(place, at->size)));
    }
}

/* `bytes` are zeroed, and out of reach of the Python code that converting a value may run. */
static void pack_values(mpy_vm *vm, const layout *format, size_t count, const mpy__obj *values,
                        char *bytes)
{
    if (count > format->values)
        raise_error(vm, "too many values to pack");
    mpy__charge(vm, count + format->size / 64);
    for (const field *at = format->fields; count > 0; at++) {
        for (size_t i = 0; i < at->values && count > 0; i++, count--)
            pack_value(vm, at, *values++, (uint8_t *)bytes + at->offset + i * at->size);
    }
}

static mpy__obj unpack_values(mpy_vm *vm, const layout *format, const uint8_t *bytes)
{
    mpy__charge(vm, format->values + format->size / 64);
    mpy__tuple *tuple = mpy__tuple_allocate(vm, format->values);
    mpy__obj *item = tuple->items;
    for (const field *at = format->fields; at < format->end; at++) {
        for (size_t i = 0; i < at->values; i++)
            *item++ = unpack_value(vm, at, bytes + at->offset + i * at->size);
    }
    return MPY__OBJ(tuple);
}

/* The `size` bytes at `offset`, which counts from the end if it is negative. */
static uint8_t *locate(mpy_vm *vm, mpy__view view, int64_t offset, size_t size)
{
    size_t start = offset < 0 ? view.size + (size_t)offset : (size_t)offset;
    if (start > view.size || size > view.size - start)
        raise_error(vm, "buffer too small");
    return view.bytes + start;
}

static mpy__obj struct_calcsize(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    layout format;
    read_format(vm, argv[0], &format);
    return mpy__small((int64_t)format.size);
}

static mpy__obj struct_pack(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    layout format;
    read_format(vm, argv[0], &format);
    mpy__string *result = mpy__bytes_allocate(vm, format.size);
    pack_values(vm, &format, argc - 1, argv + 1, result->bytes);
    return MPY__OBJ(result);
}

/* pack_into(format, buffer, offset, *values). If it fails, the buffer is unchanged. */
static mpy__obj struct_pack_into(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    layout format;
    read_format(vm, argv[0], &format);
    size_t size = format.size;
    int64_t offset = mpy__expect_int(vm, argv[2]);
    locate(vm, mpy__expect_writable_view(vm, argv[1]), offset, size);

    mpy__writer staging;
    mpy__writer_start(vm, &staging);
    char *packed = memset(mpy__writer_extend(&staging, size), 0, size);
    pack_values(vm, &format, argc - 3, argv + 3, packed);
    memcpy(locate(vm, mpy__expect_writable_view(vm, argv[1]), offset, size), packed, size);
    return MPY__NONE;
}

static mpy__obj struct_unpack(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    layout format;
    read_format(vm, argv[0], &format);
    mpy__view view = mpy__expect_view(vm, argv[1]);
    if (view.size > format.size)
        raise_error(vm, "buffer too large");
    return unpack_values(vm, &format, locate(vm, view, 0, format.size));
}

static mpy__obj struct_unpack_from(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 2, 0, 3, { 0, MPY_QSTR_buffer, MPY_QSTR_offset } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    layout format;
    read_format(vm, values[0], &format);
    int64_t offset = mpy__expect_int(vm, values[2]);
    return unpack_values(vm, &format,
                         locate(vm, mpy__expect_view(vm, values[1]), offset, format.size));
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_calcsize, struct_calcsize, 1, 1),
    MPY__FUNCTION(MPY_QSTR_pack, struct_pack, 1, MPY__ANY_COUNT),
    MPY__FUNCTION(MPY_QSTR_pack_into, struct_pack_into, 3, MPY__ANY_COUNT),
    MPY__FUNCTION(MPY_QSTR_unpack, struct_unpack, 2, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_unpack_from, struct_unpack_from, 1, 3),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_error, MPY__OBJ(&mpy__type_ValueError) },
    { 0 },
};

const mpy__module_definition mpy__module_struct = {
    .name = MPY_QSTR_struct,
    .functions = functions,
    .members = members,
};
