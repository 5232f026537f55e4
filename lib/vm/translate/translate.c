/* Bytecode to register code, in one pass over the verifier's map of a function. */
#include "base/error.h"
#include "format/opcode.h"
#include "object/container/sequence.h"
#include "object/container/set.h"
#include "vm/import/load.h"
#include "vm/intrinsic/intrinsics.h"
#include "vm/introspect/introspect.h"
#include "vm/translate/eviction.h"
#include "vm/translate/translator.h"

typedef mpy__translator translator;
typedef mpy__flow_instruction bytecode;

enum {
    SPARE_REGISTERS = 3, /* For the calls that `with` makes. */
    MAX_REGISTERS = 1 << 24,
    MAX_CALL_SLOTS = 2 + 3 * UINT8_MAX,
};

static mpy__obj name_of(translator *t, const bytecode *instruction)
{
    return mpy__loaded_name(t->vm, t->code->loaded, (size_t)instruction->operand);
}

static uint32_t local_of(const translator *t, const bytecode *instruction)
{
    return mpy__local_register(t, (uint64_t)instruction->operand);
}

static void push_constant(translator *t, mpy__obj value)
{
    mpy__stack_push(t, mpy__constant_operand(value));
}

/* result = op(top) */
static mpy__instruction *unary(translator *t, mpy__op op)
{
    uint32_t operand;
    mpy__stack_take(t, 1, &operand);
    return mpy__emit(t, op, mpy__stack_push_result(t), operand, 0);
}

static void variable(translator *t, mpy__op op, uint32_t place, mpy__obj name)
{
    mpy__instruction *instruction = mpy__emit_units(t, op, sizeof(mpy__name_cache));
    instruction->a = place;
    instruction->c = mpy__qstr_of(name);
    /* No dict has this stamp, so the first run fills the cache. */
    ((mpy__name_cache *)mpy__payload(instruction))->stamp = UINT64_MAX;
}

static void load_variable(translator *t, mpy__op op, mpy__obj name)
{
    mpy__stack_take(t, 0, NULL);
    variable(t, op, mpy__stack_push_result(t), name);
}

static void store_variable(translator *t, mpy__op op, mpy__obj name)
{
    uint32_t value;
    mpy__stack_read(t, 1, &value);
    variable(t, op, value, name);
}

static void store_local(translator *t, uint32_t local)
{
    mpy__stack_forget(t, local);
    mpy__emit_move(t, local, mpy__stack_pop(t));
}

static void delete_local(translator *t, uint32_t local)
{
    mpy__stack_forget(t, local);
    mpy__emit(t, MPY__I_CHECK_BOUND, local, 0, 0);
    mpy__emit_move(t, local, mpy__constant_operand(MPY__NULL));
}

static void load_attribute(translator *t, mpy__op op, mpy__obj name)
{
    uint32_t object;
    mpy__stack_take(t, 1, &object);
    uint32_t result = op == MPY__I_GET_ATTR ? mpy__stack_push_result(t) : mpy__stack_push_home(t);
    if (op == MPY__I_GET_METHOD)
        mpy__stack_push_home(t);
    mpy__emit_attribute(t, op, result, object, name);
}

static void store_attribute(translator *t, mpy__obj name)
{
    uint32_t operands[2];
    mpy__stack_read(t, 2, operands);
    mpy__emit_attribute(t, MPY__I_SET_ATTR, operands[0], operands[1], name);
}

static void duplicate(translator *t, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        mpy__stack_push(t, mpy__stack_peek(t, count - 1));
}

/* Sinks the top under the `count - 1` slots below it. */
static void rotate(translator *t, uint32_t count)
{
    mpy__operand operands[3];
    for (uint32_t i = 0; i < count; i++)
        operands[i] = mpy__stack_pop(t);
    mpy__stack_push(t, operands[0]);
    while (--count != 0)
        mpy__stack_push(t, operands[count]);
}

static void build_from_homes(translator *t, const bytecode *instruction, mpy__op op, uint32_t pops)
{
    uint32_t first = mpy__stack_exchange(t, pops, 0);
    uint32_t count = (uint32_t)MPY__MIN((uint64_t)instruction->operand, UINT32_MAX);
    mpy__emit(t, op, mpy__stack_push_result(t), first, count);
}

