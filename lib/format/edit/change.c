/* Changed copies of a module, and the merging of several. Both come down to renumbering. */
#include "base/error.h"
#include "format/edit/sequence.h"
#include "format/target.h"

/* Renumbering */

/* Returns whether any operand changed. */
static bool renumber_operands(const mpy__sequence *sequence, const mpy__renumbering *numbers)
{
    bool has_changed = false;
    for (size_t i = 0; i < mpy__sequence_count(sequence); i++) {
        mpy__item *item = &mpy__sequence_items(sequence)[i];
        int64_t before = item->operand;
        if (mpy__opcodes[item->opcode].operand == MPY__OPERAND_QSTR)
            item->operand = mpy__renumbered_qstr(numbers, (uint32_t)before);
        else if (item->opcode == MPY__BC_LOAD_CONST_OBJ)
            item->operand += numbers->constant_shift;
        has_changed |= item->operand != before;
    }
    return has_changed;
}

static bool renumber_bytecode(mpy__editor *editor, mpy__raw_code *code,
                              const mpy__renumbering *numbers)
{
    mpy__prelude *prelude = &code->prelude;
    size_t count = mpy__named_parameter_count(prelude);
    uint32_t *names = mpy__editor_copy(editor, prelude->parameter_names, count * sizeof *names, 0);
    if (!names)
        return false;
    for (size_t i = 0; i < count; i++)
        names[i] = mpy__renumbered_qstr(numbers, names[i]);
    prelude->parameter_names = names;
    prelude->name = mpy__renumbered_qstr(numbers, prelude->name);

    mpy__sequence sequence = mpy__sequence_of(editor, code);
    bool ok =
        !sequence.items.failed && (!renumber_operands(&sequence, numbers) ||
                                   mpy__assemble(editor, &sequence, MPY__JUMPS_SHORTEST, code));
    mpy__sequence_clear(&sequence);
    return ok && mpy__encode_bytecode(editor, code);
}

static bool renumber(mpy__editor *editor, mpy__raw_code *code, void *numbers)
{
    return (code->kind != MPY_CODE_BYTECODE || renumber_bytecode(editor, code, numbers)) &&
           (!code->details || mpy__renumber_details(editor, code, numbers));
}

/* Changing */

/* The compiler shares qstr 0 with any name or str that is spelled like the source file. */
static bool find_use_of_source_name(mpy__editor *editor, mpy__raw_code *code, void *context)
{
    bool *is_used = context;
    if (code->kind != MPY_CODE_BYTECODE)
        return true;
    /* The top level of a merged module is named after its source, and stays so. */
    *is_used |= code->prelude.name == 0 && code != &editor->draft.body;
    for (size_t i = 0; i < mpy__named_parameter_count(&code->prelude); i++)
        *is_used |= code->prelude.parameter_names[i] == 0;
    mpy__input locals = mpy__input_over(code->details ? code->details->local_names : MPY__TEXT(""));
    while (mpy__input_left(&locals) != 0)
        *is_used |= mpy__input_vuint(&locals) == 0;
    mpy__sequence sequence = mpy__sequence_of(editor, code);
    *is_used |= renumber_operands(&sequence, &(mpy__renumbering){ .source_name = 1 });
    bool ok = !sequence.items.failed;
    mpy__sequence_clear(&sequence);
    return ok;
}

static bool rename_source(mpy__editor *editor, mpy__text name)
{
    mpy_module *draft = &editor->draft;
    uint32_t count = (uint32_t)draft->qstr_count;
    mpy__text *qstrs = mpy__editor_copy(editor, draft->qstrs, count * sizeof name, sizeof name);
    bool is_used = false;
    if (!qstrs || !mpy__editor_check_qstr(editor, name) ||
        !mpy__edit_tree(editor, &draft->body, find_use_of_source_name, &is_used))
        return false;
    qstrs[count] = qstrs[0];
    qstrs[0] = name;
    draft->qstrs = qstrs;
    draft->qstr_count += is_used;
    mpy__renumbering numbers = { .qstr_count = count, .source_name = count };
    return !is_used || mpy__edit_tree(editor, &draft->body, renumber, &numbers);
}

static bool strip(mpy__editor *editor, mpy__raw_code *code, void *context)
{
    const uint32_t *flags = context;
    if (*flags & MPY_EDIT_NO_DEBUG_INFO && !editor->draft.is_for_libmpy)
        code->details = NULL;
    if (*flags & MPY_EDIT_NO_SOURCE_LINES && code->kind == MPY_CODE_BYTECODE) {
        code->prelude.line_table.size = 0;
        return mpy__encode_bytecode(editor, code);
    }
    return mpy__end_relocations(editor, code);
}

static bool apply(mpy__editor *editor, mpy_edit_options *options)
{
    return mpy__edit_tree(editor, &editor->draft.body, strip, &options->flags) &&
           (!options->source_name || rename_source(editor, mpy__text_of(options->source_name)));
}

/* Merging */

static bool has_machine_code(const mpy_module *module)
{
    return module->arch != MPY_ARCH_NONE || mpy__find_machine_code(&module->body);
}

/* Machine code cannot be renumbered, so the input that has some goes first. */
static bool order_inputs(mpy__editor *editor, const mpy_module **inputs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const mpy_module *input = inputs[i];
        if (input->is_for_libmpy)
            return mpy__editor_fail(editor, MPY_ERR_INCOMPATIBLE,
                                    "a module for libmpy cannot be merged: compile without "
                                    "--for-libmpy and --dialect=python");
        if (i == 0 || !has_machine_code(input))
            continue;
        if (has_machine_code(inputs[0]))
            return mpy__editor_fail(editor, MPY_ERR_INCOMPATIBLE,
                                    "only one of the modules to merge can have machine code");
        memmove(inputs + 1, inputs, i * sizeof(const mpy_module *));
        inputs[0] = input;
    }
    return true;
}

