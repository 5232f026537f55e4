/*
 * The fast paths through the commonest operations. None allocates or raises: each gives false for
 * anything that it does not handle, and leaves `*result` alone.
 */
#pragma once

#include "object/buffer/bytes.h"
#include "object/buffer/typecode.h"
#include "object/class/instance.h"
#include "object/container/items.h"
#include "object/container/set.h"

MPY__INLINE bool mpy__both_small(mpy__obj x, mpy__obj y)
{
    return mpy__is_small(x & y);
}

MPY__INLINE bool mpy__both_tagged(mpy__obj x, mpy__obj y, mpy__obj tag)
{
    return (((x ^ tag) | (y ^ tag)) & MPY__TAG_MASK) == 0;
}

/* A float, or an int that one holds exactly. */
MPY__INLINE bool mpy__fast_double(mpy__obj value, double *number)
{
    const int64_t exact = (int64_t)1 << 53;
    if (MPY__LIKELY(mpy__is_immediate_float(value)))
        *number = mpy__immediate_float_value(value);
    else if (mpy__is_small(value) &&
             (uint64_t)(mpy__small_value(value) + exact) <= 2 * (uint64_t)exact)
        *number = (double)mpy__small_value(value);
    else
        return false;
    return true;
}

MPY__INLINE bool mpy__fast_doubles(mpy__obj x, mpy__obj y, double *left, double *right)
{
    if (MPY__LIKELY(mpy__both_tagged(x, y, MPY__TAG_FLOAT))) {
        *left = mpy__immediate_float_value(x);
        *right = mpy__immediate_float_value(y);
        return true;
    }
    return mpy__fast_double(x, left) && mpy__fast_double(y, right);
}

MPY__INLINE bool mpy__fast_float(double number, mpy__obj *result)
{
    mpy__obj value;
    if (MPY__UNLIKELY(!mpy__try_immediate_float(number, &value)))
        return false;
    *result = value;
    return true;
}

/* On tagged ints, `step` leaves the result in `word` and says whether it overflowed. */
#define MPY__FAST_ARITHMETIC(name, step)                                        \
    MPY__INLINE bool mpy__fast_##name(mpy__obj x, mpy__obj y, mpy__obj *result) \
    {                                                                           \
        int64_t word;                                                           \
        if (!mpy__both_small(x, y) || MPY__UNLIKELY(step))                      \
            return false;                                                       \
        *result = (mpy__obj)word | 1;                                           \
        return true;                                                            \
    }

MPY__FAST_ARITHMETIC(add, __builtin_add_overflow((int64_t)x, (int64_t)y - 1, &word))
MPY__FAST_ARITHMETIC(subtract, __builtin_sub_overflow((int64_t)x, (int64_t)y, &word))
MPY__FAST_ARITHMETIC(multiply, __builtin_mul_overflow(mpy__small_value(x), (int64_t)y - 1, &word))

/* By a positive divisor. The processor takes longer over 64 bits than over 32. */
MPY__INLINE int64_t mpy__floor_quotient(int64_t dividend, int64_t divisor)
{
    if ((uint64_t)(dividend | divisor) <= UINT32_MAX)
        return (uint32_t)dividend / (uint32_t)divisor;
    return dividend / divisor - (dividend % divisor < 0);
}

MPY__INLINE bool mpy__fast_floor_divide(mpy__obj x, mpy__obj y, mpy__obj *result)
{
    if (MPY__UNLIKELY(!mpy__both_small(x, y) || mpy__small_value(y) <= 0))
        return false;
    *result = mpy__small(mpy__floor_quotient(mpy__small_value(x), mpy__small_value(y)));
    return true;
}

MPY__INLINE bool mpy__fast_modulo(mpy__obj x, mpy__obj y, mpy__obj *result)
{
    int64_t dividend = mpy__small_value(x);
    int64_t divisor = mpy__small_value(y);
    if (MPY__UNLIKELY(!mpy__both_small(x, y) || divisor <= 0))
        return false;
    if ((divisor & (divisor - 1)) == 0)
        *result = mpy__small(dividend & (divisor - 1));
    else
        *result = mpy__small(dividend - mpy__floor_quotient(dividend, divisor) * divisor);
    return true;
}