/* A list or set of constants that only `in` looks at is made once, as no script can get at it. */
static bool build_constant(translator *t, const bytecode *instruction, mpy__op op)
{
    const bytecode *next = mpy__peek(t, 1);
    mpy__obj items[MPY__MAX_LISTED];
    if (!next || next->opcode != MPY__BC_BINARY_OP || next->operand != MPY__OP_IN ||
        instruction->operand > MPY__MAX_LISTED)
        return false;
    uint32_t count = (uint32_t)instruction->operand;
    for (uint32_t i = 0; i < count; i++) {
        mpy__operand item = mpy__stack_peek(t, count - 1 - i);
        if (item.place != MPY__IS_CONSTANT || item.constant == MPY__NULL)
            return false;
        items[i] = item.constant;
    }
    mpy__obj container = op == MPY__I_BUILD_SET ? mpy__set_new(t->vm, count, items)
                                                : mpy__tuple_new(t->vm, count, items);
    for (uint32_t i = 0; i < count; i++)
        mpy__stack_pop(t);
    /* It goes into the code at once, since the translator's own stack keeps nothing alive. */
    mpy__stack_take(t, 0, NULL);
    mpy__emit_move(t, mpy__stack_push_home(t), mpy__constant_operand(container));
    return true;
}

static void store_item(translator *t)
{
    uint32_t operands[3];
    mpy__operand key = mpy__stack_peek(t, 0);
    if (key.place == MPY__IS_CONSTANT) {
        mpy__stack_pop(t);
        mpy__stack_read(t, 2, operands);
        mpy__emit_with_constant(t, MPY__I_SET_ITEM, operands[0], operands[1], key.constant);
    } else {
        mpy__stack_read(t, 3, operands);
        mpy__emit(t, MPY__I_SET_ITEM, operands[0], operands[1], operands[2]);
    }
}

static void build_sequence(translator *t, const bytecode *instruction, mpy__op op)
{
    uint32_t count = (uint32_t)instruction->operand;
    uint32_t items[MPY__MAX_LISTED];
    if (count > MPY__MAX_LISTED) {
        build_from_homes(t, instruction,
                         op == MPY__I_BUILD_LIST ? MPY__I_BUILD_LONG_LIST : MPY__I_BUILD_LONG_TUPLE,
                         count);
        return;
    }
    mpy__stack_take(t, count, items);
    mpy__emit_list(t, op, mpy__stack_push_result(t), 0, items, count);
}

/* A slice that goes straight into a subscript need not be made in the heap. */
static void build_slice(translator *t, const bytecode *instruction)
{
    const bytecode *next = mpy__peek(t, 1);
    uint32_t count = (uint32_t)instruction->operand;
    uint32_t operands[5];
    if (next && next->opcode == MPY__BC_LOAD_SUBSCR) {
        mpy__stack_take(t, 1 + count, operands);
        t->index++;
        mpy__emit_list(t, MPY__I_GET_SLICE, mpy__stack_push_result(t), operands[0], operands + 1,
                       count);
    } else if (next && next->opcode == MPY__BC_STORE_SUBSCR) {
        mpy__stack_read(t, 2 + count, operands);
        t->index++;
        mpy__emit_list(t, MPY__I_SET_SLICE, operands[0], operands[1], operands + 2, count);
    } else {
        build_from_homes(t, instruction, MPY__I_BUILD_SLICE, count);
    }
}

static void unpack_to_homes(translator *t, const bytecode *instruction)
{
    uint32_t operand = (uint32_t)instruction->operand;
    mpy__stack_effect effect = mpy__stack_effect_of((uint8_t)instruction->opcode, operand, 0);
    uint32_t source = mpy__stack_exchange(t, 1, (uint32_t)effect.pushes);
    t->site.dead = UINT32_MAX; /* It fills registers as it goes. */
    mpy__emit(t,
              instruction->opcode == MPY__BC_UNPACK_EX ? MPY__I_UNPACK_STARRED : MPY__I_UNPACK_LONG,
              0, source, operand);
}

