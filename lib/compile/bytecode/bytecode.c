/*
 * Drafts the instructions for a stream of operations. Dead code writes no bytes, but still counts
 * towards the depth of the stack and still registers its qstrs.
 */
#include "compile/bytecode/bytecode.h"

#include "format/encode.h"
#include "format/opcode.h"

enum { LONGEST_INSTRUCTION = 1 + MPY__LONGEST_VSINT, OPERATIONS_AT_ONCE = 48, LONG_UNIT = 4096 };

/* The operations that are one instruction, whose operand is their symbol, count or label. */
static const uint8_t opcodes[] = {
    [MPY__DO_LOAD_NULL] = MPY__BC_LOAD_NULL,
    [MPY__DO_LOAD_NONE] = MPY__BC_LOAD_CONST_NONE,
    [MPY__DO_LOAD_FALSE] = MPY__BC_LOAD_CONST_FALSE,
    [MPY__DO_LOAD_TRUE] = MPY__BC_LOAD_CONST_TRUE,
    [MPY__DO_LOAD_STRING] = MPY__BC_LOAD_CONST_STRING,
    [MPY__DO_LOAD_CONSTANT] = MPY__BC_LOAD_CONST_OBJ,
    [MPY__DO_CALL_FUNCTION] = MPY__BC_CALL_FUNCTION,
    [MPY__DO_CALL_METHOD] = MPY__BC_CALL_METHOD,
    [MPY__DO_LOAD_BUILD_CLASS] = MPY__BC_LOAD_BUILD_CLASS,
    [MPY__DO_LOAD_INTRINSIC] = MPY__BC_LOAD_INTRINSIC,
    [MPY__DO_LOAD_BUILTIN] = MPY__BC_LOAD_GLOBAL,
    [MPY__DO_LOAD_ATTR] = MPY__BC_LOAD_ATTR,
    [MPY__DO_STORE_ATTR] = MPY__BC_STORE_ATTR,
    [MPY__DO_LOAD_METHOD] = MPY__BC_LOAD_METHOD,
    [MPY__DO_LOAD_SUPER_METHOD] = MPY__BC_LOAD_SUPER_METHOD,
    [MPY__DO_IMPORT_NAME] = MPY__BC_IMPORT_NAME,
    [MPY__DO_IMPORT_FROM] = MPY__BC_IMPORT_FROM,
    [MPY__DO_IMPORT_STAR] = MPY__BC_IMPORT_STAR,
    [MPY__DO_LOAD_SUBSCR] = MPY__BC_LOAD_SUBSCR,
    [MPY__DO_STORE_SUBSCR] = MPY__BC_STORE_SUBSCR,
    [MPY__DO_DUP_TOP] = MPY__BC_DUP_TOP,
    [MPY__DO_DUP_TOP_TWO] = MPY__BC_DUP_TOP_TWO,
    [MPY__DO_POP_TOP] = MPY__BC_POP_TOP,
    [MPY__DO_ROT_TWO] = MPY__BC_ROT_TWO,
    [MPY__DO_ROT_THREE] = MPY__BC_ROT_THREE,
    [MPY__DO_BUILD_TUPLE] = MPY__BC_BUILD_TUPLE,
    [MPY__DO_BUILD_LIST] = MPY__BC_BUILD_LIST,
    [MPY__DO_BUILD_SET] = MPY__BC_BUILD_SET,
    [MPY__DO_BUILD_MAP] = MPY__BC_BUILD_MAP,
    [MPY__DO_BUILD_SLICE] = MPY__BC_BUILD_SLICE,
    [MPY__DO_UNPACK_SEQUENCE] = MPY__BC_UNPACK_SEQUENCE,
    [MPY__DO_STORE_MAP] = MPY__BC_STORE_MAP,
    [MPY__DO_JUMP] = MPY__BC_JUMP,
    [MPY__DO_FOR_ITER] = MPY__BC_FOR_ITER,
    [MPY__DO_SETUP_EXCEPT] = MPY__BC_SETUP_EXCEPT,
    [MPY__DO_SETUP_FINALLY] = MPY__BC_SETUP_FINALLY,
    [MPY__DO_SETUP_WITH] = MPY__BC_SETUP_WITH,
    [MPY__DO_END_TRY_BODY] = MPY__BC_POP_EXCEPT_JUMP,
    [MPY__DO_END_EXCEPT_CLAUSE] = MPY__BC_POP_EXCEPT_JUMP,
    [MPY__DO_GET_ITER] = MPY__BC_GET_ITER,
    [MPY__DO_GET_ITER_STACK] = MPY__BC_GET_ITER_STACK,
    [MPY__DO_RETURN] = MPY__BC_RETURN_VALUE,
    [MPY__DO_YIELD_VALUE] = MPY__BC_YIELD_VALUE,
    [MPY__DO_YIELD_FROM] = MPY__BC_YIELD_FROM,
};

