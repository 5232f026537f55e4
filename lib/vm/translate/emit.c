/* The translator's output. It is on the C stack or in the heap, where its constants stay alive. */
#include "vm/translate/translator.h"

enum { COSTLY_WORK = 6 }; /* Counted in plain instructions. */
enum { MAX_UNITS = INT32_MAX / sizeof(mpy__instruction) };

typedef struct mpy__jump {
    struct mpy__jump *next;
    uint32_t unit;
    uint32_t target;
} jump;

static void resize(mpy__translator *t, size_t capacity)
{
    if (capacity > MAX_UNITS)
        mpy__raise_memory_error(t->vm);
    mpy__instruction *units = mpy__new(t->vm, capacity * sizeof *units);
    mpy__site *sites = mpy__new_bytes(t->vm, capacity * sizeof *sites);
    if (t->count != 0) {
        memcpy(units, t->units, t->count * sizeof *units);
        memcpy(sites, t->sites, t->count * sizeof *sites);
    }
    /* Those of the section before are still its code's. */
    if (t->units && t->units != t->code->entry && !t->is_draft) {
        mpy__gc_deallocate(&t->vm->heap, t->units);
        mpy__gc_deallocate(&t->vm->heap, t->sites);
    }
    t->units = units;
    t->sites = sites;
    t->capacity = capacity;
    t->is_draft = false;
}

void mpy__trim_units(mpy__translator *t)
{
    if (t->is_draft) {
        resize(t, t->count);
        return;
    }
    mpy__gc_truncate(&t->vm->heap, t->units, t->count * sizeof *t->units);
    mpy__gc_truncate(&t->vm->heap, t->sites, t->count * sizeof *t->sites);
}

mpy__instruction *mpy__emit_units(mpy__translator *t, mpy__op op, size_t payload_size)
{
    size_t units = 1 + (payload_size + sizeof(mpy__instruction) - 1) / sizeof(mpy__instruction);
    if (t->count + units > t->capacity)
        resize(t, MPY__MAX((t->count + units) * 3 / 2, t->flow.instruction_count * 2));
    mpy__instruction *instruction = &t->units[t->count];
    instruction->op = (uint8_t)op;
    instruction->units = (uint8_t)units;
    t->sites[t->count] = t->site;
    t->count += units;
    t->work += mpy__instructions[op].flags & MPY__IS_COSTLY ? COSTLY_WORK : 1;
    return instruction;
}

static mpy__instruction *with_operands(mpy__instruction *instruction, uint32_t a, uint32_t b,
                                       uint32_t c)
{
    instruction->a = a;
    instruction->b = b;
    instruction->c = c;
    return instruction;
}

mpy__instruction *mpy__emit(mpy__translator *t, mpy__op op, uint32_t a, uint32_t b, uint32_t c)
{
    return with_operands(mpy__emit_units(t, op, 0), a, b, c);
}

void mpy__emit_move(mpy__translator *t, uint32_t destination, mpy__operand source)
{
    if (source.place == MPY__IS_CONSTANT)
        mpy__emit(t, MPY__I_CONSTANT, destination, 0, 0)->constant = source.constant;
    else if (source.place != destination)
        mpy__emit(t, MPY__I_MOVE, destination, source.place, 0);
}

mpy__instruction *mpy__emit_attribute(mpy__translator *t, mpy__op op, uint32_t a, uint32_t b,
                                      mpy__obj name)
{
    return with_operands(mpy__emit_units(t, op, sizeof(mpy__attribute_cache)), a, b,
                         mpy__qstr_of(name));
}

mpy__instruction *mpy__emit_list(mpy__translator *t, mpy__op op, uint32_t a, uint32_t b,
                                 const uint32_t *registers, uint32_t count)
{
    mpy__instruction *instruction = mpy__emit_units(t, op, count * sizeof *registers);
    memcpy(mpy__payload(instruction), registers, count * sizeof *registers);
    return with_operands(instruction, a, b, count);
}

void mpy__emit_call(mpy__translator *t, mpy__op op, uint32_t result, uint32_t callee,
                    const uint32_t *registers, uint32_t count)
{
    size_t size = MPY__MAX(count * sizeof *registers, sizeof(mpy__attribute_cache));
    mpy__instruction *instruction = mpy__emit_units(t, op, size);
    memcpy(mpy__payload(instruction), registers, count * sizeof *registers);
    with_operands(instruction, result, callee, count - (op == MPY__I_CALL_METHOD));
}

mpy__instruction *mpy__emit_with_constant(mpy__translator *t, mpy__op op, uint32_t a, uint32_t b,
                                          mpy__obj constant)
{
    mpy__instruction *instruction =
        mpy__emit_units(t, mpy__instructions[op].constant_form, sizeof constant);
    instruction[1].constant = constant;
    return with_operands(instruction, a, b, 0);
}

void mpy__aim(mpy__translator *t, mpy__instruction *instruction, size_t target)
{
    uint32_t unit = (uint32_t)(instruction - t->units);
    jump *entry = mpy__arena_allocate(&t->arena, sizeof *entry);
    if (!entry)
        mpy__raise_memory_error(t->vm);
    *entry = (jump){ t->jumps, unit, (uint32_t)target };
    t->jumps = entry;
}

void mpy__resolve_jumps(mpy__translator *t)
{
    for (const jump *entry = t->jumps; entry; entry = entry->next)
        t->units[entry->unit].c =
            (t->labels[entry->target] - entry->unit) * (uint32_t)sizeof(mpy__instruction);
}

const mpy__flow_instruction *mpy__peek(const mpy__translator *t, size_t distance)
{
    for (size_t i = t->index + 1; i <= t->index + distance; i++)
        if (i >= t->flow.instruction_count || t->flow.instructions[i].is_target)
            return NULL;
    return &t->flow.instructions[t->index + distance];
}