/* The first item ends on top, so it is the first that a following store can take. */
static void unpack(translator *t, const bytecode *instruction)
{
    uint32_t count = (uint32_t)instruction->operand;
    if (count > MPY__MAX_LISTED) {
        unpack_to_homes(t, instruction);
        return;
    }
    uint32_t source;
    uint32_t targets[MPY__MAX_LISTED];
    mpy__stack_take(t, 1, &source);
    uint32_t stored = 0;
    for (; stored < count; stored++) {
        uint32_t depth = t->depth;
        targets[stored] = mpy__stack_push_result(t);
        if (t->depth != depth) {
            mpy__stack_pop(t);
            break;
        }
    }
    for (uint32_t i = count; i-- > stored;)
        targets[i] = mpy__stack_push_home(t);
    mpy__emit_list(t, MPY__I_UNPACK, 0, source, targets, count);
}

/* Adds the top of the stack to the container that is `distance` slots under it. */
static void store_in_container(translator *t, uint32_t kind, uint32_t distance)
{
    static const uint16_t ops[] = {
        [MPY__STORE_COMP_LIST] = MPY__I_APPEND,
        [MPY__STORE_COMP_DICT] = MPY__I_ADD_TO_DICT,
        [MPY__STORE_COMP_SET] = MPY__I_ADD_TO_SET,
    };
    uint32_t count = kind == MPY__STORE_COMP_DICT ? 2 : 1;
    uint32_t operands[2] = { 0 };
    uint32_t container = mpy__home(t, t->depth - 1 - distance);
    if (distance < count)
        mpy__stack_settle(t);
    mpy__stack_settle_under(t, count);
    mpy__stack_read(t, count, operands);
    mpy__emit(t, ops[kind], operands[0], container, operands[1]);
}

static void make_function(translator *t, const bytecode *instruction, bool has_defaults,
                          uint32_t cell_count)
{
    const mpy__raw_code *child = &t->code->raw->children[instruction->operand];
    mpy__code *code = mpy__code_new(t->vm, t->code->loaded, child, cell_count);
    uint32_t first = mpy__stack_exchange(t, (has_defaults ? 2 : 0) + cell_count, 0);
    uint32_t result = mpy__stack_push_result(t);
    mpy__instruction *make =
        mpy__emit_units(t, has_defaults ? MPY__I_MAKE_FUNCTION_WITH_DEFAULTS : MPY__I_MAKE_FUNCTION,
                        sizeof(mpy__obj));
    make->a = result;
    make->b = first;
    make[1].constant = MPY__OBJ(code);
}

/* `slots` are the function, `listed` registers, and then pairs of name and value. */
static void call_with_keywords(translator *t, const bytecode *instruction, uint32_t *slots,
                               uint32_t listed, uint32_t result)
{
    mpy__keyword_call call = { .count = (size_t)instruction->operand >> 8 };
    mpy__obj *names = mpy__new(t->vm, call.count * sizeof *names);
    for (size_t i = 0; i < call.count; i++) {
        names[i] =
            mpy__loaded_name(t->vm, t->code->loaded, t->flow.keyword_names[instruction->extra + i]);
        slots[1 + listed + i] = slots[1 + listed + 2 * i + 1];
    }
    call.names = names;
    size_t list_size = (listed + call.count) * sizeof *slots;
    mpy__op op = instruction->opcode == MPY__BC_CALL_METHOD ? MPY__I_CALL_METHOD_KEYWORDS
                                                            : MPY__I_CALL_KEYWORDS;
    mpy__instruction *emitted = mpy__emit_units(t, op, sizeof call + list_size);
    emitted->a = result;
    emitted->b = slots[0];
    emitted->c = instruction->operand & 0xFF;
    memcpy(emitted + 1, &call, sizeof call);
    memcpy(emitted + 2, slots + 1, list_size);
}

static void call(translator *t, const bytecode *instruction)
{
    bool is_method = instruction->opcode == MPY__BC_CALL_METHOD;
    uint32_t listed = (uint32_t)(instruction->operand & 0xFF) + is_method;
    uint32_t keyword_count = (uint32_t)instruction->operand >> 8;
    /* The names are in the flow, so constants that are still away need never be loaded. */
    for (uint32_t slot = t->depth - 2 * keyword_count; slot < t->depth; slot += 2)
        if (slot >= t->settled && t->slots[slot].place == MPY__IS_CONSTANT)
            t->slots[slot].place = mpy__register_at(0);
    uint32_t slots[MAX_CALL_SLOTS];
    mpy__stack_take(t, 1 + listed + 2 * keyword_count, slots);
    uint32_t result = mpy__stack_push_result(t);
    if (keyword_count != 0)
        call_with_keywords(t, instruction, slots, listed, result);
    else
        mpy__emit_call(t, is_method ? MPY__I_CALL_METHOD : MPY__I_CALL, result, slots[0], slots + 1,
                       listed);
}

