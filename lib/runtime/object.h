/*
 * What can be done with any value. Every function here may run Python code and may raise, so
 * afterwards read a mutable object's size and pointers again.
 *
 * A `name` is a str that is a qstr whenever its text is interned: a token from the static pool, or
 * the result of mpy__name_of().
 */
#pragma once

#include "runtime/exception/exception.h"
#include "runtime/services.h"
#include "runtime/writer.h"

/* The object, if it is an instance of the built-in `type`. Otherwise TypeError. */
static inline void *mpy__expect(mpy_vm *vm, mpy__obj value, const mpy__type *type)
{
    if (MPY__UNLIKELY(!mpy__is_exactly(value, type)) && !mpy__is_instance(value, type))
        mpy__raise_wrong_type(vm, type, value);
    return mpy__pointer(value);
}

/* Operators */

bool mpy__is_true_slowly(mpy_vm *vm, mpy__obj value);

MPY__INLINE bool mpy__is_true(mpy_vm *vm, mpy__obj value)
{
    return value == MPY__TRUE || (value != MPY__FALSE && mpy__is_true_slowly(vm, value));
}

mpy__obj mpy__unary(mpy_vm *vm, mpy__unary_op op, mpy__obj value);
mpy__obj mpy__binary(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right);

/* The rest of that for an arithmetic operator, once `left` has answered NotImplemented. */
mpy__obj mpy__binary_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right);

/* The truth of one of the six comparisons. */
bool mpy__compare(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right);

/* Equality as containers see it: identity, or else ==. */
MPY__INLINE bool mpy__equal(mpy_vm *vm, mpy__obj left, mpy__obj right)
{
    return left == right ||
           (!mpy__is_small(left & right) && mpy__compare(vm, MPY__OP_EQUAL, left, right));
}

/* The result of a comparison, given an `order` that is negative, zero or positive. */
MPY__INLINE bool mpy__order_satisfies(mpy__binary_op op, int order)
{
    enum {
        LESS = 1 << MPY__OP_LESS | 1 << MPY__OP_LESS_EQUAL | 1 << MPY__OP_NOT_EQUAL,
        SAME = 1 << MPY__OP_EQUAL | 1 << MPY__OP_LESS_EQUAL | 1 << MPY__OP_GREATER_EQUAL,
        MORE = 1 << MPY__OP_GREATER | 1 << MPY__OP_GREATER_EQUAL | 1 << MPY__OP_NOT_EQUAL,
    };
    return (order < 0 ? LESS : order == 0 ? SAME : MORE) >> op & 1;
}

/* Numbers hash modulo this prime, for which doubling is a rotation. */
#define MPY__HASH_MODULUS ((INT64_C(1) << 61) - 1)

/* As in CPython, whose rule classes such as Fraction copy in order to hash like an equal int. */
MPY__INLINE int64_t mpy__small_hash(int64_t number)
{
    if (MPY__LIKELY((uint64_t)number < MPY__HASH_MODULUS))
        return number;
    if (MPY__UNLIKELY(number <= -MPY__HASH_MODULUS || number >= MPY__HASH_MODULUS))
        number %= MPY__HASH_MODULUS;
    return number - (number == -1);
}

/* As in CPython, no hash is -1. Nor is any INT64_MIN, which marks a removed entry of a table. */
MPY__INLINE int64_t mpy__valid_hash(int64_t hash)
{
    return hash == -1 ? -2 : hash == INT64_MIN ? INT64_MIN + 1 : hash;
}

int64_t mpy__hash(mpy_vm *vm, mpy__obj value);

/* Containers */

uint64_t mpy__length(mpy_vm *vm, mpy__obj value);

/* len() itself, which the interpreter recognises. */
mpy__obj mpy__len_function(mpy_vm *vm, size_t argc, const mpy__obj *argv);

bool mpy__contains(mpy_vm *vm, mpy__obj container, mpy__obj item);
mpy__obj mpy__get_item(mpy_vm *vm, mpy__obj container, mpy__obj key);

/* MPY__NULL in place of the IndexError or StopIteration that ends a sequence. */
mpy__obj mpy__try_get_item(mpy_vm *vm, mpy__obj sequence, int64_t index);

/* A `value` of MPY__NULL deletes. */
void mpy__set_item(mpy_vm *vm, mpy__obj container, mpy__obj key, mpy__obj value);

bool mpy__try_view(mpy_vm *vm, mpy__obj value, mpy__view *view);
mpy__view mpy__expect_view(mpy_vm *vm, mpy__obj value);
mpy__view mpy__expect_writable_view(mpy_vm *vm, mpy__obj value);

/* Iteration */

mpy__obj mpy__iter(mpy_vm *vm, mpy__obj iterable);

/* The next item, or MPY__NULL in place of StopIteration. It charges a step. */
mpy__obj mpy__next(mpy_vm *vm, mpy__obj iterator);

/* `item`, or for MPY__NULL raises StopIteration with the value in `roots.stop_iteration`. */
mpy__obj mpy__item_or_raise(mpy_vm *vm, mpy__obj item);

/* As next(): it raises StopIteration, with the value that a generator returned. */
mpy__obj mpy__next_or_raise(mpy_vm *vm, mpy__obj iterator);

/*
 * An iteration in four words, which allocates nothing for the built-in sequences:
 *
 *     mpy__cursor cursor = mpy__cursor_start(vm, iterable);
 *     for (mpy__obj item; (item = mpy__cursor_next(vm, &cursor));)
 *
 * It may be stored in a heap object. It is also the iterator of a `for` loop, in four registers.
 */
