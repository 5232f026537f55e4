/* The code of a builder: instructions, functions, and the module that they make. */
#include "format/edit/builder.h"

#include "base/error.h"
#include "format/inspect/handles.h"
#include "format/output.h"
#include "format/verify/flow.h"

enum { LABEL_LIMIT = 1 << 24 };

/* Instructions */

mpy_status mpy_builder_add_label(mpy_builder *builder, size_t label, mpy_error **error)
{
    bool ok = mpy__builder_enter(builder, NULL) &&
              (label < LABEL_LIMIT || mpy__builder_misuse(builder, "a label is 2^24 or more"));
    if (ok)
        mpy__sequence_put(&builder->pending, MPY__LABEL, (int64_t)label);
    return mpy__builder_leave(builder, ok && !builder->pending.items.failed, error);
}

/* The general form, or 0 if there is no such instruction. */
static uint8_t opcode_of(const mpy_instruction *instruction)
{
    const char *name = instruction->name;
    /* What inspect.h gives has both, which saves the search. */
    uint32_t opcode = instruction->opcode <= UINT8_MAX ? instruction->opcode : 0;
    for (uint32_t next = 0; name; opcode = next++) {
        if (opcode > UINT8_MAX)
            return 0;
        const char *known = mpy__opcodes[opcode].name;
        if (known && known[0] == name[0] && strcmp(known, name) == 0)
            break;
    }
    return mpy__opcode_general(mpy__opcodes[opcode].first);
}

static bool fits_operand(const mpy_builder *builder, uint8_t opcode, int64_t operand)
{
    switch (mpy__opcodes[opcode].operand) {
    case MPY__OPERAND_NONE:
    case MPY__OPERAND_IN_OPCODE:
        return operand >= 0 && operand <= UINT8_MAX - opcode &&
               mpy__opcodes[opcode + operand].first == opcode;
    case MPY__OPERAND_INT:
        return mpy__fits_small_int(operand, builder->editor.draft.small_int_bits);
    default:
        return operand >= 0 &&
               operand <= (mpy__opcode_has_target(opcode) ? LABEL_LIMIT - 1 : (int64_t)UINT32_MAX);
    }
}

static bool add_instruction(mpy_builder *builder, const mpy_instruction *instruction)
{
    if (!instruction)
        return mpy__builder_misuse(builder, "the instruction is NULL");
    uint8_t opcode = opcode_of(instruction);
    if (opcode == 0 && instruction->name)
        return mpy__editor_fail(&builder->editor, MPY_ERR_INVALID, "no instruction is named %.40s",
                                instruction->name);
    if (opcode == 0)
        return mpy__builder_misuse(builder, "the opcode is unassigned");
    const mpy__opcode_info *info = &mpy__opcodes[opcode];
    bool has_extra = info->operand == MPY__OPERAND_CHILD_AND_BYTE || opcode == MPY__BC_UNWIND_JUMP;
    if (!fits_operand(builder, opcode, instruction->operand))
        return mpy__editor_fail(&builder->editor, MPY_ERR_RANGE, "%s cannot have the operand %jd",
                                info->name, (intmax_t)instruction->operand);
    if (instruction->extra > (has_extra ? UINT8_MAX : 0))
        return mpy__editor_fail(&builder->editor, MPY_ERR_RANGE, "%s cannot have the extra byte %u",
                                info->name, (unsigned)instruction->extra);
    mpy__sequence_add(&builder->pending, (mpy__item){ instruction->operand, instruction->line,
                                                      opcode, (uint8_t)instruction->extra });
    return !builder->pending.items.failed;
}

mpy_status mpy_builder_add_instruction(mpy_builder *builder, const mpy_instruction *instruction,
                                       mpy_error **error)
{
    bool ok = mpy__builder_enter(builder, NULL) && add_instruction(builder, instruction);
    return mpy__builder_leave(builder, ok, error);
}

/* Frames. MicroPython trusts the size of a frame, so it has to be right. */

/* The slots that MicroPython's VM uses at an instruction, beyond those that the verifier counts. */
static uint32_t hidden_slots(const mpy__flow *flow, uint32_t index)
{
    const mpy__flow_instruction *instruction = &flow->instructions[index];
    uint32_t slots = instruction->opcode == MPY__BC_WITH_CLEANUP;
    if (instruction->opcode == MPY__BC_UNWIND_JUMP ||
        instruction->opcode == MPY__FLOW_JUMP_IF_UNWINDING)
        slots = 2;
    /* The record of a return or a jump that runs a finally block has a second slot. */
    for (int32_t open = instruction->block; open != MPY__NO_BLOCK; open = flow->blocks[open].parent)
        slots +=
            flow->blocks[open].kind != MPY__BLOCK_EXCEPT && flow->blocks[open].handler <= index;
    return slots;
}