static void call_spread(translator *t, const bytecode *instruction)
{
    uint32_t operand = (uint32_t)instruction->operand;
    uint8_t opcode = (uint8_t)instruction->opcode;
    uint32_t first =
        mpy__stack_exchange(t, (uint32_t)mpy__stack_effect_of(opcode, operand, 0).pops, 0);
    mpy__emit(t,
              opcode == MPY__BC_CALL_METHOD_VAR_KW ? MPY__I_CALL_METHOD_SPREAD : MPY__I_CALL_SPREAD,
              mpy__stack_push_result(t), first, operand);
}

/* The result is the last of what it pushes. */
static void import(translator *t, const bytecode *instruction, mpy__op op, uint32_t pops,
                   uint32_t pushes)
{
    uint32_t name = pushes != 0 ? mpy__qstr_of(name_of(t, instruction)) : 0;
    uint32_t first = mpy__stack_exchange(t, pops, pushes);
    mpy__emit(t, op, pushes != 0 ? mpy__home(t, t->depth - 1) : 0, first, name);
}

/* `await` and `yield from` have the same bytecode, and both start as iter() does. */
static mpy__op iterator_instruction(const translator *t)
{
    const bytecode *third = mpy__peek(t, 2);
    if (!third || third->opcode != MPY__BC_YIELD_FROM)
        return MPY__I_GET_ITER;
    return mpy__code_flags(t->code->raw) & (MPY__CODE_COROUTINE | MPY__CODE_ASYNC_GENERATOR)
               ? MPY__I_GET_AWAITABLE
               : MPY__I_GET_DELEGATE;
}

static bool translate_load(translator *t, const bytecode *instruction)
{
    size_t index = (size_t)instruction->operand;
    switch (instruction->opcode) {
    case MPY__BC_LOAD_CONST_FALSE:
    case MPY__BC_LOAD_CONST_TRUE:
        push_constant(t, mpy__bool(instruction->opcode == MPY__BC_LOAD_CONST_TRUE));
        break;
    case MPY__BC_LOAD_CONST_NONE:
        push_constant(t, MPY__NONE);
        break;
    case MPY__BC_LOAD_NULL:
        push_constant(t, MPY__NULL);
        break;
    case MPY__BC_LOAD_CONST_SMALL_INT:
        push_constant(t, mpy__small(instruction->operand));
        break;
    case MPY__BC_LOAD_CONST_STRING:
        push_constant(t, mpy__loaded_string(t->vm, t->code->loaded, index));
        break;
    case MPY__BC_LOAD_CONST_OBJ:
        push_constant(t, mpy__loaded_constant(t->vm, t->code->loaded, index));
        break;
    case MPY__BC_LOAD_INTRINSIC:
        push_constant(t, MPY__OBJ(&mpy__intrinsics[index]));
        break;
    case MPY__BC_LOAD_FAST_N:
        if (instruction->maybe_unbound)
            mpy__emit(t, MPY__I_CHECK_BOUND, local_of(t, instruction), 0, 0);
        mpy__stack_push(t, mpy__in_register(local_of(t, instruction)));
        break;
    case MPY__BC_LOAD_DEREF:
        mpy__stack_take(t, 0, NULL);
        mpy__emit(t, MPY__I_GET_CELL, mpy__stack_push_result(t), local_of(t, instruction), 0);
        break;
    case MPY__BC_LOAD_NAME:
        load_variable(t, MPY__I_GET_NAME, name_of(t, instruction));
        break;
    case MPY__BC_LOAD_GLOBAL:
        load_variable(t, MPY__I_GET_GLOBAL, name_of(t, instruction));
        break;
    case MPY__BC_LOAD_BUILD_CLASS:
        load_variable(t, MPY__I_GET_GLOBAL, MPY_QSTR___build_class__);
        break;
    case MPY__BC_LOAD_ATTR:
        load_attribute(t, MPY__I_GET_ATTR, name_of(t, instruction));
        break;
    case MPY__BC_LOAD_METHOD:
        load_attribute(t, MPY__I_GET_METHOD, name_of(t, instruction));
        break;
    case MPY__BC_LOAD_SUPER_METHOD: {
        uint32_t first = mpy__stack_exchange(t, 3, 2);
        mpy__emit_attribute(t, MPY__I_GET_SUPER_METHOD, first, first + sizeof(mpy__obj),
                            name_of(t, instruction));
        break;
    }
    case MPY__BC_LOAD_SUBSCR:
        mpy__emit_binary(t, MPY__I_GET_ITEM);
        break;
    default:
        return false;
    }
    return true;
}