#define MPY__FAST_BITWISE(name, operator)                                       \
    MPY__INLINE bool mpy__fast_##name(mpy__obj x, mpy__obj y, mpy__obj *result) \
    {                                                                           \
        if (MPY__UNLIKELY(!mpy__both_small(x, y)))                              \
            return false;                                                       \
        *result = (x operator y) | 1;                                           \
        return true;                                                            \
    }

MPY__FAST_BITWISE(and, &)
MPY__FAST_BITWISE(or, |)
MPY__FAST_BITWISE(xor, ^)

MPY__INLINE bool mpy__fast_shift_left(mpy__obj x, mpy__obj y, mpy__obj *result)
{
    if (MPY__UNLIKELY(!mpy__both_small(x, y) || y > mpy__small(63)))
        return false;
    mpy__obj shifted = (x - 1) << (y >> 1);
    if (MPY__UNLIKELY((int64_t)shifted >> (y >> 1) != (int64_t)x - 1))
        return false;
    *result = shifted | 1;
    return true;
}

MPY__INLINE bool mpy__fast_shift_right(mpy__obj x, mpy__obj y, mpy__obj *result)
{
    if (MPY__UNLIKELY(!mpy__both_small(x, y) || y > mpy__small(63)))
        return false;
    *result = (mpy__obj)((int64_t)x >> (y >> 1)) | 1;
    return true;
}

MPY__INLINE bool mpy__fast_unary(mpy__unary_op op, mpy__obj x, mpy__obj *result)
{
    if (op == MPY__OP_NOT && mpy__is_bool(x))
        *result = x ^ MPY__TRUE ^ MPY__FALSE;
    else if (op == MPY__OP_NEGATIVE && mpy__is_immediate_float(x))
        return mpy__fast_float(-mpy__immediate_float_value(x), result);
    else if (op == MPY__OP_NEGATIVE && mpy__is_small(x))
        return mpy__fast_subtract(mpy__small(0), x, result);
    else if (op == MPY__OP_INVERT && mpy__is_small(x))
        *result = ~x | 1;
    else
        return false;
    return true;
}

/* Their first bytes decide the order of most strs. 0 if not. */
MPY__INLINE int mpy__fast_qstr_order(const mpy_vm *vm, mpy__obj x, mpy__obj y)
{
    return (uint8_t)*mpy__qstr_entry_of(&vm->qstrs, mpy__qstr_of(x))->bytes -
           (uint8_t)*mpy__qstr_entry_of(&vm->qstrs, mpy__qstr_of(y))->bytes;
}

MPY__INLINE bool mpy__fast_compare(const mpy_vm *vm, mpy__binary_op op, mpy__obj x, mpy__obj y,
                                   mpy__obj *result)
{
    int order;
    if (op == MPY__OP_IS) {
        *result = mpy__bool(x == y);
        return true;
    }
    if (!mpy__op_is_comparison(op))
        return false;
    if (mpy__both_small(x, y)) {
        order = ((int64_t)x > (int64_t)y) - ((int64_t)x < (int64_t)y);
    } else if (mpy__both_tagged(x, y, MPY__QSTR_TAG)) {
        order = op == MPY__OP_EQUAL ? x != y : mpy__fast_qstr_order(vm, x, y);
        if (order == 0 && x != y)
            return false;
    } else if (mpy__both_tagged(x, y, MPY__TAG_FLOAT)) {
        double left = mpy__immediate_float_value(x);
        double right = mpy__immediate_float_value(y);
        if (__builtin_isunordered(left, right))
            return false;
        order = (left > right) - (left < right);
    } else {
        return false;
    }
    *result = mpy__bool(mpy__order_satisfies(op, order));
    return true;
}

MPY__INLINE bool mpy__fast_length(mpy_vm *vm, mpy__obj value, size_t *length)
{
    const mpy__type *type = mpy__is_pointer(value) ? mpy__pointer_type(value) : NULL;
    if (MPY__LIKELY(type == &mpy__type_list))
        *length = ((const mpy__list *)mpy__pointer(value))->count;
    else if (type == &mpy__type_str || mpy__is_qstr(value))
        *length = mpy__str_length(vm, value);
    else if (type == &mpy__type_tuple)
        *length = ((const mpy__tuple *)mpy__pointer(value))->count;
    else if (type == &mpy__type_dict)
        *length = ((const mpy__dict *)mpy__pointer(value))->count;
    else if (type == &mpy__type_set)
        *length = ((const mpy__set *)mpy__pointer(value))->count;
    else
        return false;
    return true;
}