static bool size_frame(mpy__editor *editor, mpy__raw_code *code)
{
    mpy__raw_code roomy = *code;
    roomy.bytes = code->prelude.instructions;
    roomy.prelude.state_size = roomy.prelude.block_depth = UINT32_MAX;
    mpy__arena arena = { .allocator = editor->arena.allocator };
    mpy__flow flow;
    editor->status =
        mpy__flow_analyse(&editor->draft, &roomy, mpy__least_free_count(&code->prelude), &arena,
                          &flow, editor->error);
    if (editor->status == MPY_OK) {
        mpy__prelude *prelude = &code->prelude;
        uint32_t locals =
            MPY__MAX(flow.local_count, code->details ? code->details->local_count : 0);
        for (uint32_t i = 0; i < flow.instruction_count; i++) {
            uint32_t slots = locals + flow.instructions[i].depth + hidden_slots(&flow, i);
            prelude->state_size = MPY__MAX(prelude->state_size, slots);
        }
        prelude->block_depth = MPY__MAX(prelude->block_depth, flow.max_blocks);
    }
    mpy__arena_clear(&arena);
    return editor->status == MPY_OK;
}

/* Code */

static bool keep_bytes(mpy_builder *builder, const void *bytes, size_t size, mpy__text *kept)
{
    if (!bytes && size != 0)
        return mpy__builder_misuse(builder, "the code has a size for an array that is NULL");
    *kept = (mpy__text){ mpy__editor_copy(&builder->editor, bytes, size, 0), size };
    return kept->bytes != NULL;
}

static bool check_names(mpy_builder *builder, const mpy__prelude *prelude)
{
    uint32_t highest = prelude->name;
    for (size_t i = 0; i < mpy__named_parameter_count(prelude); i++)
        highest = MPY__MAX(highest, prelude->parameter_names[i]);
    return highest < builder->editor.draft.qstr_count ||
           mpy__builder_misuse(builder, "the name of the code, or of a parameter, is not a qstr");
}

static bool make_bytecode(mpy_builder *builder, const mpy_code_spec *spec, mpy__raw_code *code)
{
    if (spec->positional_count > UINT16_MAX || spec->keyword_only_count > UINT16_MAX)
        return mpy__editor_fail(&builder->editor, MPY_ERR_RANGE, "there are too many parameters");
    mpy__prelude *prelude = &code->prelude;
    *prelude = (mpy__prelude){
        .state_size = spec->state_size,
        .block_depth = spec->block_depth,
        .flags = spec->flags,
        .positional_count = spec->positional_count,
        .keyword_only_count = spec->keyword_only_count,
        .default_count = spec->default_count,
        .name = spec->name,
    };
    mpy__text names;
    if (!keep_bytes(builder, spec->parameters,
                    mpy__named_parameter_count(prelude) * sizeof(uint32_t), &names))
        return false;
    prelude->parameter_names = (const void *)names.bytes;
    return check_names(builder, prelude) &&
           keep_bytes(builder, spec->cells, spec->cell_count, &prelude->cells) &&
           mpy__assemble(&builder->editor, &builder->pending, MPY__JUMPS_AS_MPY_CROSS, code) &&
           size_frame(&builder->editor, code) && mpy__encode_bytecode(&builder->editor, code);
}

static bool link_native(mpy_builder *builder, const mpy_code_spec *spec, mpy__raw_code *code)
{
    code->prelude_offset = spec->prelude_offset;
    mpy_status status = mpy__prelude_decode(&builder->editor.arena, code);
    if (status == MPY_ERR_DAMAGED)
        return mpy__builder_misuse(builder, "the native code has no prelude at that offset");
    return status == MPY_OK && check_names(builder, &code->prelude);
}

static bool link_viper(mpy_builder *builder, const mpy_code_spec *spec, mpy__raw_code *code,
                       mpy__linkage *linkage)
{
    code->viper_flags = (spec->relocations_size != 0 ? MPY__VIPER_RELOCATIONS : 0) |
                        (spec->rodata_size != 0 ? MPY__VIPER_RODATA : 0) |
                        (spec->bss_size != 0 ? MPY__VIPER_BSS : 0);
    linkage->bss_size = spec->bss_size;
    return keep_bytes(builder, spec->rodata, spec->rodata_size, &linkage->rodata) &&
           keep_bytes(builder, spec->relocations, spec->relocations_size, &linkage->relocations);
}