static bool translate_store(translator *t, const bytecode *instruction)
{
    uint32_t operands[3];
    switch (instruction->opcode) {
    case MPY__BC_STORE_FAST_N:
        store_local(t, local_of(t, instruction));
        break;
    case MPY__BC_DELETE_FAST:
        delete_local(t, local_of(t, instruction));
        break;
    case MPY__BC_STORE_DEREF:
        mpy__stack_read(t, 1, operands);
        mpy__emit(t, MPY__I_SET_CELL, operands[0], local_of(t, instruction), 0);
        break;
    case MPY__BC_DELETE_DEREF:
        mpy__emit(t, MPY__I_DELETE_CELL, 0, local_of(t, instruction), 0);
        break;
    case MPY__BC_STORE_NAME:
        store_variable(t, MPY__I_SET_NAME, name_of(t, instruction));
        break;
    case MPY__BC_STORE_GLOBAL:
        store_variable(t, MPY__I_SET_GLOBAL, name_of(t, instruction));
        break;
    case MPY__BC_DELETE_NAME:
    case MPY__BC_DELETE_GLOBAL:
        mpy__emit(t,
                  instruction->opcode == MPY__BC_DELETE_NAME ? MPY__I_DELETE_NAME
                                                             : MPY__I_DELETE_GLOBAL,
                  0, 0, mpy__qstr_of(name_of(t, instruction)));
        break;
    case MPY__BC_STORE_ATTR:
        store_attribute(t, name_of(t, instruction));
        break;
    case MPY__BC_STORE_SUBSCR:
        store_item(t);
        break;
    case MPY__BC_STORE_MAP:
        store_in_container(t, MPY__STORE_COMP_DICT, 2);
        break;
    case MPY__BC_STORE_COMP:
        store_in_container(t, instruction->operand & 3, (uint32_t)(instruction->operand >> 2));
        break;
    case MPY__BC_UNPACK_SEQUENCE:
        unpack(t, instruction);
        break;
    case MPY__BC_UNPACK_EX:
        unpack_to_homes(t, instruction);
        break;
    default:
        return false;
    }
    return true;
}

/* A POP_TOP needs no instruction, but may be all there is of a line, such as `pass` or `except:`.
 */
static void keep_line(translator *t)
{
    if (t->vm->roots.tracer)
        mpy__emit(t, MPY__I_MOVE, offsetof(mpy__frame, scratch), offsetof(mpy__frame, scratch), 0);
}

