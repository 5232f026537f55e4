/* A builder remembers its first failure, so only the last call is tested. */
#include "rewrite.h"

typedef struct rewriter {
    const mpy_module *module;
    mpy_builder *builder;
    const mpy_code *chosen;
    rewrite_fn *change;
    void *userdata;
} rewriter;

mpy_status put_back(void *builder, const mpy_instruction *instruction)
{
    mpy_builder_add_label(builder, instruction->offset, NULL);
    return mpy_builder_add_instruction(builder, instruction, NULL);
}

static uint32_t rewrite_code(const rewriter *job, const mpy_code *code)
{
    mpy_code_spec spec = { .size = sizeof spec };
    mpy_code_describe(code, &spec, NULL);
    uint32_t *children = calloc(spec.child_count + 1, sizeof *children);
    REQUIRE(children);
    for (size_t i = 0; i < spec.child_count; i++)
        children[i] = rewrite_code(job, mpy_code_child(code, i));
    spec.children = children;
    if (code == job->chosen)
        job->change(job->userdata, job->builder, job->module, code);
    else
        mpy_code_each_instruction(job->module, code, put_back, job->builder);
    uint32_t index;
    mpy_builder_add_code(job->builder, &spec, &index, NULL);
    free(children);
    return index;
}

mpy_status rewrite_module(const mpy_module *module, const mpy_code *chosen, rewrite_fn *change,
                          void *userdata, mpy_module **rewritten)
{
    rewriter job = { module, NULL, chosen, change, userdata };
    mpy_builder_options options = { .size = sizeof options, .base = module };
    mpy_status status = mpy_builder_new(&options, &job.builder, NULL);
    *rewritten = NULL;
    if (status != MPY_OK)
        return status;
    rewrite_code(&job, mpy_module_body(module));
    status = mpy_builder_finish(job.builder, rewritten, NULL);
    mpy_builder_free(job.builder);
    return status;
}