/* What the class of `value` inherits, if it has a class and that is up to date. Otherwise NULL. */
MPY__INLINE const mpy__facts *mpy__fast_facts(mpy__obj value)
{
    if (!mpy__is_pointer(value))
        return NULL;
    const mpy__class *class = (const mpy__class *)mpy__pointer_type(value);
    return class->type.flags & MPY__TYPE_CLASS && class->facts.version == class->type.version
               ? &class->facts
               : NULL;
}

/* Is it equal to itself and to nothing else, unless the other operand says otherwise? */
MPY__INLINE bool mpy__fast_is_unique(mpy__obj value)
{
    const mpy__facts *facts = mpy__fast_facts(value);
    return facts ? facts->equals_only_itself : value == MPY__NONE;
}

/* Dicts that are used as records have the same key in the same entry. */
MPY__INLINE bool mpy__fast_entry(mpy__obj container, uint32_t number, mpy__obj key,
                                 mpy__obj *result)
{
    const mpy__dict *dict = mpy__pointer(container);
    if (MPY__UNLIKELY(!mpy__is_exactly(container, &mpy__type_dict) || number >= dict->used ||
                      dict->table->entries[number].key != key))
        return false;
    *result = dict->table->entries[number].value;
    return true;
}

/* Makes a small int, which may count from the end, an index below `count`. */
MPY__INLINE bool mpy__fast_index(mpy__obj key, size_t count, size_t *index)
{
    *index = (size_t)mpy__small_value(key);
    if ((ptrdiff_t)*index != mpy__small_value(key)) /* Only on a 32-bit host. */
        return false;
    if (MPY__LIKELY(*index < count))
        return true;
    *index += count;
    return *index < count;
}

MPY__INLINE bool mpy__fast_get_item(mpy__obj container, mpy__obj key, mpy__obj *result)
{
    if (!mpy__is_small(key) || !mpy__is_pointer(container))
        return false;
    const mpy__type *type = mpy__pointer_type(container);
    const mpy__list *list = mpy__pointer(container);
    const mpy__tuple *tuple = mpy__pointer(container);
    const mpy__array *array = mpy__pointer(container);
    const mpy__string *string = mpy__pointer(container);
    size_t index;
    if (MPY__LIKELY(type == &mpy__type_list && mpy__fast_index(key, list->count, &index)))
        *result = list->items[index];
    else if (type == &mpy__type_tuple && mpy__fast_index(key, tuple->count, &index))
        *result = tuple->items[index];
    else if (type == &mpy__type_bytearray && mpy__fast_index(key, array->count, &index))
        *result = mpy__small(array->bytes[index]);
    else if (type == &mpy__type_bytes && mpy__fast_index(key, string->size, &index))
        *result = mpy__small((uint8_t)mpy__string_text(string).bytes[index]);
    else if (type == &mpy__type_str && string->size == string->length &&
             mpy__fast_index(key, string->size, &index))
        *result = mpy__str_of_ascii((uint8_t)mpy__string_text(string).bytes[index]);
    else
        return false;
    return true;
}

/* Is `container` an array, and `key` within it? */
MPY__INLINE bool mpy__fast_element(mpy__obj container, mpy__obj key, size_t *index)
{
    const mpy__array *array = mpy__pointer(container);
    return MPY__LIKELY(mpy__is_exactly(container, &mpy__type_array) && mpy__is_small(key) &&
                       mpy__fast_index(key, array->count, index));
}

MPY__INLINE bool mpy__fast_get_double(const mpy__array *array, size_t index, mpy__obj *result)
{
    double number;
    if (array->typecode != 'd')
        return false;
    memcpy(&number, array->bytes + index * sizeof number, sizeof number);
    return mpy__fast_float(number, result);
}

MPY__INLINE bool mpy__fast_set_element(const mpy__array *array, size_t index, mpy__obj value)
{
    if (array->typecode != 'd' || !mpy__is_immediate_float(value))
        return mpy__typecode_try_store_at((char)array->typecode, value, array->bytes, index);
    double number = mpy__immediate_float_value(value);
    memcpy(array->bytes + index * sizeof number, &number, sizeof number);
    return true;
}