static void translate_operation(translator *t, const bytecode *instruction)
{
    switch (instruction->opcode) {
    case MPY__BC_DUP_TOP:
    case MPY__BC_DUP_TOP_TWO:
        duplicate(t, instruction->opcode == MPY__BC_DUP_TOP ? 1 : 2);
        break;
    case MPY__BC_POP_TOP:
        keep_line(t);
        mpy__stack_pop(t);
        break;
    case MPY__BC_ROT_TWO:
    case MPY__FLOW_ROTATE_RECORD:
    case MPY__BC_ROT_THREE:
        rotate(t, instruction->opcode == MPY__BC_ROT_THREE ? 3 : 2);
        break;
    case MPY__BC_UNARY_OP:
        if (!mpy__translate_test(t, instruction))
            unary(t, MPY__I_UNARY)->operator=(uint8_t) instruction->operand;
        break;
    case MPY__BC_BINARY_OP:
        if (!mpy__translate_test(t, instruction))
            mpy__translate_operator(t, (mpy__binary_op)instruction->operand);
        break;
    case MPY__BC_GET_ITER:
        unary(t, iterator_instruction(t));
        break;
    case MPY__BC_GET_ITER_STACK: {
        uint32_t iterable;
        mpy__stack_settle_under(t, 1);
        mpy__stack_take(t, 1, &iterable);
        mpy__emit(t, MPY__I_START_LOOP, mpy__stack_exchange(t, 0, MPY__ITERATOR_SLOTS), iterable,
                  0);
        break;
    }
    case MPY__BC_BUILD_TUPLE:
        build_sequence(t, instruction, MPY__I_BUILD_TUPLE);
        break;
    case MPY__BC_BUILD_LIST:
        if (!build_constant(t, instruction, MPY__I_BUILD_LIST))
            build_sequence(t, instruction, MPY__I_BUILD_LIST);
        break;
    case MPY__BC_BUILD_SET:
        if (!build_constant(t, instruction, MPY__I_BUILD_SET))
            build_from_homes(t, instruction, MPY__I_BUILD_SET, (uint32_t)instruction->operand);
        break;
    case MPY__BC_BUILD_MAP:
        build_from_homes(t, instruction, MPY__I_BUILD_DICT, 0);
        break;
    case MPY__BC_BUILD_SLICE:
        build_slice(t, instruction);
        break;
    case MPY__BC_MAKE_FUNCTION:
    case MPY__BC_MAKE_FUNCTION_DEFARGS:
        make_function(t, instruction, instruction->opcode == MPY__BC_MAKE_FUNCTION_DEFARGS, 0);
        break;
    case MPY__BC_MAKE_CLOSURE:
    case MPY__BC_MAKE_CLOSURE_DEFARGS:
        make_function(t, instruction, instruction->opcode == MPY__BC_MAKE_CLOSURE_DEFARGS,
                      instruction->extra);
        break;
    case MPY__BC_CALL_FUNCTION:
    case MPY__BC_CALL_METHOD:
        call(t, instruction);
        break;
    case MPY__BC_CALL_FUNCTION_VAR_KW:
    case MPY__BC_CALL_METHOD_VAR_KW:
        call_spread(t, instruction);
        break;
    case MPY__BC_IMPORT_NAME:
        import(t, instruction, MPY__I_IMPORT_NAME, 2, 1);
        break;
    case MPY__BC_IMPORT_FROM:
        import(t, instruction, MPY__I_IMPORT_FROM, 1, 2);
        break;
    case MPY__BC_IMPORT_STAR:
        import(t, instruction, MPY__I_IMPORT_STAR, 1, 0);
        break;
    default:
        mpy__raise(t->vm, &mpy__type_NotImplementedError, "opcode %#x", instruction->opcode);
    }
}

static void *scratch_array(translator *t, size_t count, size_t item_size)
{
    void *array = mpy__arena_array(&t->arena, count + 1, item_size);
    if (!array)
        mpy__raise_memory_error(t->vm);
    return array;
}

static bool reads_own_locals(translator *t, const bytecode *instruction)
{
    return (instruction->opcode == MPY__BC_LOAD_GLOBAL ||
            instruction->opcode == MPY__BC_LOAD_METHOD) &&
           t->code->raw->details && mpy__name_reads_locals(name_of(t, instruction));
}

/* Clears the locals that may be looked at before they are set. */
static void clear_locals(translator *t, const mpy__prelude *prelude)
{
    bool *is_needed = scratch_array(t, t->flow.local_count, sizeof *is_needed);
    for (size_t i = 0; i < t->flow.instruction_count; i++) {
        const bytecode *instruction = &t->flow.instructions[i];
        if (mpy__flow_tests_local(instruction))
            is_needed[instruction->operand] = true;
        else if (reads_own_locals(t, instruction))
            t->code->clears_locals = true;
    }
    for (size_t i = 0; i < prelude->cells.size; i++)
        is_needed[(uint8_t)prelude->cells.bytes[i]] = true;
    for (uint32_t local = mpy__parameter_count(prelude); local < t->flow.local_count; local++)
        if (is_needed[local] || t->code->clears_locals)
            mpy__emit_move(t, mpy__local_register(t, local), mpy__constant_operand(MPY__NULL));
}

static bool uses_names(const translator *t)
{
    for (size_t i = 0; i < t->flow.instruction_count; i++) {
        uint32_t opcode = t->flow.instructions[i].opcode;
        if (opcode == MPY__BC_LOAD_NAME || opcode == MPY__BC_STORE_NAME ||
            opcode == MPY__BC_DELETE_NAME || opcode == MPY__BC_IMPORT_STAR)
            return true;
    }
    /* A body that only makes functions still lends its name space to their annotations. */
    const mpy__code_details *details = t->code->raw->details;
    return details && details->scope <= MPY__SCOPE_OF_CLASS;
}

