/* Where the values of the bytecode's stack are, and moving them only when they must be moved. */
#include "format/opcode.h"
#include "vm/translate/translator.h"

mpy__operand mpy__stack_peek(const mpy__translator *t, uint32_t distance)
{
    uint32_t slot = t->depth - 1 - distance;
    return slot < t->settled ? mpy__in_register(mpy__home(t, slot)) : t->slots[slot];
}

mpy__operand mpy__stack_pop(mpy__translator *t)
{
    mpy__operand top = mpy__stack_peek(t, 0);
    t->depth--;
    t->settled = MPY__MIN(t->settled, t->depth);
    return top;
}

void mpy__stack_push(mpy__translator *t, mpy__operand operand)
{
    if (t->settled == t->depth && operand.place == mpy__home(t, t->depth))
        t->settled++;
    t->slots[t->depth++] = operand;
}

uint32_t mpy__stack_end(const mpy__translator *t)
{
    uint32_t end = mpy__home(t, t->depth);
    for (uint32_t slot = t->settled; slot < t->depth; slot++)
        end = MPY__MAX(end, t->slots[slot].place + (uint32_t)sizeof(mpy__obj));
    return end;
}

static bool is_away(const mpy__translator *t, uint32_t slot)
{
    return t->slots[slot].place != mpy__home(t, slot);
}

/* Does a slot that may be away find its value in this register? */
static bool is_borrowed(const mpy__translator *t, uint32_t place)
{
    for (uint32_t slot = t->settled; slot < t->depth; slot++)
        if (t->slots[slot].place == place)
            return true;
    return false;
}

static bool try_bring_home(mpy__translator *t, uint32_t slot)
{
    uint32_t home = mpy__home(t, slot);
    if (is_borrowed(t, home))
        return false;
    mpy__emit_move(t, home, t->slots[slot]);
    t->slots[slot] = mpy__in_register(home);
    return true;
}

/* Slots that are in each other's homes need one of those vacated. */
static void vacate(mpy__translator *t, uint32_t home)
{
    uint32_t scratch = offsetof(mpy__frame, scratch);
    mpy__emit_move(t, scratch, mpy__in_register(home));
    for (uint32_t slot = t->settled; slot < t->depth; slot++)
        if (t->slots[slot].place == home)
            t->slots[slot].place = scratch;
}

void mpy__stack_settle(mpy__translator *t)
{
    while (t->settled < t->depth) {
        bool has_moved = false;
        uint32_t stuck = t->depth;
        for (uint32_t slot = t->settled; slot < t->depth; slot++) {
            if (!is_away(t, slot))
                continue;
            if (try_bring_home(t, slot))
                has_moved = true;
            else
                stuck = slot;
        }
        if (stuck == t->depth)
            t->settled = t->depth;
        else if (!has_moved)
            vacate(t, mpy__home(t, stuck));
    }
}

uint32_t mpy__stack_exchange(mpy__translator *t, uint32_t pops, uint32_t pushes)
{
    mpy__stack_settle(t);
    uint32_t first = mpy__home(t, t->depth - pops);
    t->settled = t->depth = t->depth - pops + pushes;
    return first;
}

void mpy__stack_settle_under(mpy__translator *t, uint32_t count)
{
    for (uint32_t slot = t->settled; slot + count < t->depth; slot++)
        if (is_away(t, slot))
            mpy__stack_settle(t);
}

void mpy__stack_read(mpy__translator *t, uint32_t count, uint32_t *registers)
{
    for (uint32_t slot = t->depth - count; slot < t->depth; slot++)
        if (slot >= t->settled && t->slots[slot].place == MPY__IS_CONSTANT &&
            !try_bring_home(t, slot))
            mpy__stack_settle(t);
    while (count != 0)
        registers[--count] = mpy__stack_pop(t).place;
}

void mpy__stack_take(mpy__translator *t, uint32_t count, uint32_t *registers)
{
    uint32_t first = t->depth - count;
    for (uint32_t slot = t->settled; slot < first; slot++)
        if (t->slots[slot].place >= mpy__home(t, first))
            mpy__stack_settle(t);
    mpy__stack_read(t, count, registers);
}

uint32_t mpy__stack_push_home(mpy__translator *t)
{
    uint32_t home = mpy__home(t, t->depth);
    mpy__stack_push(t, mpy__in_register(home));
    return home;
}

uint32_t mpy__stack_push_result(mpy__translator *t)
{
    const mpy__flow_instruction *next = mpy__peek(t, 1);
    if (next && next->opcode == MPY__BC_STORE_FAST_N) {
        uint32_t local = mpy__local_register(t, (uint64_t)next->operand);
        if (!is_borrowed(t, local)) {
            t->index++;
            return local;
        }
    }
    return mpy__stack_push_home(t);
}

void mpy__stack_forget(mpy__translator *t, uint32_t local)
{
    for (uint32_t slot = t->settled; slot < t->depth; slot++)
        if (t->slots[slot].place == local && !try_bring_home(t, slot))
            mpy__stack_settle(t);
}
