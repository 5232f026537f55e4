/* Any source compiles or gets a syntax error, and what compiles can be verified and read back. */
#include "harness.h"

static void check_file(const mpy_module *module)
{
    mpy_error *error;
    blob file = file_of(module);
    mpy_module *copy;
    if (mpy_module_read(file.bytes, file.size, NULL, &copy, &error) != MPY_OK ||
        mpy_module_verify(copy, &error) != MPY_OK)
        fail_requirement(__FILE__, __LINE__, mpy_error_message(error));
    /* The reader would have lengthened text that is not UTF-8. */
    for (size_t i = 0, ours, theirs; mpy_module_qstr(module, i, &ours); i++)
        REQUIRE(mpy_module_qstr(copy, i, &theirs) && ours == theirs);
    mpy_module_free(copy);
    free(file.bytes);
}

static void check_compile(const uint8_t *data, size_t size, mpy_compile_options options)
{
    size_t held = 0;
    options.size = sizeof options;
    options.allocate = counting_allocate;
    options.allocate_userdata = &held;
    mpy_module *module;
    mpy_error *error;
    mpy_status status = mpy_compile((const char *)data, size, &options, &module, &error);
    if (settle(status, &error) == MPY_OK)
        check_file(module);
    else
        REQUIRE(status == MPY_ERR_SYNTAX);
    mpy_module_free(module);
    REQUIRE(held == 0);
}

static bool mentions(const uint8_t *data, size_t size, const char *word)
{
    for (size_t i = 0, length = strlen(word); i + length <= size; i++)
        if (memcmp(data + i, word, length) == 0)
            return true;
    return false;
}

/* Inline assembler gets far only on the instruction set that it is written for. */
static void check_assemblers(const uint8_t *data, size_t size, mpy_compile_options options)
{
    static const mpy_arch arches[] = { MPY_ARCH_ARMV7EMSP, MPY_ARCH_XTENSA, MPY_ARCH_RV32IMC };
    for (size_t i = 0; i < COUNT(arches); i++) {
        options.arch = arches[i];
        options.arch_flags =
            arches[i] == MPY_ARCH_RV32IMC ? MPY_ARCH_FLAG_ZBA | MPY_ARCH_FLAG_ZCMP : 0;
        check_compile(data, size, options);
    }
}

/* The size chooses the other options, so that an input stays plain source. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t small_int_bits[] = { 31, 63, 47, 15, 31, 63, 30 };
    mpy_arch arch = MPY_ARCH_X86 + size % MPY_ARCH_RV32IMC;
    mpy_compile_options varied = {
        .flags = size % 5 % 4 | (size % 2 ? MPY_COMPILE_DEBUG_INFO : 0),
        .opt_level = size % 4,
        .small_int_bits = small_int_bits[size % COUNT(small_int_bits)],
        .emit = size % MPY_CODE_ASM,
        .arch = arch,
        .arch_flags = arch == MPY_ARCH_RV32IMC ? size % 4 : 0,
    };
    mpy_compile_options for_libmpy = {
        .flags = MPY_COMPILE_FOR_LIBMPY | (size % 3 == 0 ? MPY_COMPILE_TOP_LEVEL_AWAIT : 0) |
                 (size % 5 == 0 ? MPY_COMPILE_NO_DOCSTRINGS : 0) |
                 (size % 7 == 0 ? MPY_COMPILE_NO_ANNOTATIONS : 0),
        .dialect = size % 2 ? MPY_DIALECT_PYTHON : MPY_DIALECT_MICROPYTHON,
        .emit = size % 11 < MPY_CODE_ASM ? size % 11 : MPY_CODE_BYTECODE,
        .arch = arch,
    };
    check_compile(data, size, (mpy_compile_options){ 0 });
    check_compile(data, size, varied);
    check_compile(data, size, for_libmpy);
    if (mentions(data, size, ".asm_"))
        check_assemblers(data, size, size % 4 ? varied : for_libmpy);
    return 0;
}
