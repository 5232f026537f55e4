/*
 * The value of a pickle, from bytes that may be hostile.
 *
 * Nothing that the pickle names is imported or run. The memo takes only strs, so no container is
 * in two places, and the work stays in proportion to the input.
 */
#include "api/transfer/input.h"
#include "api/transfer/pickle.h"
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/container/set_table.h"
#include "object/number/number.h"
#include "runtime/key.h"

enum { MEMO_SIZE = 256 };

typedef struct machine {
    mpy_vm *vm;
    mpy__input *in;
    const uint8_t *place; /* Of the instruction that is running. */
    mpy__list *stack;
    /*
     * How many values are under the latest mark. The topmost of those holds the height of the mark
     * before, and like the rest is out of reach.
     */
    size_t mark;
    mpy__obj *memo; /* NULL until it is used. */
} machine;

/* Values that were taken from the stack. They last until the next push. */
typedef struct operands {
    const mpy__obj *items;
    size_t count;
} operands;

static void require(const machine *self, bool condition, const char *fault)
{
    if (!condition)
        mpy__input_refuse(self->in, self->place, fault);
}

/* The stack */

static void push(const machine *self, mpy__obj value)
{
    mpy__list_append(self->vm, self->stack, value);
}

static operands pop(const machine *self, size_t count)
{
    require(self, count <= self->stack->count - self->mark, "too few values are on the stack");
    self->stack->count -= count;
    return (operands){ self->stack->items + self->stack->count, count };
}

static void push_mark(machine *self)
{
    push(self, mpy__small((int64_t)self->mark));
    self->mark = self->stack->count;
}

static operands pop_to_mark(machine *self)
{
    require(self, self->mark != 0, "there is no mark");
    operands taken = pop(self, self->stack->count - self->mark);
    self->mark = (size_t)mpy__small_value(self->stack->items[--self->stack->count]);
    return taken;
}

static mpy__obj top(const machine *self, const mpy__type *type)
{
    mpy__obj value = *pop(self, 1).items;
    self->stack->count++;
    require(self, mpy__type_of(value) == type, "the wrong type is on the stack");
    return value;
}

/* Operands in the input */

static uint64_t read_unsigned(const machine *self, size_t width)
{
    const uint8_t *bytes = mpy__input_take(self->in, width);
    uint64_t number = 0;
    while (width-- > 0)
        number = number << 8 | bytes[width];
    return number;
}

static mpy__text read_sized(const machine *self, size_t width)
{
    return mpy__input_text(self->in, read_unsigned(self, width));
}

static mpy__obj read_long(const machine *self, size_t width)
{
    static const mpy__obj keywords[] = { MPY_QSTR_signed };
    mpy__obj digits = mpy__bytes_new(self->vm, read_sized(self, width));
    const mpy__obj arguments[] = { MPY__OBJ(&mpy__type_int), digits, MPY_QSTR_little, MPY__TRUE };
    return mpy__int_from_bytes(self->vm, &(mpy__args){ 3, arguments, 1, keywords });
}

static mpy__obj read_float(const machine *self)
{
    uint64_t bits = __builtin_bswap64(read_unsigned(self, sizeof bits));
    double number;
    memcpy(&number, &bits, sizeof number);
    return mpy__float_new(self->vm, number);
}

/* The memo */

static void remember(machine *self)
{
    if (!self->memo)
        self->memo = mpy__new(self->vm, MEMO_SIZE * sizeof *self->memo);
    MPY__STORE(self->vm, self->memo[read_unsigned(self, 1)], top(self, &mpy__type_str));
}

static mpy__obj recall(const machine *self)
{
    uint64_t place = read_unsigned(self, 1);
    require(self, self->memo && self->memo[place], "the memo has nothing there");
    return self->memo[place];
}

/* Containers */

static void append_all(const machine *self, operands values)
{
    mpy__list *list = mpy__pointer(top(self, &mpy__type_list));
    mpy__list_reserve(self->vm, list, values.count);
    for (size_t i = 0; i < values.count; i++)
        mpy__list_append(self->vm, list, values.items[i]);
}