static bool join_tables(mpy__editor *editor, const mpy_module *const *inputs, size_t count)
{
    mpy_module *draft = &editor->draft;
    mpy__buffer qstrs = { .allocator = editor->arena.allocator }, constants = qstrs;
    for (size_t i = 0; i < count; i++) {
        const mpy_module *input = inputs[i];
        mpy__buffer_append(&qstrs, input->qstrs, input->qstr_count * sizeof *input->qstrs);
        mpy__buffer_append(&constants, input->constants,
                           input->constant_count * sizeof *input->constants);
        draft->small_int_bits = MPY__MAX(draft->small_int_bits, input->small_int_bits);
    }
    mpy__text kept;
    bool ok = mpy__editor_keep(editor, &qstrs, &kept);
    draft->qstrs = (const void *)kept.bytes;
    draft->qstr_count = kept.size / sizeof *draft->qstrs;
    ok &= mpy__editor_keep(editor, &constants, &kept);
    draft->constants = (const void *)kept.bytes;
    draft->constant_count = kept.size / sizeof *draft->constants;
    return ok;
}

/* A plain call leaves the name space alone, so each input's top level runs in the module's. */
static bool make_top_level(mpy__editor *editor, const mpy__raw_code *bodies, size_t count)
{
    mpy__sequence sequence = mpy__sequence_new(editor);
    for (size_t i = 0; i < count; i++) {
        mpy__sequence_put(&sequence, MPY__BC_MAKE_FUNCTION, (int64_t)i);
        mpy__sequence_put(&sequence, MPY__BC_CALL_FUNCTION, 0);
        mpy__sequence_put(&sequence, MPY__BC_POP_TOP, 0);
    }
    mpy__sequence_put(&sequence, MPY__BC_LOAD_CONST_NONE, 0);
    mpy__sequence_put(&sequence, MPY__BC_RETURN_VALUE, 0);
    mpy__raw_code *top = &editor->draft.body;
    *top = (mpy__raw_code){ .prelude.state_size = 1, .children = bodies, .child_count = count };
    return mpy__assemble(editor, &sequence, MPY__JUMPS_SHORTEST, top) &&
           mpy__encode_bytecode(editor, top);
}

static bool merge(mpy__editor *editor, const mpy_module *const *inputs, size_t count)
{
    mpy__raw_code *bodies = mpy__arena_array(&editor->arena, count, sizeof *bodies);
    bool ok = bodies && join_tables(editor, inputs, count);
    mpy__renumbering numbers = { 0 };
    uint32_t dropped = MPY_EDIT_NO_DEBUG_INFO;
    for (size_t i = 0; ok && i < count; i++) {
        bodies[i] = inputs[i]->body;
        ok = mpy__edit_tree(editor, &bodies[i], strip, &dropped) &&
             (i == 0 || mpy__edit_tree(editor, &bodies[i], renumber, &numbers));
        numbers.source_name = numbers.qstr_shift += (uint32_t)inputs[i]->qstr_count;
        numbers.constant_shift += (uint32_t)inputs[i]->constant_count;
    }
    return ok && make_top_level(editor, bodies, count);
}

static bool make_draft(mpy__editor *editor, const mpy_module *const *modules, size_t count)
{
    const mpy_module **inputs = mpy__arena_array(&editor->arena, count, sizeof(const mpy_module *));
    bool ok = inputs != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        inputs[i] = mpy__editor_verified_input(editor, modules[i]);
        ok = inputs[i] != NULL;
    }
    if (!ok || (count > 1 && !order_inputs(editor, inputs, count)))
        return false;
    mpy__editor_start_from(editor, inputs[0]);
    return count == 1 || merge(editor, inputs, count);
}

/* Entry points */

mpy_status mpy_module_merge(const mpy_module *const *modules, size_t count,
                            const mpy_edit_options *options, mpy_module **merged, mpy_error **error)
{
    mpy__error_reset(error);
    if (merged)
        *merged = NULL;
    bool has_all = modules && count != 0 && merged;
    for (size_t i = 0; has_all && i < count; i++)
        has_all = modules[i] != NULL;
    if (!has_all)
        return mpy__fail_invalid(error, "an edit needs its modules and a place for the result");
    mpy_edit_options chosen;
    mpy_status status = mpy__options_copy(&chosen, sizeof chosen, options, error);
    if (status != MPY_OK)
        return status;
    if (chosen.flags & ~(uint32_t)(MPY_EDIT_NO_SOURCE_LINES | MPY_EDIT_NO_DEBUG_INFO) ||
        chosen.reserved != 0)
        return mpy__fail_invalid(error, "unknown edit flags");
    mpy__editor editor = { .arena.allocator = modules[0]->arena.allocator, .error = error };
    return mpy__editor_close(&editor, make_draft(&editor, modules, count) &&
                                          apply(&editor, &chosen) &&
                                          mpy__editor_publish(&editor, merged));
}

mpy_status mpy_module_edit(const mpy_module *module, const mpy_edit_options *options,
                           mpy_module **copy, mpy_error **error)
{
    return mpy_module_merge(&module, 1, options, copy, error);
}
