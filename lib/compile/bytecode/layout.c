/* From a draft to a function's final bytes: its prelude, its line table and its instructions. */
#include "compile/bytecode/bytecode.h"

#include "format/prelude.h"

/* Where the line of the jump starts; or its unit, if no line is marked before it. */
static uint32_t source_offset_of(const mpy__assembler *assembler, const mpy__draft_jump *jump)
{
    uint32_t line = 0;
    for (uint32_t i = 0; i < assembler->lines.count; i++)
        if (assembler->lines.items[i].position.offset <= jump->offset)
            line = assembler->lines.items[i].line;
    if (line == 0)
        return assembler->unit->where.start;
    mpy__text source = assembler->compiler->source;
    uint32_t offset = 0;
    while (line > 1 && offset + 1 < source.size)
        line -= source.bytes[offset++] == '\n';
    return offset;
}

static MPY__RAISES void refuse_jump(const mpy__assembler *assembler, const mpy__draft_jump *jump)
{
    mpy__compiler *compiler = assembler->compiler;
    uint32_t offset = source_offset_of(assembler, jump);
    mpy__compile_fail(compiler, "RuntimeError", (mpy__span){ offset, offset },
                      "bytecode overflow%s",
                      compiler->request->for_this_vm
                          ? ""
                          : ": a jump cannot span so much code; move some of it into functions");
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

static void write_long_step(mpy__assembler *assembler, mpy__line_step step)
{
    mpy__bytes *table = &assembler->line_table;
    MPY__RESERVE_OWN(assembler->compiler, table, mpy__line_step_bound(step));
    table->count =
        (uint32_t)(mpy__write_line_step(table->items + table->count, step) - table->items);
}

static MPY__NOINLINE mpy__text write_line_table(mpy__assembler *assembler, const mpy__draft *draft)
{
    mpy__bytes *table = &assembler->line_table;
    table->count = 0;
    if (assembler->compiler->options->flags & MPY_COMPILE_NO_SOURCE_LINES)
        return MPY__TEXT("");
    if (assembler->compiler->follows_cpython)
        drop_empty_lines(assembler);
    mpy__draft_line last = { .line = 1 };
    const mpy__draft_line *next = assembler->lines.items;
    for (uint32_t left = assembler->lines.count; left != 0; left--, next++) {
        uint32_t offset = mpy__draft_final_offset(draft, next->position);
        mpy__line_step step =
            mpy__line_step_between(offset - last.position.offset, last.line, next->line);
        if (mpy__is_short_step(step))
            *MPY__PUSH_OWN(assembler->compiler, table) = mpy__short_step(step);
        else
            write_long_step(assembler, step);
        last = (mpy__draft_line){ .position.offset = offset, .line = next->line };
    }
    return mpy__bytes_text(table);
}

void mpy__lay_out(mpy__assembler *assembler)
{
    const mpy__unit *unit = assembler->unit;
    mpy__draft draft = {
        .bytes = assembler->draft.items,
        .size = assembler->draft.count,
        .jumps = assembler->jumps.items,
        .jump_count = assembler->jumps.count,
        .labels = assembler->labels.items,
    };
    mpy__bytes *prelude = &assembler->prelude;
    size_t code_size = mpy__draft_choose_sizes(&draft);
    uint32_t state_size = unit->slot_count + (uint32_t)assembler->greatest_depth;
    prelude->count = 0;
    mpy__write_prelude(assembler->compiler, unit, state_size, unit->block_depth,
                       write_line_table(assembler, &draft), prelude);
    uint8_t *bytes = mpy__lasting(assembler->compiler, prelude->count + code_size);
    memcpy(bytes, prelude->items, prelude->count);
    const mpy__draft_jump *too_far = mpy__draft_write(&draft, bytes + prelude->count);
    if (too_far)
        refuse_jump(assembler, too_far);
    unit->code->bytes = (mpy__text){ (const char *)bytes, prelude->count + code_size };
}
