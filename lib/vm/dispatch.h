/*
 * The vocabulary of interpret.c, and of no other file: its macros use the variables and labels of
 * the dispatch loop, and the functions after them are its guards.
 */
#pragma once

#include "object/class/module.h"
#include "object/number/number.h"
#include "vm/fast_paths.h"
#include "vm/generator/generator.h"
#include "vm/slow_paths.h"

#define R(offset) (*mpy__register(frame, (offset)))
#define K (pc[1].constant)
#define LISTED ((const uint32_t *)mpy__payload(pc))
#define NAME_CACHE ((const mpy__name_cache *)mpy__payload(pc))
#define CACHE ((const mpy__attribute_cache *)mpy__payload(pc))
#define CALLEE (((const mpy__short_call *)mpy__payload(pc))->builtin)
#define SAVE() (frame->pc = pc)

#define DISPATCH() goto *table[pc->op] /* NOLINT(bugprone-macro-parentheses) */
#define NEXT(units)    \
    do {               \
        pc += (units); \
        DISPATCH();    \
    } while (0)
/* A branch is predicted, but everything after would wait for a size that has to be loaded. */
#define NEXT_USUALLY(usual)                    \
    do {                                       \
        if (MPY__LIKELY(pc->units == (usual))) \
            NEXT(usual);                       \
        NEXT(pc->units);                       \
    } while (0)
#define STEP()                             \
    do {                                   \
        if (MPY__UNLIKELY(--vm->fuel < 0)) \
            goto poll;                     \
        DISPATCH();                        \
    } while (0)
/* Goes on in the frame that was just pushed. */
#define ENTER()                            \
    do {                                   \
        frame = vm->frame;                 \
        pc = frame->function->code->entry; \
        STEP();                            \
    } while (0)
#define JUMP_BY(offset)                                            \
    do {                                                           \
        pc = (mpy__instruction *)((char *)pc + (int32_t)(offset)); \
        STEP();                                                    \
    } while (0)
#define JUMP() JUMP_BY(pc->c)
#define BRANCH(condition, units) \
    do {                         \
        if (condition)           \
            JUMP();              \
        NEXT(units);             \
    } while (0)

/* Some built-in functions push a frame in place of giving a result. */
#define FINISH_SHORT_CALL(result)          \
    do {                                   \
        x = (result);                      \
        if (MPY__UNLIKELY(x == MPY__NULL)) \
            goto pushed;                   \
        R(pc->a) = x;                      \
        NEXT(MPY__CACHED_UNITS);           \
    } while (0)

/* Enters `x` if it is a function that just takes the `count` registers listed from `first` on. */
#define CALL_SHORT(first, count)                                                     \
    do {                                                                             \
        if ((first) + (count) <= MPY__SHORT_CALL && mpy__takes_directly(x, count)) { \
            SAVE();                                                                  \
            frame = push_short(vm, frame, mpy__pointer(x), LISTED, first);           \
            pc = predicted_entry(pc, mpy__pointer(x));                               \
            STEP();                                                                  \
        }                                                                            \
    } while (0)

/* An instruction and its _K form: `body` gets the right operand and the size. */
#define BOTH_FORMS(name, body, right, argument)  \
    op_##name : body(R(pc->right), 1, argument); \
    op_##name##_K : body(K, 2, argument)

#define OPERATE(right, units, fast)         \
    x = R(pc->b);                           \
    y = (right);                            \
    if (MPY__LIKELY(fast(x, y, &R(pc->a)))) \
        NEXT(units);                        \
    goto binary

/* `left` is the result of the instruction. */
#define FINISH_FLOAT()                                    \
    if (pc->fusion != MPY__NOT_FUSED)                     \
        goto fuse;                                        \
    if (MPY__UNLIKELY(!mpy__fast_float(left, &R(pc->a)))) \
    goto store_float

/* Two ints that come this far have overflowed, and must not become a float. */
#define CALCULATE(right, units, fast, operator)                                          \
    x = R(pc->b);                                                                        \
    y = (right);                                                                         \
    if (fast(x, y, &R(pc->a)))                                                           \
        NEXT(units);                                                                     \
    if (MPY__UNLIKELY(mpy__both_small(x, y) || !mpy__fast_doubles(x, y, &left, &other))) \
        goto binary;                                                                     \
    left = left operator other;                                                          \
    FINISH_FLOAT();                                                                      \
    NEXT(units)