/* By mpy__storage: to load, store and delete. */
static const uint8_t variable_opcodes[][3] = {
    [MPY__STORAGE_LOCAL] = { MPY__BC_LOAD_FAST_N, MPY__BC_STORE_FAST_N, MPY__BC_DELETE_FAST },
    [MPY__STORAGE_CELL] = { MPY__BC_LOAD_DEREF, MPY__BC_STORE_DEREF, MPY__BC_DELETE_DEREF },
    [MPY__STORAGE_NAME] = { MPY__BC_LOAD_NAME, MPY__BC_STORE_NAME, MPY__BC_DELETE_NAME },
    [MPY__STORAGE_GLOBAL] = { MPY__BC_LOAD_GLOBAL, MPY__BC_STORE_GLOBAL, MPY__BC_DELETE_GLOBAL },
};

/* Instructions */

static inline void adjust(mpy__assembler *assembler, int64_t change)
{
    assembler->depth += change;
    assembler->greatest_depth = MPY__MAX(assembler->greatest_depth, assembler->depth);
}

static mpy__draft_position position(const mpy__assembler *assembler)
{
    return (mpy__draft_position){ assembler->draft.count, assembler->jumps.count };
}

static void place(mpy__assembler *assembler, uint32_t label)
{
    assembler->labels.items[label] = position(assembler);
    assembler->is_dead = false;
}

static inline uint8_t *encode_operand(mpy__assembler *assembler, uint8_t *output,
                                      mpy__operand_kind kind, int64_t operand, uint8_t extra)
{
    if (kind == MPY__OPERAND_INT) {
        output = mpy__encode_vsint(output, operand);
    } else if (kind >= MPY__OPERAND_FORWARD) {
        *MPY__PUSH_OWN(assembler->compiler, &assembler->jumps) =
            (mpy__draft_jump){ assembler->draft.count, (uint32_t)operand, .is_long = true };
        *output++ = 0;
    } else if (kind >= MPY__OPERAND_QSTR) {
        output = mpy__encode_vuint(output, (uint32_t)operand);
    }
    if (kind == MPY__OPERAND_CHILD_AND_BYTE || kind == MPY__OPERAND_JUMP_AND_BYTE)
        *output++ = extra;
    return output;
}

/* The operand of a jump is its label. Where `kind` is a constant, most of this folds away. */
MPY__INLINE void put_inline(mpy__assembler *assembler, int opcode, mpy__operand_kind kind,
                            int64_t operand, uint8_t extra)
{
    const mpy__opcode_info *info = &mpy__opcodes[opcode];
    mpy__stack_effect effect =
        kind <= MPY__OPERAND_QSTR ? (mpy__stack_effect){ info->pops, info->pushes }
                                  : mpy__stack_effect_of((uint8_t)opcode, (uint64_t)operand, extra);
    adjust(assembler, (int64_t)(effect.pushes - effect.pops));
    if (assembler->is_dead)
        return;
    mpy__bytes *draft = &assembler->draft;
    MPY__RESERVE_OWN(assembler->compiler, draft, (uint32_t)LONGEST_INSTRUCTION);
    uint8_t *output = draft->items + draft->count;
    *output = (uint8_t)opcode;
    output = encode_operand(assembler, output + 1, kind, operand, extra);
    draft->count = (uint32_t)(output - draft->items);
    assembler->is_dead = info->control >= MPY__CONTROL_JUMP;
}

