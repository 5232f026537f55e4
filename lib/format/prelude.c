/* The prelude of a function: its signature, names, line table and cells. */
#include "format/prelude.h"

/* Adds `bits` to a field at `shift`. Padding with zero bits may go on for ever. */
static void add_bits(mpy__input *input, uint32_t *field, uint32_t bits, size_t shift)
{
    enum { FIELD_BITS = 30 }; /* Sums of a few fields then fit in 32 bits. */
    if (bits == 0)
        return;
    if (shift >= FIELD_BITS || bits >> (FIELD_BITS - shift) != 0)
        mpy__input_fail(input, MPY__CURSOR_OVERFLOW);
    else
        *field |= bits << shift;
}

static void read_signature(mpy__input *input, mpy__prelude *prelude)
{
    uint8_t byte = mpy__input_byte(input);
    *prelude = (mpy__prelude){
        .state_size = byte >> 3 & 15,
        .block_depth = byte >> 2 & 1,
        .positional_count = byte & 3,
    };
    for (size_t k = 0; byte & MPY__MORE_BIT; k++) {
        byte = mpy__input_byte(input);
        add_bits(input, &prelude->flags, byte >> 6 & 1, k);
        add_bits(input, &prelude->state_size, byte >> 4 & 3, 4 + 2 * k);
        add_bits(input, &prelude->keyword_only_count, byte >> 3 & 1, k);
        add_bits(input, &prelude->positional_count, byte >> 2 & 1, 2 + k);
        add_bits(input, &prelude->block_depth, byte >> 1 & 1, 1 + k);
        add_bits(input, &prelude->default_count, byte & 1, k);
    }
    prelude->state_size++;
}

mpy__prelude_sizes mpy__prelude_read_headers(mpy__input *input, mpy__prelude *prelude)
{
    read_signature(input, prelude);
    mpy__prelude_sizes sizes = { 0 };
    uint8_t byte = MPY__MORE_BIT;
    for (size_t k = 0; byte & MPY__MORE_BIT; k++) {
        byte = mpy__input_byte(input);
        add_bits(input, &sizes.info, byte >> 1 & 0x3F, 6 * k);
        add_bits(input, &sizes.cells, byte & 1, k);
    }
    return sizes;
}

/* Takes the lowest `count` bits off a field. */
static uint32_t take(uint32_t *field, int count)
{
    uint32_t bits = *field & ((1U << count) - 1);
    *field >>= count;
    return bits;
}

/* Six numbers are interleaved, a few bits of each in every byte, until all are used up. */
static uint8_t *write_signature(uint8_t *output, const mpy__prelude *prelude)
{
    uint32_t slots = MPY__MAX(prelude->state_size, 1U) - 1, blocks = prelude->block_depth;
    uint32_t positional = prelude->positional_count, keyword_only = prelude->keyword_only_count;
    uint32_t flags = prelude->flags, defaults = prelude->default_count;
    uint32_t bits = take(&slots, 4) << 3 | take(&blocks, 1) << 2 | take(&positional, 2);
    while (slots | blocks | flags | positional | keyword_only | defaults) {
        *output++ = (uint8_t)(bits | MPY__MORE_BIT);
        bits = take(&flags, 1) << 6 | take(&slots, 2) << 4 | take(&keyword_only, 1) << 3 |
               take(&positional, 1) << 2 | take(&blocks, 1) << 1 | take(&defaults, 1);
    }
    *output++ = (uint8_t)bits;
    return output;
}

uint8_t *mpy__prelude_write_headers(uint8_t *output, const mpy__prelude *prelude,
                                    mpy__prelude_sizes sizes)
{
    output = write_signature(output, prelude);
    do {
        uint32_t bits = take(&sizes.info, 6) << 1 | take(&sizes.cells, 1);
        *output++ = (uint8_t)(bits | (sizes.info | sizes.cells ? MPY__MORE_BIT : 0));
    } while (sizes.info | sizes.cells);
    return output;
}