#define ADD(right, units, unused) CALCULATE(right, units, mpy__fast_add, +)
#define SUBTRACT(right, units, unused) CALCULATE(right, units, mpy__fast_subtract, -)
#define MULTIPLY(right, units, unused) CALCULATE(right, units, mpy__fast_multiply, *)

#define DIVIDE(right, units, unused)                                          \
    x = R(pc->b);                                                             \
    y = (right);                                                              \
    if (MPY__UNLIKELY(!mpy__fast_doubles(x, y, &left, &other) || other == 0)) \
        goto binary;                                                          \
    left /= other;                                                            \
    FINISH_FLOAT();                                                           \
    NEXT(units)

/* Does the next instruction's work, unless its other operand is odd or it would divide by zero. */
#define FUSE(operand, size, is_wrong, result)                            \
    if (MPY__UNLIKELY(!mpy__fast_double(operand, &other) || (is_wrong))) \
        goto store_float;                                                \
    pc = next;                                                           \
    left = (result);                                                     \
    FINISH_FLOAT();                                                      \
    NEXT(size)

#define FUSIONS(name, operator, divides)                                         \
    case MPY__FUSION_##name##_REGISTER:                                          \
        FUSE(R(next->c), 1, (divides) && other == 0, left operator other);       \
    case MPY__FUSION_##name##_CONSTANT:                                          \
        FUSE(next[1].constant, 2, (divides) && other == 0, left operator other); \
    case MPY__FUSION_REGISTER_##name:                                            \
        FUSE(R(next->b), 1, (divides) && left == 0, other operator left)

#define GET_ITEM(right, units, fast) \
    x = R(pc->b);                    \
    y = (right);                     \
    if (fast(x, y, &R(pc->a)))       \
        NEXT(units);                 \
    goto get_item

#define SET_ITEM(right, units, unused)          \
    x = R(pc->b);                               \
    y = (right);                                \
    if (mpy__fast_set_item(vm, x, y, R(pc->a))) \
        NEXT(units);                            \
    goto set_item

/* With a NaN, no ordering is the opposite of another, so that is left to the real operator. */
#define ORDER(right, units, relation)                                                  \
    x = R(pc->a);                                                                      \
    y = (right);                                                                       \
    if (MPY__LIKELY(mpy__both_small(x, y)))                                            \
        BRANCH((int64_t)x relation(int64_t) y, units);                                 \
    if (mpy__fast_doubles(x, y, &left, &other) && !__builtin_isunordered(left, other)) \
        BRANCH(left relation other, units);                                            \
    goto compare

#define EQUATE(right, units, relation)                                               \
    x = R(pc->a);                                                                    \
    y = (right);                                                                     \
    if (MPY__LIKELY(mpy__both_small(x, y) || mpy__both_tagged(x, y, MPY__QSTR_TAG))) \
        BRANCH(x relation y, units);                                                 \
    goto equate

#define IDENTIFY(right, units, relation) BRANCH(R(pc->a) relation(right), units)

#define COUNT(limit)                                                  \
    x = R(pc->b);                                                     \
    y = K;                                                            \
    if (MPY__UNLIKELY(!mpy__fast_add(x, y, &x)))                      \
        goto binary;                                                  \
    R(pc->a) = x;                                                     \
    y = (limit);                                                      \
    if (MPY__UNLIKELY(!mpy__is_small(y) || (int64_t)x >= (int64_t)y)) \
        NEXT(2);                                                      \
    R(pc->c) = x;                                                     \
    JUMP_BY(pc[1].a)

enum { MAX_FAST_ARGUMENTS = 6 };

MPY__INLINE bool has_cached_type(const mpy__attribute_cache *cache, mpy__obj object)
{
    /* No two classes ever have the same version, and a built-in type's is never cached here. */
    return MPY__LIKELY(mpy__is_pointer(object)) &&
           MPY__LIKELY(mpy__pointer_type(object)->version == cache->version);
}

MPY__INLINE bool has_cached_shape(const mpy__attribute_cache *cache, mpy__obj object)
{
    return has_cached_type(cache, object) &&
           MPY__LIKELY(((const mpy__instance *)mpy__pointer(object))->shape == cache->shape);
}