static void put(mpy__assembler *assembler, int opcode, int64_t operand)
{
    put_inline(assembler, opcode, mpy__opcodes[opcode].operand, operand, 0);
}

static void put_with_byte(mpy__assembler *assembler, int opcode, int64_t operand, uint32_t extra)
{
    put_inline(assembler, opcode, mpy__opcodes[opcode].operand, operand, (uint8_t)extra);
}

static inline void put_named(mpy__assembler *assembler, int opcode, uint32_t qstr)
{
    put_inline(assembler, opcode, MPY__OPERAND_QSTR, qstr, 0);
}

/* For an instruction that is only its opcode. */
static inline void put_byte(mpy__assembler *assembler, int opcode)
{
    put_inline(assembler, opcode, MPY__OPERAND_NONE, 0, 0);
}

/* Operations of several forms, or several instructions */

static void mark_line(mpy__assembler *assembler, mpy__record operation)
{
    *MPY__PUSH_OWN(assembler->compiler, &assembler->lines) =
        (mpy__draft_line){ position(assembler), operation.count };
}

static inline bool is_short_integer(int64_t value)
{
    return value >= MPY__SHORT_INT_MIN && value <= MPY__SHORT_INT_MAX;
}

static inline uint8_t *encode_integer(uint8_t *output, int32_t value)
{
    if (is_short_integer(value)) {
        *output = (uint8_t)(MPY__BC_LOAD_CONST_SMALL_INT_SHORT + value - MPY__SHORT_INT_MIN);
        return output + 1;
    }
    *output = MPY__BC_LOAD_CONST_SMALL_INT;
    return mpy__encode_vsint(output + 1, value);
}

static void load_integer(mpy__assembler *assembler, int64_t value)
{
    if (is_short_integer(value))
        put_byte(assembler, MPY__BC_LOAD_CONST_SMALL_INT_SHORT + (int)value - MPY__SHORT_INT_MIN);
    else
        put(assembler, MPY__BC_LOAD_CONST_SMALL_INT, value);
}

static void access_slot(mpy__assembler *assembler, int opcode, uint32_t slot)
{
    if (slot < MPY__SHORT_LOCAL_COUNT && opcode == MPY__BC_LOAD_FAST_N)
        put_byte(assembler, MPY__BC_LOAD_FAST + (int)slot);
    else if (slot < MPY__SHORT_LOCAL_COUNT && opcode == MPY__BC_STORE_FAST_N)
        put_byte(assembler, MPY__BC_STORE_FAST + (int)slot);
    else
        put(assembler, opcode, slot);
}

static void access_variable(mpy__assembler *assembler, mpy__record operation)
{
    const mpy__variable *variable = mpy__variable_of(assembler->unit, operation);
    int opcode = variable_opcodes[variable->storage][operation.code - MPY__DO_LOAD_VARIABLE];
    if (variable->storage >= MPY__STORAGE_NAME)
        put_named(assembler, opcode, mpy__qstr_index(assembler->compiler, variable->symbol));
    else
        access_slot(assembler, opcode, variable->slot);
}

/* Storing NULL deletes. */
static void delete_member(mpy__assembler *assembler, mpy__record operation)
{
    put(assembler, MPY__BC_LOAD_NULL, 0);
    if (operation.code == MPY__DO_DELETE_ATTR) {
        put(assembler, MPY__BC_ROT_TWO, 0);
        put_named(assembler, MPY__BC_STORE_ATTR, operation.count);
    } else {
        put(assembler, MPY__BC_ROT_THREE, 0);
        put(assembler, MPY__BC_STORE_SUBSCR, 0);
    }
}