static bool make_machine_code(mpy_builder *builder, const mpy_code_spec *spec, mpy__raw_code *code)
{
    if (builder->editor.draft.arch == MPY_ARCH_NONE)
        return mpy__builder_misuse(builder, "machine code needs a builder with an architecture");
    mpy__linkage *linkage = mpy__arena_array(&builder->editor.arena, 1, sizeof *linkage);
    code->linkage = linkage;
    if (!linkage || !keep_bytes(builder, spec->machine_code, spec->machine_code_size, &code->bytes))
        return false;
    if (spec->kind == MPY_CODE_NATIVE)
        return link_native(builder, spec, code);
    if (spec->kind == MPY_CODE_VIPER)
        return link_viper(builder, spec, code, linkage);
    linkage->asm_argument_count = spec->positional_count;
    linkage->asm_result_type = spec->result_type;
    return true;
}

static size_t code_count(const mpy_builder *builder)
{
    return builder->codes.size / sizeof(mpy__added_code);
}

static mpy__added_code *code_at(const mpy_builder *builder, size_t index)
{
    return (mpy__added_code *)(void *)builder->codes.bytes + index;
}

static bool adopt_children(mpy_builder *builder, const mpy_code_spec *spec, mpy__raw_code *code)
{
    if (spec->child_count > code_count(builder) || (spec->child_count != 0 && !spec->children))
        return mpy__builder_misuse(builder, "the children of the code have not been added");
    mpy__raw_code *children =
        mpy__arena_array(&builder->editor.arena, spec->child_count, sizeof *children);
    for (size_t i = 0; children && i < spec->child_count; i++) {
        if (spec->children[i] >= code_count(builder) ||
            code_at(builder, spec->children[i])->has_parent)
            return mpy__builder_misuse(builder,
                                       "a child has not been added, or has a parent already");
        code_at(builder, spec->children[i])->has_parent = true;
        children[i] = code_at(builder, spec->children[i])->code;
    }
    code->children = children;
    code->child_count = spec->child_count;
    return children != NULL;
}

/* A module with sections gives all its code details, and those lead up to its top level. */
static bool check_origin(mpy_builder *builder, const mpy__raw_code *code)
{
    const mpy_module *base = builder->base;
    bool could_be_ours = base && !base->body.details == !code->details;
    while (code->details && code->details->parent)
        code = code->details->parent;
    return (could_be_ours && (!code->details || code == &base->body)) ||
           mpy__builder_misuse(builder, "the code is not part of the builder's base");
}

static bool append_code(mpy_builder *builder, const mpy__raw_code *code, uint32_t *index)
{
    mpy__buffer_append(&builder->codes, &(mpy__added_code){ .code = *code },
                       sizeof(mpy__added_code));
    if (index && !builder->codes.failed)
        *index = (uint32_t)code_count(builder) - 1;
    return !builder->codes.failed;
}

static bool add_code(mpy_builder *builder, const mpy_code_spec *given, uint32_t *index)
{
    mpy_code_spec spec;
    builder->editor.status = mpy__options_copy(&spec, sizeof spec, given, builder->editor.error);
    if (builder->editor.status != MPY_OK)
        return false;
    if (!given || spec.kind > MPY_CODE_ASM || spec.reserved != 0)
        return mpy__builder_misuse(builder, "the code is NULL, or of an unknown kind");
    mpy__raw_code code = { .kind = spec.kind };
    if (spec.original && builder->base && builder->base->body.details) {
        if (!check_origin(builder, mpy__code_of(spec.original)))
            return false;
        code.details = mpy__code_of(spec.original)->details;
    }
    return adopt_children(builder, &spec, &code) &&
           (spec.kind == MPY_CODE_BYTECODE ? make_bytecode : make_machine_code)(builder, &spec,
                                                                                &code) &&
           append_code(builder, &code, index);
}

mpy_status mpy_builder_add_code(mpy_builder *builder, const mpy_code_spec *spec, uint32_t *index,
                                mpy_error **error)
{
    bool ok = mpy__builder_enter(builder, index) && add_code(builder, spec, index);
    return mpy__builder_leave(builder, ok, error);
}

mpy_status mpy_builder_copy_code(mpy_builder *builder, const mpy_code *code, uint32_t *index,
                                 mpy_error **error)
{
    bool ok = mpy__builder_enter(builder, index) &&
              (code || mpy__builder_misuse(builder, "the code is NULL")) &&
              check_origin(builder, mpy__code_of(code)) &&
              append_code(builder, mpy__code_of(code), index);
    return mpy__builder_leave(builder, ok, error);
}