MPY__INLINE bool is_cached_type(const mpy__attribute_cache *cache, mpy__obj object)
{
    return MPY__LIKELY(object == MPY__OBJ(cache->type) && cache->version == cache->type->version);
}

MPY__INLINE bool is_cached_module(const mpy__attribute_cache *cache, mpy__obj object)
{
    return MPY__LIKELY(mpy__is_exactly(object, &mpy__type_module) &&
                       ((const mpy__module_object *)mpy__pointer(object))->globals->stamp ==
                           cache->version);
}

MPY__INLINE mpy__instance *instance(mpy__obj object)
{
    return mpy__pointer(object);
}

/* Where an instance with no shape has the instruction's attribute, if that is in the cached entry.
 */
MPY__INLINE mpy__obj *cached_entry(mpy_vm *vm, const mpy__instruction *pc, mpy__obj object)
{
    const mpy__attribute_cache *cache = (const mpy__attribute_cache *)(pc + 1);
    const mpy__dict *dict = has_cached_type(cache, object) ? mpy__attribute_dict(vm, object) : NULL;
    mpy__dict_entry *entry =
        dict && cache->index < dict->used ? &dict->table->entries[cache->index] : NULL;
    return entry && entry->key == MPY__QSTR_VALUE(pc->c) && !dict->table->is_read_only
               ? &entry->value
               : NULL;
}

MPY__INLINE void add_slot(mpy_vm *vm, mpy__instance *self, const mpy__shape *next_shape,
                          mpy__obj value)
{
    MPY__STORE(vm, self->slots[next_shape->count - 1], value);
    MPY__STORE(vm, self->shape, next_shape);
}

MPY__INLINE mpy__cell *cell(mpy__obj object)
{
    return mpy__pointer(object);
}

MPY__INLINE void put_method(mpy__obj *registers, mpy__obj function, mpy__obj self)
{
    registers[0] = function;
    registers[1] = self;
}

MPY__INLINE void gather(mpy__obj *values, mpy__frame *frame, const uint32_t *registers,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = R(registers[i]);
}

/* What a short call leaves unused of its list is offset 0, which is harmless to read. */
MPY__INLINE void gather_short(mpy__obj *values, mpy__frame *frame, const uint32_t *registers)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < MPY__SHORT_CALL; i++)
        values[i] = R(registers[i]);
}

/*
 * It copies MPY__SHORT_CALL registers whatever the number of arguments. Every frame has room for
 * them, and writes those that are no parameters before it reads them.
 */
MPY__INLINE mpy__frame *push_short(mpy_vm *vm, mpy__frame *frame, const mpy__function *function,
                                   const uint32_t *registers, size_t first)
{
    mpy__frame *callee = mpy__frame_push(vm, function);
#pragma GCC unroll 4
    for (size_t i = first; i < MPY__SHORT_CALL; i++)
        callee->registers[i - first] = R(registers[i]);
    return callee;
}

/*
 * The entry of a function is at the end of a chain of loads, for which all of its instructions
 * would wait. So a short call remembers how far it went last time, and the processor goes on from
 * there while it checks. The distance is kept odd, so that the collector never takes it for a
 * pointer.
 */
MPY__INLINE mpy__instruction *predicted_entry(mpy__instruction *call, const mpy__function *function)
{
    mpy__short_call *payload = mpy__payload(call);
    uintptr_t distance = (uintptr_t)function->code->entry - (uintptr_t)call + 1;
    uintptr_t guess = (uintptr_t)call + payload->distance - 1;
    __asm__("" : "+r"(guess)); /* Or the compiler would use the value that it equals. */
    if (MPY__LIKELY(payload->distance == distance))
        return mpy__pointer(guess);
    payload->distance = distance;
    return function->code->entry;
}

MPY__INLINE mpy__obj call_builtin(mpy_vm *vm, mpy__obj builtin, size_t argc, const mpy__obj *argv)
{
    return ((const mpy__builtin *)mpy__pointer(builtin))->function(vm, argc, argv);
}

MPY__INLINE mpy__obj make(mpy_vm *vm, const mpy__type *type, size_t argc, const mpy__obj *argv)
{
    return type->make(vm, type, &(mpy__args){ .count = argc, .values = argv });
}