static void binary(mpy__assembler *assembler, mpy__record operation)
{
    put_byte(assembler, MPY__BC_BINARY_OP + operation.variant);
    if (operation.count != 0)
        put(assembler, MPY__BC_UNARY_OP + MPY__OP_NOT, 0);
}

static void make_function(mpy__assembler *assembler, mpy__record operation)
{
    const mpy__unit *child = assembler->unit->children.items[operation.count];
    for (uint32_t i = 0; i < child->capture_count; i++)
        access_slot(assembler, MPY__BC_LOAD_FAST_N, child->captures[i]);
    int opcode = child->capture_count ? MPY__BC_MAKE_CLOSURE : MPY__BC_MAKE_FUNCTION;
    put_with_byte(assembler, opcode + operation.variant, operation.count, child->capture_count);
}

/* mpy-cross does not count the pops of `break`: the code after it still has the iterator. */
static void leave(mpy__assembler *assembler, mpy__record operation)
{
    if (operation.number != 0) {
        uint32_t pops = operation.variant ? MPY__UNWIND_POPS_ITERATOR : 0;
        return put_with_byte(assembler, MPY__BC_UNWIND_JUMP, operation.label,
                             operation.number | pops);
    }
    int pop_count = operation.variant ? MPY__ITERATOR_SLOTS : 0;
    for (int i = 0; i < pop_count; i++)
        put(assembler, MPY__BC_POP_TOP, 0);
    adjust(assembler, pop_count);
    put(assembler, MPY__BC_JUMP, operation.label);
}

/* WITH_CLEANUP uses two more slots while it runs. */
static void with_handler(mpy__assembler *assembler, uint32_t label)
{
    put(assembler, MPY__BC_LOAD_CONST_NONE, 0);
    place(assembler, label);
    adjust(assembler, 2);
    adjust(assembler, -2);
    put(assembler, MPY__BC_WITH_CLEANUP, 0);
}

static void async_with_handler(mpy__assembler *assembler, mpy__record operation)
{
    mpy__compiler *compiler = assembler->compiler;
    put(assembler, MPY__BC_LOAD_CONST_NONE, 0);
    put(assembler, MPY__BC_ROT_TWO, 0);
    put(assembler, MPY__BC_JUMP, operation.label + 1);
    place(assembler, operation.label);
    put(assembler, MPY__BC_DUP_TOP, 0);
    put_named(assembler, MPY__BC_LOAD_GLOBAL,
              mpy__qstr_index(compiler, compiler->words[MPY__WORD_BASE_EXCEPTION]));
    put(assembler, MPY__BC_BINARY_OP + MPY__OP_EXCEPTION_MATCH, 0);
    put(assembler, MPY__BC_POP_JUMP_IF_FALSE, operation.label + 2);
}

static void draft_plain(mpy__assembler *assembler, mpy__record operation)
{
    uint8_t opcode = opcodes[operation.code];
    if (mpy__opcodes[opcode].operand == MPY__OPERAND_QSTR)
        put_named(assembler, opcode, operation.count);
    else if (mpy__opcodes[opcode].operand == MPY__OPERAND_NONE)
        put_byte(assembler, opcode);
    else
        put(assembler, opcode, operation.count);
}