static void set_items(const machine *self, operands parts)
{
    require(self, parts.count % 2 == 0, "a key has no value");
    mpy__dict *dict = mpy__pointer(top(self, &mpy__type_dict));
    /* Only now is its size known, and nothing else refers to it. */
    if (dict->count == 0) {
        dict = mpy__dict_new(self->vm, parts.count / 2);
        MPY__STORE(self->vm, self->stack->items[self->stack->count - 1], MPY__OBJ(dict));
    }
    for (size_t i = 0; i < parts.count; i += 2)
        mpy__dict_set(self->vm, dict, parts.items[i], parts.items[i + 1]);
}

static mpy__obj add_all(mpy_vm *vm, mpy__set *set, operands keys)
{
    for (size_t i = 0; i < keys.count; i++) {
        mpy__obj key = keys.items[i];
        mpy__set_insert(vm, set, (mpy__set_entry){ key, mpy__set_element_hash(vm, key) });
    }
    return MPY__OBJ(set);
}

static void add_to_set(machine *self)
{
    operands keys = pop_to_mark(self);
    add_all(self->vm, mpy__pointer(top(self, &mpy__type_set)), keys);
}

static mpy__obj tuple_of(const machine *self, operands values)
{
    return mpy__tuple_new(self->vm, values.count, values.items);
}

/* Calls. A global stays on the stack as its name. */

static mpy__obj find_global(const machine *self)
{
    const mpy__obj *names = pop(self, 2).items;
    require(self,
            mpy__is_str(names[0]) && mpy__is_str(names[1]) &&
                mpy__str_equal(self->vm, names[0], MPY_QSTR_builtins),
            "only builtins can be named");
    return names[1];
}

static mpy__obj call_with_one(const machine *self, mpy__obj name, mpy__obj argument)
{
    if (mpy__str_equal(self->vm, name, MPY_QSTR_id) && mpy__is_int(argument))
        return mpy__input_handle(self->in, self->place, mpy__int_low_bits(argument));
    return mpy__str_equal(self->vm, name, mpy__type_of(argument)->name) ? argument : MPY__NULL;
}

static mpy__obj call_with_two(const machine *self, mpy__obj name, const mpy__obj *parts)
{
    if (!mpy__str_equal(self->vm, name, MPY_QSTR_complex) || !mpy__is_float(parts[0]) ||
        !mpy__is_float(parts[1]))
        return MPY__NULL;
    return mpy__complex_new(
        self->vm, (mpy__complex){ mpy__float_value(parts[0]), mpy__float_value(parts[1]) });
}

static mpy__obj call_global(const machine *self)
{
    const mpy__tuple *arguments = mpy__pointer(top(self, &mpy__type_tuple));
    pop(self, 1);
    mpy__obj name = top(self, &mpy__type_str);
    pop(self, 1);
    mpy__obj result = arguments->count == 1   ? call_with_one(self, name, arguments->items[0])
                      : arguments->count == 2 ? call_with_two(self, name, arguments->items)
                                              : MPY__NULL;
    require(self, result != MPY__NULL, "this call is not allowed");
    return result;
}

/* Instructions. Each function deals with one group, and passes on the rest. */

static void run_other(machine *self, mpy__pickle_op op)
{
    switch (op) {
    case MPY__PICKLE_MARK:
        push_mark(self);
        break;
    case MPY__PICKLE_APPEND:
    case MPY__PICKLE_APPEND_ALL:
        append_all(self, op == MPY__PICKLE_APPEND ? pop(self, 1) : pop_to_mark(self));
        break;
    case MPY__PICKLE_SET_ITEM:
    case MPY__PICKLE_SET_ITEMS:
        set_items(self, op == MPY__PICKLE_SET_ITEM ? pop(self, 2) : pop_to_mark(self));
        break;
    case MPY__PICKLE_ADD_ALL:
        add_to_set(self);
        break;
    case MPY__PICKLE_REMEMBER:
        remember(self);
        break;
    case MPY__PICKLE_PROTOCOL:
    case MPY__PICKLE_FRAME:
        mpy__input_take(self->in, op == MPY__PICKLE_FRAME ? sizeof(uint64_t) : 1);
        break;
    default:
        require(self, false, "the instruction is unknown, or needs Pickler.fast");
    }
}

