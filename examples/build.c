/* Making a module from instructions, without source, and running it. */
#include <libmpy/edit.h>
#include <libmpy/vm.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* A builder remembers its first failure for mpy_builder_finish(), so these need not check. */
static uint32_t qstr(mpy_builder *builder, const char *text)
{
    uint32_t index;
    mpy_builder_add_qstr(builder, text, strlen(text), &index, NULL);
    return index;
}

static void add(mpy_builder *builder, const char *name, int64_t operand)
{
    mpy_instruction instruction = { .name = name, .operand = operand };
    mpy_builder_add_instruction(builder, &instruction, NULL);
}

/* for item in (1.5, "two"): print(item) */
static void add_top_level(mpy_builder *builder)
{
    enum { NEXT, DONE };
    uint32_t items;
    mpy_builder_add_constant(builder, MPY_CONSTANT_FLOAT, "1.5", 3, NULL, NULL);
    mpy_builder_add_constant(builder, MPY_CONSTANT_STR, "two", 3, NULL, NULL);
    mpy_builder_add_tuple(builder, 2, &items, NULL);

    add(builder, "LOAD_CONST_OBJ", items);
    add(builder, "GET_ITER_STACK", 0);
    mpy_builder_add_label(builder, NEXT, NULL);
    add(builder, "FOR_ITER", DONE);
    add(builder, "LOAD_NAME", qstr(builder, "print"));
    add(builder, "ROT_TWO", 0);
    add(builder, "CALL_FUNCTION", 1);
    add(builder, "POP_TOP", 0);
    add(builder, "JUMP", NEXT);
    mpy_builder_add_label(builder, DONE, NULL);
    add(builder, "LOAD_CONST_NONE", 0);
    add(builder, "RETURN_VALUE", 0);

    mpy_code_spec top_level = { .size = sizeof top_level, .name = qstr(builder, "<module>") };
    mpy_builder_add_code(builder, &top_level, NULL, NULL);
}

static mpy_status build(mpy_module **module, mpy_error **error)
{
    mpy_builder *builder;
    mpy_status status = mpy_builder_new(NULL, &builder, error);
    if (status != MPY_OK)
        return status;
    add_top_level(builder);
    status = mpy_builder_finish(builder, module, error);
    mpy_builder_free(builder);
    return status;
}

static mpy_status print(void *userdata, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, userdata) == size ? MPY_OK : MPY_ERR_IO;
}

int main(void)
{
    mpy_vm_options options = { .size = sizeof options,
                               .write_output = print,
                               .output_userdata = stdout };
    mpy_module *module = NULL;
    mpy_vm *vm = NULL;
    mpy_error *error;
    bool ok = build(&module, &error) == MPY_OK && mpy_vm_new(&options, &vm, &error) == MPY_OK &&
              mpy_vm_run_module(vm, module, &error) == MPY_OK;
    if (!ok)
        (void)fputs(mpy_error_report(error), stderr);
    mpy_error_free(error);
    mpy_vm_free(vm);
    mpy_module_free(module);
    return !ok;
}