/* Where two opcodes differ by `variant`, the table has them next to each other. */
static MPY__NOINLINE void draft(mpy__assembler *assembler, mpy__record operation)
{
    int variant = operation.variant;
    uint32_t count = operation.count;
    switch (operation.code) {
    case MPY__DO_MARK:
        return mark_line(assembler, operation);
    case MPY__DO_LOCATE:
        return;
    case MPY__DO_LABEL:
    case MPY__DO_FINALLY_HANDLER:
        return place(assembler, operation.label);
    case MPY__DO_ADJUST_DEPTH:
        return adjust(assembler, operation.integer);
    case MPY__DO_LOAD_INTEGER:
        return load_integer(assembler, mpy__integer_of(assembler->compiler, operation));
    case MPY__DO_LOAD_VARIABLE ... MPY__DO_DELETE_VARIABLE:
        return access_variable(assembler, operation);
    case MPY__DO_DELETE_ATTR:
    case MPY__DO_DELETE_SUBSCR:
        return delete_member(assembler, operation);
    case MPY__DO_UNARY:
        return put(assembler, MPY__BC_UNARY_OP + variant, 0);
    case MPY__DO_BINARY:
        return binary(assembler, operation);
    case MPY__DO_UNPACK_EX:
        return put(assembler, MPY__BC_UNPACK_EX, count | operation.number << 8);
    case MPY__DO_STORE_COMP:
        return put(assembler, MPY__BC_STORE_COMP,
                   4 * (count + 1 + (variant == MPY__INTO_DICT)) + (uint32_t)variant);
    case MPY__DO_MAKE_FUNCTION:
        return make_function(assembler, operation);
    case MPY__DO_CALL_FUNCTION:
    case MPY__DO_CALL_METHOD:
        return put(assembler, opcodes[operation.code] + variant, count | operation.number << 8);
    case MPY__DO_POP_JUMP_IF:
        return put(assembler, MPY__BC_POP_JUMP_IF_FALSE - variant, operation.label);
    case MPY__DO_JUMP_IF_OR_POP:
        return put(assembler, MPY__BC_JUMP_IF_FALSE_OR_POP - variant, operation.label);
    case MPY__DO_LEAVE:
        return leave(assembler, operation);
    case MPY__DO_EXCEPT_HANDLER:
        place(assembler, operation.label);
        return adjust(assembler, 4);
    case MPY__DO_WITH_HANDLER:
        return with_handler(assembler, operation.label);
    case MPY__DO_ASYNC_WITH_HANDLER:
        return async_with_handler(assembler, operation);
    case MPY__DO_END_FINALLY:
        put(assembler, MPY__BC_END_FINALLY, 0);
        return adjust(assembler, variant ? -3 : 0);
    case MPY__DO_RAISE:
        return put(assembler, MPY__BC_RAISE_LAST + (int)count, 0);
    default:
        return draft_plain(assembler, operation);
    }
}

/*
 * The fast path, for the commonest operations in live code. It keeps its state in registers.
 */
typedef struct drafter {
    uint8_t *output;
    int64_t depth;
} drafter;

MPY__INLINE void put_fast(drafter *now, uint8_t opcode, uint32_t operand)
{
    *now->output = opcode;
    now->output = mpy__encode_vuint(now->output + 1, operand);
}

MPY__INLINE void access_variable_fast(mpy__assembler *assembler, drafter *now,
                                      mpy__record operation, bool is_load)
{
    const mpy__variable *variable = mpy__variable_of(assembler->unit, operation);
    if (variable->storage == MPY__STORAGE_LOCAL && variable->slot < MPY__SHORT_LOCAL_COUNT)
        *now->output++ =
            (uint8_t)((is_load ? MPY__BC_LOAD_FAST : MPY__BC_STORE_FAST) + variable->slot);
    else
        put_fast(now, variable_opcodes[variable->storage][!is_load],
                 variable->storage >= MPY__STORAGE_NAME
                     ? mpy__qstr_index(assembler->compiler, variable->symbol)
                     : variable->slot);
    now->depth += is_load ? 1 : -1;
}

MPY__INLINE mpy__draft_position position_of(const mpy__assembler *assembler, const drafter *now)
{
    return (mpy__draft_position){ (uint32_t)(now->output - assembler->draft.items),
                                  assembler->jumps.count };
}

MPY__INLINE void put_plain_fast(drafter *now, uint8_t opcode, uint32_t operand)
{
    now->depth += mpy__opcodes[opcode].pushes - mpy__opcodes[opcode].pops;
    put_fast(now, opcode, operand);
}