static void translate_entry(translator *t)
{
    const mpy__prelude *prelude = &t->code->raw->prelude;
    t->site = (mpy__site){ 0, MPY__PROLOGUE, mpy__home(t, 0) };
    t->code->uses_names = uses_names(t);
    if (t->code->uses_names)
        mpy__emit(t, MPY__I_DEFAULT_NAMES, 0, 0, 0);
    if (prelude->flags & MPY__SCOPE_GENERATOR)
        mpy__emit(t, MPY__I_MAKE_GENERATOR, offsetof(mpy__frame, scratch),
                  mpy__register_at(mpy__parameter_count(prelude) - t->code->free_count), 0);
    if (t->code->free_count != 0)
        mpy__emit(t, MPY__I_COPY_CELLS, mpy__local_register(t, 0), t->code->free_count, 0);
    clear_locals(t, prelude);
    for (size_t i = 0; i < prelude->cells.size; i++)
        mpy__emit(t, MPY__I_MAKE_CELL, mpy__local_register(t, (uint8_t)prelude->cells.bytes[i]), 0,
                  0);
}

/* Only calls and jumps that are taken cost a step, so a long run without them needs its own. */
static void charge_for_work(translator *t)
{
    enum { WORK_PER_STEP = 96 };
    if (t->work < WORK_PER_STEP)
        return;
    mpy__emit(t, MPY__I_CHARGE, 0, 0, 0);
    t->work = 0;
}

static void translate_body(translator *t)
{
    for (t->index = 0; t->index < t->flow.instruction_count; t->index++) {
        const bytecode *instruction = &t->flow.instructions[t->index];
        if (instruction->is_target || t->depth - t->settled > MPY__MAX_AWAY)
            mpy__stack_settle(t);
        if (instruction->is_target)
            t->settled = t->depth = instruction->depth;
        charge_for_work(t);
        t->labels[t->index] = (uint32_t)t->count;
        t->site = (mpy__site){ instruction->offset, instruction->block, mpy__stack_end(t) };
        if (!translate_load(t, instruction) && !translate_store(t, instruction) &&
            !mpy__translate_control(t, instruction))
            translate_operation(t, instruction);
        if (!mpy__flow_falls_through(instruction->opcode))
            t->settled = t->depth = t->work = 0;
    }
    mpy__resolve_jumps(t);
}

static const mpy__try_block *block_table(const translator *t)
{
    if (t->flow.block_count == 0)
        return NULL;
    mpy__try_block *blocks = mpy__new_bytes(t->vm, t->flow.block_count * sizeof *blocks);
    for (size_t i = 0; i < t->flow.block_count; i++) {
        const mpy__flow_block *block = &t->flow.blocks[i];
        blocks[i] = (mpy__try_block){
            .parent = block->parent,
            .handler_offset = t->flow.instructions[block->handler].offset,
            .handler = t->labels[block->handler],
            .record = mpy__home(t, block->depth),
            .state = mpy__state_register(t, (int32_t)i),
        };
    }
    return blocks;
}

/* The sections of a top level share one frame, whose layout comes from what the prelude declares.
 */
static void lay_out_for_sections(translator *t)
{
    const mpy__prelude *prelude = &t->code->raw->prelude;
    t->flow.max_blocks = prelude->block_depth;
    t->flow.max_depth = prelude->state_size;
    t->code->uses_names = true;
}

static void install(translator *t)
{
    mpy__code *code = t->code;
    code->blocks = block_table(t);
    code->sites = t->sites;
    code->frame_size = mpy__home(t, (size_t)t->flow.max_depth + SPARE_REGISTERS);
    code->frame_size = MPY__MAX(code->frame_size, mpy__register_at(MPY__SHORT_CALL));
    code->unit_count = (uint32_t)t->count;
    code->local_count = t->flow.local_count;
    for (size_t unit = 0; MPY__ASSERTIONS && unit < t->count; unit += t->units[unit].units)
        MPY__ASSERT(mpy__instruction_is_valid(&t->units[unit], code->frame_size));
    mpy__code_name_parameters(t->vm, code);
    code->entry = t->units;
    mpy__gc_barrier(&t->vm->heap, code, sizeof *code);
    mpy__charge_later(t->vm, t->flow.instruction_count);
}