/* These two return what the instruction pushes, or MPY__NULL for one of run_other()'s. */
static mpy__obj make_compound(machine *self, mpy__pickle_op op)
{
    mpy_vm *vm = self->vm;
    switch (op) {
    case MPY__PICKLE_EMPTY_LIST:
        return MPY__OBJ(mpy__list_new(vm, 0, NULL));
    case MPY__PICKLE_EMPTY_DICT:
        return MPY__OBJ(mpy__dict_new(vm, 0));
    case MPY__PICKLE_EMPTY_SET:
        return mpy__set_new(vm, 0, NULL);
    case MPY__PICKLE_EMPTY_TUPLE:
        return MPY__OBJ(&mpy__empty_tuple);
    case MPY__PICKLE_TUPLE_1:
    case MPY__PICKLE_TUPLE_2:
    case MPY__PICKLE_TUPLE_3:
        return tuple_of(self, pop(self, op - MPY__PICKLE_TUPLE_1 + 1));
    case MPY__PICKLE_TUPLE:
        return tuple_of(self, pop_to_mark(self));
    case MPY__PICKLE_FROZEN_SET:
        return add_all(vm, mpy__set_from(vm, &mpy__type_frozenset, MPY__NULL), pop_to_mark(self));
    case MPY__PICKLE_GLOBAL:
        return find_global(self);
    case MPY__PICKLE_CALL:
        return call_global(self);
    default:
        return MPY__NULL;
    }
}

static mpy__obj make_value(machine *self, mpy__pickle_op op)
{
    switch (op) {
    case MPY__PICKLE_NONE:
        return MPY__NONE;
    case MPY__PICKLE_TRUE:
    case MPY__PICKLE_FALSE:
        return mpy__bool(op == MPY__PICKLE_TRUE);
    case MPY__PICKLE_UINT8:
    case MPY__PICKLE_UINT16:
        return mpy__small((int64_t)read_unsigned(self, op == MPY__PICKLE_UINT8 ? 1 : 2));
    case MPY__PICKLE_INT32:
        return mpy__small((int32_t)(uint32_t)read_unsigned(self, 4));
    case MPY__PICKLE_LONG_8:
    case MPY__PICKLE_LONG_32:
        return read_long(self, op == MPY__PICKLE_LONG_8 ? 1 : 4);
    case MPY__PICKLE_FLOAT:
        return read_float(self);
    case MPY__PICKLE_STR_8:
    case MPY__PICKLE_STR_32:
        return mpy__input_key(self->in, read_sized(self, op == MPY__PICKLE_STR_8 ? 1 : 4));
    case MPY__PICKLE_BYTES_8:
    case MPY__PICKLE_BYTES_32:
        return mpy__bytes_new(self->vm, read_sized(self, op == MPY__PICKLE_BYTES_8 ? 1 : 4));
    case MPY__PICKLE_BYTEARRAY_64:
        return mpy__input_bytearray(self->in, read_sized(self, 8));
    case MPY__PICKLE_RECALL:
        return recall(self);
    default:
        return make_compound(self, op);
    }
}

static void run(MPY__UNUSED mpy_vm *vm, void *context)
{
    machine *self = context;
    while (*(self->place = mpy__input_take(self->in, 1)) != MPY__PICKLE_STOP) {
        mpy__charge(self->vm, 1);
        mpy__obj value = make_value(self, *self->place);
        if (value)
            push(self, value);
        else
            run_other(self, *self->place);
    }
}

mpy__obj mpy__read_pickle(mpy__input *in)
{
    machine self = { .vm = in->vm, .in = in, .stack = mpy__list_new(in->vm, 0, NULL) };
    mpy__obj type_error = mpy__catch(in->vm, &mpy__type_TypeError, run, &self);
    require(&self, type_error == MPY__NULL, "a key cannot be hashed");
    require(&self, self.mark == 0 && self.stack->count == 1, "it does not end with one value");
    return self.stack->items[0];
}