MPY__INLINE void put_jump_fast(mpy__assembler *assembler, drafter *now, uint8_t opcode,
                               uint32_t label)
{
    uint32_t offset = position_of(assembler, now).offset;
    assembler->jumps.items[assembler->jumps.count++] =
        (mpy__draft_jump){ offset, label, .is_long = true };
    put_fast(now, opcode, 0);
}

/* Whether no dead code follows an operation that does not fall through. */
MPY__INLINE bool is_before_label(const mpy__assembler *assembler, const mpy__record *operation)
{
    const mpy__unit *unit = assembler->unit;
    return operation + 1 == unit->operations + unit->operation_count ||
           operation[1].code == MPY__DO_LABEL;
}

/* Returns false, having done nothing, for an operation that is left to draft(). */
MPY__INLINE bool draft_fast(mpy__assembler *assembler, drafter *now, const mpy__record *next)
{
    switch (next->code) {
    case MPY__DO_MARK:
        assembler->lines.items[assembler->lines.count++] =
            (mpy__draft_line){ position_of(assembler, now), next->count };
        return true;
    case MPY__DO_LABEL:
        assembler->labels.items[next->label] = position_of(assembler, now);
        return true;
    case MPY__DO_LOAD_VARIABLE:
        access_variable_fast(assembler, now, *next, true);
        return true;
    case MPY__DO_STORE_VARIABLE:
        access_variable_fast(assembler, now, *next, false);
        return true;
    case MPY__DO_LOAD_STRING:
    case MPY__DO_LOAD_CONSTANT:
    case MPY__DO_LOAD_ATTR:
    case MPY__DO_STORE_ATTR:
    case MPY__DO_LOAD_METHOD:
    case MPY__DO_IMPORT_NAME:
    case MPY__DO_IMPORT_FROM:
        put_plain_fast(now, opcodes[next->code], next->count);
        return true;
    case MPY__DO_LOAD_NONE ... MPY__DO_LOAD_TRUE:
    case MPY__DO_LOAD_SUBSCR:
    case MPY__DO_STORE_SUBSCR:
    case MPY__DO_DUP_TOP ... MPY__DO_ROT_THREE:
    case MPY__DO_STORE_MAP:
        *now->output++ = opcodes[next->code];
        now->depth += mpy__opcodes[now->output[-1]].pushes - mpy__opcodes[now->output[-1]].pops;
        return true;
    case MPY__DO_LOAD_INTEGER:
        if (next->number == MPY__RECORD_WIDE)
            return false;
        now->output = encode_integer(now->output, next->integer);
        now->depth++;
        return true;
    case MPY__DO_BINARY:
        *now->output++ = MPY__BC_BINARY_OP + next->variant;
        *now->output = MPY__BC_UNARY_OP + MPY__OP_NOT;
        now->output += next->count;
        now->depth--;
        return true;
    case MPY__DO_CALL_FUNCTION:
    case MPY__DO_CALL_METHOD:
        put_plain_fast(now, opcodes[next->code] + next->variant, next->count | next->number << 8);
        now->depth -= next->count + 2 * next->number;
        return true;
    case MPY__DO_BUILD_TUPLE ... MPY__DO_BUILD_SET:
        put_fast(now, opcodes[next->code], next->count);
        now->depth += 1 - (int64_t)next->count;
        return true;
    case MPY__DO_POP_JUMP_IF:
        put_jump_fast(assembler, now, MPY__BC_POP_JUMP_IF_FALSE - next->variant, next->label);
        now->depth--;
        return true;
    case MPY__DO_JUMP:
        if (!is_before_label(assembler, next))
            return false;
        put_jump_fast(assembler, now, MPY__BC_JUMP, next->label);
        return true;
    case MPY__DO_RETURN:
        if (!is_before_label(assembler, next))
            return false;
        *now->output++ = MPY__BC_RETURN_VALUE;
        now->depth--;
        return true;
    default:
        return false;
    }
}