MPY__INLINE bool is_true(mpy_vm *vm, mpy__frame *frame, mpy__instruction *pc, mpy__obj value)
{
    if (value == MPY__TRUE)
        return true;
    if (value == MPY__FALSE || value == MPY__NONE)
        return false;
    if (mpy__is_small(value))
        return value != mpy__small(0);
    size_t length;
    if (mpy__fast_length(vm, value, &length))
        return length != 0;
    const mpy__facts *facts = mpy__fast_facts(value);
    if (facts && facts->is_always_true)
        return true;
    SAVE();
    return mpy__is_true_slowly(vm, value);
}

/* Like mpy__takes_directly(), but defaults may stand in for the last arguments. */
MPY__INLINE bool takes_by_position(mpy__obj callable, size_t count)
{
    const mpy__function *function = mpy__pointer(callable);
    return mpy__is_exactly(callable, &mpy__type_function) &&
           function->code->direct_count != MPY__NOT_DIRECT &&
           function->code->direct_count - count <= function->defaults->count;
}

/* Pushes the frame of such a call. `self` is MPY__NULL, or comes before the `count` registers. */
MPY__INLINE void push_by_position(mpy_vm *vm, const mpy__function *function, mpy__obj self,
                                  const uint32_t *registers, size_t count)
{
    mpy__frame *caller = vm->frame;
    mpy__frame *frame = mpy__frame_push(vm, function);
    size_t filled = self != MPY__NULL;
    frame->registers[0] = self;
    gather(frame->registers + filled, caller, registers, count);
    size_t wanted = function->code->direct_count;
    const volatile mpy__obj *defaults_end = function->defaults->items + function->defaults->count;
    for (filled += count; filled < wanted; filled++)
        frame->registers[filled] = *(defaults_end - (wanted - filled));
}

MPY__INLINE bool jumps_if_equal(const mpy__instruction *jump)
{
    return (jump->operator== MPY__OP_EQUAL) == jump->jumps_on_true;
}

/* Its subtypes are the ones that may push a frame. */
MPY__INLINE bool is_builtin(mpy__obj callable)
{
    return mpy__is_pointer(callable) && (mpy__pointer_type(callable) == &mpy__type_builtin ||
                                         mpy__pointer_type(callable)->base == &mpy__type_builtin);
}

MPY__INLINE bool takes_plainly(const mpy__builtin *builtin, size_t count)
{
    return builtin->function && count >= builtin->min_args && count <= builtin->max_args &&
           count <= MAX_FAST_ARGUMENTS;
}

/* A built-in type with no `init`. Classes have no `make` of their own. */
MPY__INLINE bool is_made_simply(const mpy__type *type, size_t count)
{
    return type->make && !type->init && count <= MAX_FAST_ARGUMENTS;
}

MPY__INLINE bool contains(mpy_vm *vm, mpy__obj container, mpy__obj item)
{
    if (mpy__is_exactly(container, &mpy__type_dict))
        return mpy__dict_find(vm, mpy__pointer(container), item) != NULL;
    const mpy__type *type = mpy__type_of(container);
    return type->contains ? type->contains(vm, container, item)
                          : mpy__contains(vm, container, item);
}

static inline mpy__obj operate(mpy_vm *vm, mpy__binary_op op, mpy__obj left, mpy__obj right)
{
    if (mpy__op_plain(op) == MPY__OP_ADD && mpy__is_exact_str(left) && mpy__is_exact_str(right))
        return mpy__str_concat(vm, left, right);
    double base;
    double exponent;
    if (op == MPY__OP_POWER && mpy__is_immediate_float(left) &&
        mpy__fast_doubles(left, right, &base, &exponent))
        return mpy__double_binary(vm, op, base, exponent);
    if (op > MPY__OP_EXCEPTION_MATCH && mpy__is_exactly(left, &mpy__type_int) &&
        (mpy__is_small(right) || mpy__is_exactly(right, &mpy__type_int))) {
        mpy__obj result = mpy__type_int.binary(vm, mpy__op_plain(op), left, right);
        if (result != MPY__NOT_IMPLEMENTED)
            return result;
    }
    return mpy__binary(vm, op, left, right);
}

MPY__INLINE bool handles_exception(mpy__obj state)
{
    return state != MPY__NULL && mpy__is_pointer(state);
}
