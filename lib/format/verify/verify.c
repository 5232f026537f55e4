/* The verifier: the rules that span a module, and the flow analysis of each function in it. */
#include "base/error.h"
#include "base/utf8.h"
#include "format/sections/sections.h"
#include "format/verify/analysis.h"

enum { NEVER_MADE = -1, FEW_CHILDREN = 8 };

typedef struct verifier {
    const mpy_module *module;
    const mpy__allocator *allocator;
    mpy_error **error;
} verifier;

/* Notes how many cells the function gives each of its children. */
static mpy_status count_cells(const verifier *verify, const mpy__raw_code *code,
                              const mpy__flow *flow, int16_t *cell_counts)
{
    for (size_t i = 0; code->child_count != 0 && i < flow->instruction_count; i++) {
        const mpy__flow_instruction *make = &flow->instructions[i];
        if (make->opcode > UINT8_MAX || !mpy__opcode_makes_function((uint8_t)make->opcode))
            continue;
        int16_t *count = &cell_counts[make->operand];
        if (*count != NEVER_MADE && *count != (int16_t)make->extra)
            return mpy__fail_rule(verify->module, code, make->offset,
                                  "one child is made with different numbers of cells",
                                  verify->allocator, verify->error);
        *count = (int16_t)make->extra;
    }
    return MPY_OK;
}

/* False if the top level has to be analysed whole, which also tells what is wrong with it, if any.
 */
static bool verify_sections(const verifier *verify, int16_t *cell_counts)
{
    const mpy_module *module = verify->module;
    size_t size = mpy__flow_cut_limit(module, &module->body) * sizeof(uint32_t);
    uint32_t *cuts = size != 0 ? mpy__allocate(verify->allocator, size) : NULL;
    if (!cuts)
        return false;
    mpy__flow_sections rest = { .cuts = cuts,
                                .cut_count = mpy__flow_find_cuts(&module->body, cuts) };
    bool is_sound = rest.cut_count != 0;
    while (is_sound && !rest.is_over) {
        mpy__arena arena = { .allocator = *verify->allocator };
        mpy__flow flow;
        is_sound = mpy__flow_analyse_section(module, &rest, &arena, &flow, NULL) == MPY_OK &&
                   flow.max_depth <= module->body.prelude.state_size &&
                   count_cells(&(verifier){ module, verify->allocator, NULL }, &module->body, &flow,
                               cell_counts) == MPY_OK;
        mpy__arena_clear(&arena);
    }
    mpy__deallocate(verify->allocator, cuts, size);
    if (is_sound)
        atomic_store_explicit((atomic_bool *)&module->is_divisible, true, memory_order_relaxed);
    return is_sound;
}

static MPY__NOINLINE mpy_status verify_bytecode(const verifier *verify, const mpy__raw_code *code,
                                                uint32_t free_count, int16_t *cell_counts)
{
    if (code == &verify->module->body && verify_sections(verify, cell_counts))
        return MPY_OK;
    mpy__arena arena = { .allocator = *verify->allocator };
    mpy__flow flow;
    mpy_status status =
        mpy__flow_analyse(verify->module, code, free_count, &arena, &flow, verify->error);
    if (status == MPY_OK)
        status = count_cells(verify, code, &flow, cell_counts);
    mpy__arena_clear(&arena);
    return status;
}

static mpy_status verify_details(const verifier *verify, const mpy__raw_code *code,
                                 uint32_t free_count)
{
    const char *rule = mpy__details_fault(verify->module, code);
    if (!rule && mpy__code_has_prelude(code) && code->details->free_count != free_count)
        rule = "the details and the closure disagree on the number of free variables";
    return rule ? mpy__fail_rule(verify->module, code, SIZE_MAX, rule, verify->allocator,
                                 verify->error)
                : MPY_OK;
}

static mpy_status verify_tree(const verifier *verify, const mpy__raw_code *code,
                              uint32_t free_count)
{
    size_t size = code->child_count * sizeof(int16_t);
    int16_t few[FEW_CHILDREN];
    int16_t *cell_counts = size <= sizeof few ? few : mpy__allocate(verify->allocator, size);
    if (!cell_counts)
        return mpy__fail_nomem(verify->error);
    for (size_t i = 0; i < code->child_count; i++)
        cell_counts[i] = NEVER_MADE;
    mpy_status status = code->details ? verify_details(verify, code, free_count) : MPY_OK;
    if (status == MPY_OK && code->kind == MPY_CODE_BYTECODE)
        status = verify_bytecode(verify, code, free_count, cell_counts);
    for (size_t i = 0; status == MPY_OK && i < code->child_count; i++) {
        /* Dead code and machine code do not say what they would give a child. */
        const mpy__raw_code *child = &code->children[i];
        status =
            verify_tree(verify, child,
                        cell_counts[i] == NEVER_MADE ? mpy__code_free_count(verify->module, child)
                                                     : (uint32_t)cell_counts[i]);
    }
    if (cell_counts != few)
        mpy__deallocate(verify->allocator, cell_counts, size);
    return status;
}

static mpy_status verify_module(const verifier *verify)
{
    const mpy_module *module = verify->module;
    if (module->version != MPY__FORMAT_VERSION)
        return mpy__fail(verify->allocator, verify->error, MPY_ERR_INCOMPATIBLE,
                         "a version 5 .mpy file can be inspected, but not verified or run");
    const mpy__prelude *top = &module->body.prelude;
    uint32_t flags =
        mpy__code_flags(&module->body) & MPY__CODE_COROUTINE ? MPY__SCOPE_GENERATOR : 0;
    if (mpy__named_parameter_count(top) != 0 || top->default_count != 0 || top->flags != flags)
        return mpy__fail_rule(module, &module->body, SIZE_MAX,
                              "the top level has parameters or is a generator", verify->allocator,
                              verify->error);
    mpy__text source_name = module->qstrs[0];
    if (mpy__utf8_valid_prefix(source_name, true) != source_name.size)
        return mpy__fail(verify->allocator, verify->error, MPY_ERR_VERIFY,
                         "the name of the source file is not UTF-8");
    return verify_tree(verify, &module->body, 0);
}

mpy_status mpy__module_verify(const mpy_module *module, const mpy__allocator *allocator,
                              mpy_error **error)
{
    atomic_bool *verified = (atomic_bool *)&module->verified;
    if (atomic_load_explicit(verified, memory_order_relaxed))
        return MPY_OK;
    mpy_status status = verify_module(&(verifier){ module, allocator, error });
    if (status == MPY_OK)
        atomic_store_explicit(verified, true, memory_order_relaxed);
    return status;
}

mpy_status mpy_module_verify(const mpy_module *module, mpy_error **error)
{
    mpy__error_reset(error);
    if (!module)
        return mpy__fail_invalid(error, "mpy_module_verify() needs a module");
    return mpy__module_verify(module, &module->arena.allocator, error);
}