/* Drafts operations while they are common ones, and returns the first that is not. */
static MPY__NOINLINE const mpy__record *draft_run(mpy__assembler *assembler,
                                                  const mpy__record *next, const mpy__record *end)
{
    drafter now = { assembler->draft.items + assembler->draft.count, assembler->depth };
    int64_t greatest_depth = assembler->greatest_depth;
    for (; next != end && draft_fast(assembler, &now, next); next++)
        greatest_depth = MPY__MAX(greatest_depth, now.depth);
    assembler->draft.count = (uint32_t)(now.output - assembler->draft.items);
    assembler->depth = now.depth;
    assembler->greatest_depth = greatest_depth;
    return next;
}

static void draft_some(mpy__assembler *assembler, const mpy__record *next, uint32_t count)
{
    mpy__compiler *compiler = assembler->compiler;
    MPY__RESERVE_OWN(compiler, &assembler->jumps, 2 * count);
    MPY__RESERVE_OWN(compiler, &assembler->lines, count);
    for (const mpy__record *end = next + count; next != end;) {
        MPY__RESERVE_OWN(compiler, &assembler->draft, count * LONGEST_INSTRUCTION);
        assembler->is_dead &= next->code != MPY__DO_LABEL;
        if (!assembler->is_dead)
            next = draft_run(assembler, next, end);
        if (next != end)
            draft(assembler, *next++);
    }
}

mpy__assembler *mpy__assembler_new(mpy__compiler *compiler)
{
    mpy__assembler *assembler = mpy__scratch(compiler, sizeof *assembler);
    *assembler = (mpy__assembler){ .compiler = compiler };
    return assembler;
}

void mpy__assembler_free(mpy__assembler *assembler)
{
    MPY__CLEAR_OWN(assembler->compiler, &assembler->draft);
    MPY__CLEAR_OWN(assembler->compiler, &assembler->labels);
    MPY__CLEAR_OWN(assembler->compiler, &assembler->jumps);
    MPY__CLEAR_OWN(assembler->compiler, &assembler->lines);
    MPY__CLEAR_OWN(assembler->compiler, &assembler->line_table);
}

/* A long unit gets about the room that it needs at once, and not by steps that leave holes. */
static void reserve_for_long_unit(mpy__assembler *assembler, const mpy__unit *unit)
{
    enum { BYTES_PER_OPERATION = 2 };
    uint32_t marks = 0;
    for (uint32_t i = 0; i < unit->operation_count; i++)
        marks += unit->operations[i].code == MPY__DO_MARK;
    MPY__RESERVE_OWN(assembler->compiler, &assembler->lines, marks + OPERATIONS_AT_ONCE);
    MPY__RESERVE_OWN(assembler->compiler, &assembler->draft,
                     (size_t)unit->operation_count * BYTES_PER_OPERATION);
}

static void start_unit(mpy__assembler *assembler, const mpy__unit *unit)
{
    assembler->unit = unit;
    assembler->draft.count = assembler->jumps.count = assembler->lines.count = 0;
    assembler->depth = assembler->greatest_depth = 0;
    assembler->is_dead = false;
    MPY__RESERVE_OWN(assembler->compiler, &assembler->labels, unit->label_count);
    if (unit->operation_count >= LONG_UNIT)
        reserve_for_long_unit(assembler, unit);
}

void mpy__emit_bytecode(mpy__assembler *assembler, const mpy__unit *unit)
{
    start_unit(assembler, unit);
    mpy__register_parameters(assembler->compiler, unit);
    for (uint32_t i = 0; i < unit->operation_count; i += OPERATIONS_AT_ONCE)
        draft_some(assembler, unit->operations + i,
                   MPY__MIN(unit->operation_count - i, (uint32_t)OPERATIONS_AT_ONCE));
    mpy__lay_out(assembler);
}
