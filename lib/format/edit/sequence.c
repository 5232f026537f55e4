/* From the bytecode of version 6 to a sequence, and back. */
#include "format/edit/sequence.h"

#include "format/draft.h"
#include "format/instruction.h"
#include "format/prelude.h"

void mpy__sequence_add(mpy__sequence *sequence, mpy__item item)
{
    if (item.opcode == MPY__LABEL || mpy__opcode_has_target(item.opcode))
        sequence->label_count = MPY__MAX(sequence->label_count, (uint32_t)item.operand + 1);
    mpy__buffer_append(&sequence->items, &item, sizeof item);
}

void mpy__sequence_put(mpy__sequence *sequence, uint8_t opcode, int64_t operand)
{
    mpy__sequence_add(sequence, (mpy__item){ .opcode = opcode, .operand = operand });
}

void mpy__sequence_clear(mpy__sequence *sequence)
{
    mpy__buffer_clear(&sequence->items);
    sequence->label_count = 0;
}

/* Decoding */

static size_t offset_of(const mpy__input *input, mpy__text instructions)
{
    return instructions.size - mpy__input_left(input);
}

static mpy__item decode(mpy__input *input, mpy__text instructions)
{
    mpy__decoded_instruction decoded = mpy__decode(input);
    if (mpy__opcode_has_target(decoded.opcode))
        decoded.operand += (int64_t)offset_of(input, instructions);
    return (mpy__item){ decoded.operand, 0, mpy__opcode_general(decoded.opcode), decoded.extra };
}

mpy__sequence mpy__sequence_of(mpy__editor *editor, const mpy__raw_code *code)
{
    mpy__text instructions = code->prelude.instructions;
    mpy__sequence sequence = mpy__sequence_new(editor);
    bool *is_target = mpy__arena_array(&editor->arena, instructions.size, sizeof *is_target);
    sequence.items.failed = !is_target;
    for (mpy__input input = mpy__input_over(instructions); is_target && mpy__input_left(&input);) {
        mpy__item item = decode(&input, instructions);
        if (mpy__opcode_has_target(item.opcode))
            is_target[item.operand] = true;
    }
    mpy__line_walk lines = mpy__line_walk_start(&code->prelude);
    for (mpy__input input = mpy__input_over(instructions); is_target && mpy__input_left(&input);) {
        size_t offset = offset_of(&input, instructions);
        if (is_target[offset])
            mpy__sequence_put(&sequence, MPY__LABEL, (int64_t)offset);
        mpy__item item = decode(&input, instructions);
        item.line = mpy__line_walk_to(&lines, offset);
        mpy__sequence_add(&sequence, item);
    }
    return sequence;
}

uint32_t mpy__least_free_count(const mpy__prelude *prelude)
{
    uint32_t count = 0;
    for (mpy__input input = mpy__input_over(prelude->instructions); mpy__input_left(&input);) {
        mpy__item item = decode(&input, prelude->instructions);
        bool uses_cell = item.opcode == MPY__BC_LOAD_DEREF || item.opcode == MPY__BC_STORE_DEREF ||
                         item.opcode == MPY__BC_DELETE_DEREF;
        if (uses_cell && item.operand + prelude->default_count < prelude->positional_count &&
            !mpy__prelude_has_cell(prelude, (size_t)item.operand))
            count = MPY__MAX(count, (uint32_t)item.operand + 1);
    }
    return count;
}

/* Encoding */

/* The byte that holds both the opcode and the operand, or 0 if there is none. */
static int64_t short_form(mpy__item item)
{
    bool is_short_int = item.operand >= MPY__SHORT_INT_MIN && item.operand <= MPY__SHORT_INT_MAX;
    if (item.opcode == MPY__BC_LOAD_CONST_SMALL_INT && is_short_int)
        return MPY__BC_LOAD_CONST_SMALL_INT_SHORT + item.operand - MPY__SHORT_INT_MIN;
    if (item.opcode == MPY__BC_LOAD_FAST_N && item.operand < MPY__SHORT_LOCAL_COUNT)
        return MPY__BC_LOAD_FAST + item.operand;
    if (item.opcode == MPY__BC_STORE_FAST_N && item.operand < MPY__SHORT_LOCAL_COUNT)
        return MPY__BC_STORE_FAST + item.operand;
    return mpy__opcodes[item.opcode].operand <= MPY__OPERAND_IN_OPCODE ? item.opcode + item.operand
                                                                       : 0;
}

uint8_t *mpy__encode_instruction(uint8_t *output, mpy__item item)
{
    uint8_t byte = (uint8_t)short_form(item), kind = mpy__opcodes[item.opcode].operand;
    *output++ = byte != 0 ? byte : item.opcode;
    if (byte != 0)
        return output;
    if (kind == MPY__OPERAND_INT)
        return mpy__encode_vsint(output, item.operand);
    output = mpy__encode_vuint(output, (uint32_t)item.operand);
    if (kind == MPY__OPERAND_CHILD_AND_BYTE)
        *output++ = item.extra;
    return output;
}