static mpy_status read_info(mpy__arena *arena, mpy__input info, mpy__prelude *prelude)
{
    prelude->name = mpy__input_vuint(&info);
    size_t count = mpy__named_parameter_count(prelude);
    if (count > mpy__input_left(&info))
        return MPY_ERR_DAMAGED;
    uint32_t *names = mpy__arena_allocate(arena, count * sizeof *names);
    if (!names)
        return MPY_ERR_NOMEM;
    for (size_t i = 0; i < count; i++)
        names[i] = mpy__input_vuint(&info);
    prelude->parameter_names = names;
    prelude->line_table = mpy__input_text(&info, mpy__input_left(&info));
    return info.fault ? MPY_ERR_DAMAGED : MPY_OK;
}

mpy_status mpy__prelude_decode(mpy__arena *arena, mpy__raw_code *code)
{
    mpy__prelude *prelude = &code->prelude;
    mpy__input input = mpy__input_over(code->bytes);
    mpy__input_text(&input, code->prelude_offset);
    mpy__prelude_sizes sizes = mpy__prelude_read_headers(&input, prelude);
    mpy__text info = mpy__input_text(&input, sizes.info);
    prelude->cells = mpy__input_text(&input, sizes.cells);
    if (code->kind == MPY_CODE_BYTECODE)
        prelude->instructions = mpy__input_text(&input, mpy__input_left(&input));
    return input.fault ? MPY_ERR_DAMAGED : read_info(arena, mpy__input_over(info), prelude);
}

uint32_t mpy__code_free_count(const mpy_module *module, const mpy__raw_code *code)
{
    const mpy__prelude *prelude = &code->prelude;
    if (code->details)
        return MPY__MIN(code->details->free_count, prelude->positional_count);
    uint32_t count = 0;
    while (count + prelude->default_count < prelude->positional_count &&
           mpy__text_equal(module->qstrs[prelude->parameter_names[count]], MPY__TEXT("*")))
        count++;
    return count;
}

uint8_t *mpy__write_line_step(uint8_t *output, mpy__line_step step)
{
    enum { LONG_BYTES = 15, LONG_LINES = 2047 };
    mpy__text back = MPY__LINES_GO_BACK;
    for (; step.bytes > MPY__SHORT_STEP_BYTES; step.bytes -= MPY__SHORT_STEP_BYTES)
        *output++ = MPY__SHORT_STEP_BYTES;
    for (uint32_t lines; step.lines != 0; step.lines -= lines, step.bytes = 0) {
        bool is_short = step.lines <= 2 * MPY__SHORT_STEP_LINES || step.bytes > LONG_BYTES;
        lines =
            MPY__MIN(step.lines, is_short ? (uint32_t)MPY__SHORT_STEP_LINES : (uint32_t)LONG_LINES);
        if (step.goes_back)
            output = (uint8_t *)memcpy(output, back.bytes, back.size) + back.size;
        if (!is_short)
            *output++ = (uint8_t)(0x80 | lines >> 8 << 4 | step.bytes);
        *output++ = (uint8_t)(is_short ? lines << MPY__SHORT_STEP_SHIFT | step.bytes : lines);
    }
    return output;
}

uint32_t mpy__line_walk_to(mpy__line_walk *walk, size_t offset)
{
    mpy__text back = MPY__LINES_GO_BACK;
    while (mpy__input_left(&walk->table) != 0) {
        bool goes_back = mpy__input_left(&walk->table) > back.size &&
                         memcmp(walk->table.next, back.bytes, back.size) == 0;
        const uint8_t *entry = walk->table.next + (goes_back ? back.size : 0);
        bool is_long = *entry & 0x80;
        size_t bytes = *entry & (is_long ? 0x0F : 0x1F);
        if (walk->offset + bytes > offset)
            break;
        walk->table.next = entry + 1;
        walk->offset += bytes;
        uint32_t lines =
            is_long ? (*entry & 0x70U) << 4 | mpy__input_byte(&walk->table) : *entry >> 5U;
        walk->line = goes_back ? walk->line - MPY__MIN(lines, walk->line) : walk->line + lines;
    }
    return walk->line;
}

uint32_t mpy__prelude_line(const mpy__prelude *prelude, size_t offset)
{
    mpy__line_walk walk = mpy__line_walk_start(prelude);
    return mpy__line_walk_to(&walk, offset);
}
