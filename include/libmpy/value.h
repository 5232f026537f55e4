/**
 * @file
 * Making, reading and using Python values. vm.h lists the statuses that all these can return.
 */
#ifndef LIBMPY_VALUE_H
#define LIBMPY_VALUE_H

#include <libmpy/vm.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Gives up a handle. Accepts 0. @return MPY_OK, MPY_ERR_HANDLE or MPY_ERR_INVALID. @since 1.0 */
MPY_API mpy_status mpy_value_release(mpy_vm *vm, mpy_value value);

/** Another handle to the same object, such as a callback needs to keep an argument. @since 1.0 */
MPY_API mpy_status mpy_value_keep(mpy_vm *vm, mpy_value value, mpy_value *kept, mpy_error **error);

/**
 * Gives up `count` handles, of which any may be 0.
 *
 * @return MPY_OK; MPY_ERR_HANDLE if some were bad, the others being released; or MPY_ERR_INVALID.
 * @since 1.1
 */
MPY_API mpy_status mpy_value_release_all(mpy_vm *vm, const mpy_value *values, size_t count);

/** A handle that does not keep the object alive. It serves only the next function. @since 1.1 */
MPY_API mpy_status mpy_value_new_weak(mpy_vm *vm, mpy_value value, mpy_value *weak,
                                      mpy_error **error);

/** @param[out] value  The object, or 0 once it has been collected. @since 1.1 */
MPY_API mpy_status mpy_value_from_weak(mpy_vm *vm, mpy_value weak, mpy_value *value,
                                       mpy_error **error);

/** The built-in type that a value is an instance of. Take one that you do not know as OTHER. */
typedef uint32_t mpy_kind;
enum {
    MPY_KIND_INVALID = 0, /**< Not a valid handle. */
    MPY_KIND_OTHER = 1,
    MPY_KIND_NONE = 2,
    MPY_KIND_BOOL = 3,
    MPY_KIND_INT = 4,
    MPY_KIND_FLOAT = 5,
    MPY_KIND_STR = 6,
    MPY_KIND_BYTES = 7,
    MPY_KIND_LIST = 8,
    MPY_KIND_TUPLE = 9,
    MPY_KIND_DICT = 10
};

/** Which of them `value` is. @since 1.0 */
MPY_API mpy_kind mpy_value_kind(const mpy_vm *vm, mpy_value value);

/** 1 if both are handles to one object, as `is` sees it; otherwise 0. @since 1.0 */
MPY_API int32_t mpy_value_is(const mpy_vm *vm, mpy_value first, mpy_value second);

/* Making values. What is passed in is copied. */

/** None. @since 1.0 */
MPY_API mpy_status mpy_value_new_none(mpy_vm *vm, mpy_value *value, mpy_error **error);

/** True unless `truth` is 0. @since 1.0 */
MPY_API mpy_status mpy_value_new_bool(mpy_vm *vm, int32_t truth, mpy_value *value,
                                      mpy_error **error);

/** An int. @since 1.0 */
MPY_API mpy_status mpy_value_new_int(mpy_vm *vm, int64_t number, mpy_value *value,
                                     mpy_error **error);

/** An int of any size, as int(digits, 0) reads it. mpy_value_str() goes back. @since 1.0 */
MPY_API mpy_status mpy_value_new_big_int(mpy_vm *vm, const char *digits, mpy_value *value,
                                         mpy_error **error);

/** A float. @since 1.0 */
MPY_API mpy_status mpy_value_new_float(mpy_vm *vm, double number, mpy_value *value,
                                       mpy_error **error);

/** A str. Text that is not UTF-8 raises UnicodeError. @since 1.0 */
MPY_API mpy_status mpy_value_new_str(mpy_vm *vm, const char *text, size_t size, mpy_value *value,
                                     mpy_error **error);

/** A bytes. @since 1.0 */
MPY_API mpy_status mpy_value_new_bytes(mpy_vm *vm, const void *bytes, size_t size, mpy_value *value,
                                       mpy_error **error);

/** A list of `count` items. @since 1.0 */
MPY_API mpy_status mpy_value_new_list(mpy_vm *vm, const mpy_value *items, size_t count,
                                      mpy_value *value, mpy_error **error);

