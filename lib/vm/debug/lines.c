/* Lines by unit of register code. */
#include "vm/debug/lines.h"

#include "format/prelude.h"
#include "object/container/dict.h"
#include "object/text/str.h"
#include "vm/translate/sections.h"

bool mpy__is_untraced_code(mpy_vm *vm, const mpy__code *code)
{
    const mpy__text prefix = MPY__TEXT("<frozen ");
    mpy__text file = mpy__str_text(vm, code->origin.file);
    return code->native ||
           (file.size > prefix.size && memcmp(file.bytes, prefix.bytes, prefix.size) == 0);
}

/* Units are not in the order of the bytecode, which is the only one that the table can be read in.
 */
static const uint32_t *lines_by_offset(mpy_vm *vm, const mpy__prelude *prelude)
{
    size_t count = prelude->instructions.size + 1;
    mpy__charge(vm, count / 8);
    uint32_t *lines = mpy__allocate_or_raise(vm, mpy__array_size(0, count, sizeof *lines),
                                             MPY_GC_NO_POINTERS | MPY__GC_IGNORES_LOCK);
    mpy__line_walk walk = mpy__line_walk_start(prelude);
    for (size_t offset = 0; offset < count; offset++)
        lines[offset] = mpy__line_walk_to(&walk, offset);
    return lines;
}

const uint32_t *mpy__unit_lines(mpy_vm *vm, mpy__code *code)
{
    mpy__code_extras *extras = mpy__code_extras_of(vm, code);
    if (MPY__LIKELY(extras->lines))
        return extras->lines;
    uint32_t *lines = mpy__allocate_or_raise(vm, (code->unit_count + 1) * sizeof *lines,
                                             MPY_GC_NO_POINTERS | MPY__GC_IGNORES_LOCK);
    if (!mpy__is_untraced_code(vm, code)) {
        const uint32_t *by_offset = lines_by_offset(vm, &code->raw->prelude);
        for (size_t unit = 0; unit < code->unit_count; unit += code->entry[unit].units)
            if (code->sites[unit].block != MPY__PROLOGUE)
                lines[unit] = by_offset[code->sites[unit].offset];
    }
    MPY__STORE(vm, extras->lines, lines);
    return lines;
}

static void add_lines(mpy_vm *vm, mpy__code *code, mpy__dict *found)
{
    if (code->native)
        return;
    mpy__check_stack(vm);
    code = mpy__whole_code(vm, code);
    const uint32_t *lines = mpy__unit_lines(vm, code);
    mpy__charge(vm, code->unit_count);
    for (size_t unit = 0; unit < code->unit_count; unit += code->entry[unit].units) {
        const mpy__instruction *instruction = &code->entry[unit];
        if (lines[unit] != 0)
            mpy__dict_set(vm, found, mpy__small(lines[unit]), MPY__NONE);
        if (instruction->op == MPY__I_MAKE_FUNCTION ||
            instruction->op == MPY__I_MAKE_FUNCTION_WITH_DEFAULTS)
            add_lines(vm, mpy__pointer(instruction[1].constant), found);
    }
}

mpy__list *mpy__traceable_lines(mpy_vm *vm, mpy__code *code)
{
    mpy__dict *found = mpy__dict_new(vm, 0);
    add_lines(vm, code, found);
    mpy__list *lines = mpy__list_from(vm, MPY__OBJ(found));
    mpy__list_sort(vm, lines, MPY__NONE, false);
    return lines;
}
