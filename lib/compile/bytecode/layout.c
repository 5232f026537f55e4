/*
 * From a draft to final bytecode: the size of each jump, the line table and the prelude.
 *
 * mpy-cross starts with every jump long, and shortens any that would fit until none does. Starting
 * short and growing gives other bytes. Shortening a jump can only affect those near it, so only
 * they are tested again, and the work is linear.
 */
#include "compile/bytecode/bytecode.h"

#include "format/input.h"
#include "format/opcode.h"
#include "format/prelude.h"

/* The greatest distances that mpy-cross shortens: one less than would fit. */
enum { SIGNED_REACH = 62, UNSIGNED_REACH = 126, SHORT_JUMP_SIZE = 2 };

/* Jumps */

static bool is_signed(const mpy__assembler *assembler, const mpy__draft_jump *jump)
{
    return mpy__opcodes[assembler->draft.items[jump->offset]].operand != MPY__OPERAND_FORWARD;
}

static bool can_be_short(const mpy__assembler *assembler, uint32_t index)
{
    const mpy__draft_jump *jumps = assembler->jumps.items, *jump = &jumps[index];
    mpy__draft_position target = assembler->labels.items[jump->label];
    bool is_forward = target.jumps_before > index;
    uint32_t reach = is_signed(assembler, jump) ? SIGNED_REACH : UNSIGNED_REACH;
    uint32_t distance =
        is_forward ? target.offset - jump->offset - SHORT_JUMP_SIZE : jump->offset - target.offset;
    uint32_t first = is_forward ? index + 1 : target.jumps_before;
    uint32_t end = is_forward ? target.jumps_before : index;
    for (uint32_t i = first; i < end && distance <= reach; i++)
        distance += jumps[i].is_long;
    return distance <= reach;
}

/* The first jump that is still long and near enough to span jump `index`; or else the next one. */
static uint32_t first_affected(const mpy__assembler *assembler, uint32_t index, uint32_t last_long)
{
    const mpy__draft_jump *jumps = assembler->jumps.items;
    uint32_t first = index + 1;
    for (uint32_t i = MPY__MIN(index, last_long); i-- > 0;) {
        if (jumps[index].offset - jumps[i].offset > UNSIGNED_REACH + SHORT_JUMP_SIZE)
            break;
        if (jumps[i].is_long)
            first = i;
    }
    return first;
}

/* Returns how many jumps stay long. */
static uint32_t choose_sizes(mpy__assembler *assembler)
{
    mpy__draft_jump *jumps = assembler->jumps.items;
    uint32_t failed_end = 0; /* No jump from here on has been tested and left long. */
    for (uint32_t i = 0; i < assembler->jumps.count;) {
        if (jumps[i].is_long && can_be_short(assembler, i)) {
            jumps[i].is_long = false;
            i = first_affected(assembler, i, failed_end);
        } else {
            failed_end = jumps[i].is_long ? MPY__MAX(failed_end, i + 1) : failed_end;
            i++;
        }
    }
    uint32_t growth = 0;
    for (uint32_t i = 0; i < assembler->jumps.count; i++) {
        jumps[i].growth_before = growth;
        growth += jumps[i].is_long;
    }
    return growth;
}

static uint32_t final_offset(const mpy__assembler *assembler, mpy__draft_position position)
{
    if (position.jumps_before == 0)
        return position.offset;
    const mpy__draft_jump *last = &assembler->jumps.items[position.jumps_before - 1];
    return position.offset + last->growth_before + last->is_long;
}

static MPY__RAISES void refuse_jump(const mpy__assembler *assembler, const mpy__draft_jump *jump)
{
    mpy__compiler *compiler = assembler->compiler;
    mpy__compile_fail(compiler, "RuntimeError",
                      (mpy__span){ jump->source_offset, jump->source_offset },
                      "bytecode overflow%s",
                      compiler->request->for_this_vm
                          ? ""
                          : ": a jump cannot span so much code; move some of it into functions");
}

static uint8_t *write_offset(const mpy__assembler *assembler, const mpy__draft_jump *jump,
                             uint8_t *output)
{
    int64_t origin = (int64_t)jump->offset + jump->growth_before + SHORT_JUMP_SIZE + jump->is_long;
    int64_t offset = final_offset(assembler, assembler->labels.items[jump->label]) - origin;
    if (is_signed(assembler, jump))
        offset += jump->is_long ? MPY__LONG_JUMP_BIAS : MPY__SHORT_JUMP_BIAS;
    if (offset < 0 || offset >= 2 * MPY__LONG_JUMP_BIAS)
        refuse_jump(assembler, jump);
    if (jump->is_long) {
        *output++ = (uint8_t)(offset | MPY__MORE_BIT);
        offset >>= 7;
    }
    *output++ = (uint8_t)offset;
    return output;
}

