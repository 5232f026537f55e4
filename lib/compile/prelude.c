/* Writes what precedes a function's instructions: signature, sizes, names, lines and cells. */
#include "format/prelude.h"
#include "compile/emit.h"
#include "format/encode.h"

/* Free variables and positional-only parameters are named `*`, which no keyword can be. */
static mpy__symbol *parameter_name(const mpy__compiler *compiler, const mpy__unit *unit,
                                   uint32_t slot)
{
    const mpy__variable *variable =
        slot < unit->capture_count ? NULL : unit->variables.items[slot - unit->capture_count];
    return variable && !variable->is_positional_only ? variable->symbol
                                                     : compiler->words[MPY__WORD_STAR];
}

void mpy__register_parameters(mpy__compiler *compiler, const mpy__unit *unit)
{
    for (uint32_t i = 0; i < unit->positional_count + unit->keyword_only_count; i++)
        mpy__qstr_index(compiler, parameter_name(compiler, unit, i));
}

/* Returns the size of the names, and writes them unless `output` is NULL. */
static uint32_t write_names(mpy__compiler *compiler, const mpy__unit *unit, uint8_t *output)
{
    uint8_t discarded[MPY__LONGEST_VUINT];
    uint32_t size = 0;
    for (uint32_t i = 0; i <= unit->positional_count + unit->keyword_only_count; i++) {
        mpy__symbol *name = i == 0 ? unit->name : parameter_name(compiler, unit, i - 1);
        uint8_t *start = output ? output + size : discarded;
        size += (uint32_t)(mpy__encode_vuint(start, mpy__qstr_index(compiler, name)) - start);
    }
    return size;
}

void mpy__write_prelude(mpy__compiler *compiler, const mpy__unit *unit, uint32_t state_size,
                        uint32_t block_depth, mpy__text line_table, mpy__bytes *output)
{
    uint8_t cells[UINT8_MAX + 1];
    uint32_t cell_count = 0, names_size = write_names(compiler, unit, NULL);
    for (uint32_t i = 0; i < unit->variables.count; i++)
        if (unit->variables.items[i]->binding == MPY__BINDING_CELL)
            cells[cell_count++] = (uint8_t)unit->variables.items[i]->slot;
    mpy__prelude prelude = {
        .state_size = state_size,
        .block_depth = block_depth,
        .flags = unit->flags,
        .positional_count = unit->positional_count,
        .keyword_only_count = unit->keyword_only_count,
        .default_count = unit->default_count,
    };
    mpy__prelude_sizes sizes = { names_size + (uint32_t)line_table.size, cell_count };
    uint8_t *headers = mpy__bytes_extend(compiler, output, MPY__LONGEST_PRELUDE_HEADERS);
    output->count =
        (uint32_t)(mpy__prelude_write_headers(headers, &prelude, sizes) - output->items);
    write_names(compiler, unit, mpy__bytes_extend(compiler, output, names_size));
    mpy__bytes_append(compiler, output, line_table);
    mpy__bytes_append(compiler, output, (mpy__text){ (const char *)cells, cell_count });
}
