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

static uint8_t *write_names(mpy__compiler *compiler, const mpy__unit *unit, uint8_t *output)
{
    output = mpy__encode_vuint(output, mpy__qstr_index(compiler, unit->name));
    for (uint32_t i = 0; i < unit->positional_count + unit->keyword_only_count; i++)
        output =
            mpy__encode_vuint(output, mpy__qstr_index(compiler, parameter_name(compiler, unit, i)));
    return output;
}

static uint8_t *write_cells(const mpy__unit *unit, uint8_t *output)
{
    for (uint32_t i = 0; unit->children.count != 0 && i < unit->variables.count; i++)
        if (unit->variables.items[i]->binding == MPY__BINDING_CELL)
            *output++ = (uint8_t)unit->variables.items[i]->slot;
    return output;
}

/* The headers hold the sizes of the rest, which is therefore written first and then moved up. */
void mpy__write_prelude(mpy__compiler *compiler, const mpy__unit *unit, uint32_t state_size,
                        uint32_t block_depth, mpy__text line_table, mpy__bytes *output)
{
    size_t name_count = 1 + (size_t)unit->positional_count + unit->keyword_only_count;
    uint8_t *start =
        mpy__bytes_extend(compiler, output,
                          MPY__LONGEST_PRELUDE_HEADERS + name_count * MPY__LONGEST_VUINT +
                              line_table.size + UINT8_MAX + 1);
    uint8_t *info = start + MPY__LONGEST_PRELUDE_HEADERS;
    uint8_t *cells =
        (uint8_t *)memcpy(write_names(compiler, unit, info), line_table.bytes, line_table.size) +
        line_table.size;
    uint8_t *end = write_cells(unit, cells);
    mpy__prelude prelude = {
        .state_size = state_size,
        .block_depth = block_depth,
        .flags = unit->flags,
        .positional_count = unit->positional_count,
        .keyword_only_count = unit->keyword_only_count,
        .default_count = unit->default_count,
    };
    mpy__prelude_sizes sizes = { (uint32_t)(cells - info), (uint32_t)(end - cells) };
    uint8_t *rest = mpy__prelude_write_headers(start, &prelude, sizes);
    memmove(rest, info, (size_t)(end - info));
    output->count = (uint32_t)(rest + (end - info) - output->items);
}