mpy_status mpy_code_describe(const mpy_code *code, mpy_code_spec *spec, mpy_error **error)
{
    mpy__error_reset(error);
    if (!code || !spec || spec->size < sizeof *spec)
        return mpy__fail_invalid(error, "mpy_code_describe() needs code, and a spec with its size");
    const mpy__raw_code *raw = mpy__code_of(code);
    const mpy__linkage *linkage = mpy__linkage_of(raw);
    mpy__text machine_code = raw->kind != MPY_CODE_BYTECODE ? raw->bytes : (mpy__text){ 0 };
    *spec = (mpy_code_spec){
        .size = spec->size,
        .child_count = raw->child_count,
        .parameters = raw->prelude.parameter_names,
        .cells = (const uint8_t *)raw->prelude.cells.bytes,
        .cell_count = raw->prelude.cells.size,
        .machine_code = (const uint8_t *)machine_code.bytes,
        .machine_code_size = machine_code.size,
        .rodata = (const uint8_t *)linkage->rodata.bytes,
        .rodata_size = linkage->rodata.size,
        .relocations = (const uint8_t *)linkage->relocations.bytes,
        .relocations_size = linkage->relocations.size,
        .original = code,
        .kind = raw->kind,
        .name = raw->prelude.name,
        .flags = raw->prelude.flags,
        .positional_count = (uint32_t)mpy_code_get(code, MPY_CODE_POSITIONAL_COUNT),
        .keyword_only_count = raw->prelude.keyword_only_count,
        .default_count = raw->prelude.default_count,
        .state_size = raw->prelude.state_size,
        .block_depth = raw->prelude.block_depth,
        .prelude_offset = raw->prelude_offset,
        .bss_size = linkage->bss_size,
        .result_type = linkage->asm_result_type,
    };
    return MPY_OK;
}

/* Sections */

/* What the compiler calls a local that has no name. */
#define UNNAMED MPY__TEXT("*")

/* New code names its parameters. Its cells need a name too, and get none that means anything. */
static bool make_details(mpy_builder *builder, mpy__raw_code *code)
{
    const mpy__prelude *prelude = &code->prelude;
    mpy__code_details *details = mpy__arena_array(&builder->editor.arena, 1, sizeof *details);
    uint32_t unnamed;
    if (!details || !mpy__builder_intern(builder, UNNAMED, &unnamed))
        return false;
    details->scope =
        code == &builder->editor.draft.body ? MPY__SCOPE_OF_MODULE : MPY__SCOPE_OF_FUNCTION;
    details->first_line = 1;
    details->free_count = mpy__code_free_count(&builder->editor.draft, code);
    details->local_count = mpy__parameter_count(prelude);
    for (size_t i = 0; i < prelude->cells.size; i++)
        details->local_count =
            MPY__MAX(details->local_count, (uint8_t)prelude->cells.bytes[i] + 1U);
    mpy__buffer names = { .allocator = builder->editor.arena.allocator };
    for (uint32_t i = 0; i < details->local_count; i++)
        mpy__put_vuint(&names, i < mpy__named_parameter_count(prelude) ? prelude->parameter_names[i]
                                                                       : unnamed);
    code->details = details;
    return mpy__editor_keep(&builder->editor, &names, &details->local_names);
}

static bool complete_code(mpy__editor *editor, mpy__raw_code *code, void *context)
{
    mpy_builder *builder = context;
    if (!mpy__end_relocations(editor, code))
        return false;
    if (!builder->base || !builder->base->body.details)
        return true;
    mpy__renumbering numbers = { .qstr_count = (uint32_t)builder->base->qstr_count };
    return code->details ? mpy__renumber_details(editor, code, &numbers)
                         : make_details(builder, code);
}

static bool has_new_code(const mpy_builder *builder)
{
    for (size_t i = 0; i < code_count(builder); i++)
        if (!code_at(builder, i)->code.details)
            return true;
    return false;
}

static bool finish(mpy_builder *builder, mpy_module **module)
{
    if (!module || code_count(builder) == 0)
        return mpy__builder_misuse(builder, "a module needs code, and a place to be put");
    if (mpy__sequence_count(&builder->pending) != 0)
        return mpy__builder_misuse(builder, "no code was added for the last instructions");
    /* The names of locals are numbered after the qstrs, so all of those must be there first. */
    if (builder->base && builder->base->body.details && has_new_code(builder) &&
        !mpy__builder_intern(builder, UNNAMED, NULL))
        return false;
    mpy__editor *editor = &builder->editor;
    editor->draft.body = code_at(builder, code_count(builder) - 1)->code;
    return mpy__edit_tree(editor, &editor->draft.body, complete_code, builder) &&
           mpy__editor_publish(editor, module);
}

mpy_status mpy_builder_finish(mpy_builder *builder, mpy_module **module, mpy_error **error)
{
    if (module)
        *module = NULL;
    bool ok = mpy__builder_enter(builder, NULL) && finish(builder, module);
    return mpy__builder_leave(builder, ok, error);
}