MPY__INLINE bool mpy__fast_qstr_item(const mpy_vm *vm, mpy__obj qstr, mpy__obj key,
                                     mpy__obj *result)
{
    const mpy__qstr_entry *entry = mpy__qstr_entry_of(&vm->qstrs, mpy__qstr_of(qstr));
    size_t index;
    if (!mpy__is_small(key) || entry->size != entry->length ||
        !mpy__fast_index(key, entry->size, &index))
        return false;
    *result = mpy__str_of_ascii((uint8_t)entry->bytes[index]);
    return true;
}

/* The next character of a str, if it is ASCII. */
MPY__INLINE bool mpy__fast_character(mpy_vm *vm, mpy__cursor *cursor, mpy__obj *result)
{
    mpy__text text = mpy__str_text(vm, cursor->source);
    if (cursor->position >= text.size || (uint8_t)text.bytes[cursor->position] > INT8_MAX)
        return false;
    *result = mpy__str_of_ascii((uint8_t)text.bytes[cursor->position++]);
    return true;
}

/* The next item of any cursor that need not make it. False also at the end. */
MPY__INLINE bool mpy__fast_advance(mpy_vm *vm, mpy__cursor *cursor, mpy__obj *result)
{
    if (MPY__LIKELY(mpy__fast_next(cursor, result)))
        return true;
    if (cursor->kind == MPY__CURSOR_STR)
        return mpy__fast_character(vm, cursor, result);
    if (cursor->kind != MPY__CURSOR_DICT && cursor->kind != MPY__CURSOR_DICT_VALUES)
        return false;
    const mpy__dict_entry *entry = mpy__fast_next_entry(cursor);
    if (entry)
        *result = cursor->kind == MPY__CURSOR_DICT ? entry->key : entry->value;
    return entry != NULL;
}

/* The two halves of the next item, where that spares making a tuple of them. */
MPY__INLINE bool mpy__fast_pair(mpy__cursor *cursor, mpy__obj pair[2])
{
    if (cursor->kind != MPY__CURSOR_ITERATOR)
        return mpy__fast_dict_item(cursor, pair);
    const mpy__type *type = mpy__type_of(cursor->source);
    return type->try_pair && type->try_pair(cursor->source, pair);
}

MPY__INLINE bool mpy__fast_set_item(mpy_vm *vm, mpy__obj container, mpy__obj key, mpy__obj value)
{
    if (!mpy__is_small(key) || !mpy__is_pointer(container) || value == MPY__NULL)
        return false;
    const mpy__type *type = mpy__pointer_type(container);
    const mpy__list *list = mpy__pointer(container);
    const mpy__array *array = mpy__pointer(container);
    size_t index;
    if (MPY__LIKELY(type == &mpy__type_list && mpy__fast_index(key, list->count, &index)))
        MPY__STORE(vm, list->items[index], value);
    else if (type == &mpy__type_bytearray && mpy__is_small(value) &&
             value <= mpy__small(UINT8_MAX) && mpy__fast_index(key, array->count, &index))
        array->bytes[index] = (uint8_t)mpy__small_value(value);
    else
        return false;
    return true;
}

MPY__INLINE bool mpy__fast_append(mpy_vm *vm, mpy__obj container, mpy__obj item)
{
    mpy__list *list = mpy__pointer(container);
    if (MPY__UNLIKELY(!mpy__is_exactly(container, &mpy__type_list) ||
                      list->count == list->capacity))
        return false;
    MPY__STORE(vm, list->items[list->count++], item);
    return true;
}

/* The items of a tuple or list, if it has just `count`. Otherwise NULL. */
MPY__INLINE const mpy__obj *mpy__fast_items(mpy__obj sequence, size_t count)
{
    const mpy__list *list = mpy__pointer(sequence);
    const mpy__tuple *tuple = mpy__pointer(sequence);
    if (mpy__is_exactly(sequence, &mpy__type_tuple))
        return tuple->count == count ? tuple->items : NULL;
    return mpy__is_exactly(sequence, &mpy__type_list) && list->count == count ? list->items : NULL;
}