static void write_instructions(const mpy__assembler *assembler, uint8_t *output)
{
    const uint8_t *draft = assembler->draft.items;
    uint32_t copied = 0;
    for (uint32_t i = 0; i < assembler->jumps.count; i++) {
        const mpy__draft_jump *jump = &assembler->jumps.items[i];
        uint32_t size = jump->offset + 1 - copied;
        memcpy(output, draft + copied, size);
        output = write_offset(assembler, jump, output + size);
        copied = jump->offset + SHORT_JUMP_SIZE;
    }
    memcpy(output, draft + copied, assembler->draft.count - copied);
}

/* Lines */

/* An entry is 0LLBBBBB, or 1LLLBBBB LLLLLLLL: so many bytes further, so many lines further. */
static void write_line_step(mpy__assembler *assembler, uint32_t bytes, uint32_t lines,
                            bool goes_back)
{
    enum { SHORT_BYTES = 31, SHORT_LINES = 3, LONG_BYTES = 15, LONG_LINES = 2047 };
    mpy__bytes *table = &assembler->line_table;
    for (; bytes > SHORT_BYTES; bytes -= SHORT_BYTES)
        *MPY__PUSH(assembler->compiler, table) = SHORT_BYTES;
    for (uint32_t step; lines != 0; lines -= step, bytes = 0) {
        bool is_short = lines <= 2 * SHORT_LINES || bytes > LONG_BYTES;
        step = MPY__MIN(lines, is_short ? (uint32_t)SHORT_LINES : (uint32_t)LONG_LINES);
        if (goes_back)
            mpy__bytes_append(assembler->compiler, table, MPY__LINES_GO_BACK);
        if (!is_short)
            *MPY__PUSH(assembler->compiler, table) = (uint8_t)(0x80 | step >> 8 << 4 | bytes);
        *MPY__PUSH(assembler->compiler, table) = (uint8_t)(is_short ? step << 5 | bytes : step);
    }
}

/* Drops the lines that have no code, which mpy-cross writes. */
static void drop_empty_lines(mpy__assembler *assembler)
{
    mpy__draft_line *marks = assembler->lines.items;
    uint32_t count = assembler->lines.count, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t end = i + 1 < count ? marks[i + 1].position.offset : assembler->draft.count;
        if (marks[i].position.offset != end && marks[i].line != (kept ? marks[kept - 1].line : 1))
            marks[kept++] = marks[i];
    }
    assembler->lines.count = kept;
}

static mpy__text write_line_table(mpy__assembler *assembler)
{
    assembler->line_table.count = 0;
    if (assembler->compiler->options->flags & MPY_COMPILE_NO_SOURCE_LINES)
        return MPY__TEXT("");
    if (assembler->compiler->follows_cpython)
        drop_empty_lines(assembler);
    uint32_t offset = 0, line = 1;
    for (uint32_t i = 0; i < assembler->lines.count; i++) {
        const mpy__draft_line *next = &assembler->lines.items[i];
        uint32_t next_offset = final_offset(assembler, next->position);
        bool goes_back = next->line < line;
        write_line_step(assembler, next_offset - offset,
                        goes_back ? line - next->line : next->line - line, goes_back);
        offset = next_offset;
        line = next->line;
    }
    return mpy__bytes_text(&assembler->line_table);
}

void mpy__lay_out(mpy__assembler *assembler)
{
    const mpy__unit *unit = assembler->unit;
    mpy__bytes *prelude = &assembler->prelude;
    size_t code_size = (size_t)assembler->draft.count + choose_sizes(assembler);
    uint32_t state_size = unit->slot_count + (uint32_t)assembler->greatest_depth;
    prelude->count = 0;
    mpy__write_prelude(assembler->compiler, unit, state_size, unit->block_depth,
                       write_line_table(assembler), prelude);
    uint8_t *bytes = mpy__lasting(assembler->compiler, prelude->count + code_size);
    memcpy(bytes, prelude->items, prelude->count);
    write_instructions(assembler, bytes + prelude->count);
    unit->code->bytes = (mpy__text){ (const char *)bytes, prelude->count + code_size };
}
