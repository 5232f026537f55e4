/* Reading a format of the struct module, and converting the values that it describes. */
#include "stdlib/struct/layout.h"

#include "object/buffer/typecode.h"
#include "object/container/sequence.h"
#include "object/number/number.h"
#include "stdlib/support.h"
#include "stdlib/uctypes/memory.h"

#include <inttypes.h>
#include <math.h>

enum { HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, PASCAL_MAX_LENGTH = 255 };

typedef mpy__struct_field field;

const mpy__type *mpy__struct_error(mpy_vm *vm)
{
    static const mpy__error_class error = { MPY_QSTR_struct, MPY_QSTR_error, &mpy__type_Exception,
                                            NULL };
    return mpy__error_class_of(vm, &error);
}

static MPY__RAISES void raise_error(mpy_vm *vm, const char *message)
{
    mpy__raise(vm, mpy__struct_error(vm), "%s", message);
}

/* The class is TypeError where the module has none of its own. */
static MPY__RAISES void raise_wrong_type(mpy_vm *vm, const char *message)
{
    bool is_plain = mpy__dialect_modules_raise_value_error(vm->dialect);
    mpy__raise(vm, is_plain ? &mpy__type_TypeError : mpy__struct_error(vm), "%s", message);
}

static bool is_complex_code(char code)
{
    return code == 'F' || code == 'D';
}

MPY__INLINE size_t size_of_code(mpy_vm *vm, char code, bool is_native)
{
    bool has_objects = mpy__dialect_array_holds_objects(vm->dialect);
    size_t size = mpy__typecode_size(code);
    switch (code) {
    case 'l':
    case 'L':
        return is_native ? size : 4;
    case 'x':
    case 's':
    case 'p':
        return 1;
    case 'F':
    case 'D':
        return code == 'F' ? 2 * sizeof(float) : 2 * sizeof(double);
    case 'n':
    case 'N':
        return is_native ? size : 0;
    case 'P':
        return is_native || has_objects ? size : 0;
    case 'O':
    case 'S':
        return has_objects ? size : 0;
    default:
        return code == 'u' || code == 'w' ? 0 : size;
    }
}

/* Reads the count, if there is one, and leaves `*at` at its code. */
static size_t read_count(mpy_vm *vm, const char **at, const char *end)
{
    size_t count = **at < '0' || **at > '9';
    for (; **at >= '0' && **at <= '9'; ++*at) {
        count = mpy__array_size((size_t)(**at - '0'), count, 10);
        if (*at + 1 == end)
            raise_error(vm, "repeat count given without format specifier");
    }
    return count;
}

/* A native field has the host's size and alignment. */
static void add_field(mpy_vm *vm, mpy__struct_layout *layout, char code, size_t count,
                      bool is_native, bool is_swapped)
{
    size_t size = size_of_code(vm, code, is_native);
    if (size == 0)
        raise_error(vm, code ? "bad char in struct format" : "embedded null character");
    size_t offset = is_native ? mpy__round_up(layout->size, is_complex_code(code) ? size / 2 : size)
                              : layout->size;
    bool is_string = code == 's' || code == 'p';
    size_t values = is_string ? 1 : code == 'x' ? 0 : count;
    layout->fields[layout->count++] =
        (field){ offset, is_string ? count : size, values, code, is_swapped };
    layout->values += values;
    layout->size = mpy__array_size(offset, count, size);
    if (layout->size > MPY__MAX_COUNT)
        raise_error(vm, "total struct size too long");
}

