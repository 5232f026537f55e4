/*
 * mpy-cross starts with every jump long, and shortens any that would fit until none does. Starting
 * short and growing gives other bytes. Shortening a jump can only affect those near it, so only
 * they are tested again, and the work is linear.
 */
#include "format/draft.h"

#include "format/input.h"
#include "format/opcode.h"

/* The greatest distances that mpy-cross shortens. Forwards, one more would fit. */
enum { SIGNED_REACH = 62, UNSIGNED_REACH = 126, SHORT_JUMP_SIZE = 2 };

static bool is_signed(const mpy__draft *draft, const mpy__draft_jump *jump)
{
    return mpy__opcodes[draft->bytes[jump->offset]].operand != MPY__OPERAND_FORWARD;
}

static bool can_be_short(const mpy__draft *draft, uint32_t index)
{
    const mpy__draft_jump *jumps = draft->jumps, *jump = &jumps[index];
    mpy__draft_position target = draft->labels[jump->label];
    bool is_forward = target.jumps_before > index;
    uint32_t reach = is_signed(draft, jump) ? SIGNED_REACH : UNSIGNED_REACH;
    reach += is_forward && draft->uses_full_reach;
    uint32_t distance =
        is_forward ? target.offset - jump->offset - SHORT_JUMP_SIZE : jump->offset - target.offset;
    uint32_t first = is_forward ? index + 1 : target.jumps_before;
    uint32_t end = is_forward ? target.jumps_before : index;
    for (uint32_t i = first; i < end && distance <= reach; i++)
        distance += jumps[i].is_long;
    return distance <= reach;
}

/* The first jump that is still long and near enough to span jump `index`; or else the next one. */
static uint32_t first_affected(const mpy__draft_jump *jumps, uint32_t index, uint32_t last_long)
{
    uint32_t first = index + 1;
    for (uint32_t i = MPY__MIN(index, last_long); i-- > 0;) {
        if (jumps[index].offset - jumps[i].offset > UNSIGNED_REACH + SHORT_JUMP_SIZE)
            break;
        if (jumps[i].is_long)
            first = i;
    }
    return first;
}

size_t mpy__draft_choose_sizes(const mpy__draft *draft)
{
    mpy__draft_jump *jumps = draft->jumps;
    uint32_t failed_end = 0; /* No jump from here on has been tested and left long. */
    for (uint32_t i = 0; i < draft->jump_count;) {
        if (jumps[i].is_long && can_be_short(draft, i)) {
            jumps[i].is_long = false;
            i = first_affected(jumps, i, failed_end);
        } else {
            failed_end = jumps[i].is_long ? MPY__MAX(failed_end, i + 1) : failed_end;
            i++;
        }
    }
    uint32_t growth = 0;
    for (uint32_t i = 0; i < draft->jump_count; i++) {
        jumps[i].growth_before = growth;
        growth += jumps[i].is_long;
    }
    return (size_t)draft->size + growth;
}

/* Returns the end of the offset, or NULL if it does not fit. */
static uint8_t *write_offset(const mpy__draft *draft, const mpy__draft_jump *jump, uint8_t *output)
{
    int64_t origin = (int64_t)jump->offset + jump->growth_before + SHORT_JUMP_SIZE + jump->is_long;
    int64_t offset = mpy__draft_final_offset(draft, draft->labels[jump->label]) - origin;
    if (is_signed(draft, jump))
        offset += jump->is_long ? MPY__LONG_JUMP_BIAS : MPY__SHORT_JUMP_BIAS;
    if (offset < 0 || offset >= 2 * MPY__LONG_JUMP_BIAS)
        return NULL;
    if (jump->is_long) {
        *output++ = (uint8_t)(offset | MPY__MORE_BIT);
        offset >>= 7;
    }
    *output++ = (uint8_t)offset;
    return output;
}

const mpy__draft_jump *mpy__draft_write(const mpy__draft *draft, uint8_t *output)
{
    uint32_t copied = 0;
    for (uint32_t i = 0; i < draft->jump_count; i++) {
        const mpy__draft_jump *jump = &draft->jumps[i];
        uint32_t size = jump->offset + 1 - copied;
        memcpy(output, draft->bytes + copied, size);
        output = write_offset(draft, jump, output + size);
        if (!output)
            return jump;
        copied = jump->offset + SHORT_JUMP_SIZE;
    }
    memcpy(output, draft->bytes + copied, draft->size - copied);
    return NULL;
}