void mpy__line_table_add(mpy__line_table *table, uint32_t offset, uint32_t line)
{
    if (line == 0 || line == table->line || (line < table->line && !table->may_go_back))
        return;
    mpy__line_step step = mpy__line_step_between(offset - table->offset, table->line, line);
    uint8_t *start = mpy__buffer_extend(&table->bytes, mpy__line_step_bound(step));
    if (start)
        table->bytes.size =
            (size_t)((char *)mpy__write_line_step(start, step) - table->bytes.bytes);
    table->offset = offset;
    table->line = line;
}

typedef struct assembler {
    mpy__editor *editor;
    mpy__raw_code *code;
    mpy__arena scratch;
    mpy__draft draft;
    uint8_t *bytes;
    mpy__draft_position *labels;
    mpy__draft_line *lines; /* One for each item. */
} assembler;

enum { UNPLACED = -1 };

static bool draft_item(assembler *work, mpy__item item)
{
    mpy__draft *draft = &work->draft;
    uint8_t *output = work->bytes + draft->size;
    if (item.opcode == MPY__LABEL) {
        if (work->labels[item.operand].offset != (uint32_t)UNPLACED)
            return mpy__editor_refuse(work->editor, work->code, MPY_ERR_INVALID,
                                      "has label %u twice", (unsigned)item.operand);
        work->labels[item.operand] = (mpy__draft_position){ draft->size, draft->jump_count };
    } else if (mpy__opcode_has_target(item.opcode)) {
        draft->jumps[draft->jump_count++] =
            (mpy__draft_jump){ draft->size, (uint32_t)item.operand, .is_long = true };
        *output++ = item.opcode;
        *output++ = 0;
        if (item.opcode == MPY__BC_UNWIND_JUMP)
            *output++ = item.extra;
    } else {
        output = mpy__encode_instruction(output, item);
    }
    draft->size = (uint32_t)(output - work->bytes);
    return true;
}

static bool draft_items(assembler *work, const mpy__sequence *sequence)
{
    size_t count = mpy__sequence_count(sequence);
    if (count > UINT32_MAX / MPY__LONGEST_INSTRUCTION)
        return mpy__editor_refuse(work->editor, work->code, MPY_ERR_RANGE, "is too large");
    mpy__draft *draft = &work->draft;
    draft->bytes = work->bytes = mpy__arena_array(&work->scratch, count, MPY__LONGEST_INSTRUCTION);
    draft->jumps = mpy__arena_array(&work->scratch, count, sizeof *draft->jumps);
    draft->labels = work->labels =
        mpy__arena_array(&work->scratch, sequence->label_count, sizeof *work->labels);
    work->lines = mpy__arena_array(&work->scratch, count, sizeof *work->lines);
    bool ok = work->bytes && draft->jumps && work->labels && work->lines;
    if (ok)
        memset(work->labels, UNPLACED, sequence->label_count * sizeof *work->labels);
    for (size_t i = 0; ok && i < count; i++) {
        mpy__item item = mpy__sequence_items(sequence)[i];
        work->lines[i] = (mpy__draft_line){ { draft->size, draft->jump_count }, item.line };
        ok = draft_item(work, item);
    }
    return ok;
}

static bool write_instructions(assembler *work)
{
    const mpy__draft *draft = &work->draft;
    for (uint32_t i = 0; i < draft->jump_count; i++)
        if (work->labels[draft->jumps[i].label].offset == (uint32_t)UNPLACED)
            return mpy__editor_refuse(work->editor, work->code, MPY_ERR_INVALID,
                                      "jumps to label %u, which it does not have",
                                      (unsigned)draft->jumps[i].label);
    size_t size = mpy__draft_choose_sizes(draft);
    uint8_t *bytes = mpy__arena_allocate(&work->editor->arena, size);
    if (bytes && mpy__draft_write(draft, bytes))
        return mpy__editor_refuse(work->editor, work->code, MPY_ERR_RANGE,
                                  "has a jump that is too long, or that can only go forwards");
    work->code->prelude.instructions = (mpy__text){ (const char *)bytes, size };
    return bytes != NULL;
}

static bool write_line_table(assembler *work, size_t count)
{
    mpy__line_table table = {
        .bytes.allocator = work->scratch.allocator,
        .line = 1,
        .may_go_back = work->editor->draft.is_for_libmpy,
    };
    for (size_t i = 0; i < count; i++)
        mpy__line_table_add(&table, mpy__draft_final_offset(&work->draft, work->lines[i].position),
                            work->lines[i].line);
    return mpy__editor_keep(work->editor, &table.bytes, &work->code->prelude.line_table);
}

bool mpy__assemble(mpy__editor *editor, mpy__sequence *sequence, mpy__jump_sizing sizing,
                   mpy__raw_code *code)
{
    assembler work = {
        .editor = editor,
        .code = code,
        .scratch.allocator = editor->arena.allocator,
        .draft.uses_full_reach = sizing == MPY__JUMPS_SHORTEST,
    };
    bool ok = !sequence->items.failed && draft_items(&work, sequence) &&
              write_instructions(&work) && write_line_table(&work, mpy__sequence_count(sequence));
    mpy__arena_clear(&work.scratch);
    mpy__sequence_clear(sequence);
    return ok;
}