/** A tuple of `count` items. @since 1.0 */
MPY_API mpy_status mpy_value_new_tuple(mpy_vm *vm, const mpy_value *items, size_t count,
                                       mpy_value *value, mpy_error **error);

/** An empty dict. @since 1.0 */
MPY_API mpy_status mpy_value_new_dict(mpy_vm *vm, mpy_value *value, mpy_error **error);

/**
 * An exception, not yet raised.
 *
 * @param kind  The name of a built-in exception class, such as "ValueError".
 * @param message  Optional.
 * @since 1.1
 */
MPY_API mpy_status mpy_value_new_exception(mpy_vm *vm, const char *kind, const char *message,
                                           mpy_value *value, mpy_error **error);

/* Reading values. One of the wrong type gives MPY_ERR_TYPE. */

/** bool(value), as 0 or 1. It accepts any type. @since 1.0 */
MPY_API mpy_status mpy_value_to_bool(mpy_vm *vm, mpy_value value, int32_t *truth,
                                     mpy_error **error);

/** An int or bool. @return Also MPY_ERR_RANGE if it does not fit. @since 1.0 */
MPY_API mpy_status mpy_value_to_int(mpy_vm *vm, mpy_value value, int64_t *number,
                                    mpy_error **error);

/** A float, int or bool. @return Also MPY_ERR_RANGE if it does not fit. @since 1.0 */
MPY_API mpy_status mpy_value_to_float(mpy_vm *vm, mpy_value value, double *number,
                                      mpy_error **error);

/**
 * The text of a str. One that is not valid UTF-8, such as a lone surrogate, raises UnicodeError.
 *
 * @param[out] text  Ends in NUL. Borrowed until `value` is released.
 * @param[out] size  Optional.
 * @since 1.0
 */
MPY_API mpy_status mpy_value_to_text(mpy_vm *vm, mpy_value value, const char **text, size_t *size,
                                     mpy_error **error);

/**
 * The memory of a bytes, bytearray, array or memoryview, without copying.
 *
 * @param[out] bytes  Borrowed until `value` is released. If a script resizes the object meanwhile,
 *                    this memory stays valid but may no longer be the object's.
 * @since 1.0
 */
MPY_API mpy_status mpy_value_borrow(mpy_vm *vm, mpy_value value, const void **bytes, size_t *size,
                                    mpy_error **error);

/** The same for memory that you may write to. @since 1.0 */
MPY_API mpy_status mpy_value_borrow_writable(mpy_vm *vm, mpy_value value, void **bytes,
                                             size_t *size, mpy_error **error);

/* Python's operations. They raise what they would in a script. */

/** str(value). @since 1.0 */
MPY_API mpy_status mpy_value_str(mpy_vm *vm, mpy_value value, mpy_value *str, mpy_error **error);

/** repr(value). @since 1.0 */
MPY_API mpy_status mpy_value_repr(mpy_vm *vm, mpy_value value, mpy_value *str, mpy_error **error);

/** len(value). @since 1.0 */
MPY_API mpy_status mpy_value_length(mpy_vm *vm, mpy_value value, size_t *length, mpy_error **error);

/** isinstance(value, type), as 0 or 1. @since 1.0 */
MPY_API mpy_status mpy_value_is_instance(mpy_vm *vm, mpy_value value, mpy_value type,
                                         int32_t *truth, mpy_error **error);

/** hash(value). @since 1.1 */
MPY_API mpy_status mpy_value_hash(mpy_vm *vm, mpy_value value, int64_t *hash, mpy_error **error);

/** What mpy_value_compare() tests. */
typedef uint32_t mpy_comparison;
enum {
    MPY_COMPARE_LESS = 0,
    MPY_COMPARE_GREATER = 1,
    MPY_COMPARE_EQUAL = 2,
    MPY_COMPARE_LESS_EQUAL = 3,
    MPY_COMPARE_GREATER_EQUAL = 4,
    MPY_COMPARE_NOT_EQUAL = 5,
    MPY_COMPARE_IN = 6 /**< left in right */
};

