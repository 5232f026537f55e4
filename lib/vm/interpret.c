/*
 * The dispatch loop. It trusts what the verifier proved, and checks only what values are.
 *
 * Python calls and resumed generators stay in it. Its own raises are jumps; a helper's arrive by
 * longjmp() in mpy__run_protected(), which unwinds and starts the loop again. So an instruction
 * saves `pc` before anything that can raise. Each jump that is taken, and each call, costs one
 * step.
 */
#include "object/container/dict.h"
#include "object/container/set.h"
#include "object/number/float.h"
#include "platform/platform.h"
#include "runtime/catch.h"
#include "vm/debug/tracer.h"
#include "vm/dispatch.h"
#include "vm/import/import.h"
#include "vm/poll.h"
#include "vm/translate/sections.h"

/* Clang takes many minutes to optimise the loop once UBSan has added its branches. */
#ifdef __has_feature
#if defined(__clang__) && __has_feature(undefined_behavior_sanitizer)
__attribute__((optnone)) static mpy__obj interpret(mpy_vm *vm, mpy__catch_point *point,
                                                   bool can_pause);
#endif
#endif

/* What the loop returns, now and then, so that it is entered anew. It is never a frame's result. */
#define ENTER_AGAIN MPY__ABANDON

/* The result of the frame that leaves to C; or MPY__NULL, to pause or with `point` to throw. */
/* NOLINTNEXTLINE(readability-function-size) */
MPY__NOINLINE static mpy__obj interpret(mpy_vm *vm, mpy__catch_point *point, bool can_pause)
{
    static const void *const handlers[] = {
#define MPY__INSTRUCTION(name, ...) [MPY__I_##name] = &&op_##name,
#include "vm/instruction_list.h"
#undef MPY__INSTRUCTION
    };
    static const void *const tracing[] = { [0 ... MPY__INSTRUCTION_COUNT - 1] = &&trace };
    const void *const *table = MPY__UNLIKELY(vm->is_tracing) ? tracing : handlers;
    mpy__frame *frame = vm->frame;
    mpy__instruction *next;
    mpy__instruction *pc = frame->pc;
    mpy__obj x;
    mpy__obj y;
    double left;
    double other;
    const mpy__shared_cache *shared;
    mpy__method method;
    const uint32_t *arguments;
    size_t count;
    mpy__obj values[MPY__MAX_LISTED];
    DISPATCH();

poll:
    SAVE();
    mpy__poll_between_instructions(vm);
    if (can_pause && mpy__steps_used(vm) >= vm->pause_at)
        return MPY__NULL;
    if (MPY__OPTIMISES_ON_ENTRY)
        return ENTER_AGAIN;
    table = MPY__UNLIKELY(vm->is_tracing) ? tracing : handlers;
    DISPATCH();
trace:
    SAVE();
    if (mpy__trace_instruction(vm, can_pause))
        return MPY__NULL;
    /* A COUNT does the work of the instructions after it, which may be of other lines. */
    goto *handlers[mpy__instructions[pc->op].generic == MPY__I_ADD_K ? MPY__I_ADD_K : pc->op];

op_CHARGE:
    pc++;
    STEP();

op_NEXT_SECTION:
    SAVE();
    mpy__enter_next_section(vm);
    goto pushed;

    /* Variables */

op_DEFAULT_NAMES:
    frame->names = mpy__default_names(frame);
    NEXT(1);
op_MOVE:
    R(pc->a) = R(pc->b);
    NEXT(1);
op_CONSTANT:
    R(pc->a) = pc->constant;
    NEXT(1);
op_CHECK_BOUND:
    if (MPY__LIKELY(R(pc->a) != MPY__NULL))
        NEXT(1);
unbound:
    SAVE();
    mpy__raise_unbound(vm);
op_COPY_CELLS:
    for (size_t i = 0; i < pc->b; i++)
        (&R(pc->a))[i] = ((const volatile mpy__obj *)frame->function->cells)[i];
    NEXT(1);
op_MAKE_CELL:
    SAVE();
    R(pc->a) = mpy__cell_new(vm, R(pc->a));
    NEXT(1);
op_GET_CELL:
    x = cell(R(pc->b))->value;
    if (MPY__UNLIKELY(x == MPY__NULL))
        goto unbound;
    R(pc->a) = x;
    NEXT(1);
op_SET_CELL:
    MPY__STORE(vm, cell(R(pc->b))->value, R(pc->a));
    NEXT(1);
op_DELETE_CELL:
    if (cell(R(pc->b))->value == MPY__NULL)
        goto unbound;
    cell(R(pc->b))->value = MPY__NULL;
    NEXT(1);

op_GET_NAME_BUILTIN:
    if (MPY__UNLIKELY(frame->names != frame->function->globals))
        goto get_variable;
op_GET_BUILTIN:
    if (MPY__UNLIKELY(NAME_CACHE->builtins_stamp != vm->roots.builtins->stamp))
        goto get_variable;
op_GET_GLOBAL:
    if (MPY__UNLIKELY(NAME_CACHE->stamp != frame->function->globals->stamp))
        goto get_variable;
    R(pc->a) = *NAME_CACHE->where;
    NEXT(MPY__CACHED_UNITS);
op_GET_NAME:
    if (MPY__UNLIKELY(NAME_CACHE->stamp != frame->names->stamp))
        goto get_variable;
    R(pc->a) = *NAME_CACHE->where;
    NEXT(MPY__CACHED_UNITS);
get_variable:
    SAVE();
    R(pc->a) = mpy__execute_get_variable(vm, pc);
    NEXT(MPY__CACHED_UNITS);
op_SET_GLOBAL:
    if (MPY__UNLIKELY(NAME_CACHE->stamp != frame->function->globals->stamp))
        goto set_variable;
    MPY__STORE(vm, *NAME_CACHE->where, R(pc->a));
    NEXT(MPY__CACHED_UNITS);
op_SET_NAME:
    if (MPY__UNLIKELY(NAME_CACHE->stamp != frame->names->stamp))
        goto set_variable;
    MPY__STORE(vm, *NAME_CACHE->where, R(pc->a));
    NEXT(MPY__CACHED_UNITS);
set_variable:
    SAVE();
    mpy__execute_set_variable(vm, pc, R(pc->a));
    NEXT(MPY__CACHED_UNITS);
op_DELETE_NAME:
op_DELETE_GLOBAL:
    SAVE();
    mpy__delete_variable(vm, mpy__variables_of(frame, pc), MPY__QSTR_VALUE(pc->c));
    NEXT(1);

    /* Attributes */

op_GET_SLOT:
    x = R(pc->b);
    if (!has_cached_shape(CACHE, x))
        goto op_GET_ATTR;
    R(pc->a) = instance(x)->slots[CACHE->index];
    NEXT(MPY__CACHED_UNITS);
op_GET_MEMBER:
    x = R(pc->b);
    if (!has_cached_type(CACHE, x))
        goto op_GET_ATTR;
    x = instance(x)->inline_slots[CACHE->index];
    if (MPY__UNLIKELY(x == MPY__NULL))
        goto op_GET_ATTR;
    R(pc->a) = x;
    NEXT(MPY__CACHED_UNITS);
op_GET_CLASS_VALUE:
    if (!has_cached_shape(CACHE, R(pc->b)))
        goto op_GET_ATTR;
    R(pc->a) = *CACHE->where;
    NEXT(MPY__CACHED_UNITS);
op_GET_TYPE_VALUE:
    if (!is_cached_type(CACHE, R(pc->b)))
        goto op_GET_ATTR;
    R(pc->a) = *CACHE->where;
    NEXT(MPY__CACHED_UNITS);
op_GET_MODULE_VALUE:
    if (!is_cached_module(CACHE, R(pc->b)))
        goto op_GET_ATTR;
    R(pc->a) = *CACHE->where;
    NEXT(MPY__CACHED_UNITS);
op_GET_PROPERTY:
    if (!has_cached_type(CACHE, R(pc->b)))
        goto op_GET_ATTR;
    x = CACHE->function;
    arguments = &pc->b;
    count = 1;
    goto call;
op_GET_TUPLE_FIELD:
    x = R(pc->b);
    if (!has_cached_type(CACHE, x) || CACHE->index >= ((const mpy__tuple *)cell(x))->count)
        goto op_GET_ATTR;
    R(pc->a) = ((const mpy__tuple *)mpy__pointer(x))->items[CACHE->index];
    NEXT(MPY__CACHED_UNITS);
op_GET_DICT_VALUE : {
    const mpy__obj *place = cached_entry(vm, pc, R(pc->b));
    if (!place)
        goto op_GET_ATTR;
    R(pc->a) = *place;
    NEXT(MPY__CACHED_UNITS);
}
op_GET_CLASS:
    if (!has_cached_shape(CACHE, R(pc->b)))
        goto op_GET_ATTR;
    R(pc->a) = MPY__OBJ(CACHE->type);
    NEXT(MPY__CACHED_UNITS);
op_GET_ATTR:
    x = R(pc->b);
    shared = mpy__shared_cache_find(vm, pc, x, false);
    SAVE();
    if (shared && shared->op == MPY__I_GET_SLOT)
        x = instance(x)->slots[shared->answer];
    else if (shared && shared->op == MPY__I_GET_MEMBER && instance(x)->inline_slots[shared->answer])
        x = instance(x)->inline_slots[shared->answer];
    else if (shared && shared->op == MPY__I_GET_CLASS_VALUE)
        x = *(const mpy__obj *)mpy__pointer(shared->answer);
    else if ((x = mpy__execute_get_attr(vm, pc, x)) == MPY__NULL)
        goto pushed;
    R(pc->a) = x;
    NEXT(MPY__CACHED_UNITS);

op_GET_INSTANCE_METHOD:
    x = R(pc->b);
    if (!has_cached_shape(CACHE, x))
        goto op_GET_METHOD;
    put_method(&R(pc->a), CACHE->function, x);
    NEXT(MPY__CACHED_UNITS);
op_GET_CLASS_METHOD:
    if (!has_cached_shape(CACHE, R(pc->b)))
        goto op_GET_METHOD;
    put_method(&R(pc->a), CACHE->function, MPY__OBJ(CACHE->type));
    NEXT(MPY__CACHED_UNITS);
op_GET_STATIC_METHOD:
    if (!has_cached_shape(CACHE, R(pc->b)))
        goto op_GET_METHOD;
    put_method(&R(pc->a), CACHE->function, MPY__NULL);
    NEXT(MPY__CACHED_UNITS);
op_GET_DICT_METHOD:
    x = R(pc->b);
    SAVE();
    if (!has_cached_type(CACHE, x) || mpy__own_attribute(vm, x, MPY__QSTR_VALUE(pc->c)))
        goto op_GET_METHOD;
    put_method(&R(pc->a), CACHE->function, x);
    NEXT(MPY__CACHED_UNITS);
op_GET_BUILTIN_METHOD:
    x = R(pc->b);
    if (MPY__UNLIKELY(mpy__type_of(x) != CACHE->type))
        goto op_GET_METHOD;
    put_method(&R(pc->a), CACHE->function, x);
    NEXT(MPY__CACHED_UNITS);
op_GET_TYPE_METHOD:
    if (!is_cached_type(CACHE, R(pc->b)))
        goto op_GET_METHOD;
    put_method(&R(pc->a), CACHE->function, CACHE->partner);
    NEXT(MPY__CACHED_UNITS);
op_GET_SLOT_METHOD:
    x = R(pc->b);
    if (!has_cached_shape(CACHE, x))
        goto op_GET_METHOD;
    put_method(&R(pc->a), instance(x)->slots[CACHE->index], MPY__NULL);
    NEXT(MPY__CACHED_UNITS);
op_GET_MODULE_METHOD:
    if (!is_cached_module(CACHE, R(pc->b)))
        goto op_GET_METHOD;
    put_method(&R(pc->a), *CACHE->where, MPY__NULL);
    NEXT(MPY__CACHED_UNITS);
op_GET_METHOD:
    x = R(pc->b);
    shared = mpy__shared_cache_find(vm, pc, x, false);
    SAVE();
    method = shared && shared->op == MPY__I_GET_INSTANCE_METHOD
                 ? (mpy__method){ shared->answer, x }
                 : mpy__execute_get_method(vm, pc, x);
    put_method(&R(pc->a), method.function, method.self);
    NEXT(MPY__CACHED_UNITS);
op_GET_SUPER_METHOD:
    method = (mpy__method){ CACHE->function, (&R(pc->b))[1] };
    SAVE();
    if (R(pc->b) != CACHE->partner || !has_cached_type(CACHE, method.self))
        method = mpy__execute_get_super(vm, pc, R(pc->b), method.self);
    put_method(&R(pc->a), method.function, method.self);
    NEXT(MPY__CACHED_UNITS);

op_SET_PROPERTY:
    values[0] = R(pc->a);
    if (!has_cached_type(CACHE, R(pc->b)) || MPY__UNLIKELY(values[0] == MPY__NULL) ||
        !mpy__takes_directly(CACHE->function, 2))
        goto op_SET_ATTR;
    SAVE();
    mpy__frame_push_with(vm, mpy__pointer(CACHE->function), R(pc->b), values, 1)->exit |=
        MPY__EXIT_STORE;
    ENTER();
op_SET_SLOT:
    x = R(pc->b);
    y = R(pc->a);
    if (!has_cached_shape(CACHE, x) || MPY__UNLIKELY(y == MPY__NULL))
        goto op_SET_ATTR;
    MPY__STORE(vm, instance(x)->slots[CACHE->index], y);
    NEXT(MPY__CACHED_UNITS);
op_SET_MEMBER:
    x = R(pc->b);
    y = R(pc->a);
    if (!has_cached_type(CACHE, x) || MPY__UNLIKELY(y == MPY__NULL))
        goto op_SET_ATTR;
    MPY__STORE(vm, instance(x)->inline_slots[CACHE->index], y);
    NEXT(MPY__CACHED_UNITS);
op_SET_DICT_VALUE : {
    mpy__obj *place = cached_entry(vm, pc, R(pc->b));
    if (!place || MPY__UNLIKELY(R(pc->a) == MPY__NULL))
        goto op_SET_ATTR;
    MPY__STORE(vm, *place, R(pc->a));
    NEXT(MPY__CACHED_UNITS);
}
op_ADD_SLOT:
    x = R(pc->b);
    y = R(pc->a);
    if (!has_cached_shape(CACHE, x) || MPY__UNLIKELY(y == MPY__NULL))
        goto op_SET_ATTR;
    add_slot(vm, instance(x), CACHE->next_shape, y);
    NEXT(MPY__CACHED_UNITS);
op_SET_ATTR:
    x = R(pc->b);
    y = R(pc->a);
    shared = y ? mpy__shared_cache_find(vm, pc, x, true) : NULL;
    SAVE();
    if (!shared) {
        if (mpy__execute_set_attr(vm, pc, x, y))
            goto pushed;
    } else if (shared->op == MPY__I_SET_SLOT) {
        MPY__STORE(vm, instance(x)->slots[shared->answer], y);
    } else if (shared->op == MPY__I_SET_MEMBER) {
        MPY__STORE(vm, instance(x)->inline_slots[shared->answer], y);
    } else {
        add_slot(vm, instance(x), mpy__pointer(shared->answer), y);
    }
    NEXT(MPY__CACHED_UNITS);

    /* Items */

op_GET_ENTRY:
    if (MPY__LIKELY(mpy__fast_entry(R(pc->b), pc->c, K, &R(pc->a))))
        NEXT(2);
    goto op_GET_ITEM_K;
    BOTH_FORMS(GET_ITEM, GET_ITEM, c, mpy__fast_get_item);
get_item:
    if (mpy__is_qstr(x) && mpy__fast_qstr_item(vm, x, y, &R(pc->a)))
        NEXT(pc->units);
    SAVE();
    if (mpy__is_exactly(x, &mpy__type_dict)) {
        const mpy__obj *value = mpy__dict_find(vm, mpy__pointer(x), y);
        if (MPY__UNLIKELY(!value)) {
            x = mpy__exception_new(vm, &mpy__type_KeyError, 1, (mpy__obj[]){ y });
            goto raise;
        }
        R(pc->a) = *value;
        if (MPY__LIKELY(pc->units == 1))
            NEXT(1);
        pc->op = MPY__I_GET_ENTRY;
        pc->c = mpy__dict_entry_number(mpy__pointer(x), value);
        NEXT(2);
    }
    if (mpy__has_layout(x, MPY__LAYOUT_INSTANCE)) {
        method.function = mpy__class_facts(vm, mpy__pointer_type(x))->get_item;
        if (method.function && mpy__will_take_directly(vm, method.function, 2)) {
            frame = mpy__frame_push(vm, mpy__pointer(method.function));
            put_method(frame->registers, x, y);
            ENTER();
        }
    }
    if (pc->op == MPY__I_GET_ITEM && mpy__is_exactly(x, &mpy__type_array))
        pc->op = MPY__I_GET_ELEMENT;
    R(pc->a) = mpy__get_item(vm, x, y);
    NEXT(pc->units);
op_GET_ELEMENT : {
    const mpy__array *array = mpy__pointer(R(pc->b));
    if (!mpy__fast_element(R(pc->b), R(pc->c), &count))
        goto op_GET_ITEM;
    if (mpy__fast_get_double(array, count, &R(pc->a)))
        NEXT(1);
    SAVE();
    R(pc->a) = mpy__typecode_load_at(vm, (char)array->typecode, array->bytes, count);
    NEXT(1);
}
op_SET_ELEMENT:
    if (mpy__fast_element(R(pc->b), R(pc->c), &count) &&
        mpy__fast_set_element(mpy__pointer(R(pc->b)), count, R(pc->a)))
        NEXT(1);
    BOTH_FORMS(SET_ITEM, SET_ITEM, c, );
set_item:
    if (pc->op == MPY__I_SET_ITEM && mpy__is_exactly(x, &mpy__type_array))
        pc->op = MPY__I_SET_ELEMENT;
    SAVE();
    if (mpy__is_exactly(x, &mpy__type_dict) && R(pc->a) != MPY__NULL && !mpy__is_slice(y))
        mpy__dict_set(vm, mpy__pointer(x), y, R(pc->a));
    else if (mpy__has_layout(x, MPY__LAYOUT_INSTANCE) && mpy__begin_set_item(vm, x, y, R(pc->a)))
        ENTER();
    else
        mpy__set_item(vm, x, y, R(pc->a));
    NEXT(pc->units);
op_GET_SLICE:
op_SET_SLICE:
    SAVE();
    values[2] = MPY__NONE;
    gather(values, frame, LISTED, pc->c);
    if (pc->op == MPY__I_GET_SLICE)
        R(pc->a) = mpy__execute_get_slice(vm, R(pc->b), values);
    else
        mpy__execute_set_slice(vm, R(pc->b), values, R(pc->a));
    NEXT(2);

    /* Operators */

op_UNARY:
    if (mpy__fast_unary(pc->operator, R(pc->b), &R(pc->a)))
        NEXT(1);
    SAVE();
    R(pc->a) = mpy__unary(vm, pc->operator, R(pc->b));
    NEXT(1);
    BOTH_FORMS(ADD, ADD, c, );
    BOTH_FORMS(SUBTRACT, SUBTRACT, c, );
    BOTH_FORMS(MULTIPLY, MULTIPLY, c, );
    BOTH_FORMS(DIVIDE, DIVIDE, c, );
fuse:
    next = pc + pc->units;
    switch (pc->fusion) {
        FUSIONS(PLUS, +, false);
        FUSIONS(MINUS, -, false);
        FUSIONS(TIMES, *, false);
        FUSIONS(OVER, /, true);
    default:
        __builtin_unreachable();
    }
store_float:
    SAVE();
    R(pc->a) = mpy__float_new(vm, left);
    NEXT(pc->units);
    BOTH_FORMS(FLOOR_DIVIDE, OPERATE, c, mpy__fast_floor_divide);
    BOTH_FORMS(MODULO, OPERATE, c, mpy__fast_modulo);
    BOTH_FORMS(AND, OPERATE, c, mpy__fast_and);
    BOTH_FORMS(OR, OPERATE, c, mpy__fast_or);
    BOTH_FORMS(XOR, OPERATE, c, mpy__fast_xor);
    BOTH_FORMS(SHIFT_LEFT, OPERATE, c, mpy__fast_shift_left);
    BOTH_FORMS(SHIFT_RIGHT, OPERATE, c, mpy__fast_shift_right);
op_COUNT:
    COUNT(R(pc[2].b));
op_COUNT_K:
    COUNT(pc[3].constant);
op_BINARY:
    x = R(pc->b);
    y = R(pc->c);
    if (mpy__fast_compare(vm, pc->operator, x, y, &R(pc->a)))
        NEXT(1);
    if (pc->operator== MPY__OP_IN) {
        SAVE();
        R(pc->a) = mpy__bool(contains(vm, y, x));
        NEXT(1);
    }
binary:
    SAVE();
    if (mpy__has_layout(x, MPY__LAYOUT_INSTANCE) && !pc->is_swapped &&
        mpy__begin_operator(vm, pc->operator, x, y))
        ENTER();
    R(pc->a) = pc->is_swapped ? operate(vm, pc->operator, y, x) : operate(vm, pc->operator, x, y);
    NEXT(pc->units);

    /* Jumps */

op_JUMP:
    JUMP();
op_JUMP_IF_TRUE:
    BRANCH(is_true(vm, frame, pc, R(pc->a)), 1);
op_JUMP_IF_FALSE:
    BRANCH(!is_true(vm, frame, pc, R(pc->a)), 1);
    BOTH_FORMS(JUMP_IF_LESS, ORDER, b, <);
    BOTH_FORMS(JUMP_IF_GREATER, ORDER, b, >);
    BOTH_FORMS(JUMP_IF_LESS_EQUAL, ORDER, b, <=);
    BOTH_FORMS(JUMP_IF_GREATER_EQUAL, ORDER, b, >=);
    BOTH_FORMS(JUMP_IF_EQUAL, EQUATE, b, ==);
    BOTH_FORMS(JUMP_IF_NOT_EQUAL, EQUATE, b, !=);
    BOTH_FORMS(JUMP_IF_IS, IDENTIFY, b, ==);
    BOTH_FORMS(JUMP_IF_IS_NOT, IDENTIFY, b, !=);
equate:
    if (mpy__is_exact_str(x) && mpy__is_exact_str(y)) {
        SAVE();
        BRANCH(mpy__str_equal(vm, x, y) == jumps_if_equal(pc), pc->units);
    }
    if (mpy__fast_doubles(x, y, &left, &other))
        BRANCH((left == other) == jumps_if_equal(pc), pc->units);
    if (mpy__fast_is_unique(x) && mpy__fast_is_unique(y))
        BRANCH((x == y) == jumps_if_equal(pc), pc->units);
compare:
    SAVE();
    BRANCH(mpy__compare(vm, pc->operator, x, y) == pc->jumps_on_true, pc->units);
op_JUMP_IF_IN:
    SAVE();
    BRANCH(contains(vm, R(pc->b), R(pc->a)) == pc->jumps_on_true, 1);
op_JUMP_IF_MATCH:
    SAVE();
    BRANCH(mpy__exception_matches(vm, R(pc->a), R(pc->b)) == pc->jumps_on_true, 1);

    /* Loops */

op_GET_ITER:
    SAVE();
    R(pc->a) = mpy__iter(vm, R(pc->b));
    NEXT(1);
op_GET_DELEGATE:
    SAVE();
    x = R(pc->b);
    R(pc->a) = mpy__is_exactly(x, &mpy__type_generator) ? x : mpy__delegate_of(vm, x);
    NEXT(1);
op_GET_AWAITABLE:
    SAVE();
    x = R(pc->b);
    R(pc->a) = mpy__is_fresh_awaitable(x) ? x : mpy__awaitable_of(vm, x);
    NEXT(1);
op_START_LOOP:
    SAVE();
    x = R(pc->b);
    *(mpy__cursor *)&R(pc->a) = mpy__is_exactly(x, &mpy__type_list)
                                    ? (mpy__cursor){ MPY__CURSOR_LIST, x, 0, 0 }
                                    : mpy__cursor_start(vm, x);
    NEXT(1);
op_NEXT_PAIR:
    if (!mpy__fast_pair((mpy__cursor *)&R(pc->b), values))
        goto op_NEXT;
    pc = (mpy__instruction *)((char *)pc + (int32_t)pc->c);
    R(LISTED[0]) = values[0];
    R(LISTED[1]) = values[1];
    JUMP_BY(2 * sizeof *pc);
op_NEXT : {
    mpy__cursor *cursor = (mpy__cursor *)&R(pc->b);
    if (cursor->kind == MPY__CURSOR_ITERATOR) {
        x = cursor->source;
        y = MPY__NONE;
        SAVE();
        if (mpy__can_resume(vm, x, y))
            goto resume;
        if (mpy__has_cursor(x) &&
            mpy__fast_advance(vm, &((mpy__iterator *)mpy__pointer(x))->cursor, &R(pc->a)))
            JUMP();
        x = mpy__next(vm, x);
    } else if (mpy__fast_advance(vm, cursor, &R(pc->a))) {
        JUMP();
    } else {
        SAVE();
        x = cursor->kind <= MPY__CURSOR_RANGE ? MPY__NULL : mpy__cursor_next(vm, cursor);
    }
    if (x == MPY__NULL)
        NEXT(1);
    R(pc->a) = x;
    JUMP();
}

    /* Containers and functions */

op_BUILD_TUPLE : {
    SAVE();
    mpy__tuple *tuple = mpy__tuple_allocate(vm, pc->c);
    gather(tuple->items, frame, LISTED, pc->c);
    R(pc->a) = MPY__OBJ(tuple);
    NEXT_USUALLY(2);
}
op_BUILD_LIST : {
    SAVE();
    mpy__list *list = mpy__list_new(vm, pc->c, NULL);
    gather(list->items, frame, LISTED, pc->c);
    R(pc->a) = MPY__OBJ(list);
    NEXT(pc->units);
}
op_BUILD_LONG_TUPLE:
op_BUILD_LONG_LIST:
op_BUILD_SET:
op_BUILD_DICT:
op_BUILD_SLICE:
    SAVE();
    R(pc->a) = mpy__build(vm, pc->op, pc->c, &R(pc->b));
    NEXT(1);
op_UNPACK : {
    count = pc->c;
    const mpy__obj *items = mpy__fast_items(R(pc->b), count);
    if (MPY__LIKELY(items)) {
#pragma GCC unroll 16
        for (size_t i = 0; i < MPY__MAX_LISTED; i++) {
            if (i == count)
                break;
            R(LISTED[i]) = items[i];
        }
        NEXT_USUALLY(2);
    }
    SAVE();
    mpy__unpack(vm, R(pc->b), count, values);
    for (size_t i = 0; i < count; i++)
        R(LISTED[i]) = values[count - 1 - i];
    NEXT(pc->units);
}
op_UNPACK_LONG:
    SAVE();
    mpy__unpack(vm, R(pc->b), pc->c, &R(pc->b));
    NEXT(1);
op_UNPACK_STARRED:
    SAVE();
    mpy__unpack_starred(vm, R(pc->b), pc->c, &R(pc->b));
    NEXT(1);
op_APPEND:
    if (mpy__fast_append(vm, R(pc->b), R(pc->a)))
        NEXT(1);
    SAVE();
    mpy__list_append(vm, mpy__expect(vm, R(pc->b), &mpy__type_list), R(pc->a));
    NEXT(1);
op_ADD_TO_SET:
    SAVE();
    mpy__set_add(vm, R(pc->b), R(pc->a));
    NEXT(1);
op_ADD_TO_DICT:
    SAVE();
    mpy__dict_set(vm, mpy__expect(vm, R(pc->b), &mpy__type_dict), R(pc->c), R(pc->a));
    NEXT(1);
op_MAKE_FUNCTION:
    SAVE();
    R(pc->a) = mpy__function_new(vm, mpy__pointer(K), frame->function->globals, NULL, &R(pc->b));
    NEXT(2);
op_MAKE_FUNCTION_WITH_DEFAULTS:
    SAVE();
    R(pc->a) =
        mpy__function_new(vm, mpy__pointer(K), frame->function->globals, &R(pc->b), &R(pc->b) + 2);
    NEXT(2);

    /* Calls */

op_CALL_LEN:
    if (R(pc->b) == CALLEE && mpy__fast_length(vm, R(LISTED[0]), &count)) {
        R(pc->a) = mpy__small((int64_t)count);
        NEXT(MPY__CACHED_UNITS);
    }
op_CALL_BUILTIN:
    if (MPY__UNLIKELY(R(pc->b) != CALLEE))
        goto op_CALL;
    SAVE();
    gather_short(values, frame, LISTED);
    FINISH_SHORT_CALL(call_builtin(vm, CALLEE, pc->c, values));
op_CALL_TYPE_OF:
    if (MPY__UNLIKELY(R(pc->b) != CALLEE))
        goto op_CALL;
    SAVE();
    R(pc->a) = MPY__OBJ(mpy__shown_class(vm, R(LISTED[0])));
    NEXT(MPY__CACHED_UNITS);
op_CALL_MAKE:
    if (MPY__UNLIKELY(R(pc->b) != CALLEE))
        goto op_CALL;
    SAVE();
    gather_short(values, frame, LISTED);
    FINISH_SHORT_CALL(make(vm, mpy__pointer(CALLEE), pc->c, values));
op_CALL_APPEND:
    x = R(LISTED[0]);
    if (MPY__LIKELY(R(pc->b) == CALLEE && x != MPY__NULL &&
                    mpy__fast_append(vm, x, R(LISTED[1])))) {
        R(pc->a) = MPY__NONE;
        NEXT(MPY__CACHED_UNITS);
    }
op_CALL_BUILTIN_METHOD:
    if (MPY__UNLIKELY(R(pc->b) != CALLEE || R(LISTED[0]) == MPY__NULL))
        goto op_CALL_METHOD;
    SAVE();
    gather_short(values, frame, LISTED);
    FINISH_SHORT_CALL(call_builtin(vm, CALLEE, pc->c + 1, values));
op_CALL_BUILTIN_ATTRIBUTE:
    if (MPY__UNLIKELY(R(pc->b) != CALLEE || R(LISTED[0]) != MPY__NULL))
        goto op_CALL_METHOD;
    SAVE();
    gather_short(values, frame, LISTED);
    FINISH_SHORT_CALL(call_builtin(vm, CALLEE, pc->c, values + 1));
op_CALL_METHOD:
    x = R(pc->b);
    arguments = LISTED;
    count = pc->c + 1;
    if (MPY__LIKELY(R(LISTED[0]) != MPY__NULL)) {
        CALL_SHORT(0, count);
        goto call;
    }
    arguments++;
    count--;
    CALL_SHORT(1, count);
    goto call;
op_CALL:
    x = R(pc->b);
    arguments = LISTED;
    count = pc->c;
    CALL_SHORT(0, count);
call:
    SAVE();
    if (mpy__takes_directly(x, count)) {
        mpy__frame *callee = mpy__frame_push(vm, mpy__pointer(x));
        gather(callee->registers, frame, arguments, count);
        frame = callee;
        pc = ((const mpy__function *)mpy__pointer(x))->code->entry;
        STEP();
    }
    if (is_builtin(x) && takes_plainly(mpy__pointer(x), count)) {
        /* It may be gc.collect(), for which the arguments of earlier calls must not stay alive. */
        if (count == 0)
            memset(values, 0, sizeof values);
        mpy__specialise_call(pc, x, count);
        gather(values, frame, arguments, count);
        x = call_builtin(vm, x, count, values);
        goto called;
    }
    if (mpy__is_exactly(x, &mpy__type_type) && is_made_simply(mpy__pointer(x), count)) {
        mpy__specialise_making(pc, x);
        gather(values, frame, arguments, count);
        x = make(vm, mpy__pointer(x), count, values);
        goto called;
    }
    if (mpy__is_type(x) && (y = mpy__plain_initialiser(vm, x)) && takes_by_position(y, count + 1)) {
        frame->scratch = mpy__instance_new(vm, mpy__pointer(x));
        push_by_position(vm, mpy__pointer(y), frame->scratch, arguments, count);
        vm->frame->exit |= MPY__EXIT_INIT;
        ENTER();
    }
    method = mpy__is_exactly(x, &mpy__type_bound_method)
                 ? ((const mpy__bound_method *)mpy__pointer(x))->method
                 : (mpy__method){ x, MPY__NULL };
    if (takes_by_position(method.function, count + (method.self != MPY__NULL))) {
        push_by_position(vm, mpy__pointer(method.function), method.self, arguments, count);
        ENTER();
    }
    if (method.self && is_builtin(method.function) &&
        takes_plainly(mpy__pointer(method.function), count + 1)) {
        values[0] = method.self;
        gather(values + 1, frame, arguments, count);
        x = call_builtin(vm, method.function, count + 1, values);
        goto called;
    }
    x = mpy__execute_call(vm, x, arguments, count, (mpy__keyword_call){ 0 });
called:
    if (x != MPY__NULL) {
        R(pc->a) = x;
        NEXT_USUALLY(MPY__CACHED_UNITS);
    }
pushed:
    frame = vm->frame;
    pc = frame->pc;
    STEP();
op_CALL_METHOD_KEYWORDS:
    arguments = mpy__payload(pc + 1);
    count = pc->c + 1;
    if (R(arguments[0]) == MPY__NULL) {
        arguments++;
        count--;
    }
    goto call_with_keywords;
op_CALL_KEYWORDS:
    arguments = mpy__payload(pc + 1);
    count = pc->c;
call_with_keywords:
    SAVE();
    x = mpy__execute_call(vm, R(pc->b), arguments, count,
                          *(const mpy__keyword_call *)mpy__payload(pc));
    goto called;
op_CALL_SPREAD:
op_CALL_METHOD_SPREAD : {
    SAVE();
    const mpy__obj *slots = &R(pc->b);
    bool is_method = pc->op == MPY__I_CALL_METHOD_SPREAD;
    mpy__args args = mpy__spread_arguments(vm, slots + 1 + is_method, pc->c);
    x = mpy__begin_call(vm, (mpy__method){ slots[0], is_method ? slots[1] : MPY__NULL }, &args);
    goto called;
}
op_CONTINUE:
    if (!mpy__continuation_step(vm, frame, pc->c, values))
        goto pushed;
    x = values[0];
    values[0] = MPY__NULL; /* The collector would take it for a root. */
    goto leave_specially;

op_RETURN_K:
    x = pc->constant;
    goto leave;
op_RETURN:
    x = R(pc->a);
leave:
    if (MPY__UNLIKELY(frame->exit != 0))
        goto leave_specially;
    vm->frames_top = (char *)frame;
    vm->frame = frame = frame->caller;
    pc = frame->pc;
    R(pc->a) = x;
    NEXT_USUALLY(MPY__CACHED_UNITS);
leave_specially:
    y = frame->exit;
    if (y == MPY__EXIT_GENERATOR && !frame->object) {
        mpy__generator_finish(vm, frame);
        vm->frame = frame->caller;
    } else if (y &
               (MPY__EXIT_CHUNK | MPY__EXIT_GENERATOR | MPY__EXIT_HANDLING | MPY__EXIT_WATCHED)) {
        mpy__frame_pop(vm);
    } else {
        vm->frames_top = (char *)frame;
        vm->frame = frame->caller;
    }
    if (y & MPY__EXIT_TO_C)
        return x;
    frame = vm->frame;
    pc = frame->pc;
    if (y & MPY__EXIT_INIT) {
        if (MPY__UNLIKELY(x != MPY__NONE))
            mpy__raise_init_result(vm, x);
        x = frame->scratch;
        frame->scratch = MPY__NULL;
        R(pc->a) = x;
        NEXT_USUALLY(MPY__CACHED_UNITS);
    }
    if (y & MPY__EXIT_AS_YIELD) {
        R(pc->a) = x;
        JUMP();
    }
    if (y & MPY__EXIT_OPERATOR && MPY__UNLIKELY(x == MPY__NOT_IMPLEMENTED))
        x = mpy__binary_reflected(vm, pc->operator, R(pc->b), pc->units == 1 ? R(pc->c) : K);
    if (pc->op == MPY__I_DELEGATE)
        R(pc->b) = x;
    else if (!(y & (MPY__EXIT_GENERATOR | MPY__EXIT_STORE)))
        R(pc->a) = x;
    NEXT(pc->units);

    /* Generators. The instruction that resumes one takes each value in `a`, and jumps. */

op_MAKE_GENERATOR:
    SAVE();
    x = mpy__generator_new(vm, frame);
    goto leave;
op_YIELD:
op_YIELD_DELEGATED:
    SAVE();
    x = R(pc->b);
    if (frame->exit & MPY__EXIT_CONSUMER &&
        mpy__consumer_takes(mpy__frame_generator(frame)->consumer, x)) {
        R(pc->a) = MPY__NONE;
        JUMP_BY(sizeof *pc);
    }
suspend:
    mpy__frame_generator(frame)->state = MPY__GENERATOR_SUSPENDED;
    mpy__gc_barrier_whole(&vm->heap, mpy__frame_generator(frame));
    vm->resume_depth--;
    vm->frame = frame->caller;
    if (frame->exit & (MPY__EXIT_TO_C | MPY__EXIT_HANDLING)) {
        if (MPY__UNLIKELY(frame->exit & MPY__EXIT_HANDLING))
            mpy__handling_suspend(vm, frame);
        if (frame->exit & MPY__EXIT_TO_C)
            return x;
    }
    frame = frame->caller;
    pc = frame->pc;
    R(pc->a) = x;
    /* A chain of `yield from` is left, and below entered, with no dispatch at each link. */
    if (pc->op == MPY__I_DELEGATE && frame->exit == MPY__EXIT_GENERATOR && table == handlers) {
        frame->pc = --pc;
        vm->fuel--;
        goto suspend;
    }
    JUMP();
op_START_DELEGATE:
    R(pc->a) = MPY__NONE;
    pc += 2;
    vm->fuel--;
op_DELEGATE:
    SAVE();
    x = R(pc->b);
    y = R(pc->a);
    if (!mpy__can_resume(vm, x, y)) {
        if (mpy__is_exactly(x, &mpy__type_async_step)) {
            mpy__begin_async_step(vm, x, y, MPY__NULL);
            goto pushed;
        }
        if (mpy__is_resumable(x)) {
            mpy__begin_resume(vm, x, y, MPY__NULL, MPY__RESUME_AS_GENERATOR);
            goto pushed;
        }
        x = mpy__delegate(vm, x, y, MPY__NULL, values);
        R(x ? pc->a : pc->b) = x ? x : values[0];
        BRANCH(x != MPY__NULL, 1);
    }
resume:
    frame = mpy__generator_enter(vm, mpy__pointer(x), 0);
    pc = frame->pc;
    R(pc->a) = y;
    if (pc++->op == MPY__I_YIELD_DELEGATED && table == handlers)
        goto op_DELEGATE;
    DISPATCH();

    /* Exceptions and blocks */

op_RAISE:
    SAVE();
    x = mpy__exception_from(vm, R(pc->a));
raise:
    mpy__exception_set_context(vm, x, mpy__current_exception(vm));
    x = mpy__unwind(vm, x, true);
    goto unwound;
op_RAISE_FROM:
    SAVE();
    x = mpy__exception_with_cause(vm, R(pc->a), R(pc->b));
    goto raise;
op_RAISE_AGAIN:
    SAVE();
    x = mpy__unwind(vm, mpy__exception_to_reraise(vm), false);
unwound:
    if (x != MPY__NULL) {
        point->link.exception = x;
        return MPY__NULL;
    }
    frame = vm->frame;
    pc = frame->pc;
    DISPATCH();
op_ENTER_FINALLY:
    R(pc->a) = MPY__OBJ(pc + 1) | 1;
    JUMP();
op_END_FINALLY:
    if (mpy__is_small(R(pc->b))) {
        pc = mpy__pointer(R(pc->b) - 1);
        DISPATCH();
    }
    if (R(pc->a) == MPY__NONE)
        NEXT(1);
    SAVE();
    x = mpy__unwind(vm, mpy__exception_from(vm, R(pc->a)), false);
    goto unwound;
op_JUMP_IF_UNWINDING:
    BRANCH(mpy__is_small(R(pc->a)), 1);
op_EXIT_ARGUMENTS:
    mpy__exception_parts(handles_exception(R(pc->b)) ? R(pc->b) : MPY__NONE, &R(pc->a));
    NEXT(1);
op_END_WITH:
    x = (&R(pc->a))[2];
    if (handles_exception(R(pc->c)) && is_true(vm, frame, pc, R(pc->b)))
        x = MPY__NONE;
    R(pc->a) = x;
    NEXT(1);

    /* Imports */

op_IMPORT_NAME:
    SAVE();
    x = mpy__begin_import_name(vm, MPY__QSTR_VALUE(pc->c), (&R(pc->b))[1], R(pc->b));
    goto called;
op_IMPORT_FROM:
    SAVE();
    x = mpy__begin_import_from(vm, R(pc->b), MPY__QSTR_VALUE(pc->c));
    goto called;
op_IMPORT_STAR:
    SAVE();
    mpy__import_star(vm, R(pc->b));
    NEXT(1);
}

mpy__obj mpy__run_protected(mpy_vm *vm, mpy__obj *thrown, bool can_pause)
{
    mpy__catch_point point;
    mpy__catch_enter(vm, &point);
    point.link.exception = *thrown;
    mpy__set_jump(point.target);
    if (MPY__UNLIKELY(point.link.exception != MPY__NULL)) {
        if (point.link.exception == vm->roots.memory_error)
            mpy__gc_scrub_stack();
        point.link.exception = mpy__unwind(vm, point.link.exception, true);
    }
    mpy__obj result = point.link.exception ? MPY__NULL : interpret(vm, &point, can_pause);
    while (MPY__OPTIMISES_ON_ENTRY && result == ENTER_AGAIN)
        result = interpret(vm, &point, can_pause);
    mpy__catch_leave(vm, &point);
    *thrown = point.link.exception;
    return result;
}