typedef struct mpy__cursor {
    uint64_t kind;
    mpy__obj source;
    uint64_t position;
    uint64_t extra;
} mpy__cursor;

enum {
    MPY__CURSOR_ITERATOR, /* It is 0 because bytecode builds these by hand. */
    MPY__CURSOR_LIST,
    MPY__CURSOR_TUPLE,
    /* Tagged small ints: `position` is the next, `source` the step less its tag, `extra` a count.
     */
    MPY__CURSOR_RANGE,
    MPY__CURSOR_WIDE_RANGE, /* `position` is the next int. */
    MPY__CURSOR_STR,
    MPY__CURSOR_BYTES,
    MPY__CURSOR_BYTEARRAY,
    /* For these four, `extra` is the count that the container must keep. */
    MPY__CURSOR_DICT,
    MPY__CURSOR_DICT_VALUES,
    MPY__CURSOR_DICT_ITEMS,
    MPY__CURSOR_SET,
    MPY__CURSOR_INDEXED,
    MPY__CURSOR_FINISHED,
};

#define MPY__FINISHED_CURSOR ((mpy__cursor){ MPY__CURSOR_FINISHED, MPY__NONE, 0, 0 })

typedef struct mpy__iterator {
    const mpy__type *type;
    mpy__cursor cursor;
} mpy__iterator;

mpy__obj mpy__iterator_next(mpy_vm *vm, mpy__obj self);

/* Is it an mpy__iterator? There is a type of them for each kind of cursor. */
MPY__INLINE bool mpy__has_cursor(mpy__obj value)
{
    return mpy__is_pointer(value) && mpy__pointer_type(value)->next == mpy__iterator_next;
}

mpy__cursor mpy__cursor_start(mpy_vm *vm, mpy__obj iterable);

/* The next item or MPY__NULL. It charges a step. */
mpy__obj mpy__cursor_next(mpy_vm *vm, mpy__cursor *cursor);

/*
 * The `iter` slot of list, tuple, str, bytes, bytearray, range, dict, its views and the sets, and
 * so of their subclasses: an iterator object around a cursor.
 */
mpy__obj mpy__cursor_iter(mpy_vm *vm, mpy__obj self);

/* Is that how `value` iterates? A subclass does unless it overrides __iter__. */
bool mpy__iterates_plainly(mpy_vm *vm, mpy__obj value);

/* Attributes */

/* Checks that `value` is a str and makes it a name, without interning it. */
mpy__obj mpy__name_of(mpy_vm *vm, mpy__obj value);

mpy__obj mpy__get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name);

/* MPY__NULL in place of AttributeError. */
mpy__obj mpy__find_attr(mpy_vm *vm, mpy__obj object, mpy__obj name);

/* A `value` of MPY__NULL deletes. */
void mpy__set_attr(mpy_vm *vm, mpy__obj object, mpy__obj name, mpy__obj value);

/* A new list of the names of its attributes. */
mpy__obj mpy__dir(mpy_vm *vm, mpy__obj object);

/* Calls */

bool mpy__is_callable(mpy_vm *vm, mpy__obj value);
mpy__obj mpy__call_with(mpy_vm *vm, mpy__obj callable, const mpy__args *args);
mpy__obj mpy__call(mpy_vm *vm, mpy__obj callable, size_t argc, const mpy__obj *argv);

/* object.name(*argv) */
mpy__obj mpy__call_method(mpy_vm *vm, mpy__obj object, mpy__obj name, size_t argc,
                          const mpy__obj *argv);

/* Calls a special method such as __index__, found in the type. MPY__NULL if there is none. */
mpy__obj mpy__call_special(mpy_vm *vm, mpy__obj object, mpy__obj name, size_t argc,
                           const mpy__obj *argv);

/* For `make` and `init` slots that take only positional arguments. */
void mpy__check_args(mpy_vm *vm, const mpy__args *args, size_t min_args, size_t max_args);

/* The same for the `make` of a type without `init`: a subclass's __init__ may take keywords. */
void mpy__check_make_args(mpy_vm *vm, const mpy__type *type, const mpy__args *args, size_t min_args,
                          size_t max_args);

/* The parameters of a built-in function that takes keywords. */
typedef struct mpy__signature {
    uint8_t required;     /* The first so many must be given. */
    uint8_t keyword_only; /* The last so many cannot be given by position. */
    uint8_t count;
    uint32_t names[8]; /* 0 for a parameter that is only positional, such as `self`. */
} mpy__signature;

/* Fills `values[signature->count]`. Those not given keep what they held, their default. */
void mpy__bind_args(mpy_vm *vm, const mpy__args *args, const mpy__signature *signature,
                    mpy__obj *values);

/* Text */

void mpy__print(mpy_vm *vm, mpy__obj value, mpy__print_style style, mpy__writer *out);

/* repr(value) or str(value), as an exact str. */
mpy__obj mpy__to_str(mpy_vm *vm, mpy__obj value, mpy__print_style style);

/* The same, but what a class's method returns stays as it is, and so may be of a subclass. */
mpy__obj mpy__own_text(mpy_vm *vm, mpy__obj value, mpy__print_style style);

/*
 * For the `print` slot of a container: calls `body`, unless `self` is being printed further out in
 * this VM, when it writes `placeholder`.
 */
void mpy__print_once(mpy_vm *vm, mpy__obj self, mpy__writer *out, const char *placeholder,
                     void (*body)(mpy_vm *vm, mpy__obj self, mpy__writer *out));