/** The truth of a comparison, as 0 or 1. @since 1.1 */
MPY_API mpy_status mpy_value_compare(mpy_vm *vm, mpy_value left, mpy_comparison comparison,
                                     mpy_value right, int32_t *truth, mpy_error **error);

/** What mpy_value_operate() works out. The last four have one operand. */
typedef uint32_t mpy_operator;
enum {
    MPY_OPERATOR_ADD = 0,
    MPY_OPERATOR_SUBTRACT = 1,
    MPY_OPERATOR_MULTIPLY = 2,
    MPY_OPERATOR_MATRIX_MULTIPLY = 3,
    MPY_OPERATOR_DIVIDE = 4,
    MPY_OPERATOR_FLOOR_DIVIDE = 5,
    MPY_OPERATOR_MODULO = 6,
    MPY_OPERATOR_POWER = 7,
    MPY_OPERATOR_AND = 8,
    MPY_OPERATOR_OR = 9,
    MPY_OPERATOR_XOR = 10,
    MPY_OPERATOR_SHIFT_LEFT = 11,
    MPY_OPERATOR_SHIFT_RIGHT = 12,
    MPY_OPERATOR_NEGATIVE = 13,
    MPY_OPERATOR_POSITIVE = 14,
    MPY_OPERATOR_INVERT = 15,
    MPY_OPERATOR_ABSOLUTE = 16
};

/** @param right  0 for an operator with one operand. @since 1.1 */
MPY_API mpy_status mpy_value_operate(mpy_vm *vm, mpy_value left, mpy_operator kind, mpy_value right,
                                     mpy_value *result, mpy_error **error);

/** object.name @since 1.0 */
MPY_API mpy_status mpy_value_get_attr(mpy_vm *vm, mpy_value object, const char *name,
                                      mpy_value *value, mpy_error **error);

/** object.name = value @since 1.0 */
MPY_API mpy_status mpy_value_set_attr(mpy_vm *vm, mpy_value object, const char *name,
                                      mpy_value value, mpy_error **error);

/** container[key] @since 1.0 */
MPY_API mpy_status mpy_value_get_item(mpy_vm *vm, mpy_value container, mpy_value key,
                                      mpy_value *value, mpy_error **error);

/** container[key] = value @since 1.0 */
MPY_API mpy_status mpy_value_set_item(mpy_vm *vm, mpy_value container, mpy_value key,
                                      mpy_value value, mpy_error **error);

/** del container[key] @since 1.0 */
MPY_API mpy_status mpy_value_delete_item(mpy_vm *vm, mpy_value container, mpy_value key,
                                         mpy_error **error);

/** iter(iterable). @since 1.0 */
MPY_API mpy_status mpy_value_iter(mpy_vm *vm, mpy_value iterable, mpy_value *iterator,
                                  mpy_error **error);

/** next(iterator). At the end it succeeds, and `*item` is 0. @since 1.0 */
MPY_API mpy_status mpy_value_next(mpy_vm *vm, mpy_value iterator, mpy_value *item,
                                  mpy_error **error);

/**
 * The next key and value of a dict, in order. At the end it succeeds, and both are 0. A dict that
 * changes meanwhile may repeat or skip pairs.
 *
 * @param[in,out] position  0 at first.
 * @since 1.1
 */
MPY_API mpy_status mpy_value_next_pair(mpy_vm *vm, mpy_value dict, size_t *position, mpy_value *key,
                                       mpy_value *value, mpy_error **error);

/**
 * callable(*arguments, **keywords)
 *
 * @param keywords  A dict, or 0.
 * @param[out] result  Optional.
 * @since 1.0
 */
MPY_API mpy_status mpy_value_call(mpy_vm *vm, mpy_value callable, const mpy_value *arguments,
                                  size_t count, mpy_value keywords, mpy_value *result,
                                  mpy_error **error);

/** object.name(*arguments, **keywords), in the same way. @since 1.0 */
MPY_API mpy_status mpy_value_call_method(mpy_vm *vm, mpy_value object, const char *name,
                                         const mpy_value *arguments, size_t count,
                                         mpy_value keywords, mpy_value *result, mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