static void prepare(translator *t, mpy_status status, mpy_error *error)
{
    if (status != MPY_OK)
        mpy__raise_error(t->vm, error);
    if ((size_t)t->flow.local_count + t->flow.max_blocks + t->flow.max_depth > MAX_REGISTERS)
        mpy__raise_memory_error(t->vm);
    t->labels = scratch_array(t, t->flow.instruction_count, sizeof *t->labels);
    t->slots = scratch_array(t, t->flow.max_depth, sizeof *t->slots);
}

/* Most functions fit the draft, and then take one allocation of just their size. */
static void translate_whole(mpy_vm *vm, void *context)
{
    enum { DRAFT_UNITS = 64 };
    mpy__instruction units[DRAFT_UNITS] = { 0 };
    mpy__site sites[DRAFT_UNITS] = { 0 };
    translator *t = context;
    t->units = units;
    t->sites = sites;
    t->capacity = DRAFT_UNITS;
    t->is_draft = true;
    const mpy__code *code = t->code;
    mpy_error *error = NULL;
    if (mpy__is_divisible(code->loaded->module, code->raw) && !vm->roots.tracer) {
        lay_out_for_sections(t);
        t->site = (mpy__site){ 0, MPY__PROLOGUE, UINT32_MAX };
        mpy__emit(t, MPY__I_DEFAULT_NAMES, 0, 0, 0);
        mpy__emit(t, MPY__I_NEXT_SECTION, 0, 0, 0);
    } else {
        mpy_status status = mpy__flow_analyse(code->loaded->module, code->raw, code->free_count,
                                              &t->arena, &t->flow, &error);
        prepare(t, status, error);
        translate_entry(t);
        translate_body(t);
    }
    mpy__trim_units(t);
    install(t);
}

/* The memory of the section before is used again. */
static void translate_section(mpy_vm *vm, void *context)
{
    translator *t = context;
    mpy__code *code = t->code;
    mpy__division *division = t->division;
    mpy_error *error = NULL;
    t->settled = t->depth = division->rest.depth;
    mpy_status status = mpy__flow_analyse_section(code->loaded->module, &division->rest, &t->arena,
                                                  &t->flow, &error);
    prepare(t, status, error);
    MPY__ASSERT(t->flow.max_depth <= code->raw->prelude.state_size && t->flow.local_count == 0);
    lay_out_for_sections(t);
    if (code->entry) {
        memset(code->entry, 0, code->unit_count * sizeof *code->entry);
        mpy__gc_barrier_whole(&vm->heap, code->entry);
    }
    t->units = code->entry;
    t->sites = (mpy__site *)code->sites;
    t->capacity = division->capacity;
    code->extras = NULL;
    translate_body(t);
    division->capacity = t->capacity;
    install(t);
}

/* A board runs bytecode as it is, so a first call must work while the heap is locked. */
static void translate_unlocked(mpy_vm *vm, void *context)
{
    mpy__ignore_heap_lock(
        vm, ((translator *)context)->division ? translate_section : translate_whole, context);
}

/* Most functions need no more memory than is lent here, and then the heap is spared all of it. */
static void translate(mpy_vm *vm, mpy__code *code, mpy__division *division)
{
    enum { SCRATCH_SIZE = 12 * 1024 };
    bool has_room = (uintptr_t)__builtin_frame_address(0) > vm->stack_floor + SCRATCH_SIZE;
    uint64_t scratch[has_room ? SCRATCH_SIZE / sizeof(uint64_t) : 1];
    translator t = { .vm = vm, .code = code, .division = division, .last_operator = SIZE_MAX / 2 };
    t.arena = (mpy__arena){ .allocator = mpy__gc_allocator(&vm->heap),
                            .cursor = (char *)scratch,
                            .room = sizeof scratch };
    mpy__obj exception = mpy__protect(vm, translate_unlocked, &t);
    mpy__arena_clear(&t.arena);
    if (exception != MPY__NULL)
        mpy__throw(vm, exception);
}

void mpy__translate(mpy_vm *vm, mpy__code *code)
{
    if (mpy__code_unpark(code))
        return;
    translate(vm, code, NULL);
    mpy__code_track(vm, code);
}

void mpy__translate_section(mpy_vm *vm, mpy__code *code, mpy__division *division)
{
    translate(vm, code, division);
}