mpy__struct_layout mpy__struct_read(mpy_vm *vm, mpy__obj format, field *room, size_t room_count)
{
    if (!mpy__is_str(format) && !mpy__is_bytes(format))
        mpy__raise(vm, &mpy__type_TypeError,
                   "Struct() argument 1 must be a str or bytes object, not %s",
                   mpy__type_name_of(vm, format));
    mpy__text text = mpy__str_text(vm, format);
    mpy__charge(vm, text.size);
    mpy__struct_layout layout = {
        .fields = text.size <= room_count ? room : mpy__new_bytes(vm, text.size * sizeof(field)),
    };
    char order = (char)(text.size > 0 ? text.bytes[0] : 0);
    bool is_big = order == '>' || order == '!';
    bool is_standard = is_big || order == '<' || order == '=';
    bool is_swapped = HOST_IS_BIG_ENDIAN ? order == '<' : is_big;
    const char *end = text.bytes + text.size;
    for (const char *at = text.bytes + (is_standard || order == '@'); at < end; at++) {
        mpy__pace(vm, (size_t)(end - at));
        if (*at == ' ' || (*at >= '\t' && *at <= '\r'))
            continue;
        size_t count = read_count(vm, &at, end);
        add_field(vm, &layout, *at, count, !is_standard, is_swapped);
    }
    return layout;
}

static uint64_t in_order(const field *at, uint64_t bits)
{
    return at->is_swapped ? __builtin_bswap64(bits) >> (64 - 8 * at->size) : bits;
}

/* The field for either half of a complex number. */
static field half_of(const field *at)
{
    return (field){ .size = at->size / 2,
                    .code = at->code == 'F' ? 'f' : 'd',
                    .is_swapped = at->is_swapped };
}

static MPY__RAISES void raise_out_of_range(mpy_vm *vm, const field *at)
{
    bool is_signed = at->code >= 'a';
    uint64_t greatest = UINT64_MAX >> (64 - 8 * at->size + is_signed);
    mpy__raise(vm, mpy__struct_error(vm), "'%c' format requires %" PRId64 " <= number <= %" PRIu64,
               at->code, is_signed ? -(int64_t)greatest - 1 : 0, greatest);
}

static uint64_t encode_int(mpy_vm *vm, const field *at, mpy__obj value)
{
    mpy__obj integer = mpy__is_small(value) ? value : mpy__try_lenient_index(vm, value);
    if (integer == MPY__NULL)
        raise_wrong_type(vm, "required argument is not an integer");
    if (!mpy__dialect_keeps_low_bits(vm->dialect) && at->code != 'P' &&
        !mpy__typecode_holds(at->code, at->size, integer))
        raise_out_of_range(vm, at);
    return mpy__bigint_low_bits(MPY__INT_VALUE(integer));
}

static uint64_t encode_float(mpy_vm *vm, const field *at, mpy__obj value)
{
    double number;
    if (!mpy__try_float(vm, value, &number))
        raise_wrong_type(vm, "required argument is not a float");
    uint64_t bits = mpy__typecode_encode(vm, at->code, mpy__float_new(vm, number));
    if (at->code != 'd' && isfinite(number) &&
        isinf(mpy__float_value(mpy__typecode_decode(vm, at->code, at->size, bits))))
        mpy__report_overflow(vm, at->code == 'f' ? "float too large to pack with f format"
                                                 : "float too large to pack with e format");
    return bits;
}

static mpy__text expect_bytes(mpy_vm *vm, const field *at, mpy__obj value)
{
    mpy__view view;
    bool has_view = mpy__try_data_view(vm, value, &view);
    if (at->code == 'c' && (!has_view || view.size != 1))
        raise_error(vm, "char format requires a bytes object of length 1");
    if (!has_view)
        raise_wrong_type(vm, at->code == 's' ? "argument for 's' must be a bytes object"
                                             : "argument for 'p' must be a bytes object");
    return (mpy__text){ (const char *)view.bytes, view.size };
}

static uint64_t encode(mpy_vm *vm, const field *at, mpy__obj value)
{
    switch (at->code) {
    case 'c':
        return (uint8_t)expect_bytes(vm, at, value).bytes[0];
    case 'e':
    case 'f':
    case 'd':
        return encode_float(vm, at, value);
    case '?':
    case 'O':
    case 'S':
        return mpy__typecode_encode(vm, at->code, value);
    default:
        return encode_int(vm, at, value);
    }
}

MPY__INLINE void pack_word(mpy_vm *vm, const field *at, mpy__obj value, uint8_t *place)
{
    mpy__element_write(place, at->size, in_order(at, encode(vm, at, value)));
}

static void pack_string(mpy_vm *vm, const field *at, mpy__obj value, uint8_t *place)
{
    mpy__text text = expect_bytes(vm, at, value);
    size_t header = at->code == 'p' && at->size > 0;
    size_t length = MPY__MIN(text.size, at->size - header);
    if (header)
        *place = (uint8_t)MPY__MIN(length, PASCAL_MAX_LENGTH);
    if (length > 0)
        memcpy(place + header, text.bytes, length);
}

static void pack_value(mpy_vm *vm, const field *at, mpy__obj value, uint8_t *place)
{
    if (at->code == 's' || at->code == 'p') {
        pack_string(vm, at, value, place);
    } else if (is_complex_code(at->code)) {
        mpy__complex number = mpy__expect_complex(vm, value);
        field half = half_of(at);
        pack_word(vm, &half, mpy__float_new(vm, number.real), place);
        pack_word(vm, &half, mpy__float_new(vm, number.imag), place + half.size);
    } else {
        pack_word(vm, at, value, place);
    }
}

MPY__INLINE mpy__obj unpack_word(mpy_vm *vm, const field *at, const uint8_t *place)
{
    mpy__obj value = mpy__typecode_decode(vm, at->code, at->size,
                                          in_order(at, mpy__element_read(place, at->size)));
    bool is_address = at->code == 'S' && mpy__is_small(value);
    return is_address ? mpy__address_string(vm, (uintptr_t)mpy__small_value(value)) : value;
}

static mpy__obj unpack_complex(mpy_vm *vm, const field *at, const uint8_t *place)
{
    field half = half_of(at);
    double real = mpy__float_value(unpack_word(vm, &half, place));
    double imag = mpy__float_value(unpack_word(vm, &half, place + half.size));
    return mpy__complex_new(vm, (mpy__complex){ real, imag });
}

static mpy__obj unpack_value(mpy_vm *vm, const field *at, const uint8_t *place)
{
    const char *text = (const char *)place;
    if (at->code == 'p' && at->size > 0)
        return mpy__bytes_new(vm, (mpy__text){ text + 1, MPY__MIN(*place, at->size - 1) });
    if (at->code == 'p' || at->code == 's')
        return mpy__bytes_new(vm, (mpy__text){ text, at->size });
    return is_complex_code(at->code) ? unpack_complex(vm, at, place) : unpack_word(vm, at, place);
}

void mpy__struct_pack(mpy_vm *vm, const mpy__struct_layout *layout, size_t count,
                      const mpy__obj *values, char *bytes)
{
    if (count != layout->values && !mpy__dialect_struct_ignores_counts(vm->dialect))
        mpy__raise(vm, mpy__struct_error(vm), "pack expected %zu items for packing (got %zu)",
                   layout->values, count);
    count = MPY__MIN(count, layout->values);
    mpy__charge(vm, count + layout->count + layout->size / 64);
    for (const field *at = layout->fields; count > 0; at++) {
        for (size_t i = 0; i < at->values && count > 0; i++, count--) {
            mpy__pace(vm, count);
            pack_value(vm, at, *values++, (uint8_t *)bytes + at->offset + i * at->size);
        }
    }
}

mpy__obj mpy__struct_unpack(mpy_vm *vm, const mpy__struct_layout *layout, const uint8_t *bytes)
{
    mpy__charge(vm, layout->values + layout->count + layout->size / 64);
    mpy__tuple *tuple = mpy__tuple_allocate(vm, layout->values);
    mpy__obj *item = tuple->items;
    for (size_t k = 0; k < layout->count; k++) {
        const field *at = &layout->fields[k];
        for (size_t i = 0; i < at->values; i++) {
            mpy__pace(vm, i + k);
            *item++ = unpack_value(vm, at, bytes + at->offset + i * at->size);
        }
    }
    return MPY__OBJ(tuple);
}
